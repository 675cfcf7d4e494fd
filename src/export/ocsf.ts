// An OCSF Incident Finding: https://schema.ocsf.io/1.5.0/classes/incident_finding
import { TACTICS, type Tactic } from '../catalog/tactics';
import { toParentTechniqueId } from '../catalog/techniques';
import { isMac } from '../model/address';
import { formatEnds, type ExplainedNode } from '../model/chain';
import { formatStepName, isCompromised, type Incident, type ObservableType } from '../model/response';
import type { Verdict } from '../model/triage';
import { ATTACK_VERSION, listTechniques, getTacticId } from './attack-ids';
import { toJsonChunks, formatAuditLines, getOnlyIncident, type ExportInput, type Exporter } from './exporter';
import { describeJudgement } from './judgements';
import { summariseIncident } from './outline';

/** An enumeration's number, and the caption that goes in its sibling field. */
type EnumValue = [id: number, caption: string];

const CLASS_UID = 2005;
const SEVERITIES: Record<Incident['severity'], EnumValue> = {
  low: [2, 'Low'],
  medium: [3, 'Medium'],
  high: [4, 'High'],
  critical: [5, 'Critical'],
};
const VERDICTS: Record<Verdict, EnumValue> = {
  'false-positive': [1, 'False Positive'],
  'true-positive': [2, 'True Positive'],
  escalated: [4, 'Suspicious'],
  authorised: [5, 'Benign'],
};
const OBSERVABLES: Record<ObservableType | 'host' | 'mac' | 'account', EnumValue> = {
  host: [1, 'Hostname'],
  domain: [1, 'Hostname'],
  address: [2, 'IP Address'],
  mac: [3, 'MAC Address'],
  account: [4, 'User Name'],
  mailbox: [5, 'Email Address'],
  url: [6, 'URL String'],
  file: [7, 'File Name'],
  hash: [8, 'Hash'],
};

const toEnumFields = (field: string, [id, caption]: EnumValue) => ({ [`${field}_id`]: id, [field]: caption });

/** A confirmed attack is only beginning when its verdict is given, so only a dismissal closes the incident. */
function findStatus({ isDismissed, judgement, owner, measures }: Incident): EnumValue {
  if (isDismissed) return [5, 'Closed'];
  return judgement || owner || measures.some(({ done }) => done) ? [2, 'In Progress'] : [1, 'New'];
}

function describeAttack(node: ExplainedNode) {
  const { tactic, technique } = node;
  return {
    version: ATTACK_VERSION,
    tactic: tactic && { uid: getTacticId(node), name: TACTICS[tactic as Tactic].name },
    technique: technique && { uid: toParentTechniqueId(technique) },
    sub_technique: technique?.includes('.') ? { uid: technique } : undefined,
  };
}

/** It has no `name`, which must be the path of an attribute: this class has none for a device or an address. */
const createOcsfObservable = (type: keyof typeof OBSERVABLES, value: string) => ({
  ...toEnumFields('type', OBSERVABLES[type === 'address' && isMac(value) ? 'mac' : type]),
  value,
});

function writeOcsfFinding(input: ExportInput): string[] {
  const incident = getOnlyIncident(input);
  const { judgement, owner } = incident;
  const [activity, activityName]: EnumValue = incident.isDismissed ? [3, 'Close'] : [1, 'Create'];
  return toJsonChunks({
    category_uid: 2,
    category_name: 'Findings',
    class_uid: CLASS_UID,
    class_name: 'Incident Finding',
    activity_id: activity,
    activity_name: activityName,
    type_uid: 100 * CLASS_UID + activity,
    type_name: `Incident Finding: ${activityName}`,
    time: Math.floor(Math.max(incident.end, judgement?.at ?? 0)),
    start_time: Math.floor(incident.start),
    end_time: Math.floor(incident.end),
    message: incident.title,
    desc: summariseIncident(incident).join(' '),
    ...toEnumFields('severity', SEVERITIES[incident.severity]),
    ...toEnumFields('status', findStatus(incident)),
    ...toEnumFields('verdict', judgement ? VERDICTS[judgement.verdict] : [0, 'Unknown']),
    comment: judgement && describeJudgement(judgement),
    confidence_score: Math.round(100 * incident.score),
    // The schema demands one of the two.
    ...(owner ? { assignee: { name: owner } } : { assignee_group: { name: 'Unassigned' } }),
    metadata: {
      version: '1.5.0',
      uid: incident.id,
      profiles: ['incident'],
      product: { name: 'Greychain', vendor_name: 'Greychain', version: input.audit.product },
    },
    attacks: listTechniques(incident).map(describeAttack),
    finding_info_list: incident.nodes.map((node) => ({
      uid: node.id,
      title: formatStepName(node),
      desc: `${formatEnds(node)}. ${node.judgement ? describeJudgement(node.judgement) : node.reasons[0]}`,
      types: [node.state],
      first_seen_time: Math.floor(node.start),
      last_seen_time: Math.floor(node.end),
      attacks: node.tactic && [describeAttack(node)],
    })),
    observables: [
      ...incident.observables.map(({ type, value }) => createOcsfObservable(type, value)),
      ...incident.assets
        .filter(isCompromised)
        .flatMap(({ name, isAccount, addresses }) => [
          ...(addresses.includes(name) ? [] : [createOcsfObservable(isAccount ? 'account' : 'host', name)]),
          ...addresses.map((address) => createOcsfObservable('address', address)),
        ]),
    ],
    unmapped: {
      containment: incident.measures.map(({ title, needsOwner, done }) => ({ title, needsOwner, isDone: !!done })),
      audit: formatAuditLines(input.audit),
    },
  });
}

export const ocsfExporter: Exporter = {
  id: 'ocsf',
  label: 'OCSF incident finding',
  extension: 'ocsf.json',
  type: 'application/json',
  takes: 'top',
  single: true,
  write: writeOcsfFinding,
};
