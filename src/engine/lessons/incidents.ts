// What compromised hosts and accounts do is never greyed, and joins their incident.
import type { Analysis } from '../../analysis/analyse';
import { SUPPLIED_WEIGHT } from '../../analysis/constants';
import type { Reason } from '../../analysis/explain/reason';
import { GREY, isGreyed } from '../../analysis/grey';
import { connect, connectAll } from '../../analysis/link/connect';
import type { Tree } from '../../analysis/link/forest';
import { createStep, stepOrder, type Link, type Step } from '../../analysis/link/step';
import { adjustScore, scoreChain, type Chain } from '../../analysis/rank';
import { entriesOf } from '../../model/triage';
import { NONE } from '../../table/columns';
import { entryOf, groupBy } from '../../table/groups';
import { best } from '../../table/order';
import { DisjointSets, distinct } from '../../table/sets';
import { listActs } from './assets';
import { findFinding, type LessonBasis } from './basis';
import { indexChains, type Compromised } from './compromises';

/** Stands in for the prior of what a rule had set aside, which no sum can take. */
const LEAST_PRIOR = -20;

/** A chain, or a burst that is in none. */
type Item = Chain | number;

/** A compromised asset, with those of its bursts that join its incident. */
interface Member {
  compromised: Compromised;
  joining: number[];
}

export interface Incidents {
  analysis: Analysis;
  /** Bursts that were greyed when their incident was confirmed. They are in it now, but do not open it again. */
  covered: ReadonlySet<number>;
}

/**
 * A verdict must finish its chain and hide nothing. So what was greyed by then joins without opening the chain again,
 * what was in the inbox by then stays there until it is judged, and what comes later joins and opens it.
 */
export function gatherIncidents(basis: LessonBasis, allCompromised: Compromised[]): Incidents {
  const { analysis, verdicts, matcher, entries } = basis;
  const covered = new Set<number>();
  if (!allCompromised.length) return { analysis, covered };
  const { bursts } = analysis;
  const marks = new Map(analysis.marks);
  const greyReasons = analysis.greyReasons.slice();
  const findItem = (burst: number): Item => indexChains(analysis).get(burst) ?? burst;
  const setApart = new Set(
    entriesOf(entries, 'detach', 'split').flatMap(({ action }) =>
      action.steps.flatMap((match) => [...matcher.burstsOf(match)]),
    ),
  );

  function joins(burst: number, seenUntil: number): boolean {
    const item = findItem(burst);
    if (setApart.has(typeof item === 'number' ? item : findFirstObserved(item).burst)) return false;
    const finding = findFinding(verdicts, burst);
    if (finding) return finding === 'attack';
    if (bursts.end[burst] > seenUntil) return true;
    if (isGreyed(analysis.greyReasons[burst])) covered.add(burst);
    return covered.has(burst);
  }

  function createLoneStep(burst: number): Step {
    const step = createStep(analysis, burst);
    // A habit that is named as hostile, and comes after the verdict, may be just what the attacker hides behind.
    const mayBeRoutine = covered.has(burst) || step.classification.intent !== 'hostile';
    return {
      ...step,
      prior: Math.max(step.prior, LEAST_PRIOR),
      isRoutine: mayBeRoutine && isGreyed(analysis.greyReasons[burst]),
    };
  }

  const members = allCompromised.map((compromised): Member => {
    const { asset, since, seenUntil, confirmations } = compromised;
    const acts = listActs(basis, asset).filter((burst) => bursts.end[burst] >= since);
    const { by, incident } = confirmations[0];
    const reason: Reason = {
      code: 'compromised',
      type: asset.type,
      name: asset.ids[0],
      since,
      by,
      incident: incident.title,
    };
    for (const burst of acts) {
      marks.set(burst, [...(marks.get(burst) ?? []), reason]);
      if (isGreyed(greyReasons[burst])) greyReasons[burst] = GREY.marked;
    }
    return { compromised, joining: acts.filter((burst) => joins(burst, seenUntil)) };
  });

  const chains = new Set(analysis.chains);
  for (const group of groupByIncident(members, findItem)) {
    const items = distinct(group.flatMap(({ joining }) => joining.map(findItem)));
    const goesOn = group.some(({ compromised, joining }) =>
      joining.some((burst) => bursts.end[burst] > compromised.seenUntil),
    );
    if (items.length < 2 && !goesOn) continue;
    const incident = buildIncident(analysis, group, items, { goesOn, createLoneStep });
    for (const item of items) if (typeof item !== 'number') chains.delete(item);
    for (const { burst } of incident.steps) if (burst !== NONE) greyReasons[burst] = GREY.chained;
    chains.add(incident);
  }
  return {
    analysis: { ...analysis, marks, greyReasons, chains: [...chains].sort((a, b) => b.logOdds - a.logOdds) },
    covered,
  };
}

