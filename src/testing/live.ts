import { once } from 'node:events';
import { createServer } from 'node:http';
import { onTestFinished, vi } from 'vitest';
import { Live } from '../engine/live';

/** A server of our own on loopback, for as long as the test runs. */
export async function serverOf(handle) {
  const server = createServer(handle);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return { server, url: `http://127.0.0.1:${server.address().port}` };
}

/** Adds a live source to a case. `until` takes in its news until a condition holds. */
export async function following(open, plan, access = {}) {
  const live = new Live(open, () => undefined);
  onTestFinished(() => live.close());
  await live.add({ name: 'feed', retention: 1e6, options: {}, ...plan }, access);
  const until = (holds, timeout = 30_000) =>
    vi.waitUntil(async () => (await live.takeNews(), holds()), { timeout, interval: 30 });
  const count = () => open.picture.analysis.bursts.alerts.reduce((sum, alerts) => sum + alerts, 0);
  return { live, until, count, feed: () => open.picture.document.feeds[0], health: () => live.health.feed };
}

/** Every chain without its evidence, whose files differ between a stream and a single file. */
export function chainsOf({ chains, nodes }) {
  const plain = new Map(nodes.map(({ evidence: _, ...node }) => [node.id, node]));
  return chains.map((chain) => ({ ...chain, nodes: chain.nodes.map((id) => plain.get(id)) }));
}
