import type { Subject } from '../domain/subject.ts';
import type { Git } from '../services/git/git.ts';
import { loadRules, type Rules } from './sources.ts';

const MOST_KEPT = 50;

/** The policies that a worker has read. Every step needs its run's, and a blob's content never changes. */
export class Rulebook {
  readonly #read = new Map<string, Rules>();

  async of(git: Git, subject: Subject): Promise<Rules> {
    const key = [subject.policy, subject.ownPolicy].map((source) => `${source?.file} ${source?.blob}`).join();
    const rules = this.#read.get(key) ?? (await loadRules(git, subject));
    if (this.#read.size >= MOST_KEPT) this.#read.clear();
    this.#read.set(key, rules);
    return rules;
  }
}
