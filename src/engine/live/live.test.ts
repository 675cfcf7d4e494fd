import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { randomFrom } from '../../learn/random';
import { samplePlant } from '../../sample';
import { replayBatches } from '../../sample/replay';
import { checkedCase } from '../../storage/schema';
import { caseOf, corpus, exported, reportOf, stepsOf } from '../../testing/engine';
import { alert, alerts, asLog, chainsOf, following, served, serverOf } from '../../testing/live';
import { Case } from '../case';
import { evidence } from '../queries/rows';
import { bundleOf } from '../stored';
import { nodeOf } from '../views';
import { LiveSources } from '.';

/** Server-sent events. Each connection gets a few and is then cut, in the middle of the next. */
function events(all, each) {
  return serverOf((request, response) => {
    const start = Number(request.headers['last-event-id'] ?? 0);
    const end = Math.min(all.length, start + each);
    response.writeHead(200, { 'Content-Type': 'text/event-stream' });
    const text = all.slice(start, end).map((data, i) => `id: ${start + i + 1}\ndata: ${data}\n\n`);
    response.write(
      `: hello\n\n${text.join('')}data: {"time":`,
      () => end < all.length && setTimeout(() => response.destroy(), 30),
    );
  });
}

async function streamedAndWhole(text, inventory) {
  const [header, ...rows] = text.trimEnd().split(/\r?\n/);
  const random = randomFrom(1);
  const timeOf = (row) => 1000 * row.split(',')[0] || Date.parse(row.split(',')[0]);
  const shuffled = rows
    .map((row) => ({ row, due: timeOf(row) + 600_000 * random() }))
    .sort((a, b) => a.due - b.due)
    .map(({ row }) => row);
  const { url } = await events([header, ...shuffled], Math.ceil(rows.length / 6));
  const open = await caseOf(inventory);
  const { until, count, feed } = await following(open, { kind: 'events', address: url });
  await until(() => count() >= rows.length, 50_000);
  expect([count(), feed().gaps]).toEqual([rows.length, []]);
  const whole = chainsOf(await reportOf(await caseOf(text, inventory)));
  expect(whole.length).toBeGreaterThan(0);
  expect(chainsOf(await reportOf(open))).toEqual(whole);
}

describe('in pieces, shuffled within ten minutes, over a connection that keeps dropping', () => {
  test('the sample ends in the chains that its file gives', () =>
    streamedAndWhole(...samplePlant().map(({ text }) => text)));

  test.skipIf(!corpus).each(['plant-03', 'ait-russellmitchell'])('so does %s', (name) => {
    const read = (file) => readFileSync(`${corpus}/scorecard/cases/${name}/${file}`);
    return streamedAndWhole(gunzipSync(read('alerts.csv.gz')).toString(), read('inventory.csv').toString());
  });
});

test('a gap is placed after the last alert before it, and breaks with nothing between them are one', async () => {
  let connections = 0;
  const { url } = await serverOf((_, response) => {
    response.writeHead(200, { 'Content-Type': 'text/event-stream' });
    if (++connections < 5) response.end(connections === 1 ? `data: ${alert(0)}\n\n` : '');
    else response.write(`data: ${alert(9)}\n\n`);
  });
  const { until, count, feed } = await following(await caseOf(), { kind: 'events', address: url });
  await until(() => count() === 2);
  expect(feed().gaps).toEqual([
    { after: Date.parse(JSON.parse(alert(0)).time), cause: expect.stringContaining('no ids') },
  ]);
});

