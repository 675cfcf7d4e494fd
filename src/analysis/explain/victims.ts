// The victims of a chain, and where it comes from.
import { NONE } from '../../table/columns';
import { groupBy } from '../../table/groups';
import { maxBy } from '../../table/order';
import { distinct } from '../../table/sets';
import type { Analysis } from '../analyse';
import type { StepTree } from '../link/forest';
import type { Step } from '../link/step';
import { isController } from '../matrix';
import { findVictim, createGravityRanker } from './gravity';

/** A device or an account that a chain hits. */
export interface ChainVictim {
  device: number;
  /** What happened to it, in order of time. */
  steps: Step[];
  /** The first step that is more than a scan of it, or in which it acts itself. Else the first scan. */
  hit: Step;
  gravest: Step;
  /** Orders the victims. One that attacks others is as grave as what it does to them. */
  gravity: number;
  /** For each device that reaches it, the first step from there, and any recovered one. */
  waysIn: Step[];
}

const isMoreThanProbe = ({ classification }: Step): boolean =>
  classification.effect !== 'probe' && classification.effect !== 'none';

/** In the order in which they are hit. */
export function listVictims(analysis: Analysis, { steps }: StepTree): ChainVictim[] {
  const rateGravity = createGravityRanker(analysis, steps);
  const positions = new Map(steps.map((step, position) => [step, position]));
  const getPosition = (step: Step): number => positions.get(step) ?? NONE;
  const byActor = groupBy(steps, ({ actor }) => actor);
  const victims = Array.from(
    groupBy(steps, (step) => findVictim(analysis, step)),
    ([device, ownSteps]): ChainVictim => {
      const onOthers = (byActor.get(device) ?? []).filter((step) => findVictim(analysis, step) !== device);
      const significant = [...ownSteps.filter(isMoreThanProbe), ...onOthers];
      const fromOthers = ownSteps.filter(({ actor }) => actor !== device);
      const ways = groupBy(fromOthers, ({ actor, recovery }) => `${actor} ${!recovery}`);
      return {
        device,
        steps: ownSteps,
        hit: maxBy(significant, (step) => -getPosition(step)) ?? ownSteps[0],
        gravest: maxBy(ownSteps, rateGravity) ?? ownSteps[0],
        gravity: [...ownSteps, ...onOthers].reduce((top, step) => Math.max(top, rateGravity(step)), 0),
        waysIn: Array.from(ways.values(), (way) => way.find(isMoreThanProbe) ?? way[0]),
      };
    },
  );
  // Where one step is the first of two victims, its actor was hit earlier.
  const isPassive = ({ device, hit }: ChainVictim): number => Number(hit.actor !== device);
  return victims.sort((a, b) => getPosition(a.hit) - getPosition(b.hit) || isPassive(a) - isPassive(b));
}

/** The devices from which the chain comes, and to which it shows nothing happening. In order of time. */
export function listOrigins({ steps }: StepTree, victims: ChainVictim[]): number[] {
  const hit = new Set(victims.map(({ device }) => device));
  return distinct(steps.map(({ actor }) => actor)).filter((actor) => !hit.has(actor));
}

/** What it is, in a word or two: the inventory's type if there is one. */
export function describeDevice(analysis: Analysis, device: number): string {
  const { directory } = analysis;
  if (directory.isAccount(device)) return 'account';
  if (!directory.isInside(device)) return 'outside';
  return directory.facts(device).type ?? (isController(analysis, device) ? 'controller' : 'host');
}
