// Which column names what was detected.
import { readWording } from '../../../catalog/wording';
import { normaliseWords, quoteText } from '../../../model/format';
import { maxBy } from '../../../table/order';
import {
  holdsAddresses,
  isInstant,
  isNumeric,
  isHashOrUuid,
  isPhrase,
  isProgram,
  compileColumnPattern,
  type ColumnProfile,
} from '../../column-profile';
import { STANDARD_KEYS } from '../field-names';
import { isSeverityWord } from '../severity';
import { holdsGenericTitles } from './generic-titles';
import type { AlertRole } from '../../../model/source';
import type { RoleAssigner } from '../../role-assigner';

export const SIGNATURE_SCORE = { plain: 6.5, strong: 5, fair: 4, prose: 3, vague: 2.5 };
/** A lead of less than this is a close call. */
const CLEAR_LEAD = 0.75;
/** Too low to be used without a question. */
const POLICY_SCORE = 2;
const PROSE_LENGTH = 90;

/** A field that names a threat under any vendor's prefix. */
const THREAT_FIELD =
  compileColumnPattern(`(?:^|\\b)(?:(?:threat|attack|virus|malware|signature|sig|detection|detect|protection|exploit) (?:name|title|msg)
  |signature|attack|virus)$`);
/** Beside a field that ends in `name`, one of these holds the threat's family. */
const BARE_THREAT_FIELD = /(?:attack|virus)$/;
const CLASS_FIELD = /categor|class|tactic|technique/;
/** The first that fits a name scores it. */
const SCORES: [RegExp, number][] = [
  [THREAT_FIELD, SIGNATURE_SCORE.strong],
  [
    compileColumnPattern(`\\b(?:alert|alarm|rule|event|incident|finding|offense|offence|model|report|analytic|search|risk|notable|anomaly|behaviou?r) (?:display )?(?:name|title)$
      |^(?:title|alert|alarm|detections?|finding|activity|meldung)$|\\b(?:threat|detection)s?$`),
    SIGNATURE_SCORE.strong,
  ],
  [
    compileColumnPattern(
      '^(?:(?:display )?name|msg|rule|event|headline)$|\\btitle$|\\b(?:alert|rule) (?:msg|message)$',
    ),
    SIGNATURE_SCORE.fair,
  ],
  [
    compileColumnPattern(`^(?:(?:alert|alarm|event|rule|threat|incident|short|display|syslog) )?(?:summary|message|description|desc|details?|text|reason|subject)$
      |\\b(?:alert|alarm|model|finding|detection|threat|incident) (?:info|details?|definition|data|meta|then|now) name$
      |\\b(?:alert|alarm|event|threat|attack|detection|incident|violation) (?:sub )?type(?: name)?$|\\bpolicy name$`),
    SIGNATURE_SCORE.prose,
  ],
  [compileColumnPattern('^(?:(?:sub )?type|label|operation|event action|note)$'), SIGNATURE_SCORE.vague],
];
const RULE_ID = compileColumnPattern('^(?:(?:signature|sig|rule|threat|attack) id|sid)$');
const RULE_OR_POLICY = compileColumnPattern('rule|policy');
const FIREWALL_RULE =
  /^(?:allow|deny|block|permit|drop|default|in(?:ter|tra)zone)(?:\b|_)|[-_ ](?:to|2|any|all)[-_ ]\w+$|^(?:rule|policy)[ _-]?\d\w*$/i;
/** Columns that only a firewall's log has. */
const FIREWALL_FIELD = compileColumnPattern(
  '\\b(?:src|source|from|dst|destination|to|ingress|egress|inbound|outbound) (?:zone|interface|intf|if\\b|if name)',
);

function scoreName({ key, words }: ColumnProfile): number {
  if (STANDARD_KEYS.signature.includes(key)) return SIGNATURE_SCORE.plain;
  return SCORES.find(([pattern]) => pattern.test(words))?.[1] ?? 0;
}

/** Only what the catalogue lists counts, since a classifier has an opinion on any text. */
function isKnownThreat(name: string): boolean {
  const { definiteKind, hint, hasMaliciousWord } = readWording(normaliseWords(name.slice(0, 300)));
  return hasMaliciousWord || (definiteKind ?? hint) !== undefined;
}

export const holdsThreatNames = (column: ColumnProfile): boolean =>
  column.mostly((value) => isPhrase(value) && isKnownThreat(value));

const holdsProse = (column: ColumnProfile): boolean => column.mostly((value) => value.length > PROSE_LENGTH);

const isBareBesideName = ({ words }: ColumnProfile, columns: ColumnProfile[]): boolean =>
  BARE_THREAT_FIELD.test(words) &&
  columns.some((other) => other.filled && THREAT_FIELD.test(other.words) && !BARE_THREAT_FIELD.test(other.words));

const isNoText = (value: string): boolean =>
  isNumeric(value) || isHashOrUuid(value) || /^[\d\W]+$|^\W*TA?\d{4}(?:\.\d+)?\W*$/.test(value);