describe('a polled URL', () => {
  test('goes on from a saved case, and only when asked to', async () => {
    const source = await served(asLog(alerts(0, 5)));
    const open = await caseOf();
    const { live, until, count } = await following(
      open,
      { kind: 'url', address: source.url },
      { authorization: 'Bearer hush' },
    );
    await until(() => count() === 5);
    live.close();
    expect(source.requests[0].authorization).toBe('Bearer hush');
    const { stored } = await bundleOf(open.picture);
    expect(JSON.stringify(stored) + (await exported(open, 'json'))).not.toContain('hush');

    source.text = asLog(alerts(0, 8));
    const again = new LiveSources(
      await Case.open(open.tools, JSON.parse(JSON.stringify(stored)), [...open.picture.sources]),
      () => undefined,
    );
    expect(again.health).toEqual({});
    again.resume('feed');
    await expect.poll(async () => (await again.takeNews(), again.open.picture.folded.burstOf.length)).toBe(8);
    again.close();
  });

  test('holds lines that cannot be read until the analyst has answered', async () => {
    const source = await served('time,signature,host\n03/04/2026 10:00,a,b\n');
    const { live, until, count, health } = await following(await caseOf(), { kind: 'url', address: source.url });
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
    const { url } = await serverOf(
      (request, response) => (paths.add(request.url), response.writeHead(status, headers).end()),
    );
    const { until, health } = await following(await caseOf(), { kind: 'url', address: url });
    await until(() => health().detail);
    expect([health().detail, [...paths]]).toEqual([expect.stringContaining(words), ['/']]);
  });

  test('is refused if its address holds a credential', async () => {
    const address = 'http://127.0.0.1/?api_key=1';
    await expect(following(await caseOf(), { kind: 'url', address })).rejects.toThrow('holds a credential');
  });

  test('says when it was last heard, also while it is retried or paused', async () => {
    const source = await served(asLog(alerts(0, 2)));
    const { live, until, count, health } = await following(await caseOf(), { kind: 'url', address: source.url });
    await until(count);
    source.interrupt = (response) => response.writeHead(503).end();
    await until(() => health().state === 'retrying');
    const { heardAt } = health();
    expect(Date.now() - heardAt).toBeLessThan(60_000);
    live.pause('feed');
    expect(health()).toMatchObject({ state: 'paused', heardAt });
  });
});

test('a late alert turns a recovered step into an observed one, and a verdict and an old id stay good', async () => {
  const batches = replayBatches();
  const source = await served(batches.slice(0, -1).join(''));
  const open = await caseOf(samplePlant()[1].text);
  const { until, count } = await following(open, { kind: 'url', address: source.url });
  await until(count);
  const [before, total] = [await reportOf(open), count()];
  expect(stepsOf(before).join()).toContain('jump>eng-02 recovered');
  await open.record(
    { type: 'verdict', verdict: 'escalated', subjects: { stories: [before.chains[0].id] } },
    { by: '', note: '', at: 0 },
  );

  const first = before.nodes.find(({ id }) => id === before.chains[0].nodes[0]);
  const earlier = source.text
    .split('\n')
    .find((line) => line.startsWith(first.start))
    .replace(first.start, new Date(Date.parse(first.start) - 60_000).toISOString());
  source.text += `${batches.at(-1)}${earlier}\n`;
  await until(() => count() === total + 2);
  expect(stepsOf(await reportOf(open))).toContain('Remote service created over SMB jump>eng-02');
  const step = open.picture.stepCalled(first.id);
  expect(nodeOf(open.picture, step)).toMatchObject({
    start: Date.parse(first.start) - 60_000,
    partlyJudged: { judgement: { verdict: 'escalated' }, open: 1 },
  });
});

test('the retention lets old alerts go, and keeps triaged evidence', async () => {
  const padded = (from, to) =>
    asLog(Array.from({ length: to - from }, (_, i) => alert(from + i, { note: 'x'.repeat(3200) })));
  const source = await served(`${alert(0, { signature: 'judged', note: 'the evidence' })}\n${padded(0, 1000)}`);
  const open = await caseOf();
  const { until, count, feed } = await following(open, { kind: 'url', address: source.url, retention: 1500 });
  await until(count);
  const { id } = (await reportOf(open)).nodes.find(({ threat }) => threat === 'judged');
  await open.record(
    { type: 'verdict', verdict: 'true-positive', subjects: { nodes: [id] } },
    { by: '', note: '', at: 0 },
  );
  for (const end of [2000, 3000, 4000]) {
    source.text += padded(end - 1000, end);
    await until(() => count() + feed().expired.count === end + 1);
  }
  expect(count()).toBeLessThan(1500);
  expect((await evidence(open.picture, id, 0)).fields).toContainEqual(['note', 'the evidence']);
  expect((await reportOf(open)).sources.at(-1).assumed.join()).toMatch(/alerts up to .* expired/);

  // Version 2 told the kept parts by their names alone.
  const { stored } = await bundleOf(open.picture);
  const released = { ...stored, version: 2, feeds: stored.feeds.map(({ kept: _, ...rest }) => rest) };
  expect([feed().kept, checkedCase(released).feeds[0].kept]).toEqual([['feed kept 1'], ['feed kept 1']]);
});
