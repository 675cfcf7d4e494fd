// The one-line alerts of Suricata (fast.log) and Snort (alert_fast), also when sent through syslog.
import type { AlertFormat } from '../alerts/format';
import type { LineSyntax } from '../layouts/lines';
import { syslogHeader } from './syslog';

const RULE = /\[(\d+:\d+:\d+)\] /;
const FLOW = /^\{([^}]*)\} (\S+) -> (\S+)$/;

export const fastLog: LineSyntax = {
  id: 'fast',
  complaint: 'it is not a whole alert line',
  parse(line) {
    const rule = RULE.exec(line);
    if (!rule) return undefined;
    const rest = line.slice(rule.index + rule[0].length);
    // The last of each marker is the real one: the message before it could imitate them.
    const flowAt = rest.lastIndexOf('{');
    const [, proto, source, target] = FLOW.exec(rest.slice(flowAt)) ?? [];
    const messageEnd = rest.includes(' [**]')
      ? rest.lastIndexOf(' [**]')
      : rest.search(/ \[(?:Classification|Priority):/);
    if (!proto || messageEnd < 0) return undefined;
    const labels = rest.slice(messageEnd, flowAt);
    const [src, sport] = withoutPort(source, proto);
    const [dst, port] = withoutPort(target, proto);
    return {
      time: /^[\d/]+-[\d:.]+/.exec(line)?.[0] ?? syslogHeader(line).syslogTime,
      rule: rule[1],
      signature: rest
        .slice(0, messageEnd)
        .replace(/^<[\w.]+> /, '')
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

/** IPv6 is written without brackets, so only the protocol or a ninth group tells that the last one is a port. */
function withoutPort(end: string, proto: string): [address: string, port?: string] {
  const last = end.lastIndexOf(':');
  const hasPort =
    last >= 0 && (last === end.indexOf(':') || /^(TCP|UDP|SCTP)$/.test(proto) || end.split(':').length === 9);
  return hasPort ? [end.slice(0, last), end.slice(last + 1)] : [end];
}

export const fastLogAlerts: AlertFormat = {
  id: 'fast',
  matches: (_, layout) => layout.id === fastLog.id,
  scale: '4-1',
};
