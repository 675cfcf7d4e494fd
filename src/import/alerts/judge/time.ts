// Which column holds the event's own time, as opposed to when it was received, updated or first seen.
import { MINUTE } from '../../../model/time';
import { quoted } from '../../../model/words';
import { isInstant, isNumeric, isTimeOfDay, wordPattern, type Column } from '../../profile';
import { readSpelling } from '../../time/spellings';
import { PLAIN_KEYS } from '../names';
import type { Role } from '../../../model/source';
import type { Judge } from '../../judge';

export const TIME_RANK = { own: 6, plain: 5, start: 4, created: 3, unknown: 2.5, seen: 2, foreign: 1.5, handled: 1 };

/** The first that fits a name ranks it. */
const RANKS: [RegExp, number][] = [
  [
    wordPattern(`receiv|receipt|ingest|index|insert|import|collect|processed|processing|updat|modif|chang|clos|resolv
      |\\back|expir|sync|crawl|logged|stored|export|\\bdue|assign|triag|sent\\b|install|scan`),
    TIME_RANK.handled,
  ],
  [wordPattern('device time'), TIME_RANK.own],
  [
    wordPattern(
      '\\b(?:process|parent|file|agent|device|host|asset|user|account|cert|rule|boot|session|instance|launch)',
    ),
    TIME_RANK.foreign,
  ],
  [wordPattern('event first|first event'), TIME_RANK.start],
  [wordPattern('first seen|\\blast|latest|\\bend|\\bstop|finish|until'), TIME_RANK.seen],
  [wordPattern('creat|generat|report'), TIME_RANK.created],
  [wordPattern('event (?:time|date|ts)|occur|\\borig|happen|activity|detect|identif|observ'), TIME_RANK.own],
  [wordPattern('start|begin|trigger|raise|alert|first|\\btime stamp$|^when$|seen'), TIME_RANK.start],
];
const TIME_WORD = wordPattern('time|date|stamp|epoch|\\b(?:ts|at|on|rt|utc|when)$');

function rankName({ key, words }: Column): number | undefined {
  const rank = RANKS.find(([pattern]) => pattern.test(words))?.[1];
  const isPlain = PLAIN_KEYS.time.includes(key) || PLAIN_KEYS.date.includes(key);
  return isPlain && rank !== TIME_RANK.own && rank !== TIME_RANK.created ? TIME_RANK.plain : rank;
}

/** Ports and ids are numbers in the range of dates, so a number needs a name that says so, or the size of an epoch. */
function holdsInstants(column: Column): boolean {
  if (!column.mostly(isInstant)) return false;
  if (!column.mostly(isNumeric) || TIME_WORD.test(column.words) || PLAIN_KEYS.time.includes(column.key)) return true;
  const mayBeTime = !/id$|no$|number|serial|size|bytes|offset|count|port/.test(column.key);
  if (!mayBeTime) return false;
  // A spreadsheet's serial date has the time of day as its fraction.
  if (rankName(column) && column.mostly((value) => /^\d{5}[.,]\d/.test(value))) return true;
  return column.mostly((value) => /^[12]\d{9}(?:\d{3})*(?:\.\d+)?$/.test(value));
}

const holdsDates = (column: Column): boolean =>
  column.mostly(
    (value) =>
      !/\d[:.]\d\d[:.]\d\d(?!\d)|\d:\d|^\d{9}|^\d+[.,]\d+$|\dT\d/.test(value) || /^\d\d?\.\d\d?\.\d+$/.test(value),
  );

export interface TimeCandidate {
  column: Column;
  rank: number;
  /** Where the date is, if the column has only the time of day. */
  date?: Column;
}

/** The columns that hold times, the likeliest to be the event's own first. */
export function rankTimes(columns: Column[]): TimeCandidate[] {
  const instants = columns.filter(holdsInstants);
  const byRank = (a: Column, b: Column): number =>
    (rankName(b) ?? TIME_RANK.unknown) - (rankName(a) ?? TIME_RANK.unknown);
  const date = instants
    .filter((column) => holdsDates(column) || PLAIN_KEYS.date.includes(column.key))
    .sort(byRank)
    .at(0);
  const clocks = date
    ? columns.filter((column) => column !== date && !instants.includes(column) && column.mostly(isTimeOfDay))
    : [];
  const ranked = (column: Column): number => rankName(column) ?? TIME_RANK.unknown;
  const place = ({ column }: TimeCandidate): number => PLAIN_KEYS.time.indexOf(column.key) >>> 0;
  return [
    ...clocks.map((column) => ({ column, rank: Math.max(ranked(column), ranked(date ?? column) - 1), date })),
    // A bare date says less than any time does.
    ...instants.map((column) => ({ column, rank: holdsDates(column) ? ranked(column) / 10 : ranked(column) })),
  ].sort((a, b) => b.rank - a.rank || place(a) - place(b));
}

/** Two spellings of one instant are no choice. */
function disagree(one: Column, other: Column): boolean {
  const timeIn = (column: Column, row: number): number => readSpelling(column.cells[row])?.time ?? NaN;
  return one.cells.some((_, row) => Math.abs(timeIn(one, row) - timeIn(other, row)) > MINUTE);
}

export function judgeTime(judge: Judge<Role>): void {
  const [first, ...others] = rankTimes(judge.free) as [TimeCandidate?, ...TimeCandidate[]];
  if (!first) {
    // Its rows are then rejected one by one, each with the value that cannot be read.
    judge.take('time', judge.plain('time'));
    judge.take('date', judge.plain('date'));
    // With no records, only names can tell.
    const empty = judge.free.filter((column) => !column.filled && (rankName(column) ?? 0) >= TIME_RANK.created);
    judge.take('time', judge.has('time') ? [] : empty.slice(0, 1));
    return;
  }
  const isPlain = PLAIN_KEYS.time.includes(first.column.key) || PLAIN_KEYS.date.includes(first.column.key);
  const rival = others.find(({ column, rank }) => first.rank - rank <= 0.5 && disagree(first.column, column));
  if (rival && !isPlain)
    judge.ask(`${quoted(first.column.field)} and ${quoted(rival.column.field)} could each be the time of the event`);
  judge.take('date', first.date ? [first.date] : []);
  judge.take('time', [first.column], !isPlain || rival !== undefined);
  const fallbacks = others.filter(
    ({ column, date }) => !date && column !== first.date && column.fillsGapsOf([first.column]),
  );
  judge.take(
    'time',
    fallbacks.slice(0, 2).map(({ column }) => column),
    true,
  );
}
