// Folds a chain's nodes into cards, so that a scan of a thousand hosts takes as much room as a scan of one.
import { endsOf, type Edge, type Node, type NodeState } from '../model/chain';
import { MINUTE } from '../model/time';
import { counted } from '../model/words';
import { groupBy } from '../table/groups';
import { DisjointSets } from '../table/sets';

const SAME_MOMENT = 15 * MINUTE;
const FEW_STEPS = 6;
const FEW_LANES = 3;
const MOST_LANES = 12;
const MOST_CARDS = 15;

export interface Card {
  /** The id of its first node. */
  id: string;
  nodes: Node[];
  state: NodeState;
  title: string;
  detail: string;
  /** It is beside the chain, not in it. */
  isContext: boolean;
}

/** The cards of one device, or of several that fared alike. */
interface Lane {
  name: string;
  cards: Card[];
}

export interface CardEdge extends Edge {
  isInferred: boolean;
}

const grouped = <T>(items: readonly T[], keyOf: (item: T) => string): T[][] => [...groupBy(items, keyOf).values()];

const valuesOf = <K extends keyof Node>(nodes: readonly Node[], key: K): Node[K][] => [
  ...new Set(nodes.map((node) => node[key])),
];

/** A recovered step stands at the end of its window, just before the step that needs it. */
export const timeOfStep = ({ state, start, end }: Node): number => (state === 'recovered' ? end : start);

/** Its steps fit on a screen, and no card of it hides a device. */
export const isShort = (nodes: readonly Node[]): boolean =>
  nodes.length <= FEW_STEPS && valuesOf(nodes, 'stage').length <= FEW_LANES;

/** In the order in which the chain reaches them. */
export function lanesOf(nodes: readonly Node[], context: readonly Node[] = []): Lane[] {
  const devices = grouped(nodes, ({ stage }) => stage);
  // Devices that were only swept share a lane, and so do three or more to which the same happened.
  const wasSwept = (own: Node[]): boolean =>
    own.every(
      ({ source, tactic, kind }) =>
        !source && (tactic ? /^(discovery|recon)/.test(tactic) : kind !== undefined || own.length > 1),
    );
  const fateOf = (own: Node[]): string => (wasSwept(own) ? '' : valuesOf(own, 'threat').sort().join('\n'));
  const alike =
    devices.length > FEW_LANES ? grouped(devices, fateOf).filter((group) => group.length > 2 || !fateOf(group[0])) : [];
  const laneOf = new Map(alike.flatMap((group) => group.map((own) => [own[0].stage, group[0][0].stage])));
  const lanes = grouped(nodes, ({ stage }) => laneOf.get(stage) ?? stage);
  if (lanes.length > MOST_LANES) lanes.push(lanes.splice(MOST_LANES - 1).flat());

  const homeOf = new Map(lanes.flatMap((lane) => lane.map(({ stage }) => [stage, lane])));
  const strays = grouped(
    context.filter(({ stage }) => !homeOf.has(stage)),
    ({ stage }) => stage,
  );
  const nameOf = (own: Node[]): string =>
    valuesOf(own, 'stage').length > 1 ? counted(valuesOf(own, 'stage').length, 'device') : own[0].stage;
  const beside = (own: readonly Node[]): Card[] => own.map((node) => cardOf([node], true));
  return [
    ...lanes.map((lane) => ({
      name: nameOf(lane),
      cards: [...fold(lane), ...beside(context.filter(({ stage }) => homeOf.get(stage) === lane))],
    })),
    ...strays.map((own) => ({ name: nameOf(own), cards: beside(own) })),
  ];
}

function fold(nodes: Node[]): Card[] {
  // A few steps are all shown, unless they repeat. More are folded by kind, and then without regard to time.
  const attempts: [keyOf: (node: Node) => string, gap: number, most: number][] = [
    [(node) => `${node.threat} ${endsOf(node)}`, SAME_MOMENT, FEW_STEPS],
    [({ threat }) => threat, SAME_MOMENT, FEW_STEPS],
    [({ threat, kind, tactic }) => (tactic ? (kind ?? threat) : ''), SAME_MOMENT, MOST_CARDS],
    [({ tactic }) => tactic ?? '', Infinity, Infinity],
  ];
  for (const [keyOf, gap, most] of attempts) {
    const open = new Map<string, { members: Node[]; end: number }>();
    const groups: Node[][] = [];
    for (const node of nodes) {
      const key = `${node.state} ${keyOf(node)}`;
      const group = open.get(key);
      if (group && node.start - group.end <= gap) {
        group.members.push(node);
        group.end = Math.max(group.end, node.end);
      } else open.set(key, { members: groups[groups.push([node]) - 1], end: node.end });
    }
    if (groups.length <= most) return groups.map((members) => cardOf(members, false));
  }
  return [];
}

function cardOf(nodes: Node[], isContext: boolean): Card {
  const [first] = nodes;
  const [threats, kinds] = [valuesOf(nodes, 'threat'), valuesOf(nodes, 'kind')];
  const end = (key: 'source' | 'target'): string | null => {
    const names = valuesOf(nodes, key).filter((name) => name !== null);
    return names.length > 1 ? counted(names.length, 'device') : (names.at(0) ?? null);
  };
  const kind = kinds.length === 1 && kinds[0] ? kinds[0] : first.tactic ? (first.kind ?? '') : 'Unusual events';
  return {
    id: first.id,
    nodes,
    state: first.state,
    title: threats.length > 1 ? `${kind} (${threats.length}\u00a0signatures)` : first.threat,
    detail: `${endsOf({ source: end('source'), target: end('target') ?? '' })}${nodes.length > 1 ? ` ×${nodes.length}` : ''}`,
    isContext,
  };
}

/** Each card's first way in from another, every edge of a recovered step, and what else keeps the picture connected. */
export function edgesBetween(cards: readonly Card[], edges: readonly Edge[]): CardEdge[] {
  const places = new Map(cards.flatMap((card, place) => card.nodes.map(({ id }) => [id, place])));
  const candidates = edges.flatMap(({ from, to, reason }) => {
    const a = places.get(from);
    const b = places.get(to);
    if (a === undefined || b === undefined || a === b) return [];
    return [{ a, b, reason, isInferred: cards[a].state === 'recovered' || cards[b].state === 'recovered' }];
  });
  const pairs = grouped(candidates, ({ a, b }) => `${a} ${b}`).map(([first]) => first);
  const kept = new Set([
    ...grouped(pairs, ({ b }) => `${b}`).map(([first]) => first),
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
