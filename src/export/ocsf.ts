// An OCSF Incident Finding: https://schema.ocsf.io/1.5.0/classes/incident_finding
import { TACTICS, type Tactic } from '../catalog/tactics';
import { parentId } from '../catalog/techniques';
import { isMac } from '../model/address';
import { endsOf, type ExplainedNode } from '../model/chain';
import { isCompromised, type Incident, type ObservableType } from '../model/response';
import type { Verdict } from '../model/triage';
import { ATTACK_VERSION, listTechniques, tacticIdOf } from './attack-ids';
import { asJson, auditLines, markedName, onlyIncident, type Dossier, type Exporter } from './exporter';
import { describeJudgement } from './judgements';
import { summarise } from './outline';

/** An enumeration's number, and the caption that goes in its sibling field. */
type Member = [id: number, caption: string];

const CLASS = 2005;
const SEVERITIES: Record<Incident['severity'], Member> = {
  low: [2, 'Low'],
  medium: [3, 'Medium'],
  high: [4, 'High'],
  critical: [5, 'Critical'],
};
const VERDICTS: Record<Verdict, Member> = {
  'false-positive': [1, 'False Positive'],
  'true-positive': [2, 'True Positive'],
  escalated: [4, 'Suspicious'],
  authorised: [5, 'Benign'],
};
const OBSERVABLES: Record<ObservableType | 'host' | 'mac' | 'account', Member> = {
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

const enumerate = (field: string, [id, caption]: Member) => ({ [`${field}_id`]: id, [field]: caption });

/** A confirmed attack is only beginning when its verdict is given, so only a dismissal closes the incident. */
function findStatus({ isDismissed, judgement, owner, measures }: Incident): Member {
  if (isDismissed) return [5, 'Closed'];
  return judgement || owner || measures.some(({ done }) => done) ? [2, 'In Progress'] : [1, 'New'];
}

function describeAttack(node: ExplainedNode) {
  const { tactic, technique } = node;
  return {
    version: ATTACK_VERSION,
    tactic: { uid: tacticIdOf(node), name: TACTICS[tactic as Tactic].name },
    technique: technique && { uid: parentId(technique) },
    sub_technique: technique?.includes('.') ? { uid: technique } : undefined,
  };
}

const createObservable = (type: keyof typeof OBSERVABLES, value: string) => ({
  name: type,
  ...enumerate('type', OBSERVABLES[type === 'address' && isMac(value) ? 'mac' : type]),
  value,
});

function write(dossier: Dossier): string[] {
  const incident = onlyIncident(dossier);
  const { judgement, owner } = incident;
  const [activity, activityName]: Member = incident.isDismissed ? [3, 'Close'] : [1, 'Create'];
  return asJson({
    category_uid: 2,
    category_name: 'Findings',
    class_uid: CLASS,
    class_name: 'Incident Finding',
    activity_id: activity,
    activity_name: activityName,
    type_uid: 100 * CLASS + activity,
    type_name: `Incident Finding: ${activityName}`,
    time: Math.floor(Math.max(incident.end, judgement?.at ?? 0)),
    start_time: Math.floor(incident.start),
    end_time: Math.floor(incident.end),
    message: incident.title,
    desc: summarise(incident).join(' '),
    ...enumerate('severity', SEVERITIES[incident.severity]),
    ...enumerate('status', findStatus(incident)),
    ...enumerate('verdict', judgement ? VERDICTS[judgement.verdict] : [0, 'Unknown']),
    comment: judgement && describeJudgement(judgement),
    confidence_score: Math.round(100 * incident.score),
    // The schema demands one of the two.
    ...(owner ? { assignee: { name: owner } } : { assignee_group: { name: 'Unassigned' } }),
    metadata: {
      version: '1.5.0',
      uid: incident.id,
      profiles: ['incident'],
      product: { name: 'Greychain', vendor_name: 'Greychain', version: dossier.audit.product },
    },
    attacks: listTechniques(incident).map(describeAttack),
    finding_info_list: incident.nodes.map((node) => ({
      uid: node.id,
      title: markedName(node),
      desc: `${endsOf(node)}. ${node.judgement ? describeJudgement(node.judgement) : node.reasons[0]}`,
      types: [node.state],
      first_seen_time: Math.floor(node.start),
      last_seen_time: Math.floor(node.end),
      attacks: node.tactic && [describeAttack(node)],
    })),
    observables: [
      ...incident.observables.map(({ type, value }) => createObservable(type, value)),
      ...incident.assets
        .filter(isCompromised)
        .flatMap(({ name, isAccount, addresses }) => [
          ...(addresses.includes(name) ? [] : [createObservable(isAccount ? 'account' : 'host', name)]),
          ...addresses.map((address) => createObservable('address', address)),
        ]),
    ],
    unmapped: {
      containment: incident.measures.map(({ title, needsOwner, done }) => ({ title, needsOwner, isDone: !!done })),
      audit: auditLines(dossier.audit),
    },
  });
}

export const ocsf: Exporter = {
  id: 'ocsf',
  label: 'OCSF incident finding',
  extension: 'ocsf.json',
  type: 'application/json',
  takes: 'top',
  single: true,
  write,
};
