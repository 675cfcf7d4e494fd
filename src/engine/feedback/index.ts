// What verdicts teach, from the case's history and the site's memory. It follows the analysis, and never repeats it.
import type { Analysis } from '../../analysis/analyse';
import { GREY } from '../../analysis/grey';
import { toDay } from '../../model/time';
import type { Compromise } from '../../model/memory';
import { filterEntries } from '../../model/triage';
import type { FeedbackInputs } from './inputs';
import { listCompromisedAssets, listOwnCompromises, type CompromisedAsset } from './compromises';
import { dropRivalWaysIn, listConfirmedPast } from './confirmed-past';
import { listDismissals, withdrawConfirmedThreats, demoteDismissed, type RepeatedDismissal } from './false-positives';
import { gatherIncidents, type GatheredIncidents } from './incidents';

export interface VerdictFeedback extends GatheredIncidents {
  /** The chains that the analyst judges, before an incident takes in the routine work of its hosts. */
  ungathered: Analysis['chains'];
  /** What this case's own history says of hosts and accounts. */
  compromises: Compromise[];
  compromised: CompromisedAsset[];
  dismissals: RepeatedDismissal[];
}

export function applyVerdictFeedback(given: FeedbackInputs): VerdictFeedback {
  const past = listConfirmedPast(given);
  // This comes first, or a verdict on the chain would mark its rivals as compromised.
  const inputs = { ...given, analysis: dropRivalWaysIn(given.analysis, past) };
  const compromises = listOwnCompromises(inputs);
  const compromised = listCompromisedAssets(inputs, compromises);
  const dismissals = listDismissals(inputs);
  const { analysis, confirmed, covered } = gatherIncidents(inputs, compromised, past);
  const demoted = demoteDismissed(withdrawConfirmedThreats(analysis, inputs), inputs, dismissals);
  const adjusted = ungreyForgotten(demoted, inputs);
  return {
    analysis: adjusted,
    ungathered: inputs.analysis.chains,
    confirmed,
    covered,
    compromises,
    compromised,
    dismissals,
  };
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
