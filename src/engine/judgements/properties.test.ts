import fc from 'fast-check';
import { expect, test } from 'vitest';
import { HOUR, MINUTE } from '../../model/time';
import { listEntriesInForce, VERDICTS } from '../../model/triage';
import { parseStoredCase } from '../../storage/schema';
import { createTestCase, tools, toUploads } from '../../testing/engine';
import { recordCommand, ATTACK_ROWS, queryInboxRows, recordVerdict, listAlertRows } from '../../testing/triage';
import { Case } from '../case';
import { QUERIES } from '../queries';
import { buildCaseBundle, toCaseDocument } from '../saving/stored-case';

const START = Date.UTC(2026, 2, 2);
const NOISE = ['Port scan', 'S7 program download', 'Failed logon'];

/** Three days, each with the same attack and with noise that runs on across any cut. Some rows come twice. */
const WORLD = [0, 1, 2]
  .flatMap((day) =>
    [
      ...ATTACK_ROWS.flatMap(([minute, ...rest]) => [0, 2].map((later) => [minute + later, ...rest])),
      ...NOISE.flatMap((name, i) => [1, 4, 7, 600].map((minute) => [minute + i, name, `10.0.5.${i + 1}`, '10.0.2.1'])),
    ].map(([minute, ...rest]) => [START + day * 24 * HOUR + minute * MINUTE, ...rest]),
  )
  .sort(([a], [b]) => a - b)
  .flatMap(([time, ...rest], id) => {
    const row = [new Date(time + 7 * id).toISOString().slice(0, -1), ...rest, 'high', id].join();
    return [id % 5 ? [row] : [row, row]];
  });

const pick = (items, at) => items[at % items.length];
const index = fc.nat(999);
const zone = fc.constantFrom(undefined, undefined, 'Europe/Berlin', 'Asia/Tokyo');
const verdict = fc.constantFrom(...Object.keys(VERDICTS), null);
const step = (type, fields = {}) => fc.record({ type: fc.constant(type), at: index, ...fields });
const adding = step('add', { length: fc.integer({ min: 3, max: 40 }), zone });
const steps = fc.oneof(
  { weight: 3, arbitrary: adding },
  { weight: 2, arbitrary: step('remove') },
  { weight: 2, arbitrary: step('rezone', { zone, site: fc.constantFrom(undefined, undefined, 'north') }) },
  { weight: 5, arbitrary: step('judge', { verdict, scope: fc.constantFrom('item', 'step', 'signature') }) },
  {
    weight: 2,
    arbitrary: step('correct', { how: fc.constantFrom('detach', 'split', 'ungrey', 'kind', 'rule', 'device') }),
  },
  { weight: 2, arbitrary: step('undo') },
  { weight: 1, arbitrary: step('reopen') },
);

/** The table of alerts, each row with the id that the test gave it. */
async function shownIn(open) {
  const rows = await listAlertRows(open);
  for (const row of rows) row.id = Number((await QUERIES.sourceRow(open.snapshot, row.alert)).fields.at(-1)[1]);
  return rows;
}

/** The analyst's own account: each verdict has a note, which is its place in `given`. */
class Shift {
  given = [];
  constructor(public open) {}

  add({ at, length, zone }) {
    const rows = WORLD.slice(at % WORLD.length).slice(0, length);
    const text = `time,signature,source,target,severity,id\n${rows.flat().join('\n')}\n`;
    return this.open.add(toUploads([{ name: 'alerts.csv', text, options: { zone } }]));
  }

  remove({ at }) {
    return this.open.remove(pick(this.open.snapshot.sources, at).file.name);
  }

  rezone({ at, zone, site }) {
    return this.open.configure(pick(this.open.snapshot.sources, at).file.name, { zone, site });
  }

  async judge({ at, verdict, scope }, rows) {
    const { node } = pick(rows, at);
    const item = pick(queryInboxRows(this.open), at);
    let subjects = { nodes: [node.id] };
    let meant = rows.filter((row) => row.node.id === node.id);
    if (scope === 'item' && item) {
      const nodes = QUERIES.inboxItem(this.open.snapshot, item.id).nodes.map(({ id }) => id);
      subjects = { items: [item.id] };
      meant = rows.filter((row) => nodes.includes(row.node.id));
    } else if (scope === 'signature') {
      const isSpared = ({ judgement }) => judgement && this.given[judgement.note].scope !== 'signature';
      subjects = { threats: [node.threat] };
      meant = rows.filter((row) => row.node.threat === node.threat && !isSpared(row));
    }
    await recordVerdict(this.open, verdict, subjects, String(this.given.length));
    this.given.push({ verdict, scope, ids: meant.map(({ id }) => id) });

    const expected = rows.map((row) => (meant.includes(row) ? (verdict ?? undefined) : row.judgement?.verdict));
    expect((await listAlertRows(this.open)).map(({ judgement }) => judgement?.verdict)).toEqual(expected);
  }

