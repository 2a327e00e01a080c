/** Which of a program's arguments may be paths. Any may, unless the program is known to take it as text. */
import { posix } from 'node:path';
import { Options } from '../../../services/recipes/options.ts';

export interface Arguments {
  paths: string[];
  /** Those under which it reads everything. */
  deep?: string[];
  /** Where it takes its relative paths from, as with `git -C`. */
  folders?: string[];
  /** Shell text, and text in another language, that it runs. */
  scripts?: string[];
  code?: string[];
  /** What it makes of a here-document. Otherwise that is content. */
  stdin?: 'script' | 'code' | 'patch';
}

/** Each runs its operands as a command. The value lists its options that take a value. */
const WRAPPERS: Record<string, string> = {
  sudo: '-u -g',
  env: '-u -C',
  timeout: '-s -k',
  nice: '-n',
  xargs: '-I -n -P -d -a',
  command: '',
  builtin: '',
  exec: '',
  nohup: '',
  time: '',
  stdbuf: '',
  npx: '-p',
  uv: '',
  poetry: '',
};

const FILTERS = '--include --exclude --exclude-dir --glob --iglob';
const SEARCH_VALUES = `-e --regexp -f --file -m -A -B -C --max-count --context ${FILTERS}`;
const TEXT_OPTIONS =
  /^(?:--(?:message|title|body|grep|exclude|exclude-dir|ignore|description|notes)|-i?(?:name|path|regex))(?:=|$)/;

/** The command behind `sudo`, `env A=b` and the like, and the words that those took for themselves. */
export function unwrapped(words: readonly string[]): { own: string[]; command: string[] } {
  let command = [...words];
  for (let depth = 0; depth < 10 && Object.hasOwn(WRAPPERS, posix.basename(command[0] ?? '')); depth++) {
    const { operands } = Options.leading(command.slice(1), WRAPPERS[posix.basename(command[0] ?? '')]);
    const start = operands.findIndex((word) => !/^(?:\w+=|[\d.]+[smhd]?$|run$)/.test(word));
    command = start < 0 ? [] : operands.slice(start);
  }
  return { own: words.slice(0, words.length - command.length), command };
}

/** With `printsPaths`, what `echo` prints goes on to another command. */
export function argumentsOf([path = '', ...args]: readonly string[], printsPaths: boolean): Arguments {
  const program = posix.basename(path);
  if (/^(?:echo|printf)$/.test(program)) return { paths: printsPaths ? args : [] };
  if (/^(?:[ef]?grep|rg|ag)$/.test(program)) return search(program, args);
  if (/^(?:sed|g?awk|jq)$/.test(program)) return filter(program, args);
  if (program === 'eval') return { paths: [], scripts: [args.join(' ')] };
  if (/^apply_?patch$/.test(program)) return { paths: [], stdin: 'patch' };
  if (/^(?:ba|z|da|k)?sh$/.test(program)) {
    const options = Options.leading(args, '-o -O');
    const [script = '', ...rest] = options.operands;
    return options.has('-c') ? { paths: rest, scripts: [script] } : { paths: args, stdin: 'script' };
  }
  if (/^(?:python[\d.]*|node|ruby|perl|Rscript)$/.test(program)) {
    const code = args.filter((_, at) => /^(?:-[a-z]?[cep]|--eval|--print)$/.test(args[at - 1] ?? ''));
    return { paths: args.filter((word) => !code.includes(word)), code, stdin: 'code' };
  }
  if (program === 'git') return git(args);
  if (program === 'find') return find(args);
  return { paths: withoutText(args), deep: copiesFolders(program, args) };
}

/** The paths that it copies whole. Where a copy goes is not among them. */
function copiesFolders(program: string, args: string[]): string[] {
  const options = new Options(args);
  if (program === 'tar') return /^(?:-?[a-z]*c|--create)/.test(args[0] ?? '') ? options.operands : [];
  if (!options.has('-r -R -a --recursive --archive')) return [];
  if (program === 'zip') return options.operands.slice(1);
  return /^(?:cp|scp|rsync)$/.test(program) ? options.operands.slice(0, -1) : [];
}

function search(program: string, args: string[]): Arguments {
  const options = new Options(args, `${SEARCH_VALUES}${program === 'rg' ? ' -g -t -T -r' : ''}`);
  const files = [...options.operands, ...options.rest].slice(options.has('-e --regexp -f --file --files') ? 0 : 1);
  const deep = options.has(program.endsWith('grep') ? '-r -R --recursive' : '--hidden -.');
  return { paths: [...options.values('-f --file'), ...files], deep: deep ? (files.length > 0 ? files : ['.']) : [] };
}

/** The first operand is the program's script, unless an option gave that. */
function filter(program: string, args: string[]): Arguments {
  const inline = program === 'sed' ? '-e --expression' : '--source';
  const options = new Options(args, `${inline} -f --file -F -v`);
  const files = [...options.operands, ...options.rest].slice(options.has(`${inline} -f --file`) ? 0 : 1);
  return { paths: [...options.values('-f --file'), ...files] };
}

function git(args: string[]): Arguments {
  const options = Options.leading(args, '-C -c --git-dir --work-tree');
  const [action, ...rest] = options.operands;
  const paths =
    action === 'grep'
      ? search('grep', rest).paths
      : rest.filter((word, at) => !/^-[mSG]./.test(word) && !/^-(?:a?m|S|G)$/.test(rest[at - 1] ?? ''));
  return {
    folders: options.values('-C'),
    paths: [...options.values('-c --git-dir --work-tree'), ...withoutText(paths)],
  };
}

/** A name is only searched for, until `-exec` or `-delete` acts on what has it. */
function find(args: string[]): Arguments {
  const roots = args.slice(
    0,
    args.findIndex((word) => word.startsWith('-')),
  );
  const acts = args.some((word) => /^-(?:exec|delete)/.test(word));
  const names = args.filter((_, at) => acts && /^-i?name$/.test(args[at - 1] ?? ''));
  return { paths: [...withoutText(args), ...roots.flatMap((root) => names.map((name) => `${root}/${name}`))] };
}

function withoutText(args: readonly string[]): string[] {
  const isValue = (before = ''): boolean => TEXT_OPTIONS.test(before) && !before.includes('=');
  return args.filter((word, at) => !TEXT_OPTIONS.test(word) && !isValue(args[at - 1]));
}
