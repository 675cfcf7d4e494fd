// Each case links the memory's steps anew, from less than their own case knew. What an analyst confirmed outranks that guess.
import type { Analysis } from '../../analysis/analyse';
import { connectAllSteps, findConnectedSteps, separateEarlierSteps } from '../../analysis/link/connect';
import type { StepTree } from '../../analysis/link/forest';
import { createStep, createStepComparator, entersTarget, type Link, type Step } from '../../analysis/link/step';
import { scoreChain, type Chain } from '../../analysis/rank';
import { listConfirmedEarlierBursts } from '../../memory/confirmed-bursts';
import { toDay } from '../../model/time';
import { getOrCreate, groupBy } from '../../table/groups';
import { distinct } from '../../table/sets';
import { findAssetHosts } from './assets';
import type { CompromisedAsset } from './compromises';
import type { FeedbackInputs } from './inputs';

/** The steps that were confirmed in earlier cases, in order of time. */
export const listConfirmedPast = ({ memory, folded, context }: FeedbackInputs): Step[] =>
  memory ? listConfirmedEarlierBursts(memory, folded).map((burst) => createStep(context, burst)) : [];

/** A rival is a bystander that the linking takes for the way into a device whose attack has been confirmed without it. */
export function dropRivalWaysIn(analysis: Analysis, confirmed: Step[]): Analysis {
  if (!confirmed.length) return analysis;
  const judgedUntil = findJudgedDevices(analysis, confirmed);
  const confirmedBursts = new Set(confirmed.map(({ burst }) => burst));

  function dropRivals(chain: Chain): Chain {
    const { earlier } = chain;
    if (!earlier) return chain;
    const involved = new Set([...confirmed, ...chain.steps].map(({ actor }) => actor));
    const rivals = new Set(
      earlier.steps
        .filter(({ actor, target }) => actor !== target && !involved.has(actor) && !judgedUntil.has(actor))
        .filter(({ target, start }) => toDay(start) <= (judgedUntil.get(target) ?? -Infinity))
        .map(({ actor }) => actor),
    );
    if (!rivals.size) return chain;
    const left = [...earlier.steps.filter(({ actor }) => !rivals.has(actor)), ...chain.steps];
    const { sets } = findConnectedSteps(left, earlier.links);
    // What only a rival tied to the chain goes with it.
    const own = new Set(chain.steps);
    const anchored = new Set(
      left.flatMap((step, at) => (own.has(step) || confirmedBursts.has(step.burst) ? sets.find(at) : [])),
    );
    const kept = left.filter((_, at) => anchored.has(sets.find(at)));
    const steps = kept.filter((step) => !own.has(step));
    const { links } = findConnectedSteps(kept, earlier.links);
    return scoreChain(analysis, { ...chain, earlier: steps.length ? { steps, links } : undefined });
  }

  return { ...analysis, chains: analysis.chains.map(dropRivals).sort((a, b) => b.logOdds - a.logOdds) };
}

/** Each with the last day of its confirmed steps. One confirmed alert on a device does not say how the attacker got there. */
function findJudgedDevices({ directory }: Analysis, confirmed: Step[]): Map<number, number> {
  const byDevice = new Map<number, Step[]>();
  for (const step of confirmed)
    for (const device of [step.actor, step.target]) getOrCreate(byDevice, device, () => []).push(step);
  const judgedUntil = new Map<number, number>();
  for (const [device, steps] of byDevice) {
    const isEntered = steps.some((step) => step.target === device && entersTarget(step, directory));
    if (isEntered || distinct(steps.map(({ threat }) => threat)).length > 1)
      judgedUntil.set(device, toDay(steps[steps.length - 1].start));
  }
  return judgedUntil;
}

/** Of the confirmed steps, those that these hosts and accounts have done in their incident. */
export function listConfirmedActs(inputs: FeedbackInputs, confirmed: Step[], assets: CompromisedAsset[]): Step[] {
  const byActor = groupBy(confirmed, ({ actor }) => actor);
  return assets.flatMap(({ asset, since }) => {
    const actors =
      asset.type === 'host' ? findAssetHosts(inputs, asset) : inputs.analysis.directory.findUnlisted(asset.ids[0], '');
    return actors.flatMap((actor) => byActor.get(actor) ?? []).filter(({ start }) => toDay(start) >= toDay(since));
  });
}

/** Adds those that the linking has left out. */
export function addEarlierSteps({ bursts, directory }: Analysis, tree: StepTree, acts: Step[]): StepTree {
  const { earlier = { steps: [], links: [] } } = tree;
  const known = new Set(earlier.steps.map(({ burst }) => burst));
  const added = new Set(acts.filter(({ burst }) => !known.has(burst)));
  if (!added.size) return tree;
  const steps = [...earlier.steps, ...added, ...tree.steps].sort(createStepComparator(directory));
  const links = [...earlier.links, ...tree.links, ...linkToNextActs(steps, added)];
  return separateEarlierSteps({ steps, links: connectAllSteps(steps, links, 'compromised') }, bursts.count);
}

/** Each added step leads to the next act of its target, or else of its actor. */
function linkToNextActs(steps: Step[], added: ReadonlySet<Step>): Link[] {
  const links: Link[] = [];
  const nextActs = new Map<number, Step>();
  for (const from of steps.toReversed()) {
    const to = nextActs.get(from.target) ?? nextActs.get(from.actor);
    if (to && added.has(from)) links.push({ from, to, relation: 'compromised', device: to.actor });
    nextActs.set(from.actor, from);
  }
  return links;
}
