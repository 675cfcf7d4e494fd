// Sophos Firewall's syslog, and Sophos Central's events and alerts: https://github.com/sophos/Sophos-Central-SIEM-Integration
import type { AlertFormat } from '../alerts/format';
import { names } from '../fields';
import { showing } from '../shape';

export const sophosFirewall: AlertFormat = {
  id: 'sophos-firewall',
  matches: showing('log_type log_component'),
  keys: {
    time: names('timestamp time'),
    zone: names('timezone'),
    kind: names('log_type'),
    signature: names('signature_msg threatname threat virus malware'),
    otherwise: names('message'),
    hostName: names('device_name'),
    // `priority` is only the syslog level.
    severity: names('detection_severity rule_priority severity priority'),
    account: names('user_name user login_user process_user'),
    mailbox: names('to_email_address from_email_address recipient sender'),
    file: names('filename file_name execution_path'),
    domain: names('domainname domain'),
  },
  scale: '4-1',
  alertIf: /^(?:IDP|IPS|ATP|Anti-Virus)$/i,
  hostIsSensor: true,
};

export const sophosCentral: AlertFormat = {
  id: 'sophos-central',
  matches: ({ has, says }) => has('customer_id') && says('type', /^Event::/),
  keys: {
    time: names('when end created_at rt'),
    subkind: names('type'),
    signature: names('threat name description'),
    // `source` is the user.
    source: [],
    host: names('source_info.ip data.source_info.ip'),
    hostName: names('location dhost'),
    account: names('source suser'),
    hash: names('appSha256'),
    class: names('group'),
  },
  skipIf: /::(?:Update\w*|UserAutoCreated|Registered|Compliant|SavScanComplete)$/,
};
