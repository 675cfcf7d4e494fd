import { SEVERITIES, type Severity } from '../../model/alerts';
import type { SeverityScale } from '../../model/source';
import { normaliseWords } from '../../model/format';
import { cleanText } from '../../model/clean-text';

const WORDS: [RegExp, Severity][] = [
  [/\b(very high|crit|kritisch|severe|emer|fatal)/, 'critical'],
  [/\b(high|hoch|major|error|alert)/, 'high'],
  [/\b(med|mittel|moderate|warn)/, 'medium'],
  [/\b(info|debug|very low)/, 'info'],
  [/\b(low|niedrig|minor|notice)/, 'low'],
];

/** For each scale, the numbers from which an alert is low, medium, high and critical. */
const THRESHOLDS: Record<SeverityScale, number[]> = {
  '4-1': [3, 2, 1, -1],
  '7-0': [5, 4, 3, 2],
  '1-3': [1, 2, 3, 4],
  '1-4': [1, 2, 3, 4],
  '1-5': [2, 3, 4, 5],
  '0-10': [1, 4, 7, 9],
  '0-15': [4, 7, 10, 13],
  '0-100': [1, 40, 70, 90],
};

const RISING_SCALES: [SeverityScale, highest: number][] = [
  ['1-4', 4],
  ['1-5', 5],
  ['0-10', 10],
  ['0-15', 16],
];

/** While a file is read, a numeric severity is kept above this, until the scale is known. */
const NUMERIC = 100;
/** How Suricata's and Snort's rule sets begin their messages. */
const IDS_RULE = /^(?:ET|ETPRO|GPL|SURICATA) |^[A-Z]{2,}-[A-Z]{2,} |^\([a-z_]+\) /;

/** A whole cell that is a severity and nothing else, perhaps beside its number. */
export const isSeverityWord = (text: string): boolean =>
  /^(?:\d+\W+)?(?:(?:very[ _-]?)?(?:high|low)|crit(?:ical)?|severe|emergency|fatal|major|minor|med(?:ium)?|moderate|warn(?:ing)?|notice|info(?:rmation(?:al)?)?|kritisch|hoch|mittel|niedrig)(?:\W+\d+\W*)?$/i.test(
    text,
  );

/** A severity, or a number that waits for `resolveSeverities`. */
export function parseSeverityCode(cell: string): number {
  const text = cleanText(cell);
  const number = text.normalize('NFKC').replace(',', '.');
  if (/^\d+(?:\.\d+)?(?:e[+-]\d+)?$/i.test(number)) return NUMERIC + Math.min(100, Math.floor(Number(number)));
  const words = normaliseWords(text);
  return SEVERITIES.indexOf(WORDS.find(([pattern]) => pattern.test(words))?.[1] ?? 'unknown');
}

function scaleSeverity(scale: SeverityScale, value: number): number {
  // Snort gives priority 0 to a rule that has no class.
  if (scale === '4-1' && value === 0) return 0;
  const falls = THRESHOLDS[scale][0] > THRESHOLDS[scale][1];
  return 1 + THRESHOLDS[scale].filter((threshold) => (falls ? value <= threshold : value >= threshold)).length;
}

/** Puts a code on a scale that is known already. */
export const resolveSeverity = (code: number, scale?: SeverityScale): number =>
  code < NUMERIC || !scale ? code : scaleSeverity(scale, code - NUMERIC);

/** The code of a value to which its tool gives a meaning of its own. */
export function findOwnSeverity(cell: string, severities: Record<string, Severity> = {}): number | undefined {
  const code = parseSeverityCode(cell);
  const value = code < NUMERIC ? normaliseWords(cell) : String(code - NUMERIC);
  return Object.hasOwn(severities, value) ? SEVERITIES.indexOf(severities[value]) : undefined;
}

/** Suricata's and Snort's priorities end at 4. */
export const isPriority = (code: number): boolean => code >= NUMERIC && code <= NUMERIC + 4;

function guessScale(columnKey: string, highest: number): SeverityScale {
  if (/prio|^alertseverity$/.test(columnKey) && highest <= 5) return '4-1';
  // QRadar's.
  if (columnKey === 'magnitude' && highest <= 10) return '0-10';
  if (columnKey === 'rulelevel' && highest <= 16) return '0-15';
  return RISING_SCALES.find(([, top]) => highest <= top)?.[0] ?? '0-100';
}

/** Replaces numeric codes by severities, in place, and says what it had to assume. */
export function resolveSeverities(
  codes: Uint8Array,
  signatures: { idByRow: Uint16Array; names: string[] },
  columnKey: string,
): string[] {
  let highest = 0;
  for (let row = 0; row < codes.length; row++) if (codes[row] > highest) highest = codes[row];
  if (highest < NUMERIC) return [];

  // A table that mixes sensors keeps each one's own numbers, and an IDS rule's 1 is high wherever it stands.
  const isIdsRule = signatures.names.map((name) => IDS_RULE.test(name));
  const isMostlyIds = isIdsRule.filter(Boolean).length > isIdsRule.length / 2 && highest <= NUMERIC + 4;
  const scale = isMostlyIds ? '4-1' : guessScale(columnKey, highest - NUMERIC);
  const [usual, ids] = [scale, '4-1' as const].map((on) =>
    Uint8Array.from({ length: 101 }, (_, value) => scaleSeverity(on, value)),
  );
  for (let row = 0; row < codes.length; row++) {
    const value = codes[row] - NUMERIC;
    if (value >= 0) codes[row] = (value <= 4 && isIdsRule[signatures.idByRow[row]] ? ids : usual)[value];
  }
  const [mildest, worst] = scale.split('-');
  const exception = scale !== '4-1' && isIdsRule.includes(true) ? ', but 1 is the worst for IDS rules' : '';
  return [`Severities run from ${mildest}, the mildest, to ${worst}${exception}.`];
}
