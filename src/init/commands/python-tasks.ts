/** The commands behind a task of tox, Hatch, PDM or Poe. */
import { posix } from 'node:path';
import { shellWord } from '../../domain/text.ts';
import { Options } from '../../services/recipes/options.ts';
import { dig, listOf, type Project, textsOf } from '../project.ts';

export async function pythonTasks(project: Project, words: string[], cwd: string): Promise<string[]> {
  const [program = '', ...args] = words;
  if (!['tox', 'hatch', 'pdm', 'poe'].includes(program)) return [];
  const folder = project.nearest(cwd, 'pyproject.toml', 'tox.ini') ?? cwd;
  const settings = dig(await project.data(folder, 'pyproject.toml'), 'tool', program);
  if (program === 'tox') {
    const ini = (await project.read(posix.join(folder, 'tox.ini'))) ?? '';
    const named = new Options(args, '-e').values('-e').flatMap((names) => names.split(','));
    return named.flatMap((name) => toxCommands(name, settings, ini));
  }

  const [task = ''] = new Options(args).operands.filter((word) => word !== 'run');
  if (program !== 'hatch') return commandsOf(dig(settings, program === 'pdm' ? 'scripts' : 'tasks'), task, program);
  const [name = '', environment = 'default'] = task.split(':').reverse();
  const hatch = project.has(folder, 'hatch.toml') ? await project.data(folder, 'hatch.toml') : settings;
  return commandsOf(dig(hatch, 'envs', environment, 'scripts'), name, 'hatch', `${environment}:`);
}

/** A task's step may be the name of another task. */
function commandsOf(tasks: unknown, name: string, program: string, prefix = ''): string[] {
  const task = dig(tasks, name);
  const command = textsOf(dig(task, 'cmd') ?? dig(task, 'shell')).join(' ');
  const steps = command ? [command] : textsOf(dig(task, 'composite') ?? dig(task, 'sequence') ?? task);
  return steps.map(withDefaultArguments).map((step) => {
    const [first = ''] = step.split(' ');
    return first !== name && dig(tasks, first) !== undefined ? `${program} run ${prefix}${step}` : step;
  });
}

function toxCommands(name: string, settings: unknown, ini: string): string[] {
  const lists = dig(settings, 'env', name, 'commands') ?? dig(settings, 'env_run_base', 'commands');
  if (lists) return listOf(lists).map((words) => textsOf(words).map(shellWord).join(' '));
  const sections = ini.split(/^(?=\[)/m);
  const commandsIn = (title: string): string | undefined =>
    /^commands *=(.*(?:\n[ \t].*)*)/m.exec(sections.find((section) => section.startsWith(`[${title}]`)) ?? '')?.[1];
  return textsOf(commandsIn(`testenv:${name}`) ?? commandsIn('testenv')).map(withDefaultArguments);
}

function withDefaultArguments(command: string): string {
  return command.replace(/\{(?:pos)?args(?::([^{}]*))?\}/g, '$1');
}
