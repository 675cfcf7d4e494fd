// Bursts that report one act join a chain together or not at all, so that volume is no evidence.
import { isNeverNormal } from '../../catalog/traits';
import { BURST_GAP } from '../../model/bursts';
import { NONE } from '../../table/columns';
import { groupBy, RowGroups } from '../../table/groups';
import { maxBy } from '../../table/order';
import { distinct, DisjointSets } from '../../table/sets';
import { TupleIndex } from '../../table/tuple-index';
import { ECHO_WITHIN, FAN_FROM, OCCASION } from '../constants';
import type { AnalysisContext } from '../context';
import type { CandidateGroup, CandidateStep } from './candidate-step';

/** A way to fold: candidates with one key form a run while `continues` holds. A run must have `minSize` members. */
interface GroupingRule {
  /** Its number among `keys`, or `NONE` if the rule does not apply. */
  getKey: (step: CandidateStep, keys: TupleIndex) => number;
  continues: (run: CandidateStep[], next: CandidateStep) => boolean;
  minSize: number;
}

const toEndsKey = ({ source, target }: CandidateStep): string => `${source} ${target}`;
const continuesWithin =
  (gap: number): GroupingRule['continues'] =>
  (run, next) =>
    next.start - run[run.length - 1].start <= gap;

/** Unusual and habitual bursts are never folded together, so neither hides the other. */
function createGroupingRules({ directory, baseline }: AnalysisContext): Record<string, GroupingRule> {
  return {
    // Several rules that fire on one event.
    echo: {
      getKey: ({ source, target, isUnusual }, keys) => keys.add(source, target, Number(isUnusual)),
      continues: (run, next) => next.start - run[0].start <= ECHO_WITHIN,
      minSize: 2,
    },
    fanOut: {
      getKey: ({ threat, source, actor, isUnusual }, keys) =>
        source === actor ? keys.add(threat, actor, Number(isUnusual)) : NONE,
      // A scanner may spend many minutes on each device.
      continues: continuesWithin(OCCASION),
      minSize: FAN_FROM,
    },
    fanIn: {
      getKey: ({ threat, actor, target, isUnusual }, keys) =>
        directory.isInside(actor) ? NONE : keys.add(threat, target, Number(isUnusual)),
      continues: continuesWithin(BURST_GAP),
      minSize: FAN_FROM,
    },
    // What keeps going without being a habit.
    series: {
      getKey: ({ burst, classification, threat, source, target }, keys) =>
        isNeverNormal(classification) || baseline.getHistoryFlags(burst).isNew
          ? keys.add(threat, source, target)
          : NONE,
      continues: () => true,
      minSize: 2,
    },
  };
}

function findRuns(candidates: CandidateStep[], { getKey, continues, minSize }: GroupingRule): CandidateStep[][] {
  const runs: CandidateStep[][] = [];
  const keys = new TupleIndex(candidates.length);
  const alike = new RowGroups(new Int32Array(candidates.map((step) => getKey(step, keys))), keys.size);
  for (let key = 0; key < keys.size; key++) {
    if (alike.countRows(key) < minSize) continue;
    const [first, ...others] = Array.from(alike.getRows(key), (place) => candidates[place]);
    runs.push([first]);
    for (const step of others) {
      if (continues(runs[runs.length - 1], step)) runs[runs.length - 1].push(step);
      else runs.push([step]);
    }
  }
  return runs.filter(({ length }) => length >= minSize);
}

/** Gives each candidate its group. They come in order of time. */
export function groupCandidates(context: AnalysisContext, candidates: CandidateStep[]): void {
  const sets = new DisjointSets();
  for (const rule of Object.values(createGroupingRules(context))) {
    for (const run of findRuns(candidates, rule)) for (const { place } of run) sets.join(run[0].place, place);
  }
  for (const members of groupBy(candidates, ({ place }) => sets.find(place)).values()) {
    const group = createGroup(members);
    for (const member of members) member.group = group;
  }
}

function createGroup(members: CandidateStep[]): CandidateGroup {
  const [first] = members;
  if (members.length === 1) return { members, lead: first, threats: 1, ends: 1, meanPrior: first.prior, pace: 0 };
  const opening = members.filter(({ start }) => start - first.start <= ECHO_WITHIN);
  return {
    members,
    lead: maxBy(opening, ({ prior }) => prior) ?? first,
    threats: distinct(members.map(({ threat }) => threat)).length,
    ends: distinct(members.map(toEndsKey)).length,
    meanPrior: members.reduce((sum, { prior }) => sum + prior, 0) / members.length,
    pace: 0,
  };
}
