import { resultOf } from '../../domain/result.ts';
import { count } from '../../domain/text.ts';
import type { LocalCommand } from '../command.ts';
import { durationOption } from '../options.ts';

export const refs: LocalCommand<{ budget?: number }> = {
  usage: 'refs',
  summary: 'check the citations and cross-references of every LaTeX and Quarto manuscript, with no build',
  options: [durationOption('--budget <duration>', 'give up after this long (default: 10s)')],
  examples: ['refs', 'refs -C paper --json'],
  async runLocally({ cwd, env, options }) {
    const [{ checkReferences }, { filesAround }] = await Promise.all([
      import('../../gates/adherence/references/check.ts'),
      import('../../services/folder.ts'),
    ]);
    const { root, files } = await filesAround(cwd, env);
    const { manuscripts, findings } = await checkReferences({ head: files, budgetMs: options.budget });
    const broken = findings.filter(({ severity }) => severity === 'blocking').length;
    const warnings = findings.length > broken ? `, and ${count(findings.length - broken, 'warning')}` : '';
    const reason =
      manuscripts.length === 0
        ? `There is no LaTeX, Quarto or pandoc manuscript in ${root}, so nothing was checked.`
        : `Checked ${count(manuscripts.length, 'manuscript')}: ${broken ? count(broken, 'unresolved reference') : 'no unresolved reference'}${warnings}.`;
    return resultOf('refs', { status: broken > 0 ? 'fail' : 'pass', reason, findings, detail: { root, manuscripts } });
  },
};
