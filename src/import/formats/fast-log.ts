// The one-line alerts of Suricata (fast.log) and Snort (alert_fast), also when sent through syslog.
import type { AlertFormat } from '../alerts/format';
import { cleanText } from '../../model/clean-text';
import { toKeys } from '../fields';
import type { LineSyntax } from '../layouts/lines';
import { learnOutlinedShape } from '../split/line-template';
import {
  DIGITS,
  listSpans,
  createRunPattern,
  createTextPattern,
  type GapPattern,
  type LineOutline,
} from '../split/outline';
import { outlineSyslog, parseSyslogHeader } from './syslog';

const RULE = /\[(\d+:\d+:\d+)\] /;
/** Suricata ends the line of a packet that it could not decode with its bytes or its number. */
const NO_FLOW = / \[\*\*\] \[(?:Raw pkt|pcap file packet):[\w\s]*\](?: \[pcap file packet: \d+\])?$/;
const FLOW = /^\{([^}]*)\} (\S+) -> (\S+)$/;
const TIME = /^\d+\/[\d/]+-[\d:.]+/;

/** From the rule on, an alert between IPv4 addresses. Other lines are rare enough to be parsed. */
const USUAL_ALERT = new RegExp(
  [
    /\[(?<rule>[\d:]+)\] (?:<[\w.:-]+> )?"?(?<signature>[^"[]*)"?(?: \[\*\*\])?/,
    /(?: \[Classification: (?<classification>[^[\]]*)\])? \[Priority: (?<priority>\d+)\]:? \{(?<proto>\w+)\}/,
    / (?<src>[\d.]+)(?::(?<sport>\d+))? -> (?<dst>[\d.]+)(?::(?<dport>\d+))?$/,
  ]
    .map(({ source }) => source)
    .join(''),
  'dy',
);
const IPV4 = createRunPattern(/[\d.]/);
const GAPS: Partial<Record<string, GapPattern>> = {
  signature: createTextPattern('"[<'),
  classification: createTextPattern('[]'),
  priority: DIGITS,
  src: IPV4,
  sport: DIGITS,
  dst: IPV4,
  dport: DIGITS,
};

export const fastLogSyntax: LineSyntax = {
  id: 'fast',
  rejectionReason: 'it is not a whole alert line',
  parse(line) {
    const rule = RULE.exec(line);
    if (!rule) return undefined;
    const rest = line.slice(rule.index + rule[0].length);
    // The last of each marker is the real one: the message before it could imitate them.
    const flowAt = rest.endsWith(']') ? rest.search(NO_FLOW) : rest.lastIndexOf('{');
    const [, proto = '', source = '', target = ''] = FLOW.exec(rest.slice(flowAt)) ?? [];
    const described = rest.slice(0, flowAt);
    const messageEnd = described.includes(' [**]')
      ? described.lastIndexOf(' [**]')
      : described.search(/ \[(?:Classification|Priority):/);
    if (flowAt < 0 || messageEnd < 0 || !(proto || rest.endsWith(']'))) return undefined;
    const start = cleanText(line.slice(0, rule.index));
    const labels = described.slice(messageEnd);
    const [src, sport] = splitEndpoint(source, proto);
    const [dst, port] = splitEndpoint(target, proto);
    return {
      time: TIME.exec(start)?.[0] ?? parseSyslogHeader(start).syslogTime,
      rule: rule[1],
      signature: rest
        .slice(0, messageEnd)
        .replace(/^\s*<[\w.:-]+> /, '')
        .replace(/^"(.*)"$/s, '$1'),
      classification: /\[Classification: ([^\]]*)\]/.exec(labels)?.[1],
      priority: /\[Priority: (\d+)\]/.exec(labels)?.[1],
      proto,
      src,
      sport,
      dst,
      dport: port,
    };
  },
  learnShape: (line, record) => learnOutlinedShape(line, record, outlineFastLog),
};

function outlineFastLog(line: string): LineOutline | undefined {
  const start = line.search(RULE);
  USUAL_ALERT.lastIndex = start;
  const spans = listSpans(USUAL_ALERT.exec(line));
  if (!spans.rule) return undefined;
  const time = TIME.exec(line)?.[0];
  const outline = outlineSyslog(line, time ? 0 : start);
  if (time) outline.addNumbers([0, time.length], 'same width');
  outline.addField('time', time ? [0, time.length] : outline.fields.get('syslogTime'));
  outline.addNumbers(spans.rule, 'any width');
  for (const [field, span] of Object.entries(spans)) {
    outline.addField(field, span);
    if (span && GAPS[field]) outline.addGap(span, GAPS[field]);
  }
  return outline;
}

/**
 * IPv6 is written without brackets, so only the protocol or a ninth group tells that the last one is not part of it.
 * Suricata, which spells it `IPv6-ICMP`, puts ICMP's type and code there. Snort puts nothing.
 */
function splitEndpoint(end: string, proto: string): [address: string, port?: string] {
  const last = end.lastIndexOf(':');
  const hasPort = /^(?:TCP|UDP|SCTP)$/.test(proto);
  const hasNumber = last === end.indexOf(':') || hasPort || proto === 'IPv6-ICMP' || end.split(':').length === 9;
  if (last < 0 || !hasNumber) return [end];
  return [end.slice(0, last), hasPort ? end.slice(last + 1) : undefined];
}

export const fastLogFormat: AlertFormat = {
  id: 'fast',
  matches: ({ syntax }) => syntax === fastLogSyntax.id,
  keys: { signature: toKeys('signature'), severity: toKeys('priority') },
  scale: '4-1',
  hostIsSensor: true,
};
