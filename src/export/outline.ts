// An incident in plain sentences and short lists. The report, the ticket and the other tools' descriptions share them.
import { EXPOSURE_LABELS, isCompromised, nameZone } from '../model/response';
import type { AffectedAsset, Incident, Measure, Observable } from '../model/response';
import { plainTime } from '../model/time';
import { counted, listed, numeral, quoted } from '../model/words';
import { describeJudgement, describeSigning, groupByJudgement } from './judgements';
import { describeEvidence, foldTimeline, type TimelineRow } from './timeline';

export interface Section {
  heading: string;
  lines: string[];
}

function describeStanding({ status, judgement, newAlerts = 0, nodes, isDismissed }: Incident): string {
  if (judgement && status === 'reopened')
    return `It has gained ${counted(newAlerts, 'alert')} since its verdict. ${describeJudgement(judgement)}`;
  const verdicts = groupByJudgement(nodes);
  if (judgement && verdicts.length === 1) return describeJudgement(judgement);
  if (isDismissed) return 'Analysts have judged every step false or authorised.';
  if (!verdicts.length) return 'No analyst has judged it yet, so it is a suspicion and not a finding.';
  const judged = nodes.filter((node) => node.judgement).length;
  return `Analysts have judged ${numeral(judged)} of its ${counted(nodes.length, 'step')}.`;
}

const listNames = (assets: AffectedAsset[]): string =>
  listed(
    assets.map(({ name }) => name),
    5,
  );

/** The first thing that a plant asks. */
export function describeProcessRisk({ assets, knowsControllers }: Incident): string {
  const controllers = assets.filter(({ isController }) => isController);
  const reached = controllers.filter(isCompromised);
  const stations = assets.filter((asset) => asset.isSupervisory && isCompromised(asset));
  if (reached.length) return `It reached equipment that runs or protects the process: ${listNames(reached)}.`;
  if (stations.length)
    return `It reached ${listNames(stations)}, through which the process is run. No alert shows a change to a controller.`;
  if (controllers.length)
    return `It came as far as ${listNames(controllers)} in the control system, but no alert shows a change there.`;
  return knowsControllers
    ? 'No alert shows it reaching a controller.'
    : 'None of its alerts is about a control system, but no inventory says which devices are controllers.';
}

export function describeExtent({ assets }: Incident): string {
  const compromised = assets.filter(isCompromised);
  const devices = compromised.filter(({ isAccount }) => !isAccount);
  const accounts = compromised.filter(({ isAccount }) => isAccount);
  const parts = [
    ...(devices.length ? [`${counted(devices.length, 'device')} (${listNames(devices)})`] : []),
    ...(accounts.length ? [`${counted(accounts.length, 'account')} (${listNames(accounts)})`] : []),
  ];
  return parts.length ? `The attacker used or attacked ${listed(parts)}.` : 'No alert shows that an attacker got in.';
}

function describeProgress({ measures }: Incident): string {
  const next = measures.find(({ done }) => !done);
  const count = measures.filter(({ done }) => done).length;
  if (!measures.length) return 'The alerts point to nothing to contain.';
  return `Containment: ${numeral(count)} of ${counted(measures.length, 'measure')} done.${next ? ` Next: ${next.title}.` : ''}`;
}

export function summarise(incident: Incident): string[] {
  if (incident.isDismissed) return [describeStanding(incident), incident.account];
  const parts = [describeStanding, describeProcessRisk, describeExtent, describeProgress];
  return [...parts.map((describe) => describe(incident)), incident.account];
}

export function describeTick({ done, lapsed }: Measure): string {
  if (done) return `Done ${describeSigning(done)}${done.note ? `: ${done.note}` : '.'}`;
  return lapsed ? `Ticked off ${describeSigning(lapsed)}, but alerts show it active since.` : '';
}

/** A measure to call the owner need not say so twice. */
export const warnOfOwner = ({ needsOwner, type }: Measure): string =>
  needsOwner && type !== 'consult' ? 'Agree it with the process owner first.' : '';

export const describeMeasure = (measure: Measure): string =>
  [measure.reason, measure.cutOff, warnOfOwner(measure), describeTick(measure)].filter(Boolean).join(' ');

export function describeAsset({ isAccount, type, zone, criticality, addresses, name }: AffectedAsset): string {
  const traits = [
    isAccount ? 'account' : type,
    zone && nameZone(zone),
    criticality && `criticality ${criticality}`,
    addresses.find((address) => address !== name),
  ];
  return traits.filter(Boolean).join(', ');
}

export function describeObservable({ isIndicator, lists, nodes }: Observable): string {
  const found = `Found in ${nodes.length ? counted(nodes.length, 'step') : 'an earlier case'} of the chain`;
  if (lists.length) return `${found}, and on the indicator list ${listed(lists.map(quoted))}.`;
  return isIndicator ? `${found}, as the attacker’s.` : `${found}. It may be harmless.`;
}

const describeRow = (row: TimelineRow): string =>
  `${plainTime(row.start)} ${row.signatures.length > 1 ? row.what : row.signatures[0]} ${row.where} (${describeEvidence(row)})`;

/** The first lines, and how many were left out. */
export const shorten = (lines: string[], most: number): string[] =>
  lines.length > most ? [...lines.slice(0, most), `and ${numeral(lines.length - most)} more`] : lines;

export const listIndicators = ({ observables }: Incident): string[] =>
  observables.filter(({ isIndicator }) => isIndicator).map(({ type, value }) => `${type} ${value}`);

function listAffected({ assets }: Incident): string[] {
  return assets.filter(isCompromised).map((asset) => {
    const traits = describeAsset(asset);
    return `${asset.name}${traits && ` (${traits})`}: ${EXPOSURE_LABELS[asset.exposure].toLowerCase()}`;
  });
}

/** No list is longer than `most`. */
export function outline(incident: Incident, most: number): Section[] {
  const verdicts = groupByJudgement(incident.nodes);
  const measures = incident.measures.map((measure) =>
    [`${measure.title}.`, warnOfOwner(measure), describeTick(measure)].filter(Boolean).join(' '),
  );
  const sections = [
    { heading: 'Summary', lines: summarise(incident) },
    { heading: 'Contain first', lines: shorten(measures, most) },
    { heading: 'Affected', lines: shorten(listAffected(incident), most) },
    { heading: 'Timeline', lines: shorten(foldTimeline(incident.nodes, most).map(describeRow), most) },
    { heading: 'Indicators', lines: shorten(listIndicators(incident), most) },
    {
      heading: 'Verdicts',
      // The summary has the verdict on a whole chain.
      lines: incident.judgement && verdicts.length === 1 ? [] : shorten(verdicts.map(describeVerdict), most),
    },
  ];
  return sections.filter(({ lines }) => lines.length);
}

const describeVerdict = ({ judgement, nodes }: ReturnType<typeof groupByJudgement>[number]): string =>
  `${nodes.length > 1 ? counted(nodes.length, 'step') : quoted(nodes[0].threat)}: ${describeJudgement(judgement)}`;
