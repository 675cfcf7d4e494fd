// What verdicts teach, from the case's history and the site's memory. It follows the analysis, and never repeats it.
import type { Analysis } from '../../analysis/analyse';
import { GREY } from '../../analysis/grey';
import { toDay } from '../../memory/sightings';
import type { Compromise } from '../../model/memory';
import { entriesOf } from '../../model/triage';
import type { LessonBasis } from './basis';
import { listCompromised, listOwnCompromises, type Compromised } from './compromises';
import { listDismissals, rankLower, type Dismissal } from './false-positives';
import { gatherIncidents, type Incidents } from './incidents';

export interface Lessons extends Incidents {
  /** What this case's own history says of hosts and accounts. */
  compromises: Compromise[];
  compromised: Compromised[];
  dismissals: Dismissal[];
}

export function drawLessons(basis: LessonBasis): Lessons {
  const compromises = listOwnCompromises(basis);
  const compromised = listCompromised(basis, compromises);
  const dismissals = listDismissals(basis);
  const { analysis, covered } = gatherIncidents(basis, compromised);
  const taught = showForgotten(rankLower(analysis, basis, dismissals), basis);
  return { analysis: taught, covered, compromises, compromised, dismissals };
}

/** The case's own repeats would go on greying what the analyst has just said is no habit. */
function showForgotten(analysis: Analysis, { entries, matcher }: LessonBasis): Analysis {
  const forgettings = entriesOf(entries, 'forget');
  if (!forgettings.length) return analysis;
  const { bursts } = analysis;
  const greyReasons = analysis.greyReasons.slice();
  for (const { action } of forgettings) {
    const { threat, device, until } = action;
    const rule = { threat, start: -Infinity, end: Infinity };
    for (const burst of [
      ...matcher.burstsUnder({ ...rule, source: device }),
      ...matcher.burstsUnder({ ...rule, target: device }),
    ])
      if (greyReasons[burst] === GREY.habitual && toDay(bursts.start[burst]) <= until)
        greyReasons[burst] = GREY.ungreyed;
  }
  return { ...analysis, greyReasons };
}
