// The roles that an alert can do without: a wrong guess costs little, so none of them is asked about.
import type { AlertRole } from '../../../model/source';
import {
  holdsAddresses,
  isHostName,
  isNumeric,
  isHashOrUuid,
  parseCount,
  compileColumnPattern,
  type ColumnProfile,
} from '../../column-profile';
import { isSeverityWord } from '../severity';
import type { RoleAssigner } from '../../role-assigner';

const SEVERITY_COLUMN = compileColumnPattern(
  'severity|\\bsev\\b|priority|\\bprio\\b|urgency|^(?:(?:alert|alarm|threat|risk|rule|event|log) )?(?:level|risk|score)$|^(?:criticality|magnitude)$',
);
const NO_SEVERITY = compileColumnPattern(
  'confidence|certainty|fidelity|impact|reputation|trust|integrity|\\b(?:asset|host|device|user|app)',
);

function inferSeverityColumn(assigner: RoleAssigner<AlertRole>): void {
  if (assigner.has('severity')) return;
  const standard = assigner.findStandard('severity');
  const likely = assigner.unassigned.filter(({ words }) => !NO_SEVERITY.test(words));
  const named = likely.filter(({ words }) => SEVERITY_COLUMN.test(words));
  const hasWords = (column: ColumnProfile): boolean => column.mostly(isSeverityWord);
  // A share from 0 to 1 fits none of the scales, and would make every alert the mildest.
  const hasNumbers = (column: ColumnProfile): boolean =>
    column.mostly((value) => isNumeric(value) && parseFloat(value) <= 100 && !/^0?[.,]\d*[1-9]/.test(value));
  // Under such a name, `Alert` and `Error` are severities too.
  const hasLogLevels = (column: ColumnProfile): boolean =>
    column.mostly((value) => isSeverityWord(value) || /^(?:alert|error|debug)$/i.test(value));
  // Words need no scale, so they go before the number that stands beside them.
  const worded = [...standard, ...named.filter(({ words }) => /sev|prio/.test(words))].find(hasWords);
  const found =
    worded ??
    standard.find(({ filled }) => filled) ??
    named.find(hasLogLevels) ??
    named.find(hasNumbers) ??
    likely.find(hasWords);
  assigner.assign('severity', found ? [found] : [], found && !standard.includes(found));
  assigner.assign(
    'severity',
    standard.filter((column) => column !== found),
  );
}

const isPort = (value: string): boolean =>
  /^(?:(?:tcp|udp)\W)?\d{1,5}(?!\d)/i.test(value) && !(parseInt(value) > 65_535);
const isCount = (value: string): boolean => parseCount(value) !== undefined;
const isPath = (value: string): boolean => /[\\/]|\.\w{1,5}$/.test(value);
const isMailAddress = (value: string): boolean => /^[^@]+@[\w-]+\.\w/.test(value);
const isName = (value: string): boolean => !isNumeric(value) && !isHashOrUuid(value) && value.length < 100;
const UNRELATED_FIELD =
  compileColumnPattern(`assign|owner|analyst|agent$|(?:modifi|clos|resolv|updat|creat|acknowledg)ed|\\b(?:rule|log|evtx|pcap|config)
  |\\bja[34]|imp hash|cert|fingerprint|\\bref|link|console|portal|\\bdoc|\\bnat|translat`);

/** A role, the names that suggest it, and what its values must look like. */
const DETAIL_RULES: [AlertRole, RegExp, (value: string) => boolean][] = [
  ['sourcePort', compileColumnPattern('\\b(?:src|source|client|orig|attacker|initiator|from)\\b.*port$'), isPort],
  [
    'port',
    compileColumnPattern(
      '\\b(?:dst|dest|destination|server|resp|responder|target|victim|service|to)\\b(?!.*(?:remote|local)).*port$|^port$',
    ),
    isPort,
  ],
  ['port', /^service$/, (value) => /^\d+$/.test(value) && isPort(value)],
  [
    'count',
    compileColumnPattern('^(?:count|hits|occurrences?|repeats|times seen)$|^(?:hit|aggregated?|occurrence) count$'),
    isCount,
  ],
  ['technique', /./, (value) => /^\W*(?:attack\.)?T[01]\d{3}\b/i.test(value)],
  ['technique', compileColumnPattern('technique|^mitre(?: attack)?$|^att ck$'), (value) => /T[01]\d{3}/i.test(value)],
  ['tactic', compileColumnPattern('tactic'), isName],
  [
    'class',
    compileColumnPattern('^(?:class|tags|groups)$|\\b(?:alert|threat|attack|event) (?:category|class|classification)$'),
    isName,
  ],
  ['cve', /./, (value) => /^\W*CVE-\d{4}-\d+/i.test(value)],
  [
    'account',
    compileColumnPattern('(?:user|account|logon|login)s?(?: (?:name|upn))?$|\\bupn$|principal name$'),
    isName,
  ],
  ['account', compileColumnPattern('\\b(?:actor|principal|identity|user) (?:\\w+ )?id$'), isMailAddress],
  ['mailbox', compileColumnPattern('recipient|sender|mail'), isMailAddress],
  [
    'file',
    compileColumnPattern('(?:file|process|image|object|executable) (?:name|path)$|\\b(?:image|exe|executable)$|^path$'),
    isPath,
  ],
  ['hash', compileColumnPattern('hash|\\bsha|md5'), (value) => /\b[\da-f]{32,128}\b/i.test(value)],
  [
    'domain',
    compileColumnPattern('(?:dns|query|request|remote|url|malicious) (?:domain|name|host)$|^query$'),
    (value) => isHostName(value) && /\.\p{L}/u.test(value),
  ],
  [
    'url',
    compileColumnPattern('\\b(?:request|full|target|malicious|blocked|download|object|threat) ur[li]$'),
    (value) => /[./]/.test(value),
  ],
];

export function inferDetailColumns(assigner: RoleAssigner<AlertRole>): void {
  inferSeverityColumn(assigner);
  const settled = new Set<AlertRole>();
  for (const [role] of DETAIL_RULES) {
    if (!assigner.has(role)) assigner.assign(role, assigner.findStandard(role));
    if (assigner.has(role)) settled.add(role);
  }
  for (const [role, pattern, test] of DETAIL_RULES) {
    if (settled.has(role)) continue;
    const found = assigner.unassigned.filter(
      (column) =>
        pattern.test(column.words) &&
        !UNRELATED_FIELD.test(column.words) &&
        column.mostly(test) &&
        !holdsAddresses(column),
    );
    const isSingle = role === 'port' || role === 'sourcePort' || role === 'count';
    assigner.assign(
      role,
      found.slice(0, isSingle ? 1 : 4),
      found.some(({ key }) => key !== role),
    );
  }
}
