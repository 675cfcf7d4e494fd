import { expect, test } from 'vitest';
import { classifySignatures, meaningOfKind } from './classify';
import { KIND_IDS } from './kinds';
import { meaningOf } from './meaning';

const named = (name) => ({ name, attack: [], classes: [] });

test('signatures are read in order, each with its own correction', async () => {
  const meanings = await classifySignatures([named('Port scan'), named('Rule 4711')], ({ name }) =>
    name === 'Rule 4711' ? 'routine' : undefined,
  );
  expect(meanings).toMatchObject([
    { kind: 'scan', basis: 'words' },
    { kind: 'routine', basis: 'analyst' },
  ]);
});

test('a kind alone means what it does on a signature with no words', () => {
  expect(KIND_IDS.map(meaningOfKind)).toEqual(
    KIND_IDS.map((kind) => ({ ...meaningOf(named(''), kind), basis: 'none' })),
  );
});