  correct({ at, how }, rows) {
    const { node } = pick(rows, at);
    const commands = {
      kind: { type: 'correct', threat: node.threat, kind: 'unknown' },
      rule: { type: 'rule', draft: { node: node.id, keeps: { threat: true }, start: 0, end: 2e12 } },
      device: { type: 'device', device: { site: '', names: [`host-${at}`], addresses: ['10.0.1.1', '10.0.2.1'] } },
    };
    return recordCommand(this.open, commands[how] ?? { type: how, subjects: { nodes: [node.id] } });
  }

  async undo({ at }) {
    const entry = pick(this.open.snapshot.document.journal, at);
    if (entry) await recordCommand(this.open, { type: 'undo', entry: entry.id });
  }

  async reopen() {
    const { stored } = await buildCaseBundle(this.open.snapshot);
    this.open = await Case.open(
      tools,
      toCaseDocument(parseStoredCase(JSON.parse(JSON.stringify(stored)))),
      this.open.snapshot.sources,
    );
  }

  get inForce() {
    const verdicts = listEntriesInForce(this.open.snapshot.document.journal).filter(
      ({ action }) => action.type === 'verdict',
    );
    return verdicts.map(({ note }) => ({ ...this.given[note], note }));
  }
}

function expectExactVerdicts(shift, rows) {
  const standing = shift.inForce;
  for (const id of new Set(rows.map((row) => row.id))) {
    const copies = rows.filter((row) => row.id === id);
    const about = standing.filter(({ ids }) => ids.includes(id));
    const latest = about.at(-1);
    const notes = copies.map(({ judgement }) => judgement?.note);
    const expected = latest?.verdict ? latest.note : undefined;
    if (copies.length === WORLD[id].length) expect(notes).toEqual(copies.map(() => expected));
    // Files that disagree on their zone or site show an alert several times. A verdict holds as many as it was given on.
    else if (latest) expect(notes).toContain(expected);
    for (const note of new Set(notes.filter(Boolean))) {
      const shown = about.find((given) => given.note === note)?.ids.filter((other) => other === id) ?? [];
      expect(notes.filter((other) => other === note).length).toBeLessThanOrEqual(shown.length);
    }
  }
}

function expectFindable({ open, inForce: standing }, rows) {
  const listNodeIds = (items) =>
    new Set(items.flatMap(({ id }) => QUERIES.inboxItem(open.snapshot, id).nodes.map((node) => node.id)));
  const all = queryInboxRows(open);
  const listed = listNodeIds(all);
  const closed = listNodeIds(queryInboxRows(open, 'closed'));
  const stillOpen = listNodeIds(all.filter(({ status }) => status !== 'closed'));
  for (const { node, judgement } of rows) {
    if (!judgement) expect(node.judgement).toBeUndefined();
    else {
      expect(listed).toContain(node.id);
      if (!stillOpen.has(node.id)) expect(closed).toContain(node.id);
      expect(QUERIES.history(open.snapshot, node.id).map(({ note }) => note)).toContain(judgement.note);
    }
  }
  const notes = QUERIES.history(open.snapshot).map(({ note }) => note);
  expect(notes).toEqual(expect.arrayContaining(standing.map(({ note }) => note)));
}

test('whatever is done to a case, the judged alerts are those that were shown when judged, and can be found', async () => {
  let judged = 0;
  const property = fc.asyncProperty(adding, fc.array(steps, { minLength: 10, maxLength: 20 }), async (first, rest) => {
    const shift = new Shift(await createTestCase());
    let rows = [];
    for (const next of [first, ...rest]) {
      if (!rows.length && next.type !== 'add') continue;
      await shift[next.type](next, rows).catch((error) => {
        if (error.name !== 'Unchanged') throw error;
      });
      rows = await shownIn(shift.open);
      expectExactVerdicts(shift, rows);
      expectFindable(shift, rows);
      judged += rows.filter(({ judgement }) => judgement).length;
    }
  });
  await fc.assert(property, { seed: 14, numRuns: 30 });
  expect(judged).toBeGreaterThan(500);
});
