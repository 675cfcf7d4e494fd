// The one place where reasons become sentences, for the page, the command line and the exports.
import { RAISED_SCORE } from '../../model/chain';
import { LEVELS } from '../../model/matrix';
import { DAY, formatUtcTime, SECOND } from '../../model/time';
import { describeRule } from '../../model/triage';
import { formatCount, formatDuration, formatList, formatNumber, formatPercent, quoteText } from '../../model/format';
import { NONE } from '../../table/columns';
import type { Analysis } from '../analyse';
import type { Link } from '../link/step';
import { describeDistance, describeFit, locateCell } from './cell';
import { describeClassification } from './phrases';
import type { Reason, ReasonCode } from './reason';

type Sentence<Code extends ReasonCode> =
  string | ((reason: Reason<Code>, name: (device: number) => string, analysis: Analysis) => string);

const describeLocation = (isLocal: boolean): string => (isLocal ? 'on this device' : 'between these ends');
const formatSigned = (value: number): string => `${value < 0 ? '−' : '+'}${Math.abs(value).toFixed(1)}`;

const EVIDENCE_LABELS = { baseline: 'Its history', matrix: 'The matrix', kind: 'Its kind, with its severity,' };

const SCORE_PARTS = {
  steps: 'how unusual and hostile its steps are',
  breadth: 'the tactics that it spans',
  links: 'how closely its steps follow each other',
  stakes: 'reaching a controller or a critical device',
  chance: 'the chance that unrelated alerts line up',
};

const SENTENCES: { [Code in ReasonCode]: Sentence<Code> } = {
  unusual: 'It is in no chain, but it is not known to be normal, so it is worth a look.',
  chained: 'It is a step of a chain.',
  protected: 'It changes the program, firmware or mode of what may be a controller. Only a rule can grey that.',
  neverNormal:
    'Named malware, an unauthorised command or an unexplained process is never normal. Only a rule can grey it.',
  marked: 'It is in no chain, but it is never greyed, for what is known of it from elsewhere.',
  coincident: 'It would be greyed, but it happened beside something unusual, and may belong to that.',
  ungreyed: 'It would be greyed, but an analyst has kept it in view.',
  futile: 'Greyed: it is in no chain, and cannot work on its target.',
  unfitting: 'Greyed: it is in no chain, and Low in the matrix.',
  habitual: 'Greyed: it is in no chain, and habitual.',
  known: 'Greyed: a rule marks it as known activity.',

  evidence: ({ part, weight = 0 }) =>
    `${EVIDENCE_LABELS[part]} counts ${weight < 0 ? 'against' : 'for'} an attack (${formatSigned(weight)}).`,
  rule: ({ rule, note }) => `The rule${note && ` ${quoteText(note)}`} covers ${describeRule(rule)}.`,
  indicator: ({ list, value }) => `It matches ${quoteText(value)} in the indicator list ${quoteText(list)}.`,
  compromised: ({ type, name, since, by, incident }) =>
    `The ${type} ${quoteText(name)} counts as compromised from ${formatUtcTime(since)}, because ${by || 'an analyst'} confirmed ${quoteText(incident)}. Nothing that it does is greyed until it is cleared.`,
  incident: ({ weight = 0 }) => `${formatSigned(weight)} for belonging to a confirmed incident.`,
  dismissed: ({ occasions, weight = 0 }) =>
    `It ranks lower, because this threat from this actor was closed as a false positive or as authorised on ${formatCount(occasions, 'separate occasion')} (${formatSigned(weight)}).`,
  dismissedSteps: ({ weight = 0 }) =>
    `${formatSigned(weight)} for steps whose like has repeatedly been closed as a false positive or as authorised.`,
  repeats: ({ occasions, isLocal, isScheduled }) =>
    `It has happened ${describeLocation(isLocal)} on ${formatCount(occasions, 'other occasion')}${isScheduled ? ', at the same time of day' : ''}.`,
  firstTime: ({ isLocal }) => `It has not happened ${describeLocation(isLocal)} on any other occasion.`,
  afterQuiet: ({ days }) =>
    `But it began only after ${formatDuration(days * DAY)} of quiet, so it is new and not a habit.`,
  actorRepeats: ({ occasions }) =>
    `Its actor, or another like it, did the same on ${formatCount(occasions, 'further occasion')}.`,
  othersRepeat: ({ occasions }) => `Others show this threat on ${formatCount(occasions, 'further occasion')}.`,
  peers: ({ count }) => `It is also seen on ${formatCount(count, 'other device')} of the site.`,
  otherAttempts: ({ count }) =>
    `Its source tried ${formatCount(count, 'other threat')} on this target, each just once.`,
  surge: ({ times }) => `It has ${formatNumber(times)} times as many alerts as is usual for this threat.`,
  littleHistory: ({ days }) =>
    `Its devices have alerts from only ${formatCount(days, 'day')}, so its kind and severity count most.`,

  level: ({ cell }, _, analysis) => {
    const { levels, grades } = analysis.matrix;
    return `The matrix rates this threat ${LEVELS[levels[cell]]} on ${locateCell(analysis, cell).device}, with a grade of ${grades[cell].toFixed(2)}.`;
  },
  suppliedCell: 'That cell was supplied, not computed.',
  fit: ({ cell }, _, analysis) => describeFit(analysis, cell),
  distance: ({ cell }, _, analysis) => describeDistance(analysis, cell),
  conflict: ({ device, conflict: { code, threat } }, name, { directory, threats, classifications }) => {
    const { os, type } = directory.facts(device);
    return code === 'otherPlatform'
      ? `The inventory says that ${name(device)} runs ${os}, but it raised ${quoteText(threats[threat].name)}, which needs ${classifications[threat].platform}.`
      : `The inventory has ${name(device)} as: ${type}. But it is routinely the target of ${quoteText(threats[threat].name)}, as a controller is.`;
  },
  classified: ({ classification }) => describeClassification(classification),
  shortCase: ({ needed }) =>
    `There is too little history to know what is normal: no device has alerts on ${needed} different days. Routine work may look like an attack, so add earlier exports.`,

  link: ({ link }, name, { entities }) => {
    const shared = link.entity === undefined ? undefined : entities.getEntity(link.entity);
    const sharing = shared ? `Both name the ${shared.type} ${quoteText(shared.value)}` : '';
    if (link.relation === 'sameEntity') return `${sharing}, ${describeDelay(link)}.`;
    return describeRelation(link, link.device === NONE ? '' : name(link.device)) + (sharing && ` ${sharing}.`);
  },

  missed: ({ target, needed, isHop }, name) =>
    `Recovered, not observed: ${name(target)} shows ${quoteText(needed)}, and no alert shows ${isHop ? 'how the attacker got there' : 'the stage that must come before it'}.`,
  confirmed: ({ by }) => `Confirmed by ${by || 'an analyst'}.`,
  window: ({ start, end, confidence }) =>
    `It would have happened between ${formatUtcTime(start)} and ${formatUtcTime(end)}. The confidence is ${formatPercent(confidence)}.`,
  held: ({ source }, name) => `The attacker already held ${name(source)}.`,
  sameZone: ({ source, target }, name) => `${name(source)} and ${name(target)} are in the same zone.`,
  knownPath: ({ source, target }, name) => `Other alerts show ${name(source)} reaching ${name(target)} or its zone.`,
  probed: ({ source, target }, name) => `${name(source)} had already probed ${name(target)}.`,
  sibling: ({ source, target }, name) =>
    `${name(source)} got into a similar device, which then did what ${name(target)} does.`,
  contacted: ({ source, target }, name) => `${name(target)} then contacts ${name(source)}.`,
  supplied: ({ source, target }, name) =>
    `The supplied matrix rates the threat from ${name(source)} High on ${name(target)}.`,
  unnamed: 'Only the kind of step is named, since no signature of this case is known to fit.',
  runnerUp: ({ step }) => (step ? `The runner-up is ${step}.` : 'Nothing else is plausible.'),
  check: ({ log }) => `To check it: ${log}`,
  support: ({ detector, telemetry, scored, flagged }) => {
    const records = `${formatCount(scored, 'record')} of ${quoteText(telemetry)} for these devices and this window`;
    const found = formatList(flagged.map(({ label, count }) => `${formatNumber(count)} as ${quoteText(label)}`));
    return flagged.length
      ? `Telemetry supports it: of ${records}, ${quoteText(detector)} flags ${found}.`
      : `Telemetry shows nothing: ${quoteText(detector)} finds no attack in ${records}.`;
  },

  scorePart: ({ part, weight = 0 }) => `${formatSigned(weight)} for ${SCORE_PARTS[part]}.`,
  score: ({ score }) =>
    `A sum of 0 is a score of ${RAISED_SCORE}, and from there a chain is worth a look. This one has ${score.toFixed(2)}.`,
};

