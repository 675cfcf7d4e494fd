import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { randomFrom } from '../../learn/random';
import { samplePlant } from '../../sample';
import { replayBatches } from '../../sample/replay';
import { caseOf, corpus, exported, reportOf, stepsOf } from '../../testing/engine';
import { chainsOf, following, serverOf } from '../../testing/live';
import { Case } from '../case';
import { evidence } from '../queries/rows';
import { bundleOf } from '../stored';
import { nodeOf } from '../views';
import { Live } from '.';

const START = Date.UTC(2026, 2, 2);
const alert = (i, extra = {}) =>
  JSON.stringify({
    time: new Date(START + 1000 * i).toISOString(),
    signature: `rule ${i % 3}`,
    src: '10.0.0.1',
    dst: '10.0.0.2',
    ...extra,
  });
const alerts = (from, to) => Array.from({ length: to - from }, (_, i) => alert(from + i));
const asLog = (lines) => lines.map((line) => `${line}\n`).join('');

/** A URL whose text the test can change. */
async function served(text, withRanges = true) {
  const state = { text, requests: [] };
  const { url } = await serverOf((request, response) => {
    state.requests.push(request.headers);
    const [bytes, [, from, to] = []] = [
      Buffer.from(state.text),
      (withRanges && /(\d+)-(\d+)/.exec(request.headers.range ?? '')) || undefined,
    ];
    if (from === undefined) response.end(bytes);
    else response.writeHead(+from < bytes.length ? 206 : 416).end(bytes.subarray(+from, +to + 1));
  });
  return Object.assign(state, { url });
}

/** Server-sent events. Each connection gets a few and is then cut, in the middle of the next. */
function events(all, { each = 7, withIds = true, from = (last) => last } = {}) {
  let sent = 0;
  return serverOf((request, response) => {
    const start = withIds ? from(Number(request.headers['last-event-id'] ?? 0)) : sent;
    const end = Math.min(all.length, (sent = Math.max(sent, start) + each));
    response.writeHead(200, { 'Content-Type': 'text/event-stream' });
    const text = all.slice(start, end).map((data, i) => `${withIds ? `id: ${start + i + 1}\n` : ''}data: ${data}\n\n`);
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
  const { url } = await events([header, ...shuffled], { each: Math.ceil(rows.length / 6) });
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

describe('server-sent events', () => {
  const run = async (how, total) => {
    const { until, count, feed } = await following(await caseOf(), {
      kind: 'events',
      address: (await events(alerts(0, 20), how)).url,
    });
    await until(() => count() >= total);
    return [count(), feed().gaps.length];
  };
  test('from a server that starts again from the top are not doubled', async () =>
    expect(await run({ from: () => 0 }, 20)).toEqual([20, 0]));
  test('show a gap where their ids jump', async () =>
    expect(await run({ from: (last) => last && last + 3, each: 10 }, 17)).toEqual([17, 1]));
  test('show a gap where they have no ids', async () =>
    expect(await run({ withIds: false, each: 10 }, 20)).toEqual([20, 1]));
});

describe('a polled URL', () => {
  const asList = (lines) => JSON.stringify({ alerts: lines.map((line) => JSON.parse(line)) }, undefined, 1);
  test.each([
    ['a growing log', true, [asLog(alerts(0, 5)) + '{"ti', asLog(alerts(0, 9))], 9, 0],
    ['a growing log on a server without ranges', false, [asLog(alerts(0, 5)), asLog(alerts(0, 9))], 9, 0],
    ['the latest lines, newest first', true, [asLog(alerts(0, 5).reverse()), asLog(alerts(2, 9).reverse())], 9, 0],
    [
      'a JSON list of the latest, with true repeats',
      true,
      [asList([...alerts(0, 5), alert(4)]), asList([...alerts(3, 8), alert(4), alert(4)])],
      10,
      0,
    ],
    ['a log that was rotated', true, [asLog(alerts(0, 5)), asLog(alerts(7, 9))], 7, 1],
  ])('follows %s', async (_, withRanges, [first, second], total, gaps) => {
    const source = await served(first, withRanges);
    const { until, count, feed } = await following(await caseOf(), { kind: 'url', address: source.url });
    await until(() => count() >= 5);
    source.text = second;
    await until(() => count() >= total);
    const asked = source.requests.length;
    await until(() => source.requests.length > asked + 1);
    expect([count(), feed().gaps.length]).toEqual([total, gaps]);
  });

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
    const again = new Live(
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

  test.each(['http://me:secret@127.0.0.1/', 'http://127.0.0.1/?api_key=1'])(
    'refuses the credential in %s',
    async (address) => {
      await expect(following(await caseOf(), { kind: 'url', address })).rejects.toThrow('holds a credential');
    },
  );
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
});
