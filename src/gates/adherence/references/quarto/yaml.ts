import { parse } from 'yaml';

/** Every scalar is text, so that the key `2020` or `no` stays as written. A closing `---` is no second document. */
export function parseYaml(text: string): unknown {
  return parse(text.replace(/\n---\s*$/, ''), { schema: 'failsafe', uniqueKeys: false, logLevel: 'error' });
}
