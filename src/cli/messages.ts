// What the command says about the files that it has read.
import type { AddFilesResult } from '../engine/case';
import type { DisclosureOffer } from '../engine/redaction/disclosure';
import type { ImportQuestion } from '../engine/sources';
import { InputError } from '../model/errors';
import type { SourceSummary } from '../model/source';
import { formatCount, formatList, formatNumber, quoteText } from '../model/format';

const MAX_PRINTED_REJECTIONS = 10;

export function assertAllImported({ failures, questions }: AddFilesResult): void {
  const problems = [...failures.map(({ name, message }) => `${name}: ${message}`), ...questions.map(describeQuestion)];
  if (problems.length) throw new InputError(problems.join('\ngreychain: '));
}

function describeQuestion({ name, holds, doubt, message, preview }: ImportQuestion): string {
  const guess = Object.entries(preview.columns).flatMap(([role, field]) =>
    field ? [`--column ${role}=${/^column (\d+)$/.exec(field)?.[1] ?? JSON.stringify(field)}`] : [],
  );
  const isInventory = holds === 'inventory';
  const suggestion = guess.length > (isInventory ? 0 : 2) ? ` A guess to check: ${guess.join(' ')}` : '';
  const advice = {
    columns: `${isInventory ? 'give it with --inventory, and ' : ''}name the columns with --column ROLE=FIELD or with --mapping FILE.${suggestion}`,
    content: 'give it with --indicators or with --inventory, or else name its columns with --column ROLE=FIELD',
    dateOrder: 'add --date-order dmy or --date-order mdy',
    year: 'add --year YYYY',
  };
  return `${name}: ${message}; ${advice[doubt]}`;
}

export function printSourceSummary({
  name,
  format,
  holds,
  imported,
  skipped,
  rejectedCount,
  rejected,
  assumed,
}: SourceSummary): void {
  if (holds === 'detector') return;
  if (holds === 'memory') return console.error(`${name} (memory): ${assumed.join(' ')}`);
  const counts = `${formatCount(imported, 'record')} read, ${formatNumber(skipped)} skipped, ${formatNumber(rejectedCount)} rejected.`;
  console.error([`${name} (${holds}, ${format}): ${counts}`, ...assumed].join(' '));
  for (const { line, reason } of rejected.slice(0, MAX_PRINTED_REJECTIONS)) console.error(`  line ${line}: ${reason}`);
}

const MOST_OFFERS = 20;

export function printDisclosureOffers(offers: DisclosureOffer[]): void {
  if (!offers.length) return;
  const names = offers.map(({ value, mayBeOurs }) => `${quoteText(value)}${mayBeOurs ? ' (may be your own)' : ''}`);
  console.error(
    `Withheld, though the alerts show them as the attacker’s: ${formatList(names, MOST_OFFERS)}. Add --disclose for each that you know is not the site’s.`,
  );
}
