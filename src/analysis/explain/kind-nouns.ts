// A kind's name is a heading. Inside a sentence, some need an article, a plural or other words.
import type { KindId } from '../../catalog/kinds';
import { formatList, quoteText } from '../../model/format';
import { groupBy } from '../../table/groups';
import type { Analysis } from '../analyse';
import type { Step } from '../link/step';
import { getThreatName } from './phrases';

const NOUNS: Partial<Record<KindId, [one: string, several?: string]>> = {
  'drive-by': ['a drive-by download', 'drive-by downloads'],
  'removable-media': ['the use of removable media'],
  'default-password': ['a login with a default password', 'logins with default passwords'],
  insider: ['the misuse of an account'],
  login: ['a login', 'logins'],
  'remote-login': ['a remote login', 'remote logins'],
  script: ['a script or command', 'scripts or commands'],
  'hidden-script': ['an obfuscated script', 'obfuscated scripts'],
  execution: ['code execution'],
  'web-shell': ['a web shell', 'web shells'],
  elevation: ['a privileged command', 'privileged commands'],
  'defense-impairment': ['the disabling of defences'],
  'man-in-the-middle': ['a man-in-the-middle attack', 'man-in-the-middle attacks'],
  collection: ['data collection'],
  'reverse-shell': ['a reverse shell', 'reverse shells'],
  'tool-download': ['a tool download', 'tool downloads'],
  'command-and-control': ['command-and-control traffic'],
  'denial-of-service': ['a denial-of-service attack', 'denial-of-service attacks'],
  'physical-effect': ['a physical effect', 'physical effects'],
  shutdown: ['a shutdown or removal', 'shutdowns or removals'],
  impact: ['a destructive action', 'destructive actions'],
  'process-read': ['the reading of process values'],
  'program-upload': ['a program upload', 'program uploads'],
  'control-command': ['a control command', 'control commands'],
  'inhibit-response': ['the blocking of alarms or messages'],
  'program-download': ['a program download', 'program downloads'],
  'firmware-change': ['a firmware change', 'firmware changes'],
  'mode-change': ['a stop or mode change', 'stops or mode changes'],
  anomaly: ['an anomaly', 'anomalies'],
  'failed-login': ['a failed login', 'failed logins'],
  'protocol-error': ['a protocol error', 'protocol errors'],
  routine: ['a routine event', 'routine events'],
};

/** What this many steps of one kind are. A signature that the catalogue does not know is quoted. */
export function toKindNoun(analysis: Analysis, step: Step, count = 1): string {
  const { kind, name } = step.classification;
  if (kind === 'unknown') return quoteText(getThreatName(analysis, step));
  const [one, several = one] = NOUNS[kind] ?? [name.toLowerCase()];
  return count > 1 ? several : one;
}

/** `scanning, logins and 4 other kinds`, in the order of the steps. */
export function formatKindList(analysis: Analysis, steps: Step[], limit = 3): string {
  const byKind = groupBy(steps, (step) => toKindNoun(analysis, step));
  const nouns = Array.from(byKind.values(), (alike) => toKindNoun(analysis, alike[0], alike.length));
  return formatList(nouns, limit, 'other kinds');
}
