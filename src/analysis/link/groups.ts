// Folding: bursts that tell of one act stand or fall together, so that volume is no evidence.
import { BURST_GAP } from '../../model/bursts';
import { groupBy } from '../../table/groups';
import { best } from '../../table/order';
import { distinct, DisjointSets } from '../../table/sets';
import { ECHO_WITHIN, FAN_FROM } from '../constants';
import { isNeverNormal, type AnalysisContext } from '../context';
import type { Candidate } from './candidates';

export interface Group {
  /** In order of time. */
  members: Candidate[];
  /** The most unusual of those that it begins with. It stands for them all. */
  lead: Candidate;
  /** How many different threats and pairs of ends it has. */
  threats: number;
  ends: number;
  meanPrior: number;
  /** The time since the last unusual burst that reached or came from its actor, if there was one. */
  pace?: number;
}

/** A way to fold: candidates with one key form a run while `continues` holds. A run must have `least` members. */
interface Folding {
  key: (step: Candidate) => string | false;
  continues: (run: Candidate[], next: Candidate) => boolean;
  least: number;
}

const endsKey = ({ source, target }: Candidate): string => `${source} ${target}`;
const isSoonAfter = (run: Candidate[], next: Candidate): boolean => next.start - run[run.length - 1].start <= BURST_GAP;

/** Unusual and habitual bursts are never folded together, so neither hides the other. */
function listFoldings({ directory, baseline }: AnalysisContext): Record<string, Folding> {
  return {
    // Several rules that fire on one event.
    echo: {
      key: (step) => `${endsKey(step)} ${step.isUnusual}`,
      continues: (run, next) => next.start - run[0].start <= ECHO_WITHIN,
      least: 2,
    },
    fanOut: {
      key: ({ threat, source, actor, isUnusual }) => source === actor && `${threat} ${actor} ${isUnusual}`,
      continues: isSoonAfter,
      least: FAN_FROM,
    },
    fanIn: {
      key: ({ threat, actor, target, isUnusual }) => !directory.isInside(actor) && `${threat} ${target} ${isUnusual}`,
      continues: isSoonAfter,
      least: FAN_FROM,
    },
    // What keeps going without being a habit.
    series: {
      key: (step) =>
        (isNeverNormal(step.classification) || baseline.conclude(step.burst).isNew) &&
        `${step.threat} ${endsKey(step)}`,
      continues: () => true,
      least: 2,
    },
  };
}

function findRuns(candidates: Candidate[], { key, continues, least }: Folding): Candidate[][] {
  const runs: Candidate[][] = [];
  for (const [name, alike] of groupBy(candidates, key)) {
    if (name === false || alike.length < least) continue;
    runs.push([alike[0]]);
    for (const step of alike.slice(1)) {
      if (continues(runs[runs.length - 1], step)) runs[runs.length - 1].push(step);
      else runs.push([step]);
    }
  }
  return runs.filter(({ length }) => length >= least);
}

/** Gives each candidate its group. They come in order of time. */
export function foldCandidates(context: AnalysisContext, candidates: Candidate[]): void {
  const sets = new DisjointSets();
  for (const folding of Object.values(listFoldings(context))) {
    for (const run of findRuns(candidates, folding)) for (const { place } of run) sets.join(run[0].place, place);
  }
  for (const members of groupBy(candidates, ({ place }) => sets.find(place)).values()) {
    const opening = members.filter(({ start }) => start - members[0].start <= ECHO_WITHIN);
    const group = {
      members,
      lead: best(opening, ({ prior }) => prior) ?? members[0],
      threats: distinct(members.map(({ threat }) => threat)).length,
      meanPrior: members.reduce((sum, { prior }) => sum + prior, 0) / members.length,
      ends: distinct(members.map(endsKey)).length,
    };
    for (const member of members) member.group = group;
  }
}
