import { getPurdueLevel } from '../../catalog/device-classes';
import type { ChainNode, InboxItem } from '../../model/chain';
import { HOUR } from '../../model/time';
import { NONE } from '../../table/columns';
import { groupBy } from '../../table/groups';
import { distinct } from '../../table/sets';
import { isGreyed } from '../../analysis/grey';
import type { Chain } from '../../analysis/rank';
import { getLoneGroup } from '../lone-alerts/groups';
import type { CaseSnapshot } from '../case-snapshot';
import { buildExplainedNode, buildNodeView, getChainPeriod, buildInboxItem } from './views';

const MOST_CONTEXT = 4;
/** In a case this small, everything outside the chain is shown beside it, as in the paper's Fig. 7. */
const SMALL_CASE = 12;
const MOST_DEVICES = 200;

export interface DevicePlacement {
  name: string;
  zone?: string;
  /** Missing for an inside device whose level is not known. */
  level?: number;
  isInside: boolean;
}

export interface InboxItemView extends InboxItem {
  /** Nodes on the chain's devices that are not part of it. */
  context: ChainNode[];
  places: DevicePlacement[];
}

export function queryInboxItem(snapshot: CaseSnapshot, id: string): InboxItemView | null {
  const chain = snapshot.findItemById(id);
  if (!chain) return null;
  const isGroup = getLoneGroup(chain) !== undefined;
  const { directory } = snapshot.analysis;
  const devices = distinct(chain.steps.flatMap(({ source, target }) => [source, target])).filter(
    (device) => device !== NONE,
  );
  return {
    ...buildInboxItem(snapshot, chain, isGroup),
    // A row of lone alerts shows nothing that its verdict would not reach.
    context: (isGroup ? [] : listContextBursts(snapshot, chain)).map((burst) =>
      buildNodeView(snapshot, snapshot.getStep(burst)),
    ),
    places: devices.map((device) => {
      const facts = directory.facts(device);
      return {
        name: directory.name(device),
        zone: facts.zone,
        level: getPurdueLevel(facts),
        isInside: directory.isInside(device),
      };
    }),
  };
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
    .flatMap((device) => [...byActor.find(device, start - HOUR, end + HOUR).subarray(0, 500)])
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
  return {
    ...buildExplainedNode(snapshot, step),
    item: snapshot.getItemId(chain ?? snapshot.getItemForBurst(step.burst)),
    isChained: chain !== undefined,
  };
}

/** How many devices the inventory has in each zone at each level, as the ground for the plant map. */
export function queryPlant({ analysis: { directory } }: CaseSnapshot) {
  const areas = groupBy(directory.listed, (device) => JSON.stringify([getPurdueLevel(device), device.zone]));
  return [...areas.values()].map((devices) => ({
    level: getPurdueLevel(devices[0]),
    zone: devices[0].zone,
    devices: devices.length,
  }));
}
