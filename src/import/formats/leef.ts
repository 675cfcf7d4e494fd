// IBM's Log Event Extended Format, versions 1 and 2.
import type { AlertFormat } from '../alerts/format';
import { toKeys, type RecordFields } from '../fields';
import type { LineSyntax } from '../layouts/lines';
import { cefFormat } from './cef';
import { addPairs, splitHeader } from './key-values';
import { parseSyslogHeader } from './syslog';

/** Version 2 may name its separator, as a character or in hexadecimal. */
const SEPARATOR = /^(?:0?x([\da-f]{2,4})|([^|]))?\|/i;

export const leefSyntax: LineSyntax = {
  id: 'leef',
  rejectionReason: 'it is not a whole LEEF line',
  parse(line) {
    const start = line.search(/LEEF: ?[12]\.\d\|/);
    const parts = start < 0 ? undefined : splitHeader(line.slice(start), 5);
    if (!parts) return undefined;
    const [, vendor, product, , eventId, rest] = parts;
    const [declared = '', hex, character] = SEPARATOR.exec(rest) ?? [];
    const code = hex ? parseInt(hex, 16) : (character ?? '\t').charCodeAt(0);
    const attributes = rest.slice(declared.length);
    // Some senders separate with spaces whatever they declare.
    const separator = attributes.includes(String.fromCharCode(code)) ? `\\u${code.toString(16).padStart(4, '0')}` : ' ';
    const { syslogTime, syslogHost } = parseSyslogHeader(line.slice(0, start));
    const record: RecordFields = { syslogTime, syslogHost, vendor, product, eventId };
    addPairs(record, attributes, new RegExp(`(?:^|${separator})([\\w.-]+)=`, 'g'));
    // `cat` extends the event's id, as in "Login" and "Failed".
    if (typeof record.cat === 'string' && !eventId.includes(record.cat))
      record.eventIdAndCat = `${eventId}: ${record.cat}`;
    return record;
  },
};

export const leefFormat: AlertFormat = {
  ...cefFormat,
  id: 'leef',
  matches: ({ syntax }) => syntax === leefSyntax.id,
  keys: {
    ...cefFormat.keys,
    time: toKeys('devTime start rt'),
    timeFormat: toKeys('devTimeFormat'),
    signature: toKeys('signature eventName name eventIdAndCat eventId'),
    sourceName: toKeys('srcHostName shost'),
    targetName: toKeys('dstHostName dhost'),
    hostName: toKeys('identHostName dvchost'),
    account: toKeys('usrName accountName duser suser'),
    url: toKeys('url request'),
    sourcePort: toKeys('srcPort spt'),
    port: toKeys('dstPort dpt'),
    severity: toKeys('sev severity'),
  },
};
