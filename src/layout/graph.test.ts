import fc from 'fast-check';
import { expect, test } from 'vitest';
import { layOutGraph } from './graph';
import { CARD_SIZE } from './routes';

const chains = fc
  .array(fc.tuple(fc.nat(9), fc.nat(5), fc.nat(5), fc.nat()), { minLength: 1, maxLength: 60, size: 'max' })
  .map((steps) => ({
    nodes: steps.map(([threat, source, target], i) => ({
      id: `n${i}`,
      threat: `threat ${threat}`,
      source: `d${source}`,
      target: `d${target}`,
      stage: `d${source}`,
      start: i * 60_000,
      end: i * 60_000,
      state: 'observed',
      alerts: 1,
      severity: 'high',
    })),
    edges: steps.slice(1).map((step, i) => ({ from: `n${step[3] % (i + 1)}`, to: `n${i + 1}`, reason: '' })),
    victims: [],
  }));

const checkLayouts = (check) =>
  fc.assert(
    fc.property(chains, (chain) => check(layOutGraph(chain, { formatTime: String }), chain)),
    { seed: 1, numRuns: 60 },
  );

const covers = (card, [x0, y0], [x1, y1]) =>
  Math.max(x0, x1) > card.x - CARD_SIZE.width / 2 &&
  Math.min(x0, x1) < card.x + CARD_SIZE.width / 2 &&
  Math.max(y0, y1) > card.y - CARD_SIZE.height / 2 &&
  Math.min(y0, y1) < card.y + CARD_SIZE.height / 2;

const listSegments = ({ route }) => route.slice(1).map((point, i) => [route[i], point]);

function runTogether([a, b], [c, d]) {
  return [0, 1].some((across) => {
    const along = 1 - across;
    const shared =
      Math.min(Math.max(a[along], b[along]), Math.max(c[along], d[along])) -
      Math.max(Math.min(a[along], b[along]), Math.min(c[along], d[along]));
    return [b, c, d].every((point) => point[across] === a[across]) && shared > 0;
  });
}

test('every node is on one card, and neither a card nor an edge covers a card', () =>
  checkLayouts(({ cards, edges }, chain) => {
    expect(cards.flatMap(({ nodes }) => nodes.map(({ id }) => id)).sort()).toEqual(
      chain.nodes.map(({ id }) => id).sort(),
    );
    const boxes = cards.map(({ x, y }) => [
      [x - CARD_SIZE.width / 2, y - CARD_SIZE.height / 2],
      [x + CARD_SIZE.width / 2, y + CARD_SIZE.height / 2],
    ]);
    const segments = edges.flatMap(listSegments);
    for (const card of cards) expect([...boxes, ...segments].filter((ends) => covers(card, ...ends))).toHaveLength(1);
  }));

test('a card that follows from an earlier one has an arrow from an earlier one, and all cards are connected', () =>
  checkLayouts(({ cards, edges }, chain) => {
    const findCard = (id) => cards.find(({ nodes }) => nodes.some((node) => node.id === id));
    const listReached = (links) =>
      new Set(
        links
          .filter(({ from, to }) => findCard(from).nodes[0].start < findCard(to).nodes[0].start)
          .map(({ to }) => findCard(to).id),
      );
    expect(listReached(edges)).toEqual(listReached(chain.edges));
    const connected = new Set([cards[0].id]);
    for (const id of connected)
      for (const { from, to } of edges) if (from === id || to === id) connected.add(from).add(to);
    expect(connected.size).toBe(cards.length);
  }));

test('arrows run together only if they leave or enter one card', () =>
  checkLayouts(({ edges }) => {
    const unrelated = edges.flatMap((a) => edges.filter((b) => a.from !== b.from && a.to !== b.to).map((b) => [a, b]));
    const overlap = ([a, b]) => listSegments(a).some((one) => listSegments(b).some((other) => runTogether(one, other)));
    expect(unrelated.filter(overlap)).toEqual([]);
  }));
