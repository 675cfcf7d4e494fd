import { isFields, parseJson } from '../fields';
import type { LineSyntax } from '../layouts/lines';

const STAMP =
  /^(?:<\d{1,3}>)?(?:1 )?(\d{4}-\d\d-\d\d[T ][\d:.]+(?:Z|[+-][\d:]+)?|[A-Z][a-z]{2} +\d\d? (?:\d{4} )?\d\d:\d\d:\d\d(?:\.\d+)?)(?: ([\w.-]+) )?/;

/** The time and the sender in an RFC 3164 or RFC 5424 header. */
export function syslogHeader(prefix: string): { syslogTime?: string; syslogHost?: string } {
  const [, syslogTime, syslogHost] = STAMP.exec(prefix) ?? [];
  return { syslogTime, syslogHost };
}

/** A JSON object as the message of a syslog line. */
export const syslogJson: LineSyntax = {
  id: 'syslog-json',
  complaint: 'it is not a whole JSON object behind a syslog header',
  parse(line) {
    const start = line.indexOf('{');
    const prefix = line.slice(0, Math.max(0, start));
    const header = syslogHeader(prefix);
    const isHeader =
      (header.syslogTime !== undefined || /^<\d+>/.test(prefix)) &&
      !/[,;|=\t]/.test(prefix.replace(/\[[^[\]]*\]/g, ''));
    const value = isHeader && parseJson(line.slice(start));
    return isFields(value) ? Object.assign(value, header) : undefined;
  },
};
