import { expect, test } from 'vitest';
import { parseArrayJson, writeArrayJson } from './array-json';

test('large and empty arrays come back whole, also beside text that looks like one', async () => {
  const value = {
    names: ['"base64":""', '{"array":"Uint8Array","base64":""}'],
    columns: [new Uint8Array(500_000).fill(7), new Int32Array(), Float32Array.of(0.5, 1, 2).subarray(1)],
  };
  const back = parseArrayJson(await writeArrayJson(value).text());
  expect(back.names).toEqual(value.names);
  expect(back.columns.map((column) => `${column.constructor.name} ${column.join()}`)).toEqual(
    value.columns.map((column) => `${column.constructor.name} ${column.join()}`),
  );
});
