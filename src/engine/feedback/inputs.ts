import type { Analysis } from '../../analysis/analyse';
import type { AnalysisContext } from '../../analysis/context';
import type { FoldedAlerts } from '../../analysis/fold';
import type { BurstMatcher } from '../../analysis/burst-matcher';
import type { SiteMemory } from '../../model/memory';
import { CONFIRMING_VERDICTS, type JournalEntry } from '../../model/triage';
import type { VerdictIndex } from '../judgements/verdict-index';

export interface FeedbackInputs {
  /** With the analyst's revisions, but without any feedback yet. */
  analysis: Analysis;
  /** Unlike the analysis, it also has the bursts that came from the site's memory. */
  context: AnalysisContext;
  folded: FoldedAlerts;
  matcher: BurstMatcher;
  verdicts: VerdictIndex;
  /** The whole history, and those of its entries that are in force. */
  journal: readonly JournalEntry[];
  entries: readonly JournalEntry[];
  /** The one that the case was folded with. */
  memory?: SiteMemory;
}

/** What the latest verdict on a burst comes to. */
export function getVerdictOutcome(verdicts: VerdictIndex, burst: number): 'attack' | 'harmless' | undefined {
  const verdict = verdicts.getLatestForBurst(burst)?.entry.action.verdict;
  if (!verdict) return undefined;
  return CONFIRMING_VERDICTS.includes(verdict) ? 'attack' : 'harmless';
}