const isRuleNumber = (value: string): boolean => /^(?:s?id|sig|rule)\W?[\d:.-]+$/i.test(value);

export interface SignatureCandidate {
  column: ColumnProfile;
  /** The score of its name alone. */
  nameScore: number;
  score: number;
}

/** What a firewall did with a connection, where it lets some through. */
export const holdsFirewallActions = (column: ColumnProfile): boolean =>
  /(?:^act|action)$/.test(column.key) && column.share((value) => /^(?:allow|accept|permit|pass)/i.test(value)) > 0;

/** A firewall's rule or an agent's policy says what applied, not what was found. */
function isPolicy(column: ColumnProfile, columns: ColumnProfile[], knownShare: number): boolean {
  if (column.mostly((value) => FIREWALL_RULE.test(value))) return true;
  if (knownShare >= 0.5) return false;
  const hasThreats = columns.some(({ words, filled }) => filled && THREAT_FIELD.test(words));
  const isFirewall = columns.some(
    (other) => FIREWALL_FIELD.test(other.words) || (hasThreats && holdsFirewallActions(other)),
  );
  return isFirewall || column.words.includes('policy');
}

const isUnambiguous = (column: ColumnProfile, columns: ColumnProfile[]): boolean =>
  !column.isConstant &&
  !holdsProse(column) &&
  !RULE_OR_POLICY.test(column.words) &&
  !columns.some((other) => other !== column && other.filled && scoreName(other));

