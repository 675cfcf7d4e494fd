// An incident in plain sentences and short lists. The report, the ticket and the other tools' descriptions share them.
import { dropRoutine } from '../model/chain';
import { EXPOSURE_LABELS, isCompromised, formatZone } from '../model/response';
import type { AffectedAsset, Incident, ContainmentMeasure, Observable } from '../model/response';
import { shortenNames } from '../model/short-names';
import { formatUtcTime } from '../model/time';
import { formatCount, formatList, formatNumber, quoteText, MAX_NAMED_ITEMS } from '../model/format';
import { VERDICTS } from '../model/triage';
import { groupBy } from '../table/groups';
import { distinct } from '../table/sets';
import { describeJudgement, describeAuthorAndTime, groupByJudgement } from './judgements';
import { describeEvidence, foldTimeline, getRowTime, type TimelineRow } from './timeline';

export interface OutlineSection {
  heading: string;
  lines: string[];
}

function describeTriageStatus({ status, judgement, newAlerts = 0, nodes, isDismissed }: Incident): string {
  if (judgement && status === 'reopened')
    return `It has gained ${formatCount(newAlerts, 'alert')} since its verdict. ${describeJudgement(judgement)}`;
  const verdicts = groupByJudgement(nodes);
  if (judgement && verdicts.length === 1) return describeJudgement(judgement);
  if (isDismissed) return 'Analysts have judged every step false or authorised.';
  if (!verdicts.length) return 'Suspected, not confirmed: no analyst has judged it yet.';
  const observed = dropRoutine(nodes).filter(({ state }) => state !== 'recovered');
  const byVerdict = groupBy(observed, (node) => node.judgement?.verdict);
  const counts = [...byVerdict].map(
    ([verdict, { length }]) => `${formatNumber(length)} ${verdict ? VERDICTS[verdict].toLowerCase() : 'not judged'}`,
  );
  const conclusion = byVerdict.has('true-positive') ? 'An analyst has confirmed an attack.' : 'Not confirmed.';
  return `${conclusion} Of its ${formatCount(observed.length, 'observed step')}: ${formatList(counts, Infinity)}.`;
}

function listNames(assets: AffectedAsset[]): string {
  const shorten = shortenNames(assets.map(({ name }) => name));
  return formatList(
    assets.map(({ name, isAccount }) => (isAccount ? name : shorten(name))),
    MAX_NAMED_ITEMS,
  );
}

/** Whether the attack reached the process, which is what a plant asks first. */
export function describeProcessRisk({ assets, knowsControllers }: Incident): string {
  const controllers = assets.filter(({ isController }) => isController);
  const reached = controllers.filter(isCompromised);
  const stations = assets.filter((asset) => asset.isSupervisory && isCompromised(asset));
  if (reached.length) return `It reached equipment that runs or protects the process: ${listNames(reached)}.`;
  if (stations.length)
    return `It reached a part of the control system: ${listNames(stations)}. None of its alerts shows a change to a controller.`;
  if (controllers.length)
    return `It came as far as ${listNames(controllers)} in the control system, but none of its alerts shows a change there.`;
  return knowsControllers
    ? 'None of its alerts shows it reaching a controller.'
    : 'None of its alerts shows it reaching a controller. That cannot be ruled out, since no inventory names the controllers.';
}

export function describeExtent({ assets }: Incident): string {
  const compromised = assets.filter(isCompromised);
  const devices = compromised.filter(({ isAccount }) => !isAccount);
  const accounts = compromised.filter(({ isAccount }) => isAccount);
  const parts = [
    ...(devices.length ? [`${formatCount(devices.length, 'device')} (${listNames(devices)})`] : []),
    ...(accounts.length ? [`${formatCount(accounts.length, 'account')} (${listNames(accounts)})`] : []),
  ];
  return parts.length
    ? `The attacker used or attacked ${formatList(parts)}.`
    : 'No alert shows that an attacker got in.';
}

function describeProgress({ measures }: Incident): string {
  const next = measures.find(({ done }) => !done);
  const count = measures.filter(({ done }) => done).length;
  if (!measures.length) return 'The alerts point to nothing to contain.';
  const progress = `${formatNumber(count)} of ${formatCount(measures.length, 'measure')} done.`;
  return next ? `${progress} Next: ${next.title}. ${describeOwnerWarning(next)}`.trim() : progress;
}

/** The answers to what a plant manager asks, each under its heading. */
export function listSummaryPoints(incident: Incident): { label: string; text: string }[] {
  const status = { label: 'Status', text: describeTriageStatus(incident) };
  const events = { label: 'What happened', text: incident.account };
  if (incident.isDismissed) return [status, events];
  return [
    status,
    { label: 'Risk to the process', text: describeProcessRisk(incident) },
    { label: 'Extent', text: describeExtent(incident) },
    { label: 'Containment', text: describeProgress(incident) },
    events,
  ];
}

export const summariseIncident = (incident: Incident): string[] =>
  listSummaryPoints(incident).map(({ label, text }) => `${label}: ${text}`);

export function describeCompletion({ done, lapsed }: ContainmentMeasure): string {
  if (done) return `Done ${describeAuthorAndTime(done)}${done.note ? `: ${done.note}` : '.'}`;
  return lapsed ? `Ticked off ${describeAuthorAndTime(lapsed)}, but alerts show it active since.` : '';
}

