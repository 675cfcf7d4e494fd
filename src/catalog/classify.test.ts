import { expect, test } from 'vitest';
import { classifySignatures, classifyKind } from './classify';
import { KIND_IDS } from './kinds';
import { classifySignature } from './classification';

const named = (name) => ({ name, attack: [], classes: [] });

test('signatures are read in order, each with its own correction', async () => {
  const classifications = await classifySignatures([named('Port scan'), named('Rule 4711')], ({ name }) =>
    name === 'Rule 4711' ? 'routine' : undefined,
  );
  expect(classifications).toMatchObject([
    { kind: 'scan', basis: 'words' },
    { kind: 'routine', basis: 'analyst' },
  ]);
});

test('a kind alone means what it does on a signature with no words', () => {
  expect(KIND_IDS.map(classifyKind)).toEqual(
    KIND_IDS.map((kind) => ({ ...classifySignature(named(''), kind), basis: 'none' })),
  );
});
