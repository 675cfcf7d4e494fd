import { learnCase, writeMemory } from '../engine/memory';
import { createTestCase, exportReport, formatAlertCsv } from './engine';
import { MINUTES_PER_DAY, PLANT_INVENTORY } from './small-plant';

export const formatDay = (rows, day) =>
  formatAlertCsv(rows.filter(([minute]) => Math.floor(minute / MINUTES_PER_DAY) === day));

/** Each day as a case of its own, which starts with the memory of those before. */
export async function feedDays(rows, days) {
  const reports = [];
  let files = [];
  let memory;
  for (const day of days) {
    const open = await createTestCase(formatDay(rows, day), PLANT_INVENTORY, ...files);
    reports.push(await exportReport(open));
    memory = learnCase(open.snapshot, memory);
    files = [await writeMemory(memory).text()];
  }
  return { reports, last: reports.at(-1), memory: files[0] };
}
export const listDaysUpTo = (last) => Array.from({ length: last + 1 }, (_, day) => day);
