// What verdicts teach, from the case's history and the site's memory. It follows the analysis, and never repeats it.
import type { Analysis } from '../../analysis/analyse';
import { GREY } from '../../analysis/grey';
import { toDay } from '../../model/time';
import type { Compromise } from '../../model/memory';
import { filterEntries } from '../../model/triage';
import type { FeedbackInputs } from './inputs';
import { listCompromisedAssets, listOwnCompromises, type CompromisedAsset } from './compromises';
import { listDismissals, withdrawConfirmedThreats, demoteDismissed, type RepeatedDismissal } from './false-positives';
import { gatherIncidents, type GatheredIncidents } from './incidents';

export interface VerdictFeedback extends GatheredIncidents {
  /** What this case's own history says of hosts and accounts. */
  compromises: Compromise[];
  compromised: CompromisedAsset[];
  dismissals: RepeatedDismissal[];
}

export function applyVerdictFeedback(inputs: FeedbackInputs): VerdictFeedback {
  const compromises = listOwnCompromises(inputs);
  const compromised = listCompromisedAssets(inputs, compromises);
  const dismissals = listDismissals(inputs);
  const { analysis, confirmed, covered } = gatherIncidents(inputs, compromised);
  const demoted = demoteDismissed(withdrawConfirmedThreats(analysis, inputs), inputs, dismissals);
  const adjusted = ungreyForgotten(demoted, inputs);
  return { analysis: adjusted, confirmed, covered, compromises, compromised, dismissals };
}

/** The case's own repeats would go on greying what the analyst has just said is no habit. */
function ungreyForgotten(analysis: Analysis, { entries, matcher }: FeedbackInputs): Analysis {
  const forgetEntries = filterEntries(entries, 'forget');
  if (!forgetEntries.length) return analysis;
  const { bursts } = analysis;
  const greyReasons = analysis.greyReasons.slice();
  for (const { action } of forgetEntries) {
    const { threat, device, until } = action;
    const rule = { threat, start: -Infinity, end: Infinity };
    for (const burst of [
      ...matcher.findBurstsByRule({ ...rule, source: device }),
      ...matcher.findBurstsByRule({ ...rule, target: device }),
    ])
      if (greyReasons[burst] === GREY.habitual && toDay(bursts.start[burst]) <= until)
        greyReasons[burst] = GREY.ungreyed;
  }
  return { ...analysis, greyReasons };
}