/** Empty if the measure itself is to call the process owner. */
export const describeOwnerWarning = ({ needsOwner, type }: ContainmentMeasure): string =>
  needsOwner && type !== 'consult' ? 'Agree it with the process owner first.' : '';

export const describeMeasure = (measure: ContainmentMeasure): string =>
  [measure.reason, measure.cutOff, describeOwnerWarning(measure), describeCompletion(measure)]
    .filter(Boolean)
    .join(' ');

export function describeAsset({ isAccount, type, zone, criticality, addresses, name }: AffectedAsset): string {
  const traits = [
    isAccount ? 'account' : type,
    zone && formatZone(zone),
    criticality && `criticality ${criticality}`,
    addresses.find((address) => address !== name),
  ];
  return traits.filter(Boolean).join(', ');
}

export function describeObservable({ isIndicator, lists, nodes }: Observable): string {
  const found = `Found in ${nodes.length ? formatCount(nodes.length, 'step') : 'an earlier case'} of the chain`;
  if (lists.length) return `${found}, and on the indicator list ${formatList(lists.map(quoteText))}.`;
  return isIndicator ? `${found}, as the attacker’s.` : `${found}. It may be harmless.`;
}

function describeRow(row: TimelineRow): string {
  const time = `${row.isInferred ? 'By ' : ''}${formatUtcTime(getRowTime(row))}`;
  const [signature, ...others] = row.signatures;
  // A redacted signature starts with its kind.
  const named = signature.startsWith(row.what) ? signature : `${row.what} (${quoteText(signature)})`;
  const what = others.length ? row.what : named;
  return `${time}: ${what} ${row.where} (${describeEvidence(row)})`;
}

/** A long timeline keeps its first and last attack, what is gravest for each victim, what is inferred, and then the most severe. */
function listTimelineLines({ nodes, victims }: Incident, maxLines: number): string[] {
  const rows = foldTimeline(nodes, maxLines);
  const attacks = rows.filter(({ hasTactic, isRoutine }) => hasTactic && !isRoutine);
  const candidates = rows.length > maxLines && attacks.length ? attacks : rows;
  const rowByStep = new Map(candidates.flatMap((row) => row.ids.map((id) => [id, row] as const)));
  const gravestFirst = victims.toSorted((a, b) => b.gravity - a.gravity);
  const ranked = [
    ...candidates.filter((_, i) => i === 0 || i === candidates.length - 1),
    ...gravestFirst.flatMap(({ gravest }) => rowByStep.get(gravest) ?? []),
    ...candidates.filter(({ isInferred }) => isInferred),
    ...candidates.toSorted((a, b) => b.severity - a.severity),
  ];
  const kept = new Set(distinct(ranked).slice(0, maxLines));
  const omitted = rows.length - kept.size;
  return [
    ...rows.filter((row) => kept.has(row)).map(describeRow),
    ...(omitted ? [`and ${formatCount(omitted, 'lesser row')}`] : []),
  ];
}

/** The first lines, and how many were left out. A single one takes no more room than its count. */
export const truncateLines = (lines: string[], maxLines: number): string[] =>
  lines.length > maxLines + 1
    ? [...lines.slice(0, maxLines), `and ${formatNumber(lines.length - maxLines)} more`]
    : lines;

export function listIndicators({ observables, withheldIndicators }: Incident, maxLines: number): string[] {
  const lines = observables.filter(({ isIndicator }) => isIndicator).map(({ type, value }) => `${type} ${value}`);
  const withheld = withheldIndicators ? [`${formatCount(withheldIndicators, 'indicator')} withheld`] : [];
  return [...truncateLines(lines, maxLines), ...withheld];
}

function listAffected({ assets }: Incident): string[] {
  return assets.filter(isCompromised).map((asset) => {
    const traits = describeAsset(asset);
    return `${asset.name}${traits && ` (${traits})`}: ${EXPOSURE_LABELS[asset.exposure].toLowerCase()}`;
  });
}

/** Each list has at most `maxLines` entries, and one line that counts the others. */
export function outlineIncident(incident: Incident, maxLines: number): OutlineSection[] {
  const verdicts = groupByJudgement(incident.nodes);
  const measures = incident.measures.map((measure) =>
    [`${measure.title}.`, describeOwnerWarning(measure), describeCompletion(measure)].filter(Boolean).join(' '),
  );
  const sections = [
    { heading: 'Summary', lines: summariseIncident(incident) },
    { heading: 'Contain first', lines: truncateLines(measures, maxLines) },
    { heading: 'Affected', lines: truncateLines(listAffected(incident), maxLines) },
    { heading: 'Timeline', lines: listTimelineLines(incident, maxLines) },
    { heading: 'Indicators', lines: listIndicators(incident, maxLines) },
    {
      heading: 'Verdicts',
      // The summary has the verdict on a whole chain.
      lines: incident.judgement && verdicts.length === 1 ? [] : truncateLines(verdicts.map(describeVerdict), maxLines),
    },
  ];
  return sections.filter(({ lines }) => lines.length);
}

const describeVerdict = ({ judgement, nodes }: ReturnType<typeof groupByJudgement>[number]): string =>
  `${nodes.length > 1 ? formatCount(nodes.length, 'step') : quoteText(nodes[0].threat)}: ${describeJudgement(judgement)}`;