export function formatReason<Code extends ReasonCode>(analysis: Analysis, reason: Reason<Code>): string {
  const sentence: Sentence<Code> = SENTENCES[reason.code];
  return typeof sentence === 'string'
    ? sentence
    : sentence(reason, (device) => analysis.directory.name(device), analysis);
}

export const formatReasons = (analysis: Analysis, reasons: Reason[]): string[] =>
  reasons.map((reason) => formatReason(analysis, reason));

function describeDelay({ from, to }: Link): string {
  const gap = to.start - from.end;
  return gap < SECOND ? 'at the same time' : `${formatDuration(gap)} later`;
}

function describeRelation(link: Link, device: string): string {
  const when = describeDelay(link);
  switch (link.relation) {
    case 'repeat':
      return `The same alert comes again between the same ends, ${when}.`;
    case 'sameActor':
      return `${device} acts in both, ${when}.`;
    case 'foothold':
      return `${device} was the target, and acts itself ${when}.`;
    case 'reachesBack':
      return `${device} acted, and is the target ${when}.`;
    case 'sameTarget':
      return `Both are aimed at ${device}, ${when}.`;
    case 'recovered':
      return link.to.recovery
        ? `The attacker had reached ${device}, so the missed step could start there.`
        : `${device} could not do this without the missed step.`;
    case 'earlier':
      return 'Both follow from steps that the site’s memory holds of earlier cases.';
    case 'compromised':
      return device ? `${device} is compromised, and does this ${when}.` : 'Both belong to one confirmed incident.';
    case 'analyst':
      return 'An analyst put these in one chain.';
    default:
      return link.from.threat === link.to.threat
        ? `The same unusual alert appears on another device, ${when}.`
        : `No alert connects the two, but this one comes ${when}, which is unlikely to be chance.`;
  }
}
