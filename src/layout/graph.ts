// A chain's steps as cards, after the paper's Fig. 7.
import { SEVERITIES, type Severity } from '../model/alerts';
import type { Node, Story } from '../model/chain';
import { shortenNames } from '../model/short-names';
import { best } from '../table/order';
import { edgesBetween, lanesOf, timeOfStep, type Card, type CardEdge } from './cards';
import { CARD, findRoutes, GAP, type Cell, type Point } from './routes';
import { shortenTimes, wrapped } from './text';

const MOST_ROWS = 4;
const LINES = 5;
/** Room for a lane's name. */
const LANE_HEAD = 24;
/** For the edges that run down the left of the first cards. */
const EDGE_ROOM = 16;

export interface PlacedCard extends Card, Cell {
  /** Its first step's number in the chain, and its time. */
  caption: string;
  /** The highest among its steps. */
  severity: Severity;
  reachesController: boolean;
}

export interface Drawing {
  cards: PlacedCard[];
  edges: (CardEdge & { route: Point[] })[];
  lanes: { name: string; x: number; width: number }[];
  width: number;
  height: number;
}

interface GraphOptions {
  /** As `03-06 14:20`. */
  formatTime: (time: number) => string;
  /** The steps to draw, if not all. They keep their numbers. */
  only?: readonly Node[];
  /** Nodes that stand beside the chain. */
  context?: readonly Node[];
}

/** Devices stand left to right in the order in which the chain reaches them, and each one's steps run downwards. */
export function drawGraph(chain: Pick<Story, 'nodes' | 'edges' | 'victims'>, options: GraphOptions): Drawing {
  const { only = chain.nodes, context = [] } = options;
  const all = [...only, ...context];
  const shorten = shortenNames(all.flatMap(({ source, target }) => [source ?? '', target]));
  const withShortNames = (node: Node): Node => ({
    ...node,
    source: node.source && shorten(node.source),
    target: shorten(node.target),
    stage: shorten(node.stage),
  });
  const { format } = shortenTimes(all.map(timeOfStep), options.formatTime);
  const numbers = new Map(chain.nodes.map(({ id }, place) => [id, place + 1]));
  const onControllers = new Set(chain.victims.flatMap(({ isController, steps }) => (isController ? steps : [])));

  function placeCard(card: Card, column: number, row: number): PlacedCard {
    const { id, nodes, isContext, state } = card;
    const severity = best(nodes, (node) => SEVERITIES.indexOf(node.severity))?.severity ?? 'unknown';
    const time = `${state === 'recovered' ? 'by ' : ''}${format(timeOfStep(nodes[0]))}`;
    return {
      ...card,
      column,
      row,
      x: EDGE_ROOM + column * (CARD.width + GAP.x) + CARD.width / 2,
      y: LANE_HEAD + row * (CARD.height + GAP.y) + CARD.height / 2,
      caption: [!isContext && numbers.get(id), time, severity !== 'unknown' && severity].filter(Boolean).join(' · '),
      severity,
      reachesController: nodes.some((node) => onControllers.has(node.id)),
    };
  }
  const cards: PlacedCard[] = [];
  let left = 0;
  const lanes = lanesOf(only.map(withShortNames), context.map(withShortNames)).map(({ name, cards: own }) => {
    const columns = Math.ceil(own.length / MOST_ROWS);
    const rows = Math.ceil(own.length / columns);
    cards.push(...own.map((card, i) => placeCard(card, left + Math.floor(i / rows), i % rows)));
    const x = EDGE_ROOM + left * (CARD.width + GAP.x);
    left += columns;
    return { name: wrapped(name, 22 * columns, 1)[0], x, width: columns * (CARD.width + GAP.x) - GAP.x };
  });

  const placed = new Map(cards.map((card) => [card.id, card]));
  const edges = edgesBetween(cards, chain.edges);
  const routes = findRoutes(edges.map(({ from, to }) => [placed.get(from) ?? cards[0], placed.get(to) ?? cards[0]]));
  return {
    cards,
    edges: edges.map((edge, i) => ({ ...edge, route: routes[i] })),
    lanes,
    width: EDGE_ROOM + left * (CARD.width + GAP.x) - GAP.x,
    height: Math.max(0, ...cards.map(({ y }) => y + CARD.height / 2)),
  };
}

/** Capitals are about a third wider, so a card's line holds fewer of them. */
const roomFor = (text: string): number =>
  25 - Math.round((6 * (text.match(/\p{Lu}/gu)?.length ?? 0)) / (text.length || 1));

function describeState({ state, isContext, reachesController }: PlacedCard): string[] {
  if (state !== 'observed') return [`(${state})`];
  if (isContext) return ['(not in the chain)'];
  return reachesController ? ['(on a controller)'] : [];
}

/** A card's text. State is in words too, so that it never rests on colour or on a border alone. */
export function labelOf(card: PlacedCard, notation = false): string[] {
  const { nodes, title, caption } = card;
  const state = describeState(card);
  if (notation) return [`${nodes[0].notation}${nodes.length > 1 ? ` +${nodes.length - 1}` : ''}`, ...state];
  const detail = wrapped(card.detail, roomFor(card.detail), 2);
  const room = LINES - 1 - detail.length - state.length;
  return [...wrapped(caption, 27, 1), ...wrapped(title, roomFor(title), room), ...detail, ...state];
}
