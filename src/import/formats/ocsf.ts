// Findings in the Open Cybersecurity Schema Framework: https://schema.ocsf.io/classes/detection_finding
import type { AlertFormat } from '../alerts/format';
import { names, under } from '../fields';

/** A finding has these among its evidence, or at its top. */
const evidence = (list: string): string[] => under('evidences .', list);
/** Security, detection and data security findings. */
const DETECTIONS = /^200[146]$/;

export const ocsf: AlertFormat = {
  id: 'ocsf',
  // Vulnerability findings alone are an inventory.
  matches: ({ has, says }) =>
    has('class_uid|finding_info.title') && (says('class_uid', DETECTIONS) || !says('class_uid', /^2002$/)),
  keys: {
    // `time` is that of the finding's latest change.
    time: names('start_time start_time_dt finding_info.first_seen_time finding.first_seen_time time time_dt'),
    kind: names('class_uid'),
    finding: names('finding_info.uid finding.uid'),
    activity: names('activity_id'),
    otherwise: names('message'),
    count: names('count'),
    signature: names('finding_info.title finding.title finding_info.analytic.name'),
    source: names('evidences.src_endpoint.ip src_endpoint.ip'),
    sourceName: names('evidences.src_endpoint.hostname src_endpoint.hostname'),
    target: names('evidences.dst_endpoint.ip dst_endpoint.ip'),
    targetName: names('evidences.dst_endpoint.hostname dst_endpoint.hostname'),
    host: names('device.ip evidences.device.ip resources.ip'),
    hostName: names(
      'device.hostname device.name evidences.device.hostname resources.hostname resources.name resources.uid',
    ),
    port: names('evidences.dst_endpoint.port dst_endpoint.port'),
    sourcePort: names('evidences.src_endpoint.port src_endpoint.port'),
    severity: names('severity severity_id'),
    technique: under('finding_info.attacks attacks', 'technique.uid sub_technique.uid'),
    tactic: names('finding_info.attacks.tactic.uid attacks.tactic.uid attacks.tactics.uid'),
    class: names('finding_info.types finding.types'),
    cve: names('vulnerabilities.cve.uid'),
    account: evidence('user.name actor.user.name process.user.name actor.process.user.name'),
    mailbox: evidence('email.to email.from user.email_addr'),
    file: evidence('file.name process.file.name process.name actor.process.file.name'),
    hash: evidence('file.hashes.value process.file.hashes.value actor.process.file.hashes.value'),
    domain: evidence('query.hostname url.hostname'),
    url: evidence('url.url_string http_request.url.url_string'),
  },
  scale: '1-5',
  unknownSeverities: [0, 99],
  alertIf: DETECTIONS,
  updateIf: /^[23]$/,
  mixed: true,
};
