// A chain's steps as cards, after the paper's Fig. 7.
import { SEVERITIES, type Severity } from '../model/alerts';
import { dropRoutine, type ChainNode } from '../model/chain';
import { shortenNames } from '../model/short-names';
import { maxBy } from '../table/order';
import { foldIntoCards, listCardEdges, groupIntoLanes, getStepTime, type StepCard, type CardEdge } from './cards';
import type { DiagramChain } from './diagram-chain';
import { CARD_SIZE, findRoutes, CARD_GAP, type GridCell, type Point } from './routes';
import { shortenTimes, wrapText } from './text';

const MOST_ROWS = 4;
const CARD_LINES = 5;
/** Room for a lane's name. */
const LANE_HEAD = 24;
/** For the edges that run down the left of the first cards. */
const EDGE_MARGIN = 16;

export interface PlacedCard extends StepCard, GridCell {
  /** Its first step's number in the chain, and its time. */
  caption: string;
  /** The highest among its steps. */
  severity: Severity;
  reachesController: boolean;
}

export interface GraphLayout {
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
  only?: ChainNode[];
  /** Nodes that stand beside the chain. */
  context?: readonly ChainNode[];
}

/** Devices stand left to right in the order in which the chain reaches them, and each one's steps run downwards. */
export function layOutGraph(chain: DiagramChain, options: GraphOptions): GraphLayout {
  const { context = [] } = options;
  const only = dropRoutine(options.only ?? chain.nodes);
  const earlier = options.only ? [] : (chain.earlierNodes ?? []);
  const all = [...earlier, ...only, ...context];
  const shorten = shortenNames(all.flatMap(({ source, target }) => [source ?? '', target]));
  const withShortNames = (node: ChainNode): ChainNode => ({
    ...node,
    source: node.source && shorten(node.source),
    target: shorten(node.target),
    stage: shorten(node.stage),
  });
  const { format } = shortenTimes(all.map(getStepTime), options.formatTime);
  const numbers = new Map(chain.nodes.map(({ id }, place) => [id, place + 1]));
  const onControllers = new Set(chain.victims.flatMap(({ isController, steps }) => (isController ? steps : [])));

  function placeCard(card: StepCard, column: number, row: number): PlacedCard {
    const { id, nodes, state } = card;
    const severity = maxBy(nodes, (node) => SEVERITIES.indexOf(node.severity))?.severity ?? 'unknown';
    const time = `${state === 'recovered' ? 'by ' : ''}${format(getStepTime(nodes[0]))}`;
    return {
      ...card,
      column,
      row,
      x: EDGE_MARGIN + column * (CARD_SIZE.width + CARD_GAP.x) + CARD_SIZE.width / 2,
      y: LANE_HEAD + row * (CARD_SIZE.height + CARD_GAP.y) + CARD_SIZE.height / 2,
      caption: [numbers.get(id), time, severity !== 'unknown' && severity].filter(Boolean).join(' · '),
      severity,
      reachesController: nodes.some((node) => onControllers.has(node.id)),
    };
  }
  const cards: PlacedCard[] = [];
  let firstColumn = 0;
  const cardsByLane = groupIntoLanes(only.map(withShortNames), context.map(withShortNames));
  if (earlier.length)
    cardsByLane.unshift({ name: 'In earlier cases', cards: foldIntoCards(earlier.map(withShortNames), 'earlier') });
  const lanes = cardsByLane.map(({ name, cards: own }) => {
    const columns = Math.ceil(own.length / MOST_ROWS);
    const rows = Math.ceil(own.length / columns);
    cards.push(...own.map((card, i) => placeCard(card, firstColumn + Math.floor(i / rows), i % rows)));
    const x = EDGE_MARGIN + firstColumn * (CARD_SIZE.width + CARD_GAP.x);
    firstColumn += columns;
    return {
      name: wrapText(name, 22 * columns, 1)[0],
      x,
      width: columns * (CARD_SIZE.width + CARD_GAP.x) - CARD_GAP.x,
    };
  });

  const placed = new Map(cards.map((card) => [card.id, card]));
  const edges = listCardEdges(cards, chain.edges);
  const routes = findRoutes(edges.map(({ from, to }) => [placed.get(from) ?? cards[0], placed.get(to) ?? cards[0]]));
  return {
    cards,
    edges: edges.map((edge, i) => ({ ...edge, route: routes[i] })),
    lanes,
    width: EDGE_MARGIN + firstColumn * (CARD_SIZE.width + CARD_GAP.x) - CARD_GAP.x,
    height: Math.max(0, ...cards.map(({ y }) => y + CARD_SIZE.height / 2)),
  };
}

/** Capitals, m and w are about a third wider, so a card's line holds fewer of them. */
const countCharactersPerLine = (text: string): number =>
  25 - Math.round((6 * (text.match(/[\p{Lu}mw]/gu)?.length ?? 0)) / (text.length || 1));

function describeState({ state, role, reachesController }: PlacedCard): string[] {
  if (state !== 'observed') return [`(${state})`];
  if (role === 'context') return ['(not part of it)'];
  return reachesController ? ['(on a controller)'] : [];
}

/** A card's text. State is in words too, so that it never rests on colour or on a border alone. */
export function formatCardLabel(card: PlacedCard, notation = false): string[] {
  const { nodes, title, caption } = card;
  const state = describeState(card);
  if (notation) return [`${nodes[0].notation}${nodes.length > 1 ? ` +${nodes.length - 1}` : ''}`, ...state];
  const detail = wrapText(card.detail, countCharactersPerLine(card.detail), 2);
  const room = CARD_LINES - 1 - detail.length - state.length;
  return [...wrapText(caption, 27, 1), ...wrapText(title, countCharactersPerLine(title), room), ...detail, ...state];
}
