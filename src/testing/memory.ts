import { learnCase, writeMemory } from '../engine/memory';
import { formatAlertCsv, createTestCase } from './engine';

export const DAY_MINUTES = 24 * 60;

/** Rows for `formatAlertCsv`, moved on by whole days. */
export const shiftToDay = (day, rows) => rows.map(([minute, ...rest]) => [minute + day * DAY_MINUTES, ...rest]);

/** A day's rows of a series that comes every few hours. */
export const repeatEveryHours = (hours, ...series) =>
  Array.from({ length: 24 / hours }, (_, i) => [i * hours * 60 + 30, ...series]);

export const ROUTINE_ROWS = [
  ...repeatEveryHours(1, 'TLS invalid record', '10.0.1.1', '10.0.3.1', 'low'),
  ...repeatEveryHours(2, 'Outdated user agent', '10.0.1.2', '10.0.3.1', 'low'),
  ...repeatEveryHours(4, 'Large outbound data transfer', '10.0.2.1', '198.51.100.7', 'medium'),
  ...repeatEveryHours(3, 'Software update check', '', '10.0.1.3', 'low'),
];

export const formatDayCsv = (day, rows = ROUTINE_ROWS) => formatAlertCsv(shiftToDay(day, rows));

export const exportMemoryText = (open, memory?) => writeMemory(learnCase(open.snapshot, memory)).text();

/** The memory's file after each export has been a case of its own. An export is a file, or a list of them. */
export async function remember(exports, memory?) {
  for (const files of exports)
    memory = await exportMemoryText(await createTestCase(...[files].flat(), ...(memory ? [memory] : [])));
  return memory;
}

export const rememberDays = (count, rows = ROUTINE_ROWS) =>
  remember(Array.from({ length: count }, (_, day) => formatDayCsv(day, rows)));
