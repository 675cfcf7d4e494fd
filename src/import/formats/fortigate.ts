// FortiGate's logs as key=value, CSV, JSON or CEF:
// https://docs.fortinet.com/document/fortigate/6.4.2/administration-guide/986892/sample-logs-by-log-type
import type { AlertFormat } from '../alerts/format';
import { toNestedKeys } from '../fields';

/** In CEF, a field that has no standard key gets a prefix. */
const toVendorKeys = (list: string): string[] => toNestedKeys('FTNTFGT FortinetFortiGate ad. .', list);

export const fortigateFormat: AlertFormat = {
  id: 'fortigate',
  matches: ({ has, isFrom }) => has('logid subtype') || has('attackid srcip') || isFrom('product', /^fortigate/i),
  keys: {
    time: toVendorKeys('eventtime time'),
    zone: toVendorKeys('tz'),
    kind: toVendorKeys('subtype'),
    signature: toVendorKeys('attack virus'),
    otherwise: toVendorKeys('msg'),
    source: toVendorKeys('srcip'),
    target: toVendorKeys('dstip'),
    // `hostname` is that of a web request.
    hostName: toVendorKeys('devname'),
    severity: toVendorKeys('severity crlevel level'),
    count: toVendorKeys('count'),
    // `attackid` is no ATT&CK id.
    technique: [],
    account: toVendorKeys('user unauthuser'),
    file: toVendorKeys('filename'),
    hash: toVendorKeys('analyticscksum filehash'),
    domain: toVendorKeys('hostname'),
    url: toVendorKeys('url'),
  },
  alertIf: /^(?:ips|virus|anomaly|waf|virtual-patch|\w+-vpatch)$/,
  mixed: true,
  hostIsSensor: true,
};
