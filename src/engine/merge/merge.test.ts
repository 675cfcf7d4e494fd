import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { noCheckpoint } from '../../model/task';
import { formatAlertCsv, createTestCase, exportReport, tools, toUploads } from '../../testing/engine';
import {
  recordCommand,
  ATTACK_ROWS,
  queryInboxRows,
  recordVerdict,
  findNodeId,
  listAlertVerdicts,
} from '../../testing/triage';
import { Case } from '../case';
import { writeCaseFile } from '../saving/case-files';
import { learnCase, writeMemory } from '../memory';
import { QUERIES } from '../queries';
import { NO_STORAGE, Workspace } from '../workspace';
import { mergeCopies } from '.';
import { areCopiesOfSameCase } from './copy';
import { traceCausality } from './causal-order';
import { mergeJournals } from './journals';

test('journals merge commutatively, associatively and idempotently, lose no entry and keep what each author saw', () => {
  // Three analysts write with clocks that disagree, and now and then take in each other's copy.
  const step = fc.record({ copy: fc.nat(2), from: fc.option(fc.nat(2), { freq: 2 }), at: fc.nat(5) });
  fc.assert(
    fc.property(fc.array(step, { maxLength: 25, size: 'max' }), (steps) => {
      const copies = [[], [], []];
      const seenBy = new Map();
      steps.forEach(({ copy, from, at }, i) => {
        if (from !== null && i % 2) copies[copy] = mergeJournals(copies[copy], copies[from]);
        seenBy.set(`e${i}`, new Set(copies[copy].map(({ id }) => id)));
        copies[copy] = [...copies[copy], { id: `e${i}`, at, action: { type: 'correct' } }];
      });
      const [a, b, c] = copies;
      const all = mergeJournals(mergeJournals(a, b), c);
      expect(mergeJournals(a, b)).toEqual(mergeJournals(b, a));
      expect(mergeJournals(a, mergeJournals(b, c))).toEqual(all);
      expect(mergeJournals(a, a)).toEqual(a);
      expect(mergeJournals(all, b)).toEqual(all);
      expect(all.map(({ id }) => id).sort()).toEqual([...seenBy.keys()].sort());
      const hasSeen = traceCausality(all);
      all.forEach((entry, place) => {
        const seen = all.filter((other) => other !== entry && hasSeen(entry, other));
        expect(new Set(seen.map(({ id }) => id))).toEqual(seenBy.get(entry.id));
        expect(seen.every((other) => all.indexOf(other) < place)).toBe(true);
      });
    }),
    { seed: 1, numRuns: 100 },
  );
});

const fork = ({ snapshot }) => Case.open(tools, snapshot.document, [...snapshot.sources]);

async function merge(one, other) {
  const { document, sources, warnings } = await mergeCopies(one.snapshot, other.snapshot, noCheckpoint);
  return Object.assign(await Case.open(tools, document, [...sources]), { warnings });
}

const judgeFirstItem = (open, verdict, note?) =>
  recordVerdict(open, verdict, { items: [queryInboxRows(open)[0].id] }, note);
const formatLaterCsv = (n) => formatAlertCsv([[600 * (n + 1), 'Port scan', '10.0.9.9', `10.0.3.${n}`]]);

