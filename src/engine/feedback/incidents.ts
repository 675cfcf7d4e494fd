// What compromised hosts and accounts do is never greyed, and joins their incident.
import type { Analysis } from '../../analysis/analyse';
import { SUPPLIED_WEIGHT } from '../../analysis/constants';
import type { Reason } from '../../analysis/explain/reason';
import { GREY, isGreyed } from '../../analysis/grey';
import { findConnectedSteps, connectAllSteps } from '../../analysis/link/connect';
import type { StepTree } from '../../analysis/link/forest';
import { createStep, createStepComparator, type Link, type Step } from '../../analysis/link/step';
import { adjustScore, indexChainMembers, scoreChain, type Chain } from '../../analysis/rank';
import { createContentId } from '../../model/id';
import { filterEntries } from '../../model/triage';
import { NONE } from '../../table/columns';
import { getOrCreate, groupBy } from '../../table/groups';
import { maxBy } from '../../table/order';
import { DisjointSets, distinct } from '../../table/sets';
import { listAssetBursts } from './assets';
import { addEarlierSteps, listConfirmedActs } from './confirmed-past';
import { getVerdictOutcome, type FeedbackInputs } from './inputs';
import type { CompromisedAsset } from './compromises';

/** A chain, or a burst that is in none. */
type ChainOrBurst = Chain | number;

/** A compromised asset, with those of its bursts that join its incident. */
interface IncidentMember {
  compromised: CompromisedAsset;
  joining: number[];
}

/** The verdicts, of this case or of earlier ones, that make these bursts part of an incident. */
export interface ConfirmedBursts {
  /** An `id` stands for a verdict on one asset, since one verdict may confirm several incidents. */
  confirmations: { id: string; at: number }[];
  bursts: number[];
}

export interface GatheredIncidents {
  analysis: Analysis;
  /** One for each incident. */
  confirmed: ConfirmedBursts[];
  /** Bursts that were greyed when their incident was confirmed. They are in it now, but do not open it again. */
  covered: ReadonlySet<number>;
}

/**
 * A verdict must finish its chain and hide nothing. So what was greyed by then joins without opening the chain again,
 * what was in the inbox by then stays there until it is judged, and what comes later joins and opens it.
 */
export function gatherIncidents(
  inputs: FeedbackInputs,
  allCompromised: CompromisedAsset[],
  confirmedPast: Step[],
): GatheredIncidents {
  const { analysis, verdicts, matcher, entries } = inputs;
  const covered = new Set<number>();
  if (!allCompromised.length) return { analysis, confirmed: [], covered };
  const { bursts } = analysis;
  const marks = new Map(analysis.marks);
  const greyReasons = analysis.greyReasons.slice();
  const findItem = (burst: number): ChainOrBurst => indexChainMembers(analysis).get(burst)?.chain ?? burst;
  const setApart = new Set(
    filterEntries(entries, 'detach', 'split').flatMap(({ action }) =>
      action.steps.flatMap((match) => [...matcher.findBursts(match)]),
    ),
  );

  function joinsIncident(burst: number, seenUntil: number): boolean {
    const item = findItem(burst);
    if (setApart.has(typeof item === 'number' ? item : findFirstObserved(item).burst)) return false;
    const outcome = getVerdictOutcome(verdicts, burst);
    if (outcome) return outcome === 'attack';
    if (bursts.end[burst] > seenUntil) return true;
    if (isGreyed(analysis.greyReasons[burst])) covered.add(burst);
    return covered.has(burst);
  }

  function createJoiningStep(burst: number): Step {
    const step = createStep(analysis, burst);
    // A habit that is named as hostile, and comes after the verdict, may be just what the attacker hides behind.
    const mayBeRoutine = covered.has(burst) || step.classification.intent !== 'hostile';
    return { ...step, isRoutine: mayBeRoutine && isGreyed(analysis.greyReasons[burst]) };
  }

  const members = allCompromised.map((compromised): IncidentMember => {
    const { asset, since, seenUntil, confirmations } = compromised;
    const assetBursts = listAssetBursts(inputs, asset).filter((burst) => bursts.end[burst] >= since);
    const { by, incident } = confirmations[0];
    const reason: Reason = {
      code: 'compromised',
      type: asset.type,
      name: asset.ids[0],
      since,
      by,
      incident: incident.title,
    };
    for (const burst of assetBursts) {
      marks.set(burst, [...(marks.get(burst) ?? []), reason]);
      if (isGreyed(greyReasons[burst])) greyReasons[burst] = GREY.marked;
    }
    return { compromised, joining: assetBursts.filter((burst) => joinsIncident(burst, seenUntil)) };
  });

  const chains = new Set(analysis.chains);
  const groups = groupByIncident(members, findItem);
  for (const group of groups) {
    const items = distinct(group.flatMap(({ joining }) => joining.map(findItem)));
    const isOngoing = group.some(({ compromised, joining }) =>
      joining.some((burst) => bursts.end[burst] > compromised.seenUntil),
    );
    if (items.length < 2 && !isOngoing) continue;
    const earlierActs = listConfirmedActs(
      inputs,
      confirmedPast,
      group.map(({ compromised }) => compromised),
    );
    const incident = buildIncidentChain(analysis, group, items, { isOngoing, earlierActs, createJoiningStep });
    for (const item of items) if (typeof item !== 'number') chains.delete(item);
    for (const { burst } of incident.steps) if (burst !== NONE) greyReasons[burst] = GREY.chained;
    chains.add(incident);
  }
  return {
    analysis: { ...analysis, marks, greyReasons, chains: [...chains].sort((a, b) => b.logOdds - a.logOdds) },
    confirmed: groups.map(toConfirmedBursts),
    covered,
  };
}

