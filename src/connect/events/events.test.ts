import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import {
  createAlertLine,
  createAlertLines,
  startTestRelay,
  startTestFeed,
  startTestServer,
  waitUntil,
} from '../../testing/live';
import { EventParser } from './parser';

const IDS = {
  counted: (i) => String(i + 1),
  sparse: (i) => String(10 * i + 10),
  epoch: (i) => String(1772409600 + i),
  'beyond Latin-1': (i) => `警報-${i}`,
  no: () => undefined,
};

/** A server that sends each event to all its clients. A new client gets what follows its id, everything, or nothing. */
async function broadcaster(ids, backlog) {
  const sent = [];
  const clients = new Set();
  const asked = [];
  const { url } = await startTestServer((request, response) => {
    const lastId = Buffer.from(request.headers['last-event-id'] ?? '', 'latin1').toString();
    asked.push(lastId);
    const start = { resumes: sent.findIndex(({ id }) => id === lastId) + 1, replays: 0, forgets: sent.length }[backlog];
    response.writeHead(200, { 'Content-Type': 'text/event-stream' });
    response.write(
      `: hello\n\n${sent
        .slice(start)
        .map(({ text }) => text)
        .join('')}`,
    );
    clients.add(response.on('close', () => clients.delete(response)));
  });
  const write = (text) => clients.forEach((client) => client.write(text));
  function send(fields, id = IDS[ids](sent.length)) {
    const text = `${id === undefined ? '' : `id: ${id}\n`}${fields}\n`;
    sent.push({ id, text });
    write(text);
  }
  return {
    url,
    asked,
    write,
    send,
    publish: (lines) => lines.forEach((line) => send(`data: ${line}\n`)),
    cut() {
      clients.forEach((client) => client.destroy());
      clients.clear();
    },
    connected: () => waitUntil(() => clients.size > 0),
  };
}

async function connected(ids, backlog, timing?) {
  const server = await broadcaster(ids, backlog);
  const relay = await startTestRelay(server.url);
  const feed = startTestFeed({ kind: 'events', address: relay.url }, timing);
  await server.connected();
  server.publish(createAlertLines(0, 4));
  await waitUntil(() => feed.lines().length === 4);
  return { server, relay, feed, until: (line) => waitUntil(() => feed.lines().includes(line)) };
}

describe.each(Object.keys(IDS))('with %s ids, two alerts that were sent during a break', (ids) => {
  // A sparse stream's second id looks like a loss, until its third shows otherwise.
  const gapsBefore = Number(ids === 'sparse');
  test.each(ids === 'no' ? ['replays'] : ['resumes', 'replays'])('come once from a server that %s', async (backlog) => {
    const { server, feed, until } = await connected(ids, backlog);
    server.cut();
    server.publish(createAlertLines(4, 6));
    await server.connected();
    server.publish([createAlertLine(6)]);
    await until(createAlertLine(6));
    expect([feed.lines(), feed.gaps().length]).toEqual([createAlertLines(0, 7), gapsBefore]);
  });

  test('are a gap if the server forgets them', async () => {
    const { server, feed, until } = await connected(ids, 'forgets', { greetingMs: 30 });
    server.cut();
    server.publish(createAlertLines(4, 6));
    // Only counted ids can tell, with the next event, that nothing was missed. Others do not wait for one.
    await (ids === 'counted' ? server.connected() : waitUntil(() => feed.gaps().length > gapsBefore));
    server.publish([createAlertLine(6)]);
    await until(createAlertLine(6));
    expect([feed.lines(), feed.gaps().length]).toEqual([
      [...createAlertLines(0, 4), createAlertLine(6)],
      gapsBefore + 1,
    ]);
  });
});

test('ids that jump within a connection are a gap, at that place', async () => {
  const { server, feed, until } = await connected('counted', 'resumes');
  server.write(`id: 5\ndata: ${createAlertLine(4)}\n\nid: 9\ndata: ${createAlertLine(8)}\n\n`);
  await until(createAlertLine(8));
  const { gap, lines } = feed.runner.waiting.at(-1);
  expect([feed.gaps().length, gap, new TextDecoder().decode(lines)]).toEqual([
    1,
    'event 5 was followed by 9',
    `${createAlertLine(8)}\n`,
  ]);
});

test('a server that restarts its count is a gap, and its new alerts are read', async () => {
  const { server, feed, until } = await connected('counted', 'forgets');
  server.cut();
  await server.connected();
  server.send(`data: ${createAlertLine(9)}\n`, '1');
  await until(createAlertLine(9));
  expect(feed.gaps()).toEqual(['event 4 was followed by 1']);
});

test('true repeats are kept behind a replayed backlog without ids', async () => {
  const { server, feed, until } = await connected('no', 'replays');
  server.cut();
  server.publish([createAlertLine(3), createAlertLine(4)]);
  await until(createAlertLine(4));
  expect([feed.lines(), feed.gaps()]).toEqual([
    [...createAlertLines(0, 4), createAlertLine(3), createAlertLine(4)],
    [],
  ]);
});

test.each([
  ['a ping', 'event: ping\ndata: {}\n'],
  ['an event without data', ''],
])('the id of %s counts, and is resumed from', async (_, fields) => {
  const { server, feed, until } = await connected('counted', 'resumes');
  server.send(fields);
  server.publish([createAlertLine(4)]);
  server.send(fields);
  await until(createAlertLine(4));
  await new Promise((resolve) => setTimeout(resolve, 20));
  server.cut();
  server.publish([createAlertLine(5)]);
  await until(createAlertLine(5));
  expect([feed.lines(), feed.gaps(), server.asked]).toEqual([createAlertLines(0, 6), [], ['', '7']]);
});

