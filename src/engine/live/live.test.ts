import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { createRandom } from '../../learn/random';
import { generateSamplePlant } from '../../sample';
import { generateReplayBatches } from '../../sample/replay';
import { parseStoredCase } from '../../storage/schema';
import { createTestCase, corpus, exportAsText, exportReport, listStepLines } from '../../testing/engine';
import {
  createAlertLine,
  createAlertLines,
  joinLogLines,
  listChainsWithoutEvidence,
  followFeed,
  serveText,
  startTestServer,
} from '../../testing/live';
import { Case } from '../case';
import { queryEvidence } from '../queries/rows';
import { buildCaseBundle } from '../saving/stored-case';
import { buildNodeView } from '../queries/nodes';
import { LiveSources } from '.';

/** Server-sent events. Each connection gets a few and is then cut, in the middle of the next. */
function serveDroppingEvents(all, eventsPerConnection) {
  return startTestServer((request, response) => {
    const start = Number(request.headers['last-event-id'] ?? 0);
    const end = Math.min(all.length, start + eventsPerConnection);
    response.writeHead(200, { 'Content-Type': 'text/event-stream' });
    const text = all.slice(start, end).map((data, i) => `id: ${start + i + 1}\ndata: ${data}\n\n`);
    response.write(
      `: hello\n\n${text.join('')}data: {"time":`,
      () => end < all.length && setTimeout(() => response.destroy(), 30),
    );
  });
}

async function expectStreamedAsWhole(text, inventory) {
  const [header, ...rows] = text.trimEnd().split(/\r?\n/);
  const random = createRandom(1);
  const parseRowTime = (row) => 1000 * row.split(',')[0] || Date.parse(row.split(',')[0]);
  const shuffled = rows
    .map((row) => ({ row, due: parseRowTime(row) + 600_000 * random() }))
    .sort((a, b) => a.due - b.due)
    .map(({ row }) => row);
  const { url } = await serveDroppingEvents([header, ...shuffled], Math.ceil(rows.length / 6));
  const open = await createTestCase(inventory);
  const { live, until, count, feed } = await followFeed(open, { kind: 'events', address: url });
  await until(() => count() >= rows.length, 50_000);
  await live.settle();
  expect([count(), feed().gaps]).toEqual([rows.length, []]);
  const whole = listChainsWithoutEvidence(await exportReport(await createTestCase(text, inventory)));
  expect(whole.length).toBeGreaterThan(0);
  expect(listChainsWithoutEvidence(await exportReport(open))).toEqual(whole);
}

describe('in pieces, shuffled within ten minutes, over a connection that keeps dropping', () => {
  test('the sample ends in the chains that its file gives', () =>
    expectStreamedAsWhole(...generateSamplePlant().map(({ text }) => text)));

  test.skipIf(!corpus).each(['plant-03', 'ait-russellmitchell'])('so does %s', (name) => {
    const read = (file) => readFileSync(`${corpus}/scorecard/cases/${name}/${file}`);
    return expectStreamedAsWhole(gunzipSync(read('alerts.csv.gz')).toString(), read('inventory.csv').toString());
  });
});

test('a gap is placed after the last alert before it, and breaks with nothing between them are one', async () => {
  let connections = 0;
  const { url } = await startTestServer((_, response) => {
    response.writeHead(200, { 'Content-Type': 'text/event-stream' });
    if (++connections < 5) response.end(connections === 1 ? `data: ${createAlertLine(0)}\n\n` : '');
    else response.write(`data: ${createAlertLine(9)}\n\n`);
  });
  const { until, count, feed } = await followFeed(await createTestCase(), { kind: 'events', address: url });
  await until(() => count() === 2);
  expect(feed().gaps).toEqual([
    { after: Date.parse(JSON.parse(createAlertLine(0)).time), cause: expect.stringContaining('no ids') },
  ]);
});

