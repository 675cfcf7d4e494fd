import type { Analysis } from '../../analysis/analyse';
import type { Folded } from '../../analysis/fold';
import type { Matcher } from '../../analysis/matcher';
import type { Memory } from '../../model/memory';
import { CONFIRMING, type Entry } from '../../model/triage';
import type { Verdicts } from '../judgements/verdicts';

/** What lessons are drawn from. */
export interface LessonBasis {
  /** With the analyst's revisions, and no lesson yet. */
  analysis: Analysis;
  folded: Folded;
  matcher: Matcher;
  verdicts: Verdicts;
  /** The whole history, and those of its entries that are in force. */
  journal: readonly Entry[];
  entries: readonly Entry[];
  /** The one that the case was folded with. */
  memory?: Memory;
}

/** What the latest verdict on a burst comes to. */
export function findFinding(verdicts: Verdicts, burst: number): 'attack' | 'harmless' | undefined {
  const verdict = verdicts.latestIn(burst)?.entry.action.verdict;
  if (!verdict) return undefined;
  return CONFIRMING.includes(verdict) ? 'attack' : 'harmless';
}