test('JSON over several lines is one alert, a list is several, and so are the lines of a log', async () => {
  const { server, feed, until } = await connected('counted', 'resumes');
  const spread = (text) => text.replace(/^/gm, 'data: ') + '\n';
  server.send(spread(createAlertLine(4).replaceAll('",', '",\n')));
  server.send(
    spread(
      JSON.stringify(
        createAlertLines(5, 7).map((line) => JSON.parse(line)),
        undefined,
        2,
      ),
    ),
  );
  server.send(spread(createAlertLines(7, 9).join('\n')));
  await until(createAlertLine(8));
  expect(feed.lines().map((line) => JSON.stringify(JSON.parse(line)))).toEqual(createAlertLines(0, 9));
});

describe('a stream that goes silent', () => {
  const timing = { silenceMs: 300, greetingMs: 250 };

  test.each([
    ['counted', 'resumes', 6, 0],
    ['beyond Latin-1', 'resumes', 6, 0],
    ['no', 'replays', 6, 0],
    ['epoch', 'forgets', 5, 1],
    ['no', 'forgets', 5, 1],
  ])('on a half-open connection, with %s ids and a server that %s', async (ids, backlog, count, gaps) => {
    const { server, relay, feed, until } = await connected(ids, backlog, timing);
    relay.freeze();
    server.publish([createAlertLine(4)]);
    const asked = server.asked.length;
    await waitUntil(() => server.asked.length > asked);
    expect(feed.troubles().at(-1)).toContain('not even a heartbeat');
    server.publish([createAlertLine(5)]);
    await until(createAlertLine(5));
    await waitUntil(() => feed.gaps().length >= gaps);
    expect([feed.lines().length, feed.gaps().length]).toEqual([count, gaps]);
  });

  test('because the night is quiet has no gap, even without ids', async () => {
    const { server, feed, until } = await connected('no', 'forgets', timing);
    await waitUntil(() => server.asked.length > 2);
    server.publish([createAlertLine(4)]);
    await until(createAlertLine(4));
    expect([feed.lines(), feed.gaps()]).toEqual([createAlertLines(0, 5), []]);
  });
});

test('a stream that has sent only one alert can show that it resumes', async () => {
  const server = await broadcaster('beyond Latin-1', 'resumes');
  const feed = startTestFeed({ kind: 'events', address: server.url });
  server.publish([createAlertLine(0)]);
  await waitUntil(() => feed.lines().length === 1);
  server.cut();
  server.publish([createAlertLine(1)]);
  await waitUntil(() => feed.lines().length === 2);
  expect([server.asked[1], feed.gaps()]).toEqual(['警報-0', []]);
});

test.each([
  ['refuses', (response) => response.writeHead(503).end()],
  ['does not answer', () => undefined],
])('a quiet stream is kept if its server %s a second client', async (_, turnAway) => {
  const clients = [];
  const { url } = await startTestServer((_, response) => {
    if (clients.push(response) > 1) turnAway(response);
    else response.writeHead(200, { 'Content-Type': 'text/event-stream' }).write(`data: ${createAlertLine(0)}\n\n`);
  });
  const feed = startTestFeed({ kind: 'events', address: url }, { silenceMs: 20 });
  await waitUntil(() => clients.length > 1);
  clients[0].write(`data: ${createAlertLine(1)}\n\n`);
  await waitUntil(() => feed.lines().length === 2);
  expect(feed.gaps()).toEqual([]);
});

test('a maintenance page in place of the stream is waited out', async () => {
  let requests = 0;
  const { url } = await startTestServer((_, response) => {
    if (!requests++) response.writeHead(200, { 'Content-Type': 'text/html' }).end('<html>Back soon</html>');
    else response.writeHead(200, { 'Content-Type': 'text/event-stream' }).write(`data: ${createAlertLine(0)}\n\n`);
  });
  const feed = startTestFeed({ kind: 'events', address: url });
  await waitUntil(() => feed.lines().length);
  expect([feed.troubles()[0], feed.gaps()]).toEqual([expect.stringContaining('maintenance page'), []]);
});

test('events are the same with any line ending, however the text is cut', () => {
  const value = fc.string({ unit: fc.constantFrom('a', ' ', ':', 'é') });
  const event = fc.record(
    { id: value, type: value, data: fc.array(value, { maxLength: 3 }) },
    { noNullPrototype: true },
  );
  fc.assert(
    fc.property(
      fc.array(event),
      fc.constantFrom('\n', '\r', '\r\n'),
      fc.integer({ min: 1, max: 9 }),
      (events, ending, size) => {
        const lines = events.flatMap(({ id, type, data }) => [
          ': note',
          `id: ${id}`,
          `event: ${type}`,
          ...data.map((line) => `data: ${line}`),
          '',
        ]);
        const text = [...lines, 'data: unfinished'].map((line) => line + ending).join('');
        const parser = new EventParser();
        const pieces = text.match(new RegExp(`[^]{1,${size}}`, 'g'));
        expect(pieces.flatMap((piece) => parser.feed(piece))).toEqual(events);
      },
    ),
    { seed: 1 },
  );
});
