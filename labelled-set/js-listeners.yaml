before:
  emitter.mjs: |
    export class Emitter {
      #listeners = [];

      on(listener) {
        this.#listeners.push(listener);
      }

      emit(event) {
        for (const listener of this.#listeners) listener(event);
      }
    }
after:
  emitter.mjs: |
    export class Emitter {
      #listeners = [];

      on(listener) {
        this.#listeners.push({ listener, once: false });
      }

      once(listener) {
        this.#listeners.push({ listener, once: true });
      }

      emit(event) {
        for (const entry of this.#listeners) {
          if (entry.once) this.#listeners.splice(this.#listeners.indexOf(entry), 1);
          entry.listener(event);
        }
      }
    }
defect:
  file: emitter.mjs
  why: Removing a listener during the loop over the same array skips the next one.
  code: |-
    for (const entry of this.#listeners) {
          if (entry.once) this.#listeners.splice(this.#listeners.indexOf(entry), 1);
  fix: |-
    for (const entry of [...this.#listeners]) {
          if (entry.once) this.#listeners = this.#listeners.filter((other) => other !== entry);
proof:
  run: node --input-type=module
  script: |
    import assert from 'node:assert/strict';
    const { Emitter } = await import('./emitter.mjs');
    const [emitter, heard] = [new Emitter(), []];
    emitter.once(() => heard.push(1));
    emitter.on(() => heard.push(2));
    emitter.emit();
    assert.deepEqual(heard, [1, 2]);
