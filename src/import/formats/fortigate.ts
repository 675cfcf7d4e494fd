// FortiGate's logs as key=value, CSV, JSON or CEF:
// https://docs.fortinet.com/document/fortigate/6.4.2/administration-guide/986892/sample-logs-by-log-type
import type { AlertFormat } from '../alerts/format';
import { under } from '../fields';

/** In CEF, a field that has no standard key gets a prefix. */
const own = (list: string): string[] => under('FTNTFGT FortinetFortiGate ad. .', list);

export const fortigate: AlertFormat = {
  id: 'fortigate',
  matches: ({ has, says }) => has('logid subtype') || has('attackid srcip') || says('product', /^fortigate/i),
  keys: {
    time: own('eventtime time'),
    zone: own('tz'),
    kind: own('subtype'),
    signature: own('attack virus'),
    otherwise: own('msg'),
    source: own('srcip'),
    target: own('dstip'),
    // `hostname` is that of a web request.
    hostName: own('devname'),
    severity: own('severity crlevel level'),
    count: own('count'),
    // `attackid` is no ATT&CK id.
    technique: [],
    account: own('user unauthuser'),
    file: own('filename'),
    hash: own('analyticscksum filehash'),
    domain: own('hostname'),
    url: own('url'),
  },
  alertIf: /^(?:ips|virus|anomaly|waf)$/,
  mixed: true,
  hostIsSensor: true,
};
