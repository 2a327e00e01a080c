import type { Environment } from '../../domain/files.ts';
import { apiAddress, isLoopback } from './api.ts';

export interface GitHubRepo {
  owner: string;
  repo: string;
}

const PUBLIC_HOSTS = ['github.com', 'www.github.com', 'ssh.github.com'];

const URL_FORM =
  /^(?:https?|git|ssh|git\+ssh|ssh\+git):\/\/(?:[^/?#]*@)?(?<host>\[[^\]/]+\]|[\w.-]+)(?::\d*)?(?<path>\/.*)$/i;
/** Git reads `host:path` as ssh when no slash comes before the colon. One letter there is a Windows drive. */
const SCP_FORM = /^(?:[^/:]*@)?(?<host>\[[^\]/]+\]|[\w.-]{2,}):(?<path>.*)$/;
const REPO_PATH = /^\/?(?<owner>\w[\w.-]*)\/(?<repo>[\w.-]+?)(?:\.git)?\/*$/;

/** The repository that a git remote names, if the remote is on the GitHub that this environment talks to. */
export function parseGitHubRemote(url: string, env: Environment): GitHubRepo | undefined {
  const { host, path = '' } = (URL_FORM.exec(url) ?? SCP_FORM.exec(url))?.groups ?? {};
  const { owner, repo } = REPO_PATH.exec(path)?.groups ?? {};
  if (!host || !owner || !repo || /^\.\.?$/.test(repo)) return undefined;
  return isGitHub(host.toLowerCase(), env) ? { owner, repo } : undefined;
}

function isGitHub(host: string, env: Environment): boolean {
  if (PUBLIC_HOSTS.includes(host)) return true;
  const api = apiAddress(env);
  // A proxy on loopback could stand for any host.
  return api !== undefined && (isLoopback(api) || [host, `api.${host}`].includes(api.hostname));
}
