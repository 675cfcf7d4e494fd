import { describe, expect, test } from 'vitest';
import {
  createAlertLine,
  createAlertLines,
  joinLogLines,
  startTestRelay,
  startTestFeed,
  serveText,
  waitUntil,
} from '../testing/live';

const asList = (lines) => JSON.stringify({ alerts: lines.map((line) => JSON.parse(line)) }, undefined, 1);

/** Until the source has been asked twice more, so that a whole poll has passed. */
async function settle(source, feed, count) {
  await waitUntil(() => feed.lines().length >= count);
  const asked = source.requests.length;
  await waitUntil(() => source.requests.length > asked + 2);
}

test.each([
  ['a growing log', true, [joinLogLines(createAlertLines(0, 5)) + '{"ti', joinLogLines(createAlertLines(0, 9))], 9, 0],
  [
    'a growing log on a server without ranges',
    false,
    [joinLogLines(createAlertLines(0, 5)), joinLogLines(createAlertLines(0, 9))],
    9,
    0,
  ],
  [
    'the latest lines, newest first',
    true,
    [joinLogLines(createAlertLines(0, 5).reverse()), joinLogLines(createAlertLines(2, 9).reverse())],
    9,
    0,
  ],
  [
    'a list with true repeats',
    true,
    [
      asList([...createAlertLines(0, 5), createAlertLine(4)]),
      asList([...createAlertLines(3, 8), createAlertLine(4), createAlertLine(4)]),
    ],
    10,
    0,
  ],
  [
    'a list that shrinks for a moment',
    true,
    [asList(createAlertLines(0, 5)), asList(createAlertLines(4, 6)), asList(createAlertLines(0, 7))],
    7,
    0,
  ],
  ['a list that starts empty', true, ['[]', asList(createAlertLines(0, 5))], 5, 0],
  ['a log that starts empty', true, ['', joinLogLines(createAlertLines(0, 5))], 5, 0],
  ['a log that was rotated', true, [joinLogLines(createAlertLines(0, 5)), joinLogLines(createAlertLines(7, 9))], 7, 1],
  [
    'a log that was truncated under its writer',
    true,
    [joinLogLines(createAlertLines(0, 5)), '\0'.repeat(600) + joinLogLines(createAlertLines(7, 9))],
    7,
    1,
  ],
])('follows %s', async (_, withRanges, texts, total, gaps) => {
  const source = await serveText(texts[0], withRanges);
  const feed = startTestFeed({ kind: 'url', address: source.url });
  for (const text of texts) {
    source.text = text;
    await settle(source, feed, text === texts.at(-1) ? total : 0);
  }
  expect([feed.lines().map((line) => JSON.parse(line)).length, feed.gaps().length, feed.troubles()]).toEqual([
    total,
    gaps,
    [],
  ]);
});

describe.each([
  ['a log', joinLogLines],
  ['a list', asList],
])('%s goes on by itself, with each alert once,', (_, write) => {
  async function interrupted(interrupt, isFirst, timing?) {
    const source = await serveText(write(createAlertLines(0, 5)));
    if (isFirst) source.interrupt = interrupt;
    const feed = startTestFeed({ kind: 'url', address: source.url }, timing);
    if (!isFirst) await settle(source, feed, 5);
    source.interrupt = interrupt;
    await waitUntil(() => feed.runner.health.state === 'retrying');
    const { detail } = feed.runner.health;
    Object.assign(source, { interrupt: undefined, text: write(createAlertLines(0, 9)) });
    await settle(source, feed, 9);
    expect([feed.lines(), feed.gaps(), feed.troubles('failed')]).toEqual([createAlertLines(0, 9), [], []]);
    return detail;
  }

  test.each([
    ['its headers', (response) => response.writeHead(200).flushHeaders(), 'stalled'],
    ['half of its body', (response) => response.writeHead(200, { 'Content-Length': 9999 }).write('{"ti'), 'stalled'],
    ['the request', () => undefined, 'gave no answer'],
  ])('after it stalls behind %s', async (_, stall, words) => {
    expect(await interrupted(stall, false, { stallMs: 100 })).toMatch(new RegExp(`${words}|gave no answer`));
  });

  test.each([
    ['<!DOCTYPE html>\n<html><body>Back soon</body></html>\n', false],
    ['<html><body>Back soon</body></html>', true],
    ['Down for maintenance\nBack at 10:00\n', false],
    ['Down for maintenance', true],
    ['{"error":"maintenance"}\n', true],
    ['{"status":"maintenance","until":"2026-03-02T10:00:00Z"}\n', false],
  ])('after %j with status 200', async (page, isFirst) => {
    expect(await interrupted((response) => response.end(page), isFirst)).toContain('may be a maintenance page');
  });
});

test('a half-open connection is given up', async () => {
  const source = await serveText(joinLogLines(createAlertLines(0, 5)));
  const relay = await startTestRelay(source.url);
  const feed = startTestFeed({ kind: 'url', address: relay.url }, { stallMs: 100 });
  await settle(source, feed, 5);
  relay.freeze();
  source.text = joinLogLines(createAlertLines(0, 9));
  await settle(source, feed, 9);
  expect([feed.lines(), feed.gaps(), feed.troubles().length > 0]).toEqual([createAlertLines(0, 9), [], true]);
});

test('a table whose rows come after its header has that header once', async () => {
  const rows = ['time,signature,host', '2026-03-02T10:00:00Z,Port scan,a', '2026-03-02T10:00:01Z,Port scan,b'];
  const source = await serveText(joinLogLines(rows.slice(0, 1)));
  const feed = startTestFeed({ kind: 'url', address: source.url });
  await settle(source, feed, 0);
  source.text = joinLogLines(rows);
  await settle(source, feed, 3);
  expect([feed.lines(), feed.gaps()]).toEqual([rows, []]);
});
