// Sophos Firewall's syslog, and Sophos Central's events and alerts: https://github.com/sophos/Sophos-Central-SIEM-Integration
import type { AlertFormat } from '../alerts/format';
import { toKeys } from '../fields';
import { matchAnyFields } from '../shape';

export const sophosFirewallFormat: AlertFormat = {
  id: 'sophos-firewall',
  matches: matchAnyFields('log_type log_component'),
  keys: {
    time: toKeys('timestamp time'),
    zone: toKeys('timezone'),
    kind: toKeys('log_type'),
    signature: toKeys('signature_msg threatname threat virus malware'),
    otherwise: toKeys('message'),
    hostName: toKeys('device_name'),
    // `priority` is only the syslog level.
    severity: toKeys('detection_severity rule_priority severity priority'),
    account: toKeys('user_name user login_user process_user'),
    mailbox: toKeys('to_email_address from_email_address recipient sender'),
    file: toKeys('filename file_name execution_path'),
    domain: toKeys('domainname domain'),
  },
  scale: '4-1',
  alertIf: /^(?:IDP|IPS|ATP|Anti-Virus)$/i,
  hostIsSensor: true,
};

export const sophosCentralFormat: AlertFormat = {
  id: 'sophos-central',
  matches: ({ has, hasValue }) => has('customer_id') && hasValue('type', /^Event::/),
  keys: {
    time: toKeys('when end created_at rt'),
    subkind: toKeys('type'),
    signature: toKeys('threat name description'),
    // `source` is the user.
    source: [],
    host: toKeys('source_info.ip data.source_info.ip'),
    hostName: toKeys('location dhost'),
    account: toKeys('source suser'),
    hash: toKeys('appSha256'),
    class: toKeys('group'),
  },
  skipIf: /::(?:Update\w*|UserAutoCreated|Registered|Compliant|SavScanComplete)$/,
  hostIsSensor: false,
};
