import { learnCase, writeMemory } from '../engine/memory';
import { alertTable, caseOf } from './engine';

export const DAY_MINUTES = 24 * 60;

/** Rows for `alertTable`, moved on by whole days. */
export const onDay = (day, rows) => rows.map(([minute, ...rest]) => [minute + day * DAY_MINUTES, ...rest]);

/** A day's rows of a series that comes every few hours. */
export const every = (hours, ...series) =>
  Array.from({ length: 24 / hours }, (_, i) => [i * hours * 60 + 30, ...series]);

export const ROUTINE = [
  ...every(1, 'TLS invalid record', '10.0.1.1', '10.0.3.1', 'low'),
  ...every(2, 'Outdated user agent', '10.0.1.2', '10.0.3.1', 'low'),
  ...every(4, 'Large outbound data transfer', '10.0.2.1', '198.51.100.7', 'medium'),
  ...every(3, 'Software update check', '', '10.0.1.3', 'low'),
];

export const tableOfDay = (day, rows = ROUTINE) => alertTable(onDay(day, rows));

export const memoryText = (open, memory?) => writeMemory(learnCase(open.picture, memory)).text();

/** The memory's file after each export has been a case of its own. An export is a file, or a list of them. */
export async function remember(exports, memory?) {
  for (const files of exports) memory = await memoryText(await caseOf(...[files].flat(), ...(memory ? [memory] : [])));
  return memory;
}

export const rememberDays = (count, rows = ROUTINE) =>
  remember(Array.from({ length: count }, (_, day) => tableOfDay(day, rows)));
