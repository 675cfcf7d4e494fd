import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { tsvParse } from 'd3';
import { describe, expect, test } from 'vitest';
import { formatAlertCsv, analyseFiles, corpus } from '../testing/engine';
import { classifySignature } from './classification';
import { KIND_IDS, KINDS } from './kinds';
import { findAttackTactic, findTacticId } from './techniques';

const classify = (id, name = 'Rule 1') => classifySignature({ name, attack: [id], classes: [] });

test('a report pairs a technique with its own tactic, and gives the id that replaced a revoked one', async () => {
  const rows = ['T0814', 'T1534', 'T1100'].map((id, i) => [i, `Rule for ${id}`, '', `host-${i}`]);
  const { nodes } = await analyseFiles(formatAlertCsv(rows));
  expect(nodes.map(({ technique, tactic }) => `${technique} ${tactic}`)).toEqual([
    'T0814 inhibit-response-function',
    'T1534 lateral-movement',
    'T1505.003 persistence',
  ]);
});

test('a kind is shown under its own tactic, unless the alert names another technique', () => {
  const shown = (kind) => findAttackTactic(classifySignature({ name: 'Rule 1', attack: [], classes: [] }, kind));
  expect(KIND_IDS.filter((kind) => shown(kind) !== KINDS[kind].tactic)).toEqual([]);
});

describe.skipIf(!corpus)('against ATT&CK’s own tables', () => {
  const table = (name) => tsvParse(readFileSync(join(corpus, 'reference/attack', name), 'utf8'));

  // The words of a signature may move it to another kind than its technique's.
  test.each(['Rule 1', 'SQL injection', 'Port scan'])('every technique on “%s” has a tactic of its own', (name) => {
    const wrong = table('techniques.tsv').filter(({ id, tactics }) => {
      const classification = classify(id, name);
      return !tactics.split(',').includes(findTacticId(findAttackTactic(classification), classification.technique));
    });
    expect(wrong).toEqual([]);
  });

  test('every revoked id is read as the one that replaced it', () => {
    const revoked = table('revoked.tsv');
    expect(revoked.map(({ old_id }) => classify(old_id))).toEqual(revoked.map(({ new_id }) => classify(new_id)));
    expect(revoked.map(({ old_id }) => classify(old_id).technique)).toEqual(revoked.map(({ new_id }) => new_id));
  });
});
