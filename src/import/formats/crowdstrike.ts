// CrowdStrike Falcon: its event stream, and the alerts and detections of its API.
// https://www.falconpy.io/Service-Collections/Alerts.html
import type { AlertFormat } from '../alerts/format';
import { names, under } from '../fields';
import { showing } from '../shape';

const event = (list: string): string[] => under('event', list);

export const falconStream: AlertFormat = {
  id: 'falcon',
  matches: showing('metadata.eventType metadata.eventCreationTime'),
  keys: {
    // `ProcessStartTime` may be days earlier.
    time: names('metadata.eventCreationTime'),
    kind: names('metadata.eventType'),
    signature: event('DetectName Name IncidentType'),
    otherwise: event('Technique DetectDescription Description'),
    source: event('SourceEndpointIpAddress EndpointIp'),
    sourceName: event('SourceEndpointHostName'),
    targetName: event('TargetEndpointHostName'),
    host: event('LocalIP'),
    hostName: event('ComputerName Hostname'),
    severity: event('SeverityName Severity'),
    technique: event('TechniqueId MitreAttack.TechniqueID Technique'),
    tactic: event('Tactic'),
    account: event('UserName SourceAccountName TargetAccountName'),
    file: event('FileName ParentImageFileName'),
    hash: event('SHA256String SHA1String MD5String'),
    domain: event('DnsRequests.DomainName'),
  },
  alertIf: /Detection|IdentityProtection/,
};

/** The older API lists each detection's behaviours. */
const behaviour = (list: string): string[] => under('. behaviors', list);

export const falconAlerts: AlertFormat = {
  id: 'falcon',
  matches: showing('composite_id cid', 'detection_id device.hostname'),
  keys: {
    time: names('context_timestamp timestamp first_behavior created_timestamp'),
    signature: behaviour('display_name name technique'),
    source: names('source_endpoint_ip_address source_endpoint_address_ip4'),
    sourceName: names('source_endpoint_host_name'),
    targetName: names('target_endpoint_host_name'),
    host: names('device.local_ip'),
    hostName: names('device.hostname'),
    severity: names('severity_name max_severity_displayname severity max_severity'),
    technique: behaviour('technique_id'),
    tactic: behaviour('tactic_id tactic'),
    account: behaviour('user_name source_account_name'),
    file: behaviour('filename parent_details.filename'),
    hash: behaviour('sha256 sha1 md5'),
  },
  scale: '0-100',
};
