import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CARD, drawingOf } from './graph';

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
  }));

const covers = (card, [x0, y0], [x1, y1]) =>
  Math.max(x0, x1) > card.x - CARD.width / 2 &&
  Math.min(x0, x1) < card.x + CARD.width / 2 &&
  Math.max(y0, y1) > card.y - CARD.height / 2 &&
  Math.min(y0, y1) < card.y + CARD.height / 2;

test('every node is on one card, and neither a card nor an edge covers a card', () => {
  fc.assert(
    fc.property(chains, (chain) => {
      const { cards, edges } = drawingOf(chain);
      expect(cards.flatMap(({ nodes }) => nodes.map(({ id }) => id)).sort()).toEqual(
        chain.nodes.map(({ id }) => id).sort(),
      );
      const boxes = cards.map(({ x, y }) => [
        [x - CARD.width / 2, y - CARD.height / 2],
        [x + CARD.width / 2, y + CARD.height / 2],
      ]);
      const segments = edges.flatMap(({ route }) => route.slice(1).map((point, i) => [route[i], point]));
      for (const card of cards) expect([...boxes, ...segments].filter((ends) => covers(card, ...ends))).toHaveLength(1);
    }),
    { seed: 1, numRuns: 60 },
  );
});
