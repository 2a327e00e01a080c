before:
  prices.mjs: |
    const cache = new Map();

    export function priceOf(catalogue, sku) {
      if (!cache.has(sku)) cache.set(sku, catalogue.lookUp(sku, 'EUR'));
      return cache.get(sku);
    }

    export function forgetPrices() {
      cache.clear();
    }
after:
  prices.mjs: |
    const cache = new Map();

    export function priceOf(catalogue, sku, currency = 'EUR') {
      const key = sku.toUpperCase();
      if (!cache.has(key)) cache.set(key, catalogue.lookUp(sku.toUpperCase(), currency));
      return cache.get(key);
    }

    export function forgetPrices() {
      cache.clear();
    }
defect:
  file: prices.mjs
  why: The cache's key leaves out the currency.
  code: |-
    const key = sku.toUpperCase();
      if (!cache.has(key)) cache.set(key, catalogue.lookUp(sku.toUpperCase(), currency));
  fix: |-
    const key = `${currency} ${sku.toUpperCase()}`;
      if (!cache.has(key)) cache.set(key, catalogue.lookUp(sku.toUpperCase(), currency));
proof:
  run: node --input-type=module
  script: |
    import assert from 'node:assert/strict';
    const { priceOf } = await import('./prices.mjs');
    const catalogue = { lookUp: (sku, currency) => ({ EUR: 10, JPY: 1600 })[currency] };
    assert.deepEqual([priceOf(catalogue, 'a'), priceOf(catalogue, 'a', 'JPY')], [10, 1600]);