describe('a polled URL', () => {
  test('goes on from a saved case, and only when asked to', async () => {
    const source = await serveText(joinLogLines(createAlertLines(0, 5)));
    const open = await createTestCase();
    const { live, until, count } = await followFeed(
      open,
      { kind: 'url', address: source.url },
      { authorization: 'Bearer hush' },
    );
    await until(() => count() === 5);
    live.close();
    expect(source.requests[0].authorization).toBe('Bearer hush');
    const { stored } = await buildCaseBundle(open.snapshot);
    expect(JSON.stringify(stored) + (await exportAsText(open, 'json'))).not.toContain('hush');

    source.text = joinLogLines(createAlertLines(0, 8));
    const again = new LiveSources(
      await Case.open(open.tools, JSON.parse(JSON.stringify(stored)), [...open.snapshot.sources]),
      () => undefined,
    );
    expect(again.health).toEqual({});
    again.resume('feed');
    async function countAlerts() {
      await again.ingestDeliveries();
      return again.open.snapshot.folded.burstByAlert.length;
    }
    await expect.poll(countAlerts).toBe(8);
    again.close();
  });

  test('holds lines that cannot be read until the analyst has answered', async () => {
    const source = await serveText('time,signature,host\n03/04/2026 10:00,a,b\n');
    const { live, until, count, health } = await followFeed(await createTestCase(), {
      kind: 'url',
      address: source.url,
    });
    await until(() => health().question);
    await live.configure('feed', { dateOrder: 'dmy' });
    expect([count(), health().state]).toEqual([1, 'live']);
  });

  test.each([
    [401, {}, 'asks for a sign-in'],
    [302, { Location: '/elsewhere' }, 'redirects elsewhere'],
    [429, {}, 'too busy'],
  ])('says what a status of %i means', async (status, headers, words) => {
    const paths = new Set();
    const { url } = await startTestServer((request, response) => {
      paths.add(request.url);
      response.writeHead(status, headers).end();
    });
    const { until, health } = await followFeed(await createTestCase(), { kind: 'url', address: url });
    await until(() => health().detail);
    expect([health().detail, [...paths]]).toEqual([expect.stringContaining(words), ['/']]);
  });

  test('is refused if its address holds a credential', async () => {
    const address = 'http://127.0.0.1/?api_key=1';
    await expect(followFeed(await createTestCase(), { kind: 'url', address })).rejects.toThrow('holds a credential');
  });

  test('says when it was last heard, also while it is retried or paused', async () => {
    const source = await serveText(joinLogLines(createAlertLines(0, 2)));
    const { live, until, count, health } = await followFeed(await createTestCase(), {
      kind: 'url',
      address: source.url,
    });
    await until(count);
    source.interrupt = (response) => response.writeHead(503).end();
    await until(() => health().state === 'retrying');
    const { lastResponseAt } = health();
    expect(Date.now() - lastResponseAt).toBeLessThan(60_000);
    live.pause('feed');
    expect(health()).toMatchObject({ state: 'paused', lastResponseAt });
  });
});

test('a late alert turns a recovered step into an observed one, and a verdict and an old id stay good', async () => {
  const batches = generateReplayBatches();
  const source = await serveText(batches.slice(0, -1).join(''));
  const open = await createTestCase(generateSamplePlant()[1].text);
  const { until, count } = await followFeed(open, { kind: 'url', address: source.url });
  await until(count);
  const before = await exportReport(open);
  const total = count();
  expect(listStepLines(before).join()).toContain('jump>eng-02 recovered');
  await open.recordCommand(
    { type: 'verdict', verdict: 'escalated', subjects: { items: [before.chains[0].id] } },
    { by: '', note: '', at: 0 },
  );

  const first = before.nodes.find(({ id }) => id === before.chains[0].nodes[0]);
  const earlier = source.text
    .split('\n')
    .find((line) => line.startsWith(first.start))
    .replace(first.start, new Date(Date.parse(first.start) - 60_000).toISOString());
  source.text += `${batches.at(-1)}${earlier}\n`;
  await until(() => count() === total + 2);
  expect(listStepLines(await exportReport(open))).toContain('Remote service created over SMB jump>eng-02');
  const step = open.snapshot.findStepById(first.id);
  expect(buildNodeView(open.snapshot, step)).toMatchObject({
    start: Date.parse(first.start) - 60_000,
    partlyJudged: { judgement: { verdict: 'escalated' }, open: 1 },
  });
});

test('the retention lets old alerts go, and keeps triaged evidence', async () => {
  const createPaddedLines = (from, to) =>
    joinLogLines(Array.from({ length: to - from }, (_, i) => createAlertLine(from + i, { note: 'x'.repeat(3200) })));
  const source = await serveText(
    `${createAlertLine(0, { signature: 'judged', note: 'the evidence' })}\n${createPaddedLines(0, 1000)}`,
  );
  const open = await createTestCase();
  const { until, count, feed } = await followFeed(open, { kind: 'url', address: source.url, retention: 1500 });
  await until(count);
  const { id } = (await exportReport(open)).nodes.find(({ threat }) => threat === 'judged');
  await open.recordCommand(
    { type: 'verdict', verdict: 'true-positive', subjects: { nodes: [id] } },
    { by: '', note: '', at: 0 },
  );
  for (const end of [2000, 3000, 4000]) {
    source.text += createPaddedLines(end - 1000, end);
    await until(() => count() + feed().expired.count === end + 1);
  }
  expect(count()).toBeLessThan(1500);
  expect((await queryEvidence(open.snapshot, id, 0)).fields).toContainEqual(['note', 'the evidence']);
  expect((await exportReport(open)).sources.at(-1).assumed.join()).toMatch(/alerts up to .* expired/);

  // Version 2 told the kept parts by their names alone.
  const { stored } = await buildCaseBundle(open.snapshot);
  const released = { ...stored, version: 2, feeds: stored.feeds.map(({ kept: _, ...rest }) => rest) };
  expect([feed().kept, parseStoredCase(released).feeds[0].kept]).toEqual([['feed kept 1'], ['feed kept 1']]);
});