test('cases merge commutatively and idempotently, and lose no entry, file or verdict', async () => {
  const base = await createTestCase(formatAlertCsv(ATTACK_ROWS));
  const moves = {
    async verdict(open, n) {
      const { nodes } = await exportReport(open);
      const observed = nodes.filter(({ state }) => state !== 'recovered');
      await recordVerdict(
        open,
        n % 2 ? 'escalated' : 'false-positive',
        { nodes: [observed[n % observed.length].id] },
        `${n}`,
      );
    },
    undo: (open) => recordCommand(open, { type: 'undo', entry: open.snapshot.document.journal.at(-1)?.id }),
    add: (open, n) => open.add(toUploads([{ name: 'today', text: formatLaterCsv(n % 2) }])),
    zone: (open, n) => open.configure('file1', n % 2 ? { site: `site ${n}` } : { clockOffset: n }),
  };
  const work = fc.array(fc.tuple(fc.constantFrom('verdict', 'verdict', 'undo', 'add', 'zone'), fc.nat(3)), {
    maxLength: 4,
  });
  await fc.assert(
    fc.asyncProperty(work, work, async (...works) => {
      const a = await fork(base);
      const b = await fork(base);
      for (const [i, open] of [a, b].entries()) {
        for (const [move, n] of works[i])
          await moves[move](open, n).catch((error) => expect(error.message).toMatch(/already|no longer/));
      }
      const both = await merge(a, b);
      const report = await exportReport(both);
      expect(await exportReport(await merge(b, a))).toEqual(report);
      expect(await exportReport(await merge(both, b))).toEqual(report);
      const { document, sources, verdicts, anchors, entries } = both.snapshot;
      const ids = (...opens) => new Set(opens.flatMap(({ snapshot }) => snapshot.document.journal.map(({ id }) => id)));
      expect([ids(both), document.journal.length]).toEqual([ids(a, b), ids(a, b).size]);
      const texts = async (all) => new Set(await Promise.all(all.map(({ file }) => file.blob.text())));
      expect(await texts(sources)).toEqual(await texts([...a.snapshot.sources, ...b.snapshot.sources]));
      const disputed = verdicts.conflicts.flatMap(({ alerts }) => alerts);
      for (const match of entries.flatMap(({ action }) => action.steps)) {
        const [alert] = anchors.getMatchAlerts(match);
        expect(Boolean(verdicts.getForAlert(alert)) !== disputed.includes(alert)).toBe(true);
      }
    }),
    { seed: 1, numRuns: 12 },
  );
}, 60_000);

describe('verdicts', () => {
  test('that conflict leave their alerts open until one is chosen, also in the other copy', async () => {
    const day = await createTestCase(formatAlertCsv(ATTACK_ROWS));
    const night = await fork(day);
    await judgeFirstItem(day, 'false-positive');
    await recordVerdict(night, 'escalated', { nodes: [await findNodeId(night, 'SMB')] }, 'Called the control room');
    const both = await merge(day, night);
    expect(await listAlertVerdicts(both)).toEqual(['false-positive', 'false-positive', '-', 'false-positive']);
    expect(queryInboxRows(both, 'open')).toHaveLength(1);

    const [{ id, sides, nodes }] = QUERIES.conflicts(both.snapshot).shown;
    expect(nodes).toMatchObject([{ threat: 'SMB exploit', isDisputed: true }]);
    await recordCommand(both, { type: 'settle', conflict: id, entry: sides.find(({ note }) => note).entry });
    for (const open of [both, await merge(day, both)]) {
      expect(await listAlertVerdicts(open)).toEqual([
        'false-positive',
        'false-positive',
        'escalated',
        'false-positive',
      ]);
      expect(QUERIES.conflicts(open.snapshot).total).toBe(0);
    }
    await recordCommand(both, { type: 'undo', entry: both.snapshot.document.journal.at(-1).id });
    expect(QUERIES.conflicts(both.snapshot).total).toBe(1);
  });

  test('do not conflict if they agree, or if one was given over the other, whatever the clocks say', async () => {
    const day = await createTestCase(formatAlertCsv(ATTACK_ROWS));
    const subjects = { items: [queryInboxRows(day)[0].id] };
    await day.recordCommand({ type: 'verdict', verdict: 'authorised', subjects }, { by: '', note: '', at: 1e12 });
    const night = await fork(day);
    await judgeFirstItem(night, 'escalated');
    const third = await fork(day);
    await judgeFirstItem(third, 'escalated');
    expect(new Set(await listAlertVerdicts(await merge(await merge(day, night), third)))).toEqual(
      new Set(['escalated']),
    );
  });
});

test('a rule that one copy removed and the other edited is told of', async () => {
  const day = await createTestCase(formatAlertCsv(ATTACK_ROWS));
  const draft = { node: await findNodeId(day, 'SMB'), keeps: { threat: true }, start: 0, end: 2e12 };
  await recordCommand(day, { type: 'rule', draft });
  const replaces = day.snapshot.document.journal[0].id;
  const night = await fork(day);
  await recordCommand(night, { type: 'rule', draft: { ...draft, replaces, end: 3e12 } });
  expect((await merge(day, night)).warnings).toEqual([]);
  await recordCommand(day, { type: 'remove-rule', replaces });
  expect((await merge(day, night)).warnings).toEqual([expect.stringContaining('Both copies changed one rule')]);
});

