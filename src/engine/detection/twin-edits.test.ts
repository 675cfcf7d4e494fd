import { beforeEach, describe, expect, test } from 'vitest';
import { readDetector } from '../../detectors/file';
import { createInlinePool } from '../../detectors/thread-pool';
import { DAY } from '../../model/time';
import { formatAlertCsv, analyseFiles, tools, toUploads } from '../../testing/engine';
import { queryHistory } from '../queries/journal';
import { SAMPLES } from '../sources/samples';
import { NO_STORAGE, Workspace } from '../workspace';
import { queryDetector, queryTwinEpisodes, querySuggestedTwinRule, queryTwinRulePreview } from './queries';
import { DetectorRunner } from './detector-runner';
import { exportDetector } from './twin-edits';

const TWIN = 'sample-twin';
const TABLE = 'sample-process.csv';

describe('an edit to a twin', () => {
  const files = SAMPLES.plant.files().filter(({ name }) => [TWIN, TABLE].includes(name));
  let workspace;
  let runs;
  let episode;
  let rule;
  const now = async () => (await workspace.getOpenCase()).snapshot;
  const countAlerts = async () => (await now()).sources.at(-1).alerts?.count ?? 0;
  const knowledge = async () => queryDetector(await now(), TWIN).twin.knowledge;
  async function record(command) {
    const before = await now();
    await (await workspace.getOpenCase()).recordCommand(command, { by: '', note: '', at: 0 });
    await runs.rerunEditedTwins(before);
    return queryHistory(await now())[0];
  }
  const edit = (change) => record({ type: 'twin', name: TWIN, edit: change });
  const undo = ({ id }) => record({ type: 'undo', entry: id });

  beforeEach(async () => {
    workspace = new Workspace({
      tools,
      storage: NO_STORAGE,
      runOnThreads: (work) => work(createInlinePool()),
      warn() {},
      offerMerge: async () => 'separate',
    });
    runs = new DetectorRunner(workspace);
    await workspace.add(toUploads(files));
    await runs.raiseAlerts(TWIN, TABLE);
    const [{ start, end }] = (await queryTwinEpisodes(await now(), TWIN, TABLE)).episodes;
    episode = { start, end };
    rule = { name: 'Scaled sensor', text: await querySuggestedTwinRule(await now(), TWIN, TABLE, start) };
  });

  test('is in the history, and its undo brings the alert back', async () => {
    const added = await edit({ type: 'rule', rule, episode });
    expect(added.summary).toBe('In the twin sample-twin, added the expected anomaly “Scaled sensor”');
    expect(await countAlerts()).toBe(0);
    const undone = await undo(added);
    expect(await countAlerts()).toBe(1);
    await undo(undone);
    expect(await countAlerts()).toBe(0);
  });

  test('withdraws a label of attack only when the rule is saved, and the preview says so', async () => {
    await edit({ type: 'rule', rule });
    await edit({ type: 'attack', episode });
    const draft = { type: 'rule', rule: { ...rule, name: 'Another' }, episode };
    const { changes } = await queryTwinRulePreview(await now(), TWIN, TABLE, draft);
    expect(changes).toMatchObject([{ ...episode, isWhole: true, was: undefined, becomes: 'Scaled sensor' }]);
    expect(await countAlerts()).toBe(1);
    const saved = await edit(draft);
    expect(await countAlerts()).toBe(0);
    await undo(saved);
    expect(await countAlerts()).toBe(1);
  });

  test('can be undone out of turn, and goes into the exported twin, the case file and the next case', async () => {
    const { tags } = queryDetector(await now(), TWIN).twin;
    const added = await edit({ type: 'rule', rule });
    await edit({ type: 'tags', changes: [{ tag: tags[1].name, device: 'plc-9' }] });
    await undo(added);
    const expected = await knowledge();
    expect([expected.rules, expected.tags[1].device]).toEqual([[], 'plc-9']);

    expect((await readDetector(await exportDetector(await now(), TWIN))).learned.knowledge).toEqual(expected);
    await workspace.add([{ name: 'case', blob: await workspace.writeFile(), modified: 0 }]);
    expect(await knowledge()).toEqual(expected);
    await workspace.startNewCase(true);
    expect(await knowledge()).toEqual(expected);

    await expect(edit({ type: 'tags', changes: [] })).rejects.toThrow('changes nothing');
    await expect(edit({ type: 'tags', changes: [{ tag: tags[1].name, low: 1e9 }] })).rejects.toThrow(
      'below its highest',
    );
    await expect(edit({ type: 'rule', rule: { name: 'Bad', text: 'nothing > 1' } })).rejects.toThrow('no tag');
  });
});

test.each([
  ['Unexplained process behaviour', 'critical'],
  ['Unexplained process value past its limit', 'critical'],
  ['Unsafe setpoint', 'critical'],
  ['Setpoint changed on a compromised controller', 'critical'],
  ['Process fault on a compromised controller', 'high'],
])('“%s” does not become a habit, even daily on many controllers', async (threat, severity) => {
  const rows = Array.from({ length: 30 * 8 }, (_, i) => [
    (Math.floor(i / 8) * DAY) / 60_000,
    threat,
    '',
    `plc-${i % 8}`,
    severity,
  ]);
  const { nodes } = await analyseFiles(formatAlertCsv(rows));
  expect(new Set(nodes.map(({ state }) => state))).toEqual(new Set(['observed']));
});
