// ArcSight's Common Event Format.
import type { AlertFormat } from '../alerts/format';
import { toKeys } from '../fields';
import type { LineSyntax } from '../layouts/lines';
import { learnOutlinedShape } from '../split/line-template';
import type { LineOutline } from '../split/outline';
import { addPairs, outlineHeader, outlinePairs, splitHeader } from './key-values';
import { parseSyslogHeader } from './syslog';

const START = /CEF: ?\d+\|/;
const HEADER = ['', 'vendor', 'product', '', 'eventClass', 'name', 'severity'];

/** Sentinel's columns for the keys that some tools use in a way of their own. */
const SENTINEL_COLUMNS: Partial<Record<string, string>> = {
  src: 'SourceIP',
  shost: 'SourceHostName',
  suser: 'SourceUserName',
  sproc: 'SourceProcessName',
  dst: 'DestinationIP',
  dhost: 'DestinationHostName',
  duser: 'DestinationUserName',
  dproc: 'DestinationProcessName',
  dvc: 'DeviceAddress',
  dvchost: 'DeviceName',
  request: 'RequestURL',
  msg: 'Message',
  act: 'DeviceAction',
};

/** These keys, in a line of CEF or in Sentinel's table of such lines. */
export const toCefKeys = (list: string): string[] =>
  list.split(' ').flatMap((key) => toKeys(`${key} ${SENTINEL_COLUMNS[key] ?? ''}`));

export const cefSyntax: LineSyntax = {
  id: 'cef',
  rejectionReason: 'it is not a whole CEF line',
  parse(line) {
    const start = line.search(START);
    const parts = start < 0 ? undefined : splitHeader(line.slice(start), HEADER.length);
    if (!parts) return undefined;
    const [, vendor, product, , eventClass, name, severity, extension] = parts;
    // Not spread: keys are added far more slowly to an object that was made that way.
    const { syslogTime, syslogHost } = parseSyslogHeader(line.slice(0, start));
    return addPairs({ syslogTime, syslogHost, vendor, product, eventClass, name, severity }, extension);
  },
  learnShape: (line, record) => learnOutlinedShape(line, record, outlineCef),
};

function outlineCef(line: string): LineOutline | undefined {
  const header = outlineHeader(line, line.search(START), HEADER);
  if (header) outlinePairs(header.outline, header.end);
  return header?.outline;
}

export const cefFormat: AlertFormat = {
  id: 'cef',
  matches: ({ syntax }) => syntax === cefSyntax.id,
  getVariant: ({ vendor, product }) => String(product) || String(vendor),
  open: true,
  vagueSignature: true,
  // A custom field is judged under its label.
  hidden:
    /^(?:vendor|product|agt|ahost|art|(?:cs|cn|cfp|c6a[14]|flexstring|flexnumber|devicecustom[a-z]+)\d?(?:label)?)$/,
  keys: {
    time: toKeys('start rt end'),
    zone: toKeys('dtz'),
    signature: toKeys('name eventClass'),
    source: toKeys('src c6a2 smac'),
    sourceName: toKeys('shost'),
    target: toKeys('dst c6a3 dmac'),
    targetName: toKeys('dhost'),
    host: toKeys('dvc'),
    hostName: toKeys('dvchost'),
    sourcePort: toKeys('spt'),
    port: toKeys('dpt'),
    severity: toKeys('severity'),
    count: toKeys('cnt'),
    class: toKeys('cat'),
    account: toKeys('duser suser'),
    file: toKeys('fname filePath oldFileName dproc sproc'),
    hash: toKeys('fileHash oldFileHash'),
    domain: toKeys('destinationDnsDomain'),
    url: toKeys('request'),
  },
  scale: '0-10',
  hostIsSensor: true,
};