const findFirstObserved = ({ steps }: Tree): Step => steps.find(({ recovery }) => !recovery) ?? steps[0];

/** Assets belong together if one verdict found them in one chain, or if they act in the same item now. */
function groupByIncident(members: Member[], findItem: (burst: number) => Item): Member[][] {
  const sets = new DisjointSets();
  const firstWith = new Map<Item | string, number>();
  members.forEach(({ compromised, joining }, at) => {
    const incidents = compromised.confirmations.map(({ entry, incident }) => `${entry} ${incident.title}`);
    for (const shared of [...incidents, ...joining.map(findItem)])
      sets.join(
        at,
        entryOf(firstWith, shared, () => at),
      );
  });
  return Array.from(groupBy(members.keys(), (at) => sets.find(at)).values(), (places) =>
    places.map((at) => members[at]),
  );
}

function buildIncident(
  analysis: Analysis,
  members: Member[],
  items: Item[],
  { goesOn, createLoneStep }: { goesOn: boolean; createLoneStep: (burst: number) => Step },
): Chain {
  const parts = items.filter((item) => typeof item !== 'number');
  const lone = items.filter((item) => typeof item === 'number').map(createLoneStep);
  const order = stepOrder(analysis.directory);
  const steps = [...parts.flatMap((part) => part.steps), ...lone].sort(order);
  const pasts = parts.flatMap(({ earlier }) => earlier ?? []);
  const whole = scoreChain(analysis, {
    steps,
    links: linkMembers(
      analysis,
      members,
      steps,
      parts.flatMap(({ links }) => links),
    ),
    earlier: pasts.length
      ? { steps: pasts.flatMap((past) => past.steps).sort(order), links: pasts.flatMap((past) => past.links) }
      : undefined,
  });

  // Routine steps would water the score down, so it is at least that of the strongest part.
  const gravest = best(lone, ({ prior }) => prior);
  const scored = gravest ? [...parts, scoreChain(analysis, { steps: [gravest], links: [] })] : parts;
  const strongest = scored.reduce((top, { logOdds }) => Math.max(top, logOdds), whole.logOdds);
  const bonus = steps.every(({ isRoutine }) => isRoutine) ? 0 : SUPPLIED_WEIGHT;
  const logOdds = goesOn ? Math.max(0, strongest + bonus) : strongest;
  return adjustScore(whole, { code: 'incident', weight: logOdds - whole.logOdds });
}

/** Each burst follows the last of its series, or else the first act of its host or account. */
function linkMembers({ bursts }: Analysis, members: Member[], steps: Step[], given: Link[]): Link[] {
  const { links, sets } = connect(steps, given);
  const places = new Map(steps.map(({ burst }, place) => [burst, place]));
  for (const { compromised, joining } of members) {
    const acts = joining.map((burst) => places.get(burst) ?? 0).sort((a, b) => a - b);
    const latest = new Map<number, number>();
    for (const place of acts) {
      const to = steps[place];
      const repeated = latest.get(bursts.series[to.burst]);
      latest.set(bursts.series[to.burst], place);
      if (!sets.join(repeated ?? acts[0], place)) continue;
      const from = steps[repeated ?? acts[0]];
      if (repeated !== undefined) links.push({ from, to, relation: 'repeat', device: to.actor, isFolded: true });
      else
        links.push({ from, to, relation: 'compromised', device: compromised.asset.type === 'host' ? to.actor : NONE });
    }
  }
  return connectAll(steps, links, 'compromised');
}
