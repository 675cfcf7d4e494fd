import type { Edge, Node } from '../model/chain';
import { edgesBetween, lanesOf, type Card, type CardEdge } from './cards';

export const CARD = { width: 176, height: 62 };
const GAP = { x: 34, y: 20, wrap: 26 };
const MOST_ROWS = 5;
/** Room for a lane's name. */
const LANE_HEAD = 24;

export type Point = [x: number, y: number];

export interface PlacedCard extends Card {
  /** Its centre. */
  x: number;
  y: number;
  lane: number;
}

export interface Drawing {
  cards: PlacedCard[];
  edges: (CardEdge & { route: Point[] })[];
  lanes: { name: string; x: number; width: number; height: number }[];
  width: number;
  height: number;
}

/** Devices stand left to right in the order in which the chain reaches them, and each one's steps run downwards. */
export function drawingOf(
  chain: { nodes: readonly Node[]; edges: readonly Edge[] },
  context: readonly Node[] = [],
): Drawing {
  const cards: PlacedCard[] = [];
  let left = 0;
  const lanes = lanesOf(chain.nodes, context).map(({ name, cards: own }, lane) => {
    const columns = Math.ceil(own.length / (MOST_ROWS + 1));
    const rows = Math.ceil(own.length / columns);
    own.forEach((card, i) => {
      const x = left + Math.floor(i / rows) * (CARD.width + GAP.wrap) + CARD.width / 2;
      cards.push({ ...card, lane, x, y: LANE_HEAD + (i % rows) * (CARD.height + GAP.y) + CARD.height / 2 });
    });
    const width = columns * (CARD.width + GAP.wrap) - GAP.wrap;
    const x = (left += width + GAP.x) - width - GAP.x;
    return { name, x, width, height: LANE_HEAD + rows * (CARD.height + GAP.y) - GAP.y };
  });

  const placed = new Map(cards.map((card) => [card.id, card]));
  const edges = edgesBetween(cards, chain.edges).flatMap((edge) => {
    const [from, to] = [placed.get(edge.from), placed.get(edge.to)];
    return from && to ? [{ ...edge, route: routeBetween(from, to) }] : [];
  });
  return {
    cards,
    edges,
    lanes,
    width: Math.max(0, left - GAP.x),
    height: Math.max(0, ...lanes.map(({ height }) => height)),
  };
}

/** From the edge of one card to the edge of another, along the gaps between all the others. */
function routeBetween(from: PlacedCard, to: PlacedCard): Point[] {
  const [half, gutter] = [CARD.width / 2, CARD.width / 2 + GAP.wrap / 2 + 3];
  const down = Math.sign(to.y - from.y);
  if (from.x === to.x && Math.abs(to.y - from.y) <= CARD.height + GAP.y) {
    return [
      [from.x, from.y + (down * CARD.height) / 2],
      [to.x, to.y - (down * CARD.height) / 2],
    ];
  }
  const [leave, enter] = from.x === to.x ? [-1, -1] : [Math.sign(to.x - from.x), Math.sign(from.x - to.x)];
  const [start, end]: Point[] = [
    [from.x + leave * half, from.y],
    [to.x + enter * half, to.y],
  ];
  const last = to.x + enter * gutter;
  if (Math.abs(to.x - from.x) <= CARD.width + GAP.x)
    return down ? [start, [last, from.y], [last, to.y], end] : [start, end];
  const [first, between] = [from.x + leave * (half + 8), from.y + (CARD.height + GAP.y) / 2];
  return [start, [first, from.y], [first, between], [last, between], [last, to.y], end];
}

/** Breaks a label into at most `most` lines of `width` characters, so that it never leaves its card. */
export function wrapped(text: string, width: number, most: number): string[] {
  const lines =
    text.replace(/[^\S\u00a0]+/g, ' ').match(new RegExp(`\\S.{0,${width - 1}}(?= |$)|\\S{1,${width}}`, 'gu')) ?? [];
  return lines.length > most ? [...lines.slice(0, most - 1), `${lines[most - 1].slice(0, width - 1)}…`] : lines;
}

/** Capitals are about a third wider, so a card's line holds fewer of them. */
const roomFor = (text: string): number =>
  25 - Math.round((6 * (text.match(/\p{Lu}/gu)?.length ?? 0)) / (text.length || 1));

/** A card's text. State is in words too, so that it never rests on colour or on a border alone. */
export function labelOf(card: Card, notation = false): string[] {
  const state = card.state !== 'observed' ? ` (${card.state})` : card.isContext ? ' (not in the chain)' : '';
  if (notation)
    return [`${card.nodes[0].notation}${card.nodes.length > 1 ? ` +${card.nodes.length - 1}` : ''}${state}`];
  const detail = wrapped(card.detail, roomFor(card.detail), 2);
  return [
    ...wrapped(card.title, roomFor(card.title), 4 - detail.length - Number(!!state)),
    ...detail,
    ...(state ? [state.trim()] : []),
  ];
}
