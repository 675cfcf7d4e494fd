import { levelOfDevice } from '../../catalog/device-classes';
import type { Node, Story } from '../../model/chain';
import { HOUR } from '../../model/time';
import { NONE } from '../../table/columns';
import { groupBy } from '../../table/groups';
import { distinct } from '../../table/sets';
import { isGreyed } from '../../analysis/grey';
import type { Chain } from '../../analysis/rank';
import { asGroup } from '../lone-alerts/groups';
import type { Picture } from '../picture';
import { explainedNodeOf, nodeOf, periodOf, storyOf } from '../views';

const MOST_CONTEXT = 4;
/** In a case this small, everything outside the chain is shown beside it, as in the paper's Fig. 7. */
const SMALL_CASE = 12;
const MOST_DEVICES = 200;

export interface Place {
  name: string;
  zone?: string;
  /** Missing for an inside device whose level is not known. */
  level?: number;
  isInside: boolean;
}

export interface StoryView extends Story {
  /** Nodes on the chain's devices that are not part of it. */
  context: Node[];
  places: Place[];
}

export function story(picture: Picture, id: string): StoryView | null {
  const chain = picture.storyCalled(id);
  if (!chain) return null;
  const isGroup = asGroup(chain) !== undefined;
  const { directory } = picture.analysis;
  const devices = distinct(chain.steps.flatMap(({ source, target }) => [source, target])).filter(
    (device) => device !== NONE,
  );
  return {
    ...storyOf(picture, chain, isGroup),
    // A row of lone alerts shows nothing that its verdict would not reach.
    context: (isGroup ? [] : contextOf(picture, chain)).map((burst) => nodeOf(picture, picture.stepAt(burst))),
    places: devices.map((device) => {
      const facts = directory.facts(device);
      return {
        name: directory.name(device),
        zone: facts.zone,
        level: levelOfDevice(facts),
        isInside: directory.isInside(device),
      };
    }),
  };
}

function contextOf(picture: Picture, chain: Chain): number[] {
  const { bursts, byActor, priors, directory, greyReasons } = picture.analysis;
  const own = new Set(chain.steps.map(({ burst }) => burst));
  const isApart = (burst: number): boolean => !own.has(burst) && !picture.chainWith(burst);
  if (bursts.count - own.size <= SMALL_CASE) return [...bursts.start.keys()].filter(isApart);

  const { start, end } = periodOf(chain);
  const devices = distinct(chain.steps.map(({ actor }) => actor))
    .filter((device) => directory.isInside(device))
    .slice(0, MOST_DEVICES);
  const near = devices
    .flatMap((device) => [...byActor.of(device, start - HOUR, end + HOUR).subarray(0, 500)])
    .filter(isApart);
  near.sort(
    (a, b) => Number(isGreyed(greyReasons[a])) - Number(isGreyed(greyReasons[b])) || priors[b] - priors[a] || 0,
  );
  return [...groupBy(near, (burst) => bursts.threat[burst]).values()].slice(0, MOST_CONTEXT).map(([first]) => first);
}

export function node(picture: Picture, id: string) {
  const step = picture.stepCalled(id);
  if (!step) return null;
  const chain = picture.chainOf(step);
  return {
    ...explainedNodeOf(picture, step),
    story: picture.storyIdOf(chain ?? picture.storyWith(step.burst)),
    isChained: chain !== undefined,
  };
}

/** How many devices the inventory has in each zone at each level, as the ground for the plant map. */
export function plant({ analysis: { directory } }: Picture) {
  const areas = groupBy(directory.listed, (device) => JSON.stringify([levelOfDevice(device), device.zone]));
  return [...areas.values()].map((devices) => ({
    level: levelOfDevice(devices[0]),
    zone: devices[0].zone,
    devices: devices.length,
  }));
}
