// The roles that an alert can do without: a wrong guess costs little, so none of them is asked about.
import type { Role } from '../../../model/source';
import { holdsAddresses, isHostName, isNumeric, isOpaque, parseCount, wordPattern, type Column } from '../../profile';
import { isSeverityWord } from '../severity';
import type { Judge } from '../../judge';

const SEVERITY = wordPattern(
  'severity|\\bsev\\b|priority|\\bprio\\b|urgency|^(?:(?:alert|alarm|threat|risk|rule|event|log) )?(?:level|risk|score)$|^(?:criticality|magnitude)$',
);
const NO_SEVERITY = wordPattern(
  'confidence|certainty|fidelity|impact|reputation|trust|integrity|\\b(?:asset|host|device|user|app)',
);

function judgeSeverity(judge: Judge<Role>): void {
  if (judge.has('severity')) return;
  const plain = judge.plain('severity');
  const likely = judge.free.filter(({ words }) => !NO_SEVERITY.test(words));
  const named = likely.filter(({ words }) => SEVERITY.test(words));
  const hasWords = (column: Column): boolean => column.mostly(isSeverityWord);
  // A share from 0 to 1 fits none of the scales, and would make every alert the mildest.
  const hasNumbers = (column: Column): boolean =>
    column.mostly((value) => isNumeric(value) && parseFloat(value) <= 100 && !/^0?[.,]\d*[1-9]/.test(value));
  // Words need no scale, so they go before the number that stands beside them.
  const worded = [...plain, ...named.filter(({ words }) => /sev|prio/.test(words))].find(hasWords);
  const found =
    worded ??
    plain.find(({ filled }) => filled) ??
    named.find(hasWords) ??
    named.find(hasNumbers) ??
    likely.find(hasWords);
  judge.take('severity', found ? [found] : [], found && !plain.includes(found));
  judge.take(
    'severity',
    plain.filter((column) => column !== found),
  );
}

const isPort = (value: string): boolean => /^\d{1,5}(?!\d)/.test(value) && parseInt(value) < 65536;
const isCount = (value: string): boolean => parseCount(value) !== undefined;
const isPath = (value: string): boolean => /[\\/]|\.\w{1,5}$/.test(value);
const isMailAddress = (value: string): boolean => /^[^@]+@[\w-]+\.\w/.test(value);
const isName = (value: string): boolean => !isNumeric(value) && !isOpaque(value) && value.length < 100;
const NOT_THE_ALERTS =
  wordPattern(`assign|owner|analyst|agent$|(?:modifi|clos|resolv|updat|creat|acknowledg)ed|\\b(?:rule|log|evtx|pcap|config)
  |\\bja[34]|imp hash|cert|fingerprint|\\bref|link|console|portal|\\bdoc|\\bnat|translat`);

/** A role, the names that suggest it, and what its values must look like. */
const DETAILS: [Role, RegExp, (value: string) => boolean][] = [
  ['sourcePort', wordPattern('\\b(?:src|source|client|orig|attacker|initiator|from)\\b.*port$'), isPort],
  [
    'port',
    wordPattern(
      '\\b(?:dst|dest|destination|server|resp|responder|target|victim|service|to)\\b(?!.*(?:remote|local)).*port$|^port$',
    ),
    isPort,
  ],
  [
    'count',
    wordPattern('^(?:count|hits|occurrences?|repeats|times seen)$|^(?:hit|aggregated?|occurrence) count$'),
    isCount,
  ],
  ['technique', /./, (value) => /^\W*(?:attack\.)?T[01]\d{3}\b/i.test(value)],
  ['technique', wordPattern('technique|^mitre(?: attack)?$|^att ck$'), (value) => /T[01]\d{3}/i.test(value)],
  ['tactic', wordPattern('tactic'), isName],
  [
    'class',
    wordPattern('^(?:class|tags|groups)$|\\b(?:alert|threat|attack|event) (?:category|class|classification)$'),
    isName,
  ],
  ['cve', /./, (value) => /^\W*CVE-\d{4}-\d+/i.test(value)],
  ['account', wordPattern('(?:user|account|logon|login)s?(?: (?:name|upn))?$|\\bupn$|principal name$'), isName],
  ['account', wordPattern('\\b(?:actor|principal|identity|user) (?:\\w+ )?id$'), isMailAddress],
  ['mailbox', wordPattern('recipient|sender|mail'), isMailAddress],
  [
    'file',
    wordPattern('(?:file|process|image|object|executable) (?:name|path)$|\\b(?:image|exe|executable)$|^path$'),
    isPath,
  ],
  ['hash', wordPattern('hash|\\bsha|md5'), (value) => /\b[\da-f]{32,128}\b/i.test(value)],
  [
    'domain',
    wordPattern('(?:dns|query|request|remote|url|malicious) (?:domain|name|host)$|^query$'),
    (value) => isHostName(value) && /\.\p{L}/u.test(value),
  ],
  [
    'url',
    wordPattern('\\b(?:request|full|target|malicious|blocked|download|object|threat) ur[li]$'),
    (value) => /[./]/.test(value),
  ],
];

export function judgeDetails(judge: Judge<Role>): void {
  judgeSeverity(judge);
  const settled = new Set<Role>();
  for (const [role] of DETAILS) {
    if (!judge.has(role)) judge.take(role, judge.plain(role));
    if (judge.has(role)) settled.add(role);
  }
  for (const [role, pattern, test] of DETAILS) {
    if (settled.has(role)) continue;
    const found = judge.free.filter(
      (column) =>
        pattern.test(column.words) &&
        !NOT_THE_ALERTS.test(column.words) &&
        column.mostly(test) &&
        !holdsAddresses(column),
    );
    const isSingle = role === 'port' || role === 'sourcePort' || role === 'count';
    judge.take(
      role,
      found.slice(0, isSingle ? 1 : 4),
      found.some(({ key }) => key !== role),
    );
  }
}
