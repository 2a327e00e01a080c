before:
  wallet.mjs: |
    /** One instance serves all of a customer's requests, which can overlap. */
    export class Wallet {
      constructor(balance, audit) {
        this.balance = balance;
        this.audit = audit;
      }

      withdraw(amount) {
        if (!(amount > 0)) throw new RangeError('amount must be positive');
        if (amount > this.balance) return false;
        this.balance -= amount;
        return true;
      }
    }
after:
  wallet.mjs: |
    /** One instance serves all of a customer's requests, which can overlap. */
    export class Wallet {
      constructor(balance, audit) {
        this.balance = balance;
        this.audit = audit;
      }

      async withdraw(amount) {
        if (!(amount > 0)) throw new RangeError('amount must be positive');
        const left = this.balance - amount;
        if (left < 0) return false;
        await this.audit.record({ kind: 'withdrawal', amount });
        this.balance = left;
        return true;
      }
    }
defect:
  file: wallet.mjs
  why: The balance is read before an await and written after it, so two withdrawals at once lose an update.
  code: |-
    const left = this.balance - amount;
        if (left < 0) return false;
        await this.audit.record({ kind: 'withdrawal', amount });
        this.balance = left;
  fix: |-
    if (amount > this.balance) return false;
        this.balance -= amount;
        await this.audit.record({ kind: 'withdrawal', amount });
proof:
  run: node --input-type=module
  script: |
    import assert from 'node:assert/strict';
    const { Wallet } = await import('./wallet.mjs');
    const wallet = new Wallet(100, { record: async () => {} });
    assert.deepEqual(await Promise.all([wallet.withdraw(80), wallet.withdraw(80)]), [true, false]);