function scoreValues(column: ColumnProfile, nameScore: number, columns: ColumnProfile[]): number {
  if (
    holdsAddresses(column) ||
    column.mostly((value) => isSeverityWord(value) || (!isNumeric(value) && isInstant(value)))
  )
    return -Infinity;
  // A rule's number will do if there is nothing better.
  if (column.mostly(isNoText))
    return nameScore === SIGNATURE_SCORE.plain || RULE_ID.test(column.words) ? SIGNATURE_SCORE.vague : -Infinity;
  if (
    !nameScore &&
    !column.mostly((value) => /\p{L}{3}/u.test(value) && !/^\w+:\/\/|^[a-z]:\\|^[/{]|^\[[{"]/i.test(value))
  )
    return -Infinity;

  // The catalogue takes long to start, and would change nothing.
  if (nameScore === SIGNATURE_SCORE.plain && isUnambiguous(column, columns)) return nameScore;

  const knownShare = column.share(isKnownThreat);
  let score = nameScore + knownShare + (nameScore ? 0 : knownShare + column.share(isPhrase));
  if (holdsProse(column)) score -= nameScore > SIGNATURE_SCORE.prose ? 1.5 : Math.min(1, knownShare + 0.5);
  if (!nameScore && CLASS_FIELD.test(column.words)) score -= 0.5;
  if (isBareBesideName(column, columns)) score -= 1;
  if (column.isConstant && !knownShare) score -= nameScore > SIGNATURE_SCORE.fair ? 1.25 : 2.5;
  // Such a name is enough for a file with one kind of alert, unless another column rivals it.
  if (nameScore >= SIGNATURE_SCORE.fair) score = Math.max(score, SIGNATURE_SCORE.vague);
  return RULE_OR_POLICY.test(column.words) && isPolicy(column, columns, knownShare)
    ? Math.min(score, POLICY_SCORE)
    : score;
}

/** The columns that could hold the signature, best first. */
export function rankSignatureColumns(columns: ColumnProfile[]): SignatureCandidate[] {
  const candidates = columns.filter(({ filled }) => filled).map((column) => ({ column, nameScore: scoreName(column) }));
  const scoreAll = (some: typeof candidates) =>
    some.map(({ column, nameScore }) => ({ column, nameScore, score: scoreValues(column, nameScore, columns) }));
  const byName = scoreAll(candidates.filter(({ nameScore }) => nameScore));
  // If a column scores well by its name, none without such a name could win, and scoring those is slow.
  const isSettled = byName.some(({ score }) => score >= SIGNATURE_SCORE.fair);
  const getKeyRank = ({ column }: SignatureCandidate): number => STANDARD_KEYS.signature.indexOf(column.key) >>> 0;
  const capScore = ({ score }: SignatureCandidate): number => Math.min(score, SIGNATURE_SCORE.plain);
  return [...byName, ...scoreAll(isSettled ? [] : candidates.filter(({ nameScore }) => !nameScore))]
    .filter(({ score }) => score > -Infinity)
    .sort((a, b) => capScore(b) - capScore(a) || getKeyRank(a) - getKeyRank(b));
}

/** A column of headings gives way to one that tells what was found, whatever their names. */
function rankSpecificFirst(columns: ColumnProfile[]): SignatureCandidate[] {
  const ranked = rankSignatureColumns(columns);
  const first = ranked.at(0);
  if (!first || !holdsGenericTitles(first.column)) return ranked;
  const others = rankSignatureColumns(columns.filter((column) => !holdsGenericTitles(column)));
  const next = others.at(0);
  if (!next || holdsProse(next.column)) return ranked;
  const isNamed =
    next.score >= SIGNATURE_SCORE.fair && next.column.mostly((value) => isPhrase(value) || isKnownThreat(value));
  const tellsMore = isNamed || holdsThreatNames(next.column);
  return tellsMore ? [...others, first] : ranked;
}

/** A column of known threats challenges one that has only a vague name, and values that the catalogue does not know. */
function findChallenger(
  { column: first, nameScore }: SignatureCandidate,
  columns: ColumnProfile[],
): ColumnProfile | undefined {
  const isName = (value: string): boolean =>
    !isProgram(value) && (isKnownThreat(value) || (isPhrase(value) && !value.endsWith('.')));
  if (nameScore === SIGNATURE_SCORE.plain || THREAT_FIELD.test(first.words) || first.share(isName) > 0)
    return undefined;
  return columns.find(
    (column) =>
      !CLASS_FIELD.test(column.words) &&
      !holdsProse(column) &&
      column !== first &&
      (holdsThreatNames(column) || (scoreName(column) > 0 && column.mostly(isKnownThreat))),
  );
}

export const NO_SIGNATURE_COLUMN = 'no column is known to hold the signature';

export function inferSignatureColumn(assigner: RoleAssigner<AlertRole>): void {
  const ranked = rankSpecificFirst(assigner.unassigned);
  const first = ranked.at(0);
  if (!first) {
    // With no records, only names can tell.
    const empty = assigner.unassigned.filter((column) => !column.filled && scoreName(column) >= SIGNATURE_SCORE.prose);
    assigner.assign('signature', empty.sort((a, b) => scoreName(b) - scoreName(a)).slice(0, 1));
    if (!assigner.has('signature')) assigner.ask(NO_SIGNATURE_COLUMN);
    return;
  }
  const isPlain = first.score >= SIGNATURE_SCORE.plain;
  const close = ranked.find(
    ({ column, score }) =>
      first.score - score < CLEAR_LEAD && column.differsFrom(first.column) && !holdsGenericTitles(column),
  );
  const challenger = findChallenger(first, assigner.unassigned);
  const rival = challenger ?? close?.column;
  if (first.score < SIGNATURE_SCORE.vague || (!first.nameScore && !RULE_ID.test(first.column.words)))
    assigner.ask(NO_SIGNATURE_COLUMN);
  else if (rival && !isPlain)
    assigner.ask(`${quoteText(first.column.field)} and ${quoteText(rival.field)} could each be the signature`);

  if (challenger) return assigner.assign('signature', [challenger], true);

  // Each kind of record may name its threat in a field of its own.
  const taken: ColumnProfile[] = [];
  // But where a firewall names no threat, its reason for letting a connection through is none either.
  const needsThreats = THREAT_FIELD.test(first.column.words) && assigner.columns.some(holdsFirewallActions);
  for (const { column, nameScore, score } of ranked) {
    if (taken.length && !(nameScore && score >= SIGNATURE_SCORE.vague && column.fillsGapsIn(taken))) continue;
    if (taken.length && needsThreats && nameScore < SIGNATURE_SCORE.strong && !column.share(isKnownThreat)) continue;
    taken.push(column);
    assigner.assign(
      'signature',
      [column],
      nameScore < SIGNATURE_SCORE.plain || (column === first.column && rival !== undefined),
    );
  }
}

/** CEF's and LEEF's header often names only the kind of log, and the threat is in a field of the vendor's own. */
export function findVendorSignatureColumn(
  columns: ColumnProfile[],
  headerKeys: string[],
  toolWords: string[],
): ColumnProfile | undefined {
  const header = headerKeys.map((key) => columns.find((column) => column.key === key)).find(Boolean);
  const texts = columns.filter(
    (column) =>
      !headerKeys.includes(column.key) &&
      column.mostly((value) => /^(?!(?:true|false|yes|no)$).*\p{L}{3}/iu.test(value)),
  );
  const isGeneric = header !== undefined && holdsGenericTitles(header, toolWords);
  const isVague = isGeneric || (header?.isConstant && !header.mostly(isKnownThreat));
  const informative = isVague
    ? texts.filter((column) => (isGeneric ? !holdsGenericTitles(column) : !column.isConstant))
    : [];
  const namingThreats = informative.filter((column) => holdsThreatNames(column) && !CLASS_FIELD.test(column.words));
  // Under a heading, even a text that the catalogue does not know says more.
  const named = informative.filter((column) => isGeneric && scoreName(column) >= SIGNATURE_SCORE.prose);
  // Of several, the shortest is a name and the others are sentences about it.
  const scoreBrevity = ({ values }: ColumnProfile): number => -values.join().length / values.length;
  return (
    texts.find(
      (column) =>
        THREAT_FIELD.test(column.words) &&
        !isBareBesideName(column, texts) &&
        (isGeneric || !column.mostly(isRuleNumber)),
    ) ??
    maxBy(namingThreats, scoreBrevity) ??
    maxBy(
      named.filter((column) => column.mostly(isPhrase) && !holdsProse(column) && !RULE_OR_POLICY.test(column.words)),
      scoreName,
    ) ??
    informative.find(holdsThreatNames)
  );
}
