import { logFor } from '../../catalog/logs';
import type { Meaning } from '../../catalog/meaning';
import { TACTICS } from '../../catalog/tactics';
import type { Hypothesis, Support } from '../../model/chain';
import { plainTime } from '../../model/time';
import { counted, listed, numeral, percent, quoted } from '../../model/words';
import { NONE } from '../../table/columns';
import type { Analysis } from '../analyse';
import { judgingCell } from '../evidence';
import { CHAINED, COINCIDENT, FUTILE, HABITUAL, KNOWN, PROTECTED, UNFITTING, UNGREYED, UNUSUAL } from '../grey';
import type { Habit } from '../habit';
import type { Ground, Recovery, Step } from '../link/step';
import { cellOf } from '../matrix';
import { cellReasons } from './cell';
import { endsPhrase, threatName } from './phrases';

export const STANDING_REASONS: Record<number, string> = {
  [UNUSUAL]: 'It is in no chain, but it is neither habitual nor Low in the matrix, so it is worth a look.',
  [CHAINED]: 'It is a step of a chain.',
  [PROTECTED]: 'It changes the program, firmware or mode of what may be a controller. Only a rule can grey that.',
  [COINCIDENT]: 'It would be greyed, but it happened while a chain was active and may belong to it.',
  [UNGREYED]: 'It would be greyed, but an analyst has kept it in view.',
  [FUTILE]: 'Greyed: it cannot work on its target.',
  [UNFITTING]: 'Greyed: it is in no chain, and Low in the matrix.',
  [HABITUAL]: 'Greyed: it is in no chain, and habitual.',
  [KNOWN]: 'Greyed: a rule marks it as known activity.',
};

const BASES: Record<Meaning['basis'], string> = {
  analyst: 'an analyst’s correction',
  attack: 'the alert’s own ATT&CK fields',
  class: 'the alert’s class',
  words: 'the signature’s words',
  learned: 'a guess from the wording of similar rules',
  none: '',
};

export function meaningReason({ name, tactic, technique, basis }: Meaning): string {
  if (basis === 'none')
    return 'The catalogue does not know this signature, so its severity, habit and the matrix decide.';
  const labels = [tactic && TACTICS[tactic].name, technique].filter(Boolean).join(', ');
  return `It is read as “${name}”${labels && ` (${labels})`}, from ${BASES[basis]}.`;
}

function habitReasons({ pair, actor, anywhere, peers, isNew, isDaily, surge }: Habit, isLocal: boolean): string[] {
  const where = isLocal ? 'on this device' : 'between these ends';
  const sentences = [
    pair > 0 &&
      `It has happened ${where} on ${counted(pair, 'other occasion')}${isDaily ? ', at the same time of day' : ''}.`,
    pair === 0 &&
      (isNew
        ? `It recurs ${where}, but began only after a long quiet.`
        : `It has not happened ${where} at any other time.`),
    actor > 0 && `Its actor did the same to others on ${counted(actor, 'occasion')}.`,
    anywhere >= 0.2 && `Others show this threat during ${percent(anywhere)} of the capture.`,
    peers >= 0.3 && `${percent(Math.min(1, peers))} of the active devices show it.`,
    surge >= 10 && `It has ${numeral(Math.round(surge))} times as many alerts as is usual for this threat.`,
  ];
  return sentences.filter((sentence) => sentence !== false);
}

/** Why a burst stands as it does. The first sentence says whether it is greyed. */
export function burstReasons(analysis: Analysis, burst: number, isChained: boolean): string[] {
  const { bursts, habits, meanings, matrix, standings, directory } = analysis;
  const countsAgainst =
    isChained && standings[burst] === FUTILE
      ? [`It still counts against ${directory.name(habits.actorOf[burst])}, which sent it.`]
      : [];
  return [
    STANDING_REASONS[standings[burst]],
    ...countsAgainst,
    ...habitReasons(habits.of(burst), bursts.source[burst] === NONE),
    ...cellReasons(analysis, judgingCell(analysis, matrix, burst)),
    meaningReason(meanings[bursts.threat[burst]]),
  ];
}

/** Only what decided that a burst is greyed. A report may hold a million of them. */
export function greyingReasons(analysis: Analysis, burst: number): string[] {
  const { bursts, habits, matrix, standings } = analysis;
  const grounds =
    standings[burst] === HABITUAL
      ? habitReasons(habits.of(burst), bursts.source[burst] === NONE)
      : cellReasons(analysis, judgingCell(analysis, matrix, burst));
  return [STANDING_REASONS[standings[burst]], ...grounds.slice(0, 2)];
}

const GROUNDS: Record<Ground, (source: string, target: string) => string> = {
  sameZone: (source, target) => `${source} and ${target} are in the same zone.`,
  knownPath: (source, target) => `Other alerts show ${source} reaching ${target} or its zone.`,
  probed: (source, target) => `${source} had already aimed something at ${target}.`,
  vouched: (source, target) => `The supplied matrix rates this threat High on both ${source} and ${target}.`,
  sibling: (source, target) => `${source} got into a similar device, which then did what ${target} does.`,
};

export function hypothesisOf(
  analysis: Analysis,
  step: Step,
  { confidence, runnerUp, confirmedBy }: Recovery,
): Hypothesis {
  const { matrix, directory } = analysis;
  const log = logFor(step.meaning, matrix.columns[matrix.columnOf[step.target]].platform);
  const traffic = step.source === NONE ? '' : `, and firewall or flow records ${endsPhrase(analysis, step)}`;
  return {
    confidence: Math.round(100 * confidence) / 100,
    runnerUp:
      runnerUp &&
      `${threatName(analysis, runnerUp)} ${endsPhrase(analysis, { source: runnerUp.source, target: step.target })}`,
    check: `On ${directory.name(step.target)}: ${log}${traffic}.`,
    confirmedBy,
  };
}

export function recoveryReasons(analysis: Analysis, step: Step, recovery: Recovery): string[] {
  const { directory, matrix } = analysis;
  const target = directory.name(step.target);
  const { confidence, runnerUp, check, confirmedBy } = hypothesisOf(analysis, step, recovery);
  const gap = step.source === NONE ? 'the stage that must come before it' : 'how the attacker got there';
  return [
    `Recovered, not observed: ${target} shows ${quoted(threatName(analysis, recovery.needed))}, and no alert shows ${gap}.`,
    ...(confirmedBy === undefined ? [] : [`Confirmed by ${confirmedBy || 'an analyst'}.`]),
    `It would have happened between ${plainTime(step.start)} and ${plainTime(step.end)}. The confidence is ${percent(confidence)}.`,
    ...(step.source === NONE ? [] : [`The attacker already held ${directory.name(step.source)}.`]),
    ...recovery.grounds.map((ground) => GROUNDS[ground](directory.name(step.source), target)),
    ...(step.threat === NONE
      ? ['No signature of this case fits, so only the kind of step is named.']
      : cellReasons(analysis, cellOf(matrix, step.threat, step.target)).slice(0, 2)),
    runnerUp ? `The runner-up is ${runnerUp}.` : 'Nothing else is plausible.',
    `To check it: ${check}`,
  ];
}

export function supportReason({ detector, telemetry, scored, flagged }: Support): string {
  const records = `${counted(scored, 'record')} of ${quoted(telemetry)} for these devices and this window`;
  const found = listed(flagged.map(({ label, count }) => `${numeral(count)} as ${quoted(label)}`));
  return flagged.length
    ? `Telemetry supports it: of ${records}, ${quoted(detector)} flags ${found}.`
    : `Telemetry shows nothing: ${quoted(detector)} finds no attack in ${records}.`;
}
