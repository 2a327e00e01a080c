import assert from 'node:assert/strict';
import { test } from 'node:test';
import { total } from './basket.js';

test('adds up a basket', () => {
  assert.equal(total([{ cents: 250, quantity: 2 }]), 500);
});
