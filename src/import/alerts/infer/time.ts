// Which column holds the event's own time, as opposed to when it was received, updated or first seen.
import { MINUTE } from '../../../model/time';
import { quoteText } from '../../../model/format';
import { isInstant, isNumeric, isTimeOfDay, compileColumnPattern, type ColumnProfile } from '../../column-profile';
import { parseTimeText } from '../../time/parse';
import { STANDARD_KEYS } from '../field-names';
import type { AlertRole } from '../../../model/source';
import type { RoleAssigner } from '../../role-assigner';

export const TIME_RANK = { own: 6, plain: 5, start: 4, created: 3, unknown: 2.5, seen: 2, foreign: 1.5, handled: 1 };

/** The first that fits a name ranks it. */
const RANKS: [RegExp, number][] = [
  [
    compileColumnPattern(`receiv|receipt|ingest|index|insert|import|collect|processed|processing|updat|modif|chang|clos|resolv
      |\\back|expir|sync|crawl|logged|stored|export|\\bdue|assign|triag|sent\\b|install|scan`),
    TIME_RANK.handled,
  ],
  [compileColumnPattern('device time'), TIME_RANK.own],
  [
    compileColumnPattern(
      '\\b(?:process|parent|file|agent|device|host|asset|user|account|cert|rule|boot|session|instance|launch)',
    ),
    TIME_RANK.foreign,
  ],
  [compileColumnPattern('event first|first event'), TIME_RANK.start],
  [compileColumnPattern('first seen|\\blast|latest|\\bend|\\bstop|finish|until'), TIME_RANK.seen],
  [compileColumnPattern('creat|generat|report'), TIME_RANK.created],
  [compileColumnPattern('event (?:time|date|ts)|occur|\\borig|happen|activity|detect|identif|observ'), TIME_RANK.own],
  [compileColumnPattern('start|begin|trigger|raise|alert|first|\\btime stamp$|^when$|seen'), TIME_RANK.start],
];
const TIME_WORD = compileColumnPattern('time|date|stamp|epoch|\\b(?:ts|at|on|rt|utc|when)$');

function rankName({ key, words }: ColumnProfile): number | undefined {
  const rank = RANKS.find(([pattern]) => pattern.test(words))?.[1];
  const isPlain = STANDARD_KEYS.time.includes(key) || STANDARD_KEYS.date.includes(key);
  return isPlain && rank !== TIME_RANK.own && rank !== TIME_RANK.created ? TIME_RANK.plain : rank;
}

/** Ports and ids are numbers in the range of dates, so a number needs a name that says so, or the size of an epoch. */
function holdsInstants(column: ColumnProfile): boolean {
  if (!column.mostly(isInstant)) return false;
  if (!column.mostly(isNumeric) || TIME_WORD.test(column.words) || STANDARD_KEYS.time.includes(column.key)) return true;
  const mayBeTime = !/id$|no$|number|serial|size|bytes|offset|count|port/.test(column.key);
  if (!mayBeTime) return false;
  // A spreadsheet's serial date has the time of day as its fraction.
  if (rankName(column) && column.mostly((value) => /^\d{5}[.,]\d/.test(value))) return true;
  return column.mostly((value) => /^[12]\d{9}(?:\d{3})*(?:\.\d+)?$/.test(value));
}

const holdsDates = (column: ColumnProfile): boolean =>
  column.mostly(
    (value) =>
      !/\d[:.]\d\d[:.]\d\d(?!\d)|\d:\d|^\d{9}|^\d+[.,]\d+$|\dT\d/.test(value) || /^\d\d?\.\d\d?\.\d+$/.test(value),
  );

export interface TimeCandidate {
  column: ColumnProfile;
  rank: number;
  /** Where the date is, if the column has only the time of day. */
  date?: ColumnProfile;
}

/** The columns that hold times, the likeliest to be the event's own first. */
export function rankTimeColumns(columns: ColumnProfile[]): TimeCandidate[] {
  const instants = columns.filter(holdsInstants);
  const byRank = (a: ColumnProfile, b: ColumnProfile): number =>
    (rankName(b) ?? TIME_RANK.unknown) - (rankName(a) ?? TIME_RANK.unknown);
  const date = instants
    .filter((column) => holdsDates(column) || STANDARD_KEYS.date.includes(column.key))
    .sort(byRank)
    .at(0);
  const clocks = date
    ? columns.filter((column) => column !== date && !instants.includes(column) && column.mostly(isTimeOfDay))
    : [];
  const getRank = (column: ColumnProfile): number => rankName(column) ?? TIME_RANK.unknown;
  const getKeyRank = ({ column }: TimeCandidate): number => STANDARD_KEYS.time.indexOf(column.key) >>> 0;
  return [
    ...clocks.map((column) => ({ column, rank: Math.max(getRank(column), getRank(date ?? column) - 1), date })),
    // A bare date says less than any time does.
    ...instants.map((column) => ({ column, rank: holdsDates(column) ? getRank(column) / 10 : getRank(column) })),
  ].sort((a, b) => b.rank - a.rank || getKeyRank(a) - getKeyRank(b));
}

/** Two spellings of one instant are no choice. */
function disagree(one: ColumnProfile, other: ColumnProfile): boolean {
  const getTime = (column: ColumnProfile, row: number): number => parseTimeText(column.cells[row])?.time ?? NaN;
  return one.cells.some((_, row) => Math.abs(getTime(one, row) - getTime(other, row)) > MINUTE);
}

export function inferTimeColumn(assigner: RoleAssigner<AlertRole>): void {
  const [first, ...others] = rankTimeColumns(assigner.unassigned) as [TimeCandidate?, ...TimeCandidate[]];
  if (!first) {
    // Its rows are then rejected one by one, each with the value that cannot be read.
    assigner.assign('time', assigner.findStandard('time'));
    assigner.assign('date', assigner.findStandard('date'));
    // With no records, only names can tell.
    const empty = assigner.unassigned.filter(
      (column) => !column.filled && (rankName(column) ?? 0) >= TIME_RANK.created,
    );
    assigner.assign('time', assigner.has('time') ? [] : empty.slice(0, 1));
    return;
  }
  const isPlain = STANDARD_KEYS.time.includes(first.column.key) || STANDARD_KEYS.date.includes(first.column.key);
  const rival = others.find(({ column, rank }) => first.rank - rank <= 0.5 && disagree(first.column, column));
  if (rival && !isPlain)
    assigner.ask(
      `${quoteText(first.column.field)} and ${quoteText(rival.column.field)} could each be the time of the event`,
    );
  assigner.assign('date', first.date ? [first.date] : []);
  assigner.assign('time', [first.column], !isPlain || rival !== undefined);
  const fallbacks = others.filter(
    ({ column, date }) => !date && column !== first.date && column.fillsGapsIn([first.column]),
  );
  assigner.assign(
    'time',
    fallbacks.slice(0, 2).map(({ column }) => column),
    true,
  );
}
