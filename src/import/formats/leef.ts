// IBM's Log Event Extended Format, versions 1 and 2.
import type { AlertFormat } from '../alerts/format';
import { names, type Fields } from '../fields';
import type { LineSyntax } from '../layouts/lines';
import { cefAlerts } from './cef';
import { addPairs, splitHeader } from './key-values';
import { syslogHeader } from './syslog';

/** Version 2 may name its separator, as a character or in hexadecimal. */
const SEPARATOR = /^(?:0?x([\da-f]{2,4})|([^|]))?\|/i;

export const leef: LineSyntax = {
  id: 'leef',
  complaint: 'it is not a whole LEEF line',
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
    const { syslogTime, syslogHost } = syslogHeader(line.slice(0, start));
    const record: Fields = { syslogTime, syslogHost, vendor, product, eventId };
    addPairs(record, attributes, new RegExp(`(?:^|${separator})([\\w.-]+)=`, 'g'));
    // `cat` extends the event's id, as in "Login" and "Failed".
    if (typeof record.cat === 'string' && !eventId.includes(record.cat))
      record.eventIdAndCat = `${eventId}: ${record.cat}`;
    return record;
  },
};

export const leefAlerts: AlertFormat = {
  ...cefAlerts,
  id: 'leef',
  matches: ({ syntax }) => syntax === leef.id,
  keys: {
    ...cefAlerts.keys,
    time: names('devTime start rt'),
    timeFormat: names('devTimeFormat'),
    signature: names('signature eventName name eventIdAndCat eventId'),
    sourceName: names('srcHostName shost'),
    targetName: names('dstHostName dhost'),
    hostName: names('identHostName dvchost'),
    account: names('usrName accountName duser suser'),
    url: names('url request'),
    sourcePort: names('srcPort spt'),
    port: names('dstPort dpt'),
    severity: names('sev severity'),
  },
};
