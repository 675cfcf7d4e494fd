// CrowdStrike Falcon: its event stream, and the alerts and detections of its API.
// https://www.falconpy.io/Service-Collections/Alerts.html
import type { AlertFormat } from '../alerts/format';
import { toKeys, toNestedKeys } from '../fields';
import { matchAnyFields } from '../shape';
import { toCefKeys } from './cef';

const toEventKeys = (list: string): string[] => toNestedKeys('event', list);

export const falconStreamFormat: AlertFormat = {
  id: 'falcon',
  matches: matchAnyFields('metadata.eventType metadata.eventCreationTime'),
  keys: {
    // `ProcessStartTime` may be days earlier.
    time: toKeys('metadata.eventCreationTime'),
    kind: toKeys('metadata.eventType'),
    signature: toEventKeys('DetectName Name IncidentType'),
    otherwise: toEventKeys('Technique DetectDescription Description'),
    source: toEventKeys('SourceEndpointIpAddress EndpointIp'),
    sourceName: toEventKeys('SourceEndpointHostName'),
    targetName: toEventKeys('TargetEndpointHostName'),
    host: toEventKeys('LocalIP'),
    hostName: toEventKeys('ComputerName Hostname'),
    severity: toEventKeys('SeverityName Severity'),
    technique: toEventKeys('TechniqueId MitreAttack.TechniqueID Technique'),
    tactic: toEventKeys('Tactic'),
    account: toEventKeys('UserName SourceAccountName TargetAccountName'),
    file: toEventKeys('FileName ParentImageFileName'),
    hash: toEventKeys('SHA256String SHA1String MD5String'),
    domain: toEventKeys('DnsRequests.DomainName'),
  },
  alertIf: /Detection|IdentityProtection/,
  hostIsSensor: false,
};

/** The older API lists each detection's behaviours. */
const toBehaviourKeys = (list: string): string[] => toNestedKeys('. behaviors', list);

export const falconAlertsFormat: AlertFormat = {
  id: 'falcon',
  matches: matchAnyFields('composite_id cid', 'detection_id device.hostname'),
  keys: {
    time: toKeys('context_timestamp timestamp first_behavior created_timestamp'),
    signature: toBehaviourKeys('display_name name technique'),
    source: toKeys('source_endpoint_ip_address source_endpoint_address_ip4'),
    sourceName: toKeys('source_endpoint_host_name'),
    targetName: toKeys('target_endpoint_host_name'),
    host: toKeys('device.local_ip'),
    hostName: toKeys('device.hostname'),
    severity: toKeys('severity_name max_severity_displayname severity max_severity'),
    technique: toBehaviourKeys('technique_id'),
    tactic: toBehaviourKeys('tactic_id tactic'),
    account: toBehaviourKeys('user_name source_account_name'),
    file: toBehaviourKeys('filename parent_details.filename'),
    hash: toBehaviourKeys('sha256 sha1 md5'),
  },
  scale: '0-100',
  hostIsSensor: false,
};

/** The SIEM Connector's CEF. Its source and its destination's name are both the machine that the sensor is on. */
export const falconCefFormat: AlertFormat = {
  id: 'falcon',
  matches: ({ isFrom }) => isFrom('product', /^FalconHost$/i),
  keys: {
    // The technique or the description, since the line's name may be only the kind of event.
    signature: toCefKeys('act msg'),
    kind: toKeys('cat name'),
    subkind: toKeys('eventClass'),
    host: toCefKeys('src'),
    hostName: toCefKeys('dhost shost'),
    source: toCefKeys('src'),
    sourceName: toCefKeys('dhost shost'),
    tactic: toKeys('cat'),
  },
  // `filePath` is the folder.
  reusedKeys: toCefKeys('dhost filePath'),
  // Older detections run from 1 to 5.
  severities: { 1: 'info', 2: 'low', 3: 'medium', 4: 'high', 5: 'critical' },
  scales: { severity: '0-100' },
  // A sign-in has its operation for a class. A detection's techniques come in further lines, which name no machine.
  alertIf: /^(?!.*AuditEvent$|MitreAttack$)/,
  skipIf: /Audit|RemoteResponse/,
  hostIsSensor: false,
};
