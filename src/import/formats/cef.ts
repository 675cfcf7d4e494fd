// ArcSight's Common Event Format.
import type { AlertFormat } from '../alerts/format';
import { names } from '../fields';
import type { LineSyntax } from '../layouts/lines';
import { textWithout, type Span } from '../split/outline';
import { addPairs, outlinePairs, splitHeader } from './key-values';
import { outlineSyslog, syslogHeader } from './syslog';

const START = /CEF: ?\d+\|/;
const HEADER = ['', 'vendor', 'product', '', 'eventClass', 'name', 'severity'];
/** The parts before this one are no gaps, since they tell whose record it is. */
const FIRST_GAP = 3;
const HEADER_TEXT = textWithout('|\\');

export const cef: LineSyntax = {
  id: 'cef',
  complaint: 'it is not a whole CEF line',
  parse(line) {
    const start = line.search(START);
    const parts = start < 0 ? undefined : splitHeader(line.slice(start), HEADER.length);
    if (!parts) return undefined;
    const [, vendor, product, , eventClass, name, severity, extension] = parts;
    // Not spread: keys are added far more slowly to an object that was made that way.
    const { syslogTime, syslogHost } = syslogHeader(line.slice(0, start));
    return addPairs({ syslogTime, syslogHost, vendor, product, eventClass, name, severity }, extension);
  },
  outline(line) {
    let start = line.search(START);
    const outline = outlineSyslog(line, start);
    for (const [part, field] of HEADER.entries()) {
      const span: Span = [start, line.indexOf('|', start)];
      if (part >= FIRST_GAP) outline.addGap(span, HEADER_TEXT);
      if (field) outline.addField(field, span);
      start = span[1] + 1;
    }
    if (line.slice(0, start).includes('\\')) return undefined;
    outlinePairs(outline, start);
    return outline;
  },
};

export const cefAlerts: AlertFormat = {
  id: 'cef',
  matches: ({ syntax }) => syntax === cef.id,
  variantOf: ({ vendor, product }) => String(product) || String(vendor),
  open: true,
  vagueSignature: true,
  // A custom field is judged under its label.
  hidden:
    /^(?:vendor|product|agt|ahost|art|(?:cs|cn|cfp|c6a[14]|flexstring|flexnumber|devicecustom[a-z]+)\d?(?:label)?)$/,
  keys: {
    time: names('start rt end'),
    zone: names('dtz'),
    signature: names('name eventClass'),
    source: names('src c6a2 smac'),
    sourceName: names('shost'),
    target: names('dst c6a3 dmac'),
    targetName: names('dhost'),
    host: names('dvc'),
    hostName: names('dvchost'),
    sourcePort: names('spt'),
    port: names('dpt'),
    severity: names('severity'),
    count: names('cnt'),
    class: names('cat'),
    account: names('duser suser'),
    file: names('fname filePath oldFileName dproc sproc'),
    hash: names('fileHash oldFileHash'),
    domain: names('destinationDnsDomain'),
    url: names('request'),
  },
  scale: '0-10',
  hostIsSensor: true,
};
