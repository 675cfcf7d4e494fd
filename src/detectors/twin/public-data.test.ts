import { readdirSync, readFileSync } from 'node:fs';
import { beforeAll, describe, expect, test } from 'vitest';
import { queryTwinEpisodes, querySuggestedTwinRule, queryTwinRulePreview } from '../../engine/detection/twin-queries';
import { getCsvColumn, predictAsCsv, trainDetectorInCase } from '../../testing/detectors';
import { createTestCase, corpus, exportReport } from '../../testing/engine';

const read = (name) => ({ text: readFileSync(`${corpus}/data/telemetry/${name}`) });

describe.skipIf(!corpus)('a twin of BATADAL', () => {
  let open;
  let truth;
  beforeAll(async () => {
    open = await createTestCase(read('batadal-normal.csv.gz'), read('batadal-attacks.csv.gz'));
    await trainDetectorInCase(open, ['file1'], { kind: 'twin', budget: 200 });
    truth = getCsvColumn(await open.snapshot.sources[1].file.blob.text(), 44).map((flag) => flag === '1');
  }, 120_000);

  test('finds all seven attacks, and little else', async () => {
    const flagged = getCsvColumn(await predictAsCsv(open, 'file2'), 1).map((label) => label !== 'normal');
    const share = (side) =>
      flagged.filter((is, row) => is && truth[row] === side).length / truth.filter((is) => is === side).length;
    expect(share(true)).toBeGreaterThan(0.97);
    expect(share(false)).toBeLessThan(0.03);
  });

  test('offers for each episode a rule that names its tags, explains it, and explains no other attack', async () => {
    const run = await queryTwinEpisodes(open.snapshot, 'model', 'file2');
    const attacks = run.episodes.filter(({ from, to }) => truth.slice(from, to).includes(true));
    expect(attacks).toHaveLength(7);
    for (const { start, end, blame } of run.episodes) {
      const text = await querySuggestedTwinRule(open.snapshot, 'model', 'file2', start);
      for (const { tag } of blame) expect(text).toContain(run.spellings[tag]);
      const { changes } = await queryTwinRulePreview(open.snapshot, 'model', 'file2', {
        type: 'rule',
        rule: { name: 'Like', text },
      });
      expect(changes).toContainEqual(expect.objectContaining({ start, end, isWhole: true, becomes: 'Like' }));
      const others = changes.filter((change) => change.start !== start);
      expect(
        others.filter((change) => attacks.some((one) => change.start <= one.end && change.end >= one.start)),
      ).toEqual([]);
    }
  });

  test('has none of its alerts greyed, with or without controllers', async () => {
    const alerts = await predictAsCsv(open, 'file2', true);
    for (const text of [alerts, alerts.replaceAll(',,,Unexplained', ',,plc-1,Unexplained')]) {
      const alone = await createTestCase(text);
      const { nodes } = await exportReport(alone);
      expect(nodes.length).toBeGreaterThan(0);
      expect(nodes.filter(({ state }) => state !== 'observed')).toEqual([]);
    }
  });
});

test.skipIf(!corpus)('each TCLab test gives a twin that runs', async () => {
  for (const name of readdirSync(`${corpus}/data/telemetry/tclab`).filter((file) => file.endsWith('.csv'))) {
    const open = await createTestCase(read(`tclab/${name}`));
    await trainDetectorInCase(open, ['file1'], { kind: 'twin' });
    expect(new Set(getCsvColumn(await predictAsCsv(open, 'file1'), 1)), name).toContain('normal');
  }
});
