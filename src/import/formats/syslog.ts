import { isFields, parseJson } from '../fields';
import type { LineSyntax } from '../layouts/lines';
import { learnJsonShape } from '../split/json-template';
import { LineTemplate } from '../split/line-template';
import { LineOutline, createRunPattern, type TextSpan } from '../split/outline';
import type { Template } from '../split/templates';

const STAMP =
  /^(?:<\d{1,3}>)?(?:1 +)?(\d{4}-\d\d-\d\d[T ][\d:.]+(?:Z|[+-][\d:]+)?|[A-Z][a-z]{2} +\d\d? (?:\d{4} )?\d\d:\d\d:\d\d(?:\.\d+)?)(?: ([\w.-]+) (?:(?:1 )?(\d{4}-\d\d-\d\dT[\d:.]+(?:Z|[+-][\d:]+))(?= ))?)?/;

/** The time and the sender in an RFC 3164 or RFC 5424 header. Behind a relay's stamp, the sender's own is better if it has a zone. */
export function parseSyslogHeader(prefix: string): { syslogTime?: string; syslogHost?: string } {
  const [, firstTime, syslogHost, syslogTime = firstTime] = STAMP.exec(prefix) ?? [];
  return { syslogTime, syslogHost };
}

const STAMP_PARTS = new RegExp(STAMP, 'd');
const PRIORITY = createRunPattern(/\d/, 1, 3);
const HOST = createRunPattern(/[\w.-]/);

/** Starts the outline of a line whose first `length` characters may be a syslog header. */
export function outlineSyslog(line: string, length: number): LineOutline {
  const outline = new LineOutline(line);
  const [, time, host, ownTime] = (STAMP_PARTS.exec(line.slice(0, length))?.indices ?? []) as (TextSpan | undefined)[];
  if (!time) return outline;
  if (line.startsWith('<')) outline.addGap([1, line.indexOf('>')], PRIORITY);
  outline.addField('syslogTime', ownTime ?? time);
  outline.addNumbers(time, 'same width');
  if (host) outline.addGap(host, HOST, 'syslogHost');
  if (ownTime) outline.addNumbers(ownTime, 'same width');
  outline.addNumbers([(ownTime ?? host ?? time)[1], length], 'any width');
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
  learnShape(line) {
    const start = line.indexOf('{');
    if (line.trimStart() !== line) return undefined;
    const header = new LineTemplate(outlineSyslog(line.slice(0, start), start), '');
    const { template: json, numbered } = learnJsonShape(line.slice(start), header.fields.length);
    const findCell = (field: string) => (header.fields.includes(field) ? header.fields.indexOf(field) : undefined);
    const template: Template = {
      fields: [...header.fields, ...json.fields],
      lineFeeds: 1,
      match(cells, at) {
        const headerEnd = header.match(cells, at);
        return headerEnd < 0 ? headerEnd : json.match(cells, headerEnd);
      },
      keepExact: (wants) => json.keepExact?.(wants),
    };
    return {
      template,
      numbered: { ...numbered, syslogTime: findCell('syslogTime'), syslogHost: findCell('syslogHost') },
    };
  },
};
