// The one-line alerts of Suricata (fast.log) and Snort (alert_fast), also when sent through syslog.
import type { AlertFormat } from '../alerts/format';
import { names } from '../fields';
import type { LineSyntax } from '../layouts/lines';
import { syslogHeader } from './syslog';

const RULE = /\[(\d+:\d+:\d+)\] /;
/** Suricata ends the line of a packet that it could not decode with its bytes or its number. */
const NO_FLOW = / \[\*\*\] \[(?:Raw pkt|pcap file packet):[\w\s]*\](?: \[pcap file packet: \d+\])?$/;
const FLOW = /^\{([^}]*)\} (\S+) -> (\S+)$/;

export const fastLog: LineSyntax = {
  id: 'fast',
  complaint: 'it is not a whole alert line',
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
    const labels = described.slice(messageEnd);
    const [src, sport] = splitEnd(source, proto);
    const [dst, port] = splitEnd(target, proto);
    return {
      time: /^[\d/]+-[\d:.]+/.exec(line)?.[0] ?? syslogHeader(line).syslogTime,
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
};

/**
 * IPv6 is written without brackets, so only the protocol or a ninth group tells that the last one is not part of it.
 * Suricata, which spells it `IPv6-ICMP`, puts ICMP's type and code there. Snort puts nothing.
 */
function splitEnd(end: string, proto: string): [address: string, port?: string] {
  const last = end.lastIndexOf(':');
  const hasPort = /^(?:TCP|UDP|SCTP)$/.test(proto);
  const hasNumber = last === end.indexOf(':') || hasPort || proto === 'IPv6-ICMP' || end.split(':').length === 9;
  if (last < 0 || !hasNumber) return [end];
  return [end.slice(0, last), hasPort ? end.slice(last + 1) : undefined];
}

export const fastLogAlerts: AlertFormat = {
  id: 'fast',
  matches: ({ syntax }) => syntax === fastLog.id,
  keys: { signature: names('signature'), severity: names('priority') },
  scale: '4-1',
  hostIsSensor: true,
};
