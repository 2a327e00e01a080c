import { unescape as percentDecode } from 'node:querystring';
import type { Environment } from '../../domain/files.ts';
import { isSecretName } from './names.ts';

/** Anything shorter turns up in ordinary output, where masks would garble the text and give the value away. */
const SHORTEST = 6;
const SETTING = /^(enabled|disabled|required|optional|default|undefined|always)$/i;
/** A slash alone proves nothing, since base64 has them. It has no dots. */
const FILE_PATH = /^(~|\.{0,2})\/([\w./ -]*\.(json|pem|key|crt|p12|ya?ml|txt)|([\w -]+\/)*\.\w+\/[\w./-]+)$/;

const URL_LOGIN = /:\/\/([^\s/:@]*)(?::([^\s/]+))?@/g;
const PARAMETER = /([\w.-]{1,64})=(?=["']?([^\s&;,"']{1,4096}))/g;
const AUTHORIZATION = /\b(?:basic|bearer) ([\w.~+/=-]{16,})/gi;

/** Every string to mask on account of this environment. */
export function secretValues(env: Environment): string[] {
  const secrets = Object.entries(env)
    .flatMap(([name, value]) => [...(isSecretName(name) ? withLines(value) : []), ...embeddedSecrets(value)])
    .filter((secret) => secret.length >= SHORTEST && !SETTING.test(secret) && !FILE_PATH.test(secret));
  return [...new Set(secrets.flatMap(spellings))];
}

/** Each line counts alone too, because programs indent lines, prefix them and change their ends. */
function withLines(value: string): string[] {
  return [value, ...value.split('\n')].map((part) => part.trim());
}

/** Secrets inside a value of any name: DATABASE_URL, a connection string, JAVA_OPTS, a header. */
function embeddedSecrets(value: string): string[] {
  return [
    ...[...value.matchAll(URL_LOGIN)].flatMap(([, user = '', password]) => loginSecrets(user, password)),
    ...[...value.matchAll(PARAMETER)].flatMap(([, name = '', secret = '']) => (isSecretName(name) ? [secret] : [])),
    ...[...value.matchAll(AUTHORIZATION)].map(([, credentials = '']) => credentials),
  ].flatMap((secret) => [secret, percentDecode(secret)]);
}

function loginSecrets(user: string, password: string | undefined): string[] {
  const userIsToken = user.length >= 20;
  if (password === undefined) return userIsToken ? [user] : [];
  // As in postgres:postgres, a password that is an ordinary word elsewhere is masked only beside its user.
  return password === user || password.length < SHORTEST ? [`${user}:${password}`] : [password];
}

function spellings(secret: string): string[] {
  const bytes = Buffer.from(secret);
  return [secret, JSON.stringify(secret).slice(1, -1), encodeURIComponent(bytes.toString()), bytes.toString('base64')];
}
