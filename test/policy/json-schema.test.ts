import { expect, test } from 'vitest';
import { policyJsonSchema } from '../../src/policy/json-schema.ts';

test('plimsoll.schema.json is current (regenerate it with `npx vitest run test/policy -u`)', async () => {
  await expect(`${JSON.stringify(policyJsonSchema(), null, 2)}\n`).toMatchFileSnapshot('../../plimsoll.schema.json');
});

test('it describes what is written: only checks is required, and no other keys are allowed', () => {
  expect(policyJsonSchema()).toMatchObject({ required: ['checks'], additionalProperties: false });
});
