// Findings in the Open Cybersecurity Schema Framework: https://schema.ocsf.io/classes/detection_finding
import type { AlertFormat } from '../alerts/format';
import { names } from '../fields';

/** A finding has these among its evidence, or at its top. */
const evidence = (list: string): string[] => names(list).flatMap((key) => [`evidences${key}`, key]);

export const ocsf: AlertFormat = {
  id: 'ocsf',
  matches: (has) => has('class_uid') || has('finding_info.title'),
  keys: {
    time: names('time time_dt'),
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
    technique: names('finding_info.attacks.technique.uid attacks.technique.uid'),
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
  mixed: true,
};