function toConfirmedBursts(members: IncidentMember[]): ConfirmedBursts {
  const confirmations = members
    .flatMap(({ compromised }) => compromised.confirmations)
    .map(({ entry, type, site, ids, at, incident }) => ({
      id: createContentId(entry, type, site, ids[0]),
      at: incident.firstConfirmed ?? at,
    }));
  return { confirmations, bursts: members.flatMap(({ joining }) => joining) };
}

const findFirstObserved = ({ steps }: StepTree): Step => steps.find(({ recovery }) => !recovery) ?? steps[0];

/** Assets belong together if one verdict found them in one chain, or if they act in the same item now. */
function groupByIncident(members: IncidentMember[], findItem: (burst: number) => ChainOrBurst): IncidentMember[][] {
  const sets = new DisjointSets();
  const firstMemberByKey = new Map<ChainOrBurst | string, number>();
  members.forEach(({ compromised, joining }, at) => {
    const incidents = compromised.confirmations.map(({ entry, incident }) => `${entry} ${incident.title}`);
    for (const key of [...incidents, ...joining.map(findItem)]) {
      const first = getOrCreate(firstMemberByKey, key, () => at);
      sets.join(at, first);
    }
  });
  return Array.from(groupBy(members.keys(), (at) => sets.find(at)).values(), (places) =>
    places.map((at) => members[at]),
  );
}

interface IncidentOptions {
  isOngoing: boolean;
  /** What its members were confirmed to have done in earlier cases. */
  earlierActs: Step[];
  createJoiningStep: (burst: number) => Step;
}

function buildIncidentChain(
  analysis: Analysis,
  members: IncidentMember[],
  items: ChainOrBurst[],
  { isOngoing, earlierActs, createJoiningStep }: IncidentOptions,
): Chain {
  const parts = items.filter((item) => typeof item !== 'number');
  const lone = items.filter((item) => typeof item === 'number').map(createJoiningStep);
  const compareSteps = createStepComparator(analysis.directory);
  const steps = [...parts.flatMap((part) => part.steps), ...lone].sort(compareSteps);
  const earlierParts = parts.flatMap(({ earlier }) => earlier ?? []);
  const partLinks = parts.flatMap(({ links }) => links);
  const tree = {
    steps,
    links: linkMembers(analysis, members, steps, partLinks),
    earlier: earlierParts.length
      ? {
          steps: earlierParts.flatMap((part) => part.steps).sort(compareSteps),
          links: earlierParts.flatMap((part) => part.links),
        }
      : undefined,
  };
  const whole = scoreChain(analysis, addEarlierSteps(analysis, tree, earlierActs));

  // Routine steps would water the score down, so it is at least that of the strongest part.
  const gravest = maxBy(lone, ({ prior }) => prior);
  const scored = gravest ? [...parts, scoreChain(analysis, { steps: [gravest], links: [] })] : parts;
  const strongest = scored.reduce((top, { logOdds }) => Math.max(top, logOdds), whole.logOdds);
  const bonus = steps.every(({ isRoutine }) => isRoutine) ? 0 : SUPPLIED_WEIGHT;
  const logOdds = isOngoing ? Math.max(0, strongest + bonus) : strongest;
  return adjustScore(whole, { code: 'incident', weight: logOdds - whole.logOdds });
}

/** Each burst follows the last of its series, or else the first act of its host or account. */
function linkMembers({ bursts }: Analysis, members: IncidentMember[], steps: Step[], given: Link[]): Link[] {
  const { links, sets } = findConnectedSteps(steps, given);
  const places = new Map(steps.map(({ burst }, place) => [burst, place]));
  for (const { compromised, joining } of members) {
    const assetBursts = joining.map((burst) => places.get(burst) ?? 0).sort((a, b) => a - b);
    const latest = new Map<number, number>();
    for (const place of assetBursts) {
      const to = steps[place];
      const repeated = latest.get(bursts.series[to.burst]);
      latest.set(bursts.series[to.burst], place);
      if (!sets.join(repeated ?? assetBursts[0], place)) continue;
      const from = steps[repeated ?? assetBursts[0]];
      if (repeated !== undefined) links.push({ from, to, relation: 'repeat', device: to.actor, isFolded: true });
      else
        links.push({ from, to, relation: 'compromised', device: compromised.asset.type === 'host' ? to.actor : NONE });
    }
  }
  return connectAllSteps(steps, links, 'compromised');
}
