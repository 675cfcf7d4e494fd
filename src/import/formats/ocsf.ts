// Findings in the Open Cybersecurity Schema Framework: https://schema.ocsf.io/classes/detection_finding
import type { AlertFormat } from '../alerts/format';
import { toKeys, toNestedKeys } from '../fields';

/** A finding has these among its evidence, or at its top. */
const toEvidenceKeys = (list: string): string[] => toNestedKeys('evidences .', list);
/** Security, detection and data security findings. */
const DETECTIONS = /^200[146]$/;

export const ocsfFormat: AlertFormat = {
  id: 'ocsf',
  // Vulnerability findings alone are an inventory.
  matches: ({ has, hasValue }) =>
    has('class_uid|finding_info.title') && (hasValue('class_uid', DETECTIONS) || !hasValue('class_uid', /^2002$/)),
  keys: {
    // `time` is that of the finding's latest change.
    time: toKeys('start_time start_time_dt finding_info.first_seen_time finding.first_seen_time time time_dt'),
    kind: toKeys('class_uid'),
    finding: toKeys('finding_info.uid finding.uid'),
    activity: toKeys('activity_id'),
    otherwise: toKeys('message'),
    count: toKeys('count'),
    signature: toKeys('finding_info.title finding.title finding_info.analytic.name'),
    source: toKeys('evidences.src_endpoint.ip src_endpoint.ip'),
    sourceName: toKeys('evidences.src_endpoint.hostname src_endpoint.hostname'),
    target: toKeys('evidences.dst_endpoint.ip dst_endpoint.ip'),
    targetName: toKeys('evidences.dst_endpoint.hostname dst_endpoint.hostname'),
    host: toKeys('device.ip evidences.device.ip resources.ip'),
    hostName: toKeys(
      'device.hostname device.name evidences.device.hostname resources.hostname resources.name resources.uid',
    ),
    port: toKeys('evidences.dst_endpoint.port dst_endpoint.port'),
    sourcePort: toKeys('evidences.src_endpoint.port src_endpoint.port'),
    severity: toKeys('severity severity_id'),
    technique: toNestedKeys('finding_info.attacks attacks', 'technique.uid sub_technique.uid'),
    tactic: toKeys('finding_info.attacks.tactic.uid attacks.tactic.uid attacks.tactics.uid'),
    class: toKeys('finding_info.types finding.types'),
    cve: toKeys('vulnerabilities.cve.uid'),
    account: toEvidenceKeys('user.name actor.user.name process.user.name actor.process.user.name'),
    mailbox: toEvidenceKeys('email.to email.from user.email_addr'),
    file: toEvidenceKeys('file.name process.file.name process.name actor.process.file.name'),
    hash: toEvidenceKeys('file.hashes.value process.file.hashes.value actor.process.file.hashes.value'),
    domain: toEvidenceKeys('query.hostname url.hostname'),
    url: toEvidenceKeys('url.url_string http_request.url.url_string'),
  },
  scale: '1-5',
  severities: { 0: 'unknown', 99: 'unknown' },
  alertIf: DETECTIONS,
  updateIf: /^[23]$/,
  mixed: true,
};
