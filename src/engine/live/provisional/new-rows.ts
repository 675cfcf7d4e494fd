// Which alerts a case's files have gained, if that is all that has changed.
import type { FoldedAlerts } from '../../../analysis/fold';
import type { AlertFile } from '../../../analysis/input';
import type { AlertColumns, AlertTable } from '../../../model/alerts';
import type { Column } from '../../../table/columns';
import type { CaseSnapshot } from '../../case-snapshot';
import { listAlertFiles } from '../../derive';
import type { Source } from '../../sources';

type FoldedFile = FoldedAlerts['files'][number];

export interface NewRows {
  count: number;
  /** All the files as they are now, each with what it was before. */
  files: { file: FoldedFile; before?: FoldedFile }[];
  /** The new rows alone. */
  tails: AlertFile[];
}

export const haveSameItems = <T>(a: readonly T[], b: readonly T[]): boolean =>
  a.length === b.length && a.every((item, i) => item === b[i]);

/** A part is read anew whenever it grows, and more lines may change how the earlier ones read. */
function continuesTable(table: AlertTable, before: AlertTable): boolean {
  if (table === before) return true;
  if (table.count < before.count || table.runs?.folded) return false;
  const isUnchanged = (name: keyof AlertColumns): boolean =>
    before.columns[name].every((value, row) => value === table.columns[name][row]);
  return isUnchanged('time') && isUnchanged('offset');
}

function takeRowsFrom(table: AlertTable, from: number): AlertTable {
  const entries = Object.entries<Column>({ ...table.columns }).map(([name, column]) => [name, column.subarray(from)]);
  const { runs } = table;
  return {
    ...table,
    count: table.count - from,
    columns: Object.fromEntries(entries) as AlertColumns,
    runs: runs && { ...runs, alerts: runs.alerts.subarray(from), length: runs.length.subarray(from) },
    entities: undefined,
  };
}

export function findNewRows({ folded, ...basis }: CaseSnapshot, sources: readonly Source[]): NewRows | undefined {
  const isFile = ({ options }: Source): boolean => options.feed === undefined;
  if (!haveSameItems(basis.sources.filter(isFile), sources.filter(isFile))) return undefined;
  const news: NewRows = { count: 0, files: [], tails: [] };
  let firstAlert = 0;
  let continued = 0;
  for (const file of listAlertFiles(sources)) {
    const { table } = file;
    const before = folded.files.at(continued)?.name === file.name ? folded.files[continued++] : undefined;
    if (!folded.directory.sites.includes(file.site)) return undefined;
    if (before && !continuesTable(table, before.table)) return undefined;
    // A source that repeats another's alerts may go on doing so, and only the whole case shows that.
    if (before?.repeats && (before.table !== table || before.firstAlert !== firstAlert)) return undefined;
    news.files.push({ file: { ...file, firstAlert, repeats: before?.repeats ?? 0 }, before });
    const known = before?.table.count ?? 0;
    if (table.count > known) news.tails.push({ ...file, table: takeRowsFrom(table, known) });
    news.count += table.count - known;
    firstAlert += table.count;
  }
  return continued === folded.files.length ? news : undefined;
}
