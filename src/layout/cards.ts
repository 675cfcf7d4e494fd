// Folds a chain's nodes into cards, so that a scan of a thousand hosts takes as much room as a scan of one.
import { formatEnds, type ChainNode, type NodeState } from '../model/chain';
import { MINUTE } from '../model/time';
import { formatCount } from '../model/format';
import { groupBy } from '../table/groups';
import { DisjointSets, distinct } from '../table/sets';
import type { DiagramEdge } from './diagram-chain';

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
  /** `context` is beside the chain and not in it. `earlier` is in the chain, but in an earlier case. */
  role: 'step' | 'context' | 'earlier';
}

/** The cards of one device, or of several to which the same happened. */
interface Lane {
  name: string;
  cards: StepCard[];
}

export interface CardEdge extends DiagramEdge {
  isInferred: boolean;
}

const splitIntoGroups = <T>(items: readonly T[], getKey: (item: T) => string): T[][] => [
  ...groupBy(items, getKey).values(),
];

const listDistinctValues = <K extends keyof ChainNode>(nodes: readonly ChainNode[], key: K): ChainNode[K][] =>
  distinct(nodes.map((node) => node[key]));

/** A recovered step stands at the end of its window, just before the step that needs it. */
export const getStepTime = ({ state, start, end }: ChainNode): number => (state === 'recovered' ? end : start);

export const isScanTactic = (tactic = ''): boolean => /^(discovery|recon)/.test(tactic);

/** Its steps fit on a screen, and no card of it hides a device. */
export const isShortChain = (nodes: readonly ChainNode[]): boolean =>
  nodes.length <= FEW_STEPS && listDistinctValues(nodes, 'stage').length <= FEW_LANES;

/** In the order in which the chain reaches them. */
export function groupIntoLanes(nodes: readonly ChainNode[], context: readonly ChainNode[] = []): Lane[] {
  const devices = splitIntoGroups(nodes, ({ stage }) => stage);
  // Devices that were only scanned share a lane, and so do three or more to which the same happened.
  const wasOnlyScanned = (own: ChainNode[]): boolean =>
    own.every(({ source, tactic, kind }) => {
      if (source) return false;
      return tactic ? isScanTactic(tactic) : kind !== undefined || own.length > 1;
    });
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
  const createContextCards = (own: readonly ChainNode[]): StepCard[] =>
    own.map((node) => createCard([node], 'context'));
  return [
    ...lanes.map((lane) => ({
      name: getLaneName(lane),
      cards: [
        ...foldIntoCards(lane, 'step'),
        ...createContextCards(context.filter(({ stage }) => laneNodesByDevice.get(stage) === lane)),
      ],
    })),
    ...contextOnlyLanes.map((own) => ({ name: getLaneName(own), cards: createContextCards(own) })),
  ];
}

/** A way to put several steps on one card. */
interface Folding {
  getKey: (node: ChainNode) => string;
  /** The longest pause between two steps of a card. */
  longestGap: number;
  /** With more cards than this, the next folding is tried. */
  mostCards: number;
}

/** A few steps are all shown, unless they repeat. More are folded by kind, and then without regard to time. */
const FOLDINGS: Folding[] = [
  { getKey: (node) => `${node.threat} ${formatEnds(node)}`, longestGap: SAME_MOMENT, mostCards: FEW_STEPS },
  { getKey: ({ threat }) => threat, longestGap: SAME_MOMENT, mostCards: FEW_STEPS },
  {
    getKey: ({ threat, kind, tactic }) => (tactic ? (kind ?? threat) : ''),
    longestGap: SAME_MOMENT,
    mostCards: MOST_CARDS,
  },
  { getKey: ({ tactic }) => tactic ?? '', longestGap: Infinity, mostCards: Infinity },
];

function foldNodes(nodes: readonly ChainNode[], { getKey, longestGap }: Folding): ChainNode[][] {
  const latest = new Map<string, { members: ChainNode[]; end: number }>();
  const groups: ChainNode[][] = [];
  for (const node of nodes) {
    const key = `${node.state} ${getKey(node)}`;
    let group = latest.get(key);
    if (!group || node.start - group.end > longestGap) {
      group = { members: [], end: node.end };
      latest.set(key, group);
      groups.push(group.members);
    }
    group.members.push(node);
    group.end = Math.max(group.end, node.end);
  }
  return groups;
}

export function foldIntoCards(nodes: readonly ChainNode[], role: StepCard['role']): StepCard[] {
  const folding = FOLDINGS.find((candidate) => foldNodes(nodes, candidate).length <= candidate.mostCards);
  return folding ? foldNodes(nodes, folding).map((members) => createCard(members, role)) : [];
}

function formatCardTitle(nodes: ChainNode[]): string {
  const [{ threat, kind, tactic }] = nodes;
  const signatures = listDistinctValues(nodes, 'threat').length;
  if (signatures === 1) return threat;
  const isKindShared = listDistinctValues(nodes, 'kind').length === 1;
  const name = kind && (isKindShared || tactic) ? kind : 'Unusual events';
  return `${name} (${signatures}\u00a0signatures)`;
}

function createCard(nodes: ChainNode[], role: StepCard['role']): StepCard {
  function nameEnd(key: 'source' | 'target'): string | null {
    const names = listDistinctValues(nodes, key).filter((name) => name !== null);
    return names.length > 1 ? formatCount(names.length, 'device').replace(' ', '\u00a0') : (names.at(0) ?? null);
  }
  const ends = formatEnds({ source: nameEnd('source'), target: nameEnd('target') ?? '' });
  const detail = nodes.length > 1 ? `${ends} ×${nodes.length}` : ends;
  return { id: nodes[0].id, nodes, state: nodes[0].state, title: formatCardTitle(nodes), detail, role };
}

/** A link from one card to another, by their places. */
interface CardLink {
  from: number;
  to: number;
  isInferred: boolean;
}

/**
 * One arrow into each card from an earlier one, every edge of a recovered step, and what else keeps the picture connected.
 * A later step on a card may follow from a later card, and that arrow would seem to run back in time.
 */
export function listCardEdges(cards: readonly StepCard[], edges: readonly DiagramEdge[]): CardEdge[] {
  const places = new Map(cards.flatMap((card, place) => card.nodes.map(({ id }) => [id, place])));
  const candidates = edges.flatMap((edge): CardLink[] => {
    const from = places.get(edge.from);
    const to = places.get(edge.to);
    if (from === undefined || to === undefined || from === to) return [];
    return [{ from, to, isInferred: cards[from].state === 'recovered' || cards[to].state === 'recovered' }];
  });
  const links = splitIntoGroups(candidates, ({ from, to }) => `${from} ${to}`).map(([first]) => first);
  const runsForward = ({ from, to }: CardLink): boolean => cards[from].nodes[0].start <= cards[to].nodes[0].start;
  const entersDevice = ({ from, to }: CardLink): boolean =>
    cards[from].nodes.some(({ stage, target }) => stage !== target && target === cards[to].nodes[0].stage);
  const kept = new Set([
    ...splitIntoGroups(links.filter(runsForward), ({ to }) => `${to}`).map(
      (ways) => ways.find(entersDevice) ?? ways[0],
    ),
    ...links.filter(({ isInferred }) => isInferred),
  ]);
  const parts = new DisjointSets();
  for (const link of [...kept, ...links.filter(runsForward), ...links])
    if (parts.join(link.from, link.to)) kept.add(link);
  return Array.from(kept, ({ from, to, isInferred }) => ({ from: cards[from].id, to: cards[to].id, isInferred }));
}
