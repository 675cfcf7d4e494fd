// Folds a chain's nodes into cards, so that a scan of a thousand hosts takes as much room as a scan of one.
import { formatEnds, type ChainEdge, type ChainNode, type NodeState } from '../model/chain';
import { MINUTE } from '../model/time';
import { formatCount } from '../model/format';
import { groupBy } from '../table/groups';
import { DisjointSets } from '../table/sets';

const SAME_MOMENT = 15 * MINUTE;
const FEW_STEPS = 6;
const FEW_LANES = 3;
const MOST_LANES = 12;
const MOST_CARDS = 15;

export interface StepCard {
  /** The id of its first node. */
  id: string;
  nodes: ChainNode[];
  state: NodeState;
  title: string;
  detail: string;
  /** It is beside the chain, not in it. */
  isContext: boolean;
}

/** The cards of one device, or of several that fared alike. */
interface Lane {
  name: string;
  cards: StepCard[];
}

export interface CardEdge extends ChainEdge {
  isInferred: boolean;
}

const splitIntoGroups = <T>(items: readonly T[], getKey: (item: T) => string): T[][] => [
  ...groupBy(items, getKey).values(),
];

const listDistinctValues = <K extends keyof ChainNode>(nodes: readonly ChainNode[], key: K): ChainNode[K][] => [
  ...new Set(nodes.map((node) => node[key])),
];

/** A recovered step stands at the end of its window, just before the step that needs it. */
export const getStepTime = ({ state, start, end }: ChainNode): number => (state === 'recovered' ? end : start);

/** Its steps fit on a screen, and no card of it hides a device. */
export const isShortChain = (nodes: readonly ChainNode[]): boolean =>
  nodes.length <= FEW_STEPS && listDistinctValues(nodes, 'stage').length <= FEW_LANES;

/** In the order in which the chain reaches them. */
export function groupIntoLanes(nodes: readonly ChainNode[], context: readonly ChainNode[] = []): Lane[] {
  const devices = splitIntoGroups(nodes, ({ stage }) => stage);
  // Devices that were only swept share a lane, and so do three or more to which the same happened.
  const wasOnlyScanned = (own: ChainNode[]): boolean =>
    own.every(
      ({ source, tactic, kind }) =>
        !source && (tactic ? /^(discovery|recon)/.test(tactic) : kind !== undefined || own.length > 1),
    );
  const getThreatsKey = (own: ChainNode[]): string =>
    wasOnlyScanned(own) ? '' : listDistinctValues(own, 'threat').sort().join('\n');
  const alike =
    devices.length > FEW_LANES
      ? splitIntoGroups(devices, getThreatsKey).filter((group) => group.length > 2 || !getThreatsKey(group[0]))
      : [];
  const laneByDevice = new Map(alike.flatMap((group) => group.map((own) => [own[0].stage, group[0][0].stage])));
  const lanes = splitIntoGroups(nodes, ({ stage }) => laneByDevice.get(stage) ?? stage);
  if (lanes.length > MOST_LANES) lanes.push(lanes.splice(MOST_LANES - 1).flat());

  const laneNodesByDevice = new Map(lanes.flatMap((lane) => lane.map(({ stage }) => [stage, lane])));
  const contextOnlyLanes = splitIntoGroups(
    context.filter(({ stage }) => !laneNodesByDevice.has(stage)),
    ({ stage }) => stage,
  );
  const getLaneName = (own: ChainNode[]): string =>
    listDistinctValues(own, 'stage').length > 1
      ? formatCount(listDistinctValues(own, 'stage').length, 'device')
      : own[0].stage;
  const createContextCards = (own: readonly ChainNode[]): StepCard[] => own.map((node) => createCard([node], true));
  return [
    ...lanes.map((lane) => ({
      name: getLaneName(lane),
      cards: [
        ...foldIntoCards(lane),
        ...createContextCards(context.filter(({ stage }) => laneNodesByDevice.get(stage) === lane)),
      ],
    })),
    ...contextOnlyLanes.map((own) => ({ name: getLaneName(own), cards: createContextCards(own) })),
  ];
}

function foldIntoCards(nodes: ChainNode[]): StepCard[] {
  // A few steps are all shown, unless they repeat. More are folded by kind, and then without regard to time.
  const attempts: [keyOf: (node: ChainNode) => string, gap: number, most: number][] = [
    [(node) => `${node.threat} ${formatEnds(node)}`, SAME_MOMENT, FEW_STEPS],
    [({ threat }) => threat, SAME_MOMENT, FEW_STEPS],
    [({ threat, kind, tactic }) => (tactic ? (kind ?? threat) : ''), SAME_MOMENT, MOST_CARDS],
    [({ tactic }) => tactic ?? '', Infinity, Infinity],
  ];
  for (const [getKey, gap, most] of attempts) {
    const open = new Map<string, { members: ChainNode[]; end: number }>();
    const groups: ChainNode[][] = [];
    for (const node of nodes) {
      const key = `${node.state} ${getKey(node)}`;
      const group = open.get(key);
      if (group && node.start - group.end <= gap) {
        group.members.push(node);
        group.end = Math.max(group.end, node.end);
      } else open.set(key, { members: groups[groups.push([node]) - 1], end: node.end });
    }
    if (groups.length <= most) return groups.map((members) => createCard(members, false));
  }
  return [];
}

function createCard(nodes: ChainNode[], isContext: boolean): StepCard {
  const [first] = nodes;
  const threats = listDistinctValues(nodes, 'threat');
  const kinds = listDistinctValues(nodes, 'kind');
  const end = (key: 'source' | 'target'): string | null => {
    const names = listDistinctValues(nodes, key).filter((name) => name !== null);
    return names.length > 1 ? formatCount(names.length, 'device') : (names.at(0) ?? null);
  };
  const kind = kinds.length === 1 && kinds[0] ? kinds[0] : first.tactic ? (first.kind ?? '') : 'Unusual events';
  return {
    id: first.id,
    nodes,
    state: first.state,
    title: threats.length > 1 ? `${kind} (${threats.length}\u00a0signatures)` : first.threat,
    detail: `${formatEnds({ source: end('source'), target: end('target') ?? '' })}${nodes.length > 1 ? ` ×${nodes.length}` : ''}`,
    isContext,
  };
}

/** Each card's first way in from another, every edge of a recovered step, and what else keeps the picture connected. */
export function listCardEdges(cards: readonly StepCard[], edges: readonly ChainEdge[]): CardEdge[] {
  const places = new Map(cards.flatMap((card, place) => card.nodes.map(({ id }) => [id, place])));
  const candidates = edges.flatMap(({ from, to, reason }) => {
    const a = places.get(from);
    const b = places.get(to);
    if (a === undefined || b === undefined || a === b) return [];
    return [{ a, b, reason, isInferred: cards[a].state === 'recovered' || cards[b].state === 'recovered' }];
  });
  const pairs = splitIntoGroups(candidates, ({ a, b }) => `${a} ${b}`).map(([first]) => first);
  const kept = new Set([
    ...splitIntoGroups(pairs, ({ b }) => `${b}`).map(([first]) => first),
    ...pairs.filter(({ isInferred }) => isInferred),
  ]);
  const parts = new DisjointSets();
  for (const pair of [...kept, ...pairs]) if (parts.join(pair.a, pair.b)) kept.add(pair);
  return Array.from(kept, ({ a, b, reason, isInferred }) => ({
    from: cards[a].id,
    to: cards[b].id,
    reason,
    isInferred,
  }));
}
