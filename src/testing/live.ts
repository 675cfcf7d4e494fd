import { once } from 'node:events';
import { createServer } from 'node:http';
import { onTestFinished, vi } from 'vitest';
import { LiveSources } from '../engine/live';
import { FAST_TIMING, runFeed, startRelay } from './feed';

/** A server of our own on loopback, for as long as the test runs. */
export async function startTestServer(handle) {
  const server = createServer(handle);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return { server, url: `http://127.0.0.1:${server.address().port}` };
}

export async function startTestRelay(url) {
  const relay = await startRelay(url);
  onTestFinished(relay.close);
  return relay;
}

export function startTestFeed(config, timing?) {
  const feed = runFeed(config, timing);
  onTestFinished(() => feed.runner.stop());
  return feed;
}

export const waitUntil = (condition) => vi.waitUntil(condition, { timeout: 20_000, interval: 5 });

const START = Date.UTC(2026, 2, 2);
export const createAlertLine = (i, extra = {}) =>
  JSON.stringify({
    time: new Date(START + 1000 * i).toISOString(),
    signature: `rule ${i % 3}`,
    src: '10.0.0.1',
    dst: '10.0.0.2',
    ...extra,
  });
export const createAlertLines = (from, to) => Array.from({ length: to - from }, (_, i) => createAlertLine(from + i));
export const joinLogLines = (lines) => lines.map((line) => `${line}\n`).join('');

/** A URL whose text the test can change. `interrupt` answers in its place while it is set. */
export async function serveText(text, withRanges = true) {
  const state = { text, requests: [], interrupt: undefined };
  const { url } = await startTestServer((request, response) => {
    state.requests.push(request.headers);
    if (state.interrupt) return state.interrupt(response);
    const bytes = Buffer.from(state.text);
    const range = withRanges && /(\d+)-(\d+)/.exec(request.headers.range ?? '');
    if (!range) response.end(bytes);
    else response.writeHead(+range[1] < bytes.length ? 206 : 416).end(bytes.subarray(+range[1], +range[2] + 1));
  });
  return Object.assign(state, { url });
}

/** Adds a live source to a case. `until` ingests what it sends until a condition holds. */
export async function followFeed(open, config, access = {}) {
  const live = new LiveSources(open, () => undefined, FAST_TIMING);
  onTestFinished(() => live.close());
  await live.add({ name: 'feed', retention: 1e6, options: {}, ...config }, access);
  function until(condition, timeout = 30_000) {
    const ingestAndCheck = () => live.ingestDeliveries().then(condition);
    return vi.waitUntil(ingestAndCheck, { timeout, interval: 30 });
  }
  const count = () => open.snapshot.analysis.bursts.alerts.reduce((sum, alerts) => sum + alerts, 0);
  return { live, until, count, feed: () => open.snapshot.document.feeds[0], health: () => live.health.feed };
}

/** Every chain without its evidence, whose files differ between a stream and a single file. */
export function listChainsWithoutEvidence({ chains, nodes }) {
  const plain = new Map(nodes.map(({ evidence: _, ...node }) => [node.id, node]));
  return chains.map((chain) => ({ ...chain, nodes: chain.nodes.map((id) => plain.get(id)) }));
}
