// What the command says about the files that it has read.
import type { Added } from '../engine/case';
import type { Question } from '../engine/sources';
import { InputError } from '../model/errors';
import type { SourceSummary } from '../model/source';
import { counted, numeral } from '../model/words';

const LISTED_REJECTIONS = 10;

export function insistOn({ failures, questions }: Added): void {
  const problems = [...failures.map(({ name, message }) => `${name}: ${message}`), ...questions.map(howToAnswer)];
  if (problems.length) throw new InputError(problems.join('\ngreychain: '));
}

function howToAnswer({ name, holds, doubt, message, preview }: Question): string {
  const guess = Object.entries(preview.columns).flatMap(([role, field]) =>
    field ? [`--column ${role}=${/^column (\d+)$/.exec(field)?.[1] ?? JSON.stringify(field)}`] : [],
  );
  const isInventory = holds === 'inventory';
  const hint = guess.length > (isInventory ? 0 : 2) ? ` A guess to check: ${guess.join(' ')}` : '';
  const advice = {
    columns: `${isInventory ? 'give it with --inventory, and ' : ''}name the columns with --column ROLE=FIELD or with --mapping FILE.${hint}`,
    content: 'give it with --indicators or with --inventory, or else name its columns with --column ROLE=FIELD',
    dateOrder: 'add --date-order dmy or --date-order mdy',
    year: 'add --year YYYY',
  };
  return `${name}: ${message}; ${advice[doubt]}`;
}

export function warnAbout({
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
  const counts = `${counted(imported, 'record')} read, ${numeral(skipped)} skipped, ${numeral(rejectedCount)} rejected.`;
  console.error([`${name} (${holds}, ${format}): ${counts}`, ...assumed].join(' '));
  for (const { line, reason } of rejected.slice(0, LISTED_REJECTIONS)) console.error(`  line ${line}: ${reason}`);
}
