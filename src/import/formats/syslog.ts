import { isFields, parseJson } from '../fields';
import type { LineSyntax } from '../layouts/lines';
import { LineOutline, createRunPattern, type TextSpan } from '../split/outline';

const STAMP =
  /^(?:<\d{1,3}>)?(?:1 )?(\d{4}-\d\d-\d\d[T ][\d:.]+(?:Z|[+-][\d:]+)?|[A-Z][a-z]{2} +\d\d? (?:\d{4} )?\d\d:\d\d:\d\d(?:\.\d+)?)(?: ([\w.-]+) )?/;

/** The time and the sender in an RFC 3164 or RFC 5424 header. */
export function parseSyslogHeader(prefix: string): { syslogTime?: string; syslogHost?: string } {
  const [, syslogTime, syslogHost] = STAMP.exec(prefix) ?? [];
  return { syslogTime, syslogHost };
}

const STAMP_PARTS = new RegExp(STAMP, 'd');
const PRIORITY = createRunPattern(/\d/, 1, 3);
const HOST = createRunPattern(/[\w.-]/);

/** Starts the outline of a line whose first `length` characters may be a syslog header. */
export function outlineSyslog(line: string, length: number): LineOutline {
  const outline = new LineOutline(line);
  const [, time, host] = (STAMP_PARTS.exec(line.slice(0, length))?.indices ?? []) as (TextSpan | undefined)[];
  if (!time) return outline;
  if (line.startsWith('<')) outline.addGap([1, line.indexOf('>')], PRIORITY);
  outline.addField('syslogTime', time);
  outline.addNumbers(time, 'same width');
  if (host) outline.addGap(host, HOST, 'syslogHost');
  outline.addNumbers([(host ?? time)[1], length], 'any width');
  return outline;
}

/** A JSON object as the message of a syslog line. */
export const syslogJsonSyntax: LineSyntax = {
  id: 'syslog-json',
  rejectionReason: 'it is not a whole JSON object behind a syslog header',
  parse(line) {
    const start = line.indexOf('{');
    const prefix = line.slice(0, Math.max(0, start));
    const header = parseSyslogHeader(prefix);
    const isHeader =
      (header.syslogTime !== undefined || /^<\d+>/.test(prefix)) &&
      !/[,;|=\t]/.test(prefix.replace(/\[[^[\]]*\]/g, ''));
    const value = isHeader && parseJson(line.slice(start));
    return isFields(value) ? Object.assign(value, header) : undefined;
  },
};
