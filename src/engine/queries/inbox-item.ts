import type { Analysis } from '../../analysis/analyse';
import { isController } from '../../analysis/matrix';
import { getPurdueLevel } from '../../catalog/device-classes';
import {
  dropRoutine,
  type ChainEdge,
  type ChainNode,
  type DeviceRiskNote,
  type ExplainedNode,
  type InboxItem,
} from '../../model/chain';
import { HOUR } from '../../model/time';
import { NONE } from '../../table/columns';
import { groupBy } from '../../table/groups';
import { distinct } from '../../table/sets';
import { isGreyed } from '../../analysis/grey';
import type { Chain } from '../../analysis/rank';
import { getLoneGroup } from '../lone-alerts/groups';
import { getChainsByNearbyBurst, listNearbyBursts } from '../lone-alerts/nearby';
import type { CaseSnapshot } from '../case-snapshot';
import { explainLink, getChainPeriod, listDevicesAtRisk, listParties, orderLinks, summariseItem } from './items';
import { buildBareNode, buildExplainedNode, buildNodeView, listStepEntities } from './nodes';
import { findZone } from './zones';

const MOST_CONTEXT = 4;
/** In a case this small, everything outside the chain is shown beside it, as in the paper's Fig. 7. */
const SMALL_CASE = 12;
/** The search for context is bounded, however long the chain and however noisy its devices. */
const MOST_DEVICES = 200;
const MOST_BURSTS_PER_DEVICE = 500;

export interface DevicePlacement {
  name: string;
  zone?: string;
  /** Missing for an inside device whose level is not known. */
  level?: number;
  isInside: boolean;
  isController: boolean;
  /** How many of the chain's steps come from it or happen on it. */
  steps: number;
}

/** A step as the diagrams and the list draw it. Its reasons are asked for when it is selected. */
type DrawnNode = Omit<ExplainedNode, 'reasons'>;

export interface InboxItemView extends Omit<InboxItem, 'nodes' | 'edges' | 'earlier' | 'nearby' | 'atRisk'> {
  nodes: DrawnNode[];
  /** Its steps in earlier cases. The edges and the victims take them in. */
  earlierNodes: DrawnNode[];
  edges: Omit<ChainEdge, 'reason'>[];
  /** Nodes on the chain's devices that are not part of it. */
  context: ChainNode[];
  /** Nodes that are in view only because they are near the chain. They have no row in the inbox. */
  nearbyNodes: ChainNode[];
  places: DevicePlacement[];
}

export function queryInboxItem(snapshot: CaseSnapshot, id: string): InboxItemView | null {
  const chain = snapshot.findItemById(id);
  if (!chain) return null;
  const { analysis } = snapshot;
  const { earlier = { steps: [], links: [] } } = chain;
  const whole = { steps: [...earlier.steps, ...chain.steps], links: [...earlier.links, ...chain.links] };
  const earlierNodes = earlier.steps.map((step) => ({ ...buildBareNode(snapshot, step), entities: [] }));
  const nodes = chain.steps.map((step) =>
    Object.assign(buildNodeView(snapshot, step), { entities: listStepEntities(analysis, step) }),
  );
  const allNodes = [...earlierNodes, ...nodes];
  const toNode = (burst: number): ChainNode => buildNodeView(snapshot, snapshot.getStep(burst));
  // A row of lone alerts shows nothing that its verdict would not reach.
  const context = getLoneGroup(chain) ? [] : listContextBursts(snapshot, chain);
  return {
    ...summariseItem(snapshot, chain),
    ...listParties(analysis, whole, allNodes),
    nodes,
    earlierNodes,
    edges: orderLinks(whole).map(({ from, to }) => ({ from: allNodes[from].id, to: allNodes[to].id })),
    context: context.map(toNode),
    nearbyNodes: listNearbyBursts(snapshot, chain).map(toNode),
    places: placeDevices(analysis, chain),
  };
}

/** It takes a pass over the matrix, so the item is drawn without waiting for it. */
export function queryDevicesAtRisk(snapshot: CaseSnapshot, itemId: string): DeviceRiskNote[] {
  const chain = snapshot.findItemById(itemId);
  return chain && !getLoneGroup(chain) ? listDevicesAtRisk(snapshot, chain) : [];
}

/** In the order in which they appear. */
function placeDevices(analysis: Analysis, { steps }: Chain): DevicePlacement[] {
  const { directory } = analysis;
  const ends = dropRoutine(steps).flatMap(({ source, target }) => (source === NONE ? [target] : [source, target]));
  return Array.from(
    groupBy(ends, (device) => device),
    ([device, { length }]) => ({
      name: directory.name(device),
      zone: findZone(directory, device),
      level: getPurdueLevel(directory.facts(device)),
      isInside: directory.isInside(device),
      isController: isController(analysis, device),
      steps: length,
    }),
  );
}

function listContextBursts(snapshot: CaseSnapshot, chain: Chain): number[] {
  const { bursts, byActor, priors, directory, greyReasons } = snapshot.analysis;
  const own = new Set(chain.steps.map(({ burst }) => burst));
  const isApart = (burst: number): boolean => !own.has(burst) && !snapshot.findChainByBurst(burst);
  if (bursts.count - own.size <= SMALL_CASE) return [...bursts.start.keys()].filter(isApart);

  const { start, end } = getChainPeriod(chain);
  const devices = distinct(chain.steps.map(({ actor }) => actor))
    .filter((device) => directory.isInside(device))
    .slice(0, MOST_DEVICES);
  const near = devices
    .flatMap((device) => [...byActor.find(device, start - HOUR, end + HOUR).subarray(0, MOST_BURSTS_PER_DEVICE)])
    .filter(isApart);
  near.sort(
    (a, b) => Number(isGreyed(greyReasons[a])) - Number(isGreyed(greyReasons[b])) || priors[b] - priors[a] || 0,
  );
  return [...groupBy(near, (burst) => bursts.threat[burst]).values()].slice(0, MOST_CONTEXT).map(([first]) => first);
}

export function queryNode(snapshot: CaseSnapshot, id: string) {
  const step = snapshot.findStepById(id);
  if (!step) return null;
  const chain = snapshot.findChainByStep(step);
  const linksIn = [...(chain?.earlier?.links ?? []), ...(chain?.links ?? [])].filter(({ to }) => to === step);
  return {
    ...buildExplainedNode(snapshot, step),
    itemId: snapshot.getItemId(
      chain ?? getChainsByNearbyBurst(snapshot).get(step.burst) ?? snapshot.getItemForBurst(step.burst),
    ),
    isChained: chain !== undefined,
    /** Why it follows the steps before it. A recovered step's own reasons say that. */
    linkReasons: step.recovery ? [] : linksIn.map((link) => explainLink(snapshot.analysis, link)),
  };
}

/** How many devices the inventory has in each zone at each level, as the ground for the plant map. */
export function queryPlant({ analysis: { directory } }: CaseSnapshot) {
  const devices = directory.listed.map((listed, device) => ({
    level: getPurdueLevel(listed),
    zone: findZone(directory, device),
  }));
  const areas = groupBy(devices, ({ level, zone }) => `${level} ${zone}`);
  return Array.from(areas.values(), (alike) => ({ ...alike[0], devices: alike.length }));
}