test('a case keeps its own memory of the site', async () => {
  const day = await createTestCase(formatAlertCsv(ATTACK_ROWS));
  const night = await fork(day);
  await night.putGeneratedFile({ name: 'memory', blob: await writeMemory(learnCase(night.snapshot)), modified: 0 });
  const both = await merge(day, night);
  expect([both.snapshot.sources, both.warnings]).toEqual([day.snapshot.sources, [expect.stringContaining('memory')]]);
  expect((await merge(night, day)).snapshot.sources).toEqual(night.snapshot.sources);
});

test('of a live source that both followed, the longer is kept, with any alert that only the other has', async () => {
  async function createLiveCase(rows, modified) {
    const options = { feed: 'ids', holds: 'alerts' };
    const open = await createTestCase({ name: 'ids #1', text: formatAlertCsv(rows), options, modified });
    await open.change({ feeds: [{ name: 'ids', address: 'a', parts: 1, gaps: [], expired: {} }] });
    return open;
  }
  const longer = await createLiveCase(ATTACK_ROWS.slice(0, 3), 2);
  const behind = await merge(await createLiveCase(ATTACK_ROWS.slice(0, 2), 1), longer);
  expect(behind.snapshot.sources).toEqual(longer.snapshot.sources);

  const apart = await createLiveCase([ATTACK_ROWS[0], ATTACK_ROWS[3]], 1);
  await recordVerdict(apart, 'escalated', { threats: ['Credential dumping'] });
  for (const both of [await merge(apart, longer), await merge(await merge(longer, apart), apart)]) {
    expect(await listAlertVerdicts(both)).toEqual(['-', '-', '-', 'escalated']);
    expect(both.snapshot.sources.map(({ file }) => file.name)).toEqual(['ids #1 (2)', 'ids #1']);
  }
});

test('a copy of the open case is offered for merging, and the site’s next case is not', async () => {
  const offers = [];
  const offerMerge = async (offer) => {
    offers.push(offer);
    return 'merge';
  };
  const workspace = new Workspace({ tools, storage: NO_STORAGE, warn() {}, offerMerge });
  await workspace.add(toUploads([formatAlertCsv(ATTACK_ROWS), 'name,ip\npc,10.0.1.1\n']));
  const night = await fork(await workspace.getOpenCase());
  await judgeFirstItem(night, 'escalated');
  const file = { name: 'night', blob: await writeCaseFile(night.snapshot, 1, noCheckpoint), modified: 0 };
  await workspace.add([file]);
  await workspace.add([file]);
  expect(offers).toMatchObject([{ entries: 1, authors: ['analyst'], isAlike: false }, { isAlike: true }]);
  expect((await workspace.getOpenCase()).snapshot.document.journal).toHaveLength(1);

  await workspace.startNewCase(true);
  await workspace.add([...toUploads([formatLaterCsv(1)])]);
  await workspace.add([file]);
  expect(offers).toHaveLength(2);
});

test('a copy whose file was replaced by a longer export is known by the verdicts that it shares', async () => {
  const day = await createTestCase(formatAlertCsv(ATTACK_ROWS));
  await judgeFirstItem(day, 'escalated');
  const night = await Case.open(tools, { ...day.snapshot.document, id: 'night' }, [...day.snapshot.sources]);
  await night.add(toUploads([{ name: 'longer', text: formatAlertCsv([...ATTACK_ROWS, [900, 'Odd', '', 'pc9']]) }]));
  await night.remove('file1');
  expect(await areCopiesOfSameCase(day.snapshot, night.snapshot)).toBe(true);
  const { document, sources } = await mergeCopies(day.snapshot, night.snapshot, noCheckpoint);
  expect(await listAlertVerdicts(await Case.open(tools, document, [...sources]))).toEqual([
    ...(await listAlertVerdicts(day)),
    '-',
  ]);
});
