// Runs a live source without a case, and with short waits.
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { DEFAULT_FEED_TIMING } from '../connect/transport';
import { FeedRunner } from '../engine/live/runner';

export const FAST_TIMING = {
  ...DEFAULT_FEED_TIMING,
  urlPollMs: 10,
  clusterPollMs: 50,
  firstRetryMs: 5,
  longestRetryMs: 50,
};

export const createTestFeed = (config) => ({
  name: 'feed',
  retention: 1e6,
  options: {},
  parts: 0,
  kept: [],
  gaps: [],
  expired: { count: 0, until: 0 },
  ...config,
});

export function runFeed(config, timing = {}) {
  const history = [];
  const runner = new FeedRunner(createTestFeed(config), {}, { ...FAST_TIMING, ...timing }, () =>
    history.push(runner.health),
  );
  const getText = () => runner.waiting.map(({ lines }) => new TextDecoder().decode(lines)).join('');
  return {
    runner,
    lines: () => getText().split('\n').filter(Boolean),
    gaps: () => runner.waiting.flatMap(({ gap }) => gap ?? []),
    /** What it has said while it was retrying or had failed. */
    troubles: (state = 'retrying') => history.filter((health) => health.state === state).map(({ detail }) => detail),
  };
}

/** Passes TCP on to a server of ours. `freeze` leaves the connections half open, as a firewall that forgets them does. */
export async function startRelay(url) {
  const sockets = new Set();
  const frozen = new Set();
  let isStalling = false;
  const relay = createServer((client) => {
    const server = connect(Number(new URL(url).port), '127.0.0.1');
    for (const socket of [client, server]) sockets.add(socket.on('error', () => undefined));
    client.pipe(server);
    server.on('end', () => frozen.has(client) || client.end());
    server.on('data', (bytes) => {
      if (frozen.has(client)) return;
      client.write(isStalling ? bytes.subarray(0, -1) : bytes);
      if (isStalling) frozen.add(client);
    });
  });
  await once(relay.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${relay.address().port}`,
    freeze: () => sockets.forEach((socket) => frozen.add(socket)),
    /** While it is on, each answer stops just short of its end. */
    stallAnswers: (isOn) => (isStalling = isOn),
    close() {
      relay.close();
      sockets.forEach((socket) => socket.destroy());
    },
  };
}
