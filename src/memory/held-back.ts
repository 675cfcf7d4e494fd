// An attack must not become normal by going on. So when a source begins something new that could be a step of one, the
// memory holds it back until analysts have twice closed it as harmless. This follows from the sightings alone. Which
// chains were raised would depend on how the alerts were cut into exports, and on their order.
import { ENOUGH_DAYS } from '../analysis/constants';
import { SEVERITY } from '../model/alerts';
import type { SiteMemory } from '../model/memory';
import { lowerBound, NONE } from '../table/columns';
import { listAcceptances, numberActivities } from './acceptances';

/** Two new threats on one device belong together if they begin within this many of the memory's days. */
const TOGETHER_WITHIN_DAYS = 2;
const FOR_EVER = 2 ** 31 - 1;

/** For each series, the last day that is held back, or 0. */
export function findHeldBackUntil(memory: SiteMemory): Int32Array {
  const activities = numberActivities(memory.series);
  const newcomers = findNewcomers(memory, activities);
  const isAccompanied = createCompanionTest(memory, newcomers);
  const { severity } = memory.series;
  const until = new Int32Array(activities.length);
  for (const id of newcomers) if (severity[id] >= SEVERITY.high || isAccompanied(id)) until[activities[id]] = FOR_EVER;

  const acceptances = listAcceptances(memory);
  for (const { series, coversAllTargets, from } of acceptances)
    if (coversAllTargets) until[activities[series]] = Math.min(until[activities[series]], from - 1);
  for (const id of newcomers) until[id] = until[activities[id]];
  for (const { series, from } of acceptances) until[series] = Math.min(until[series], from - 1);
  return until;
}

/** The series of the activities that began after their site's first days, which show what is there anyway. */
function findNewcomers({ sites, days, series }: SiteMemory, activities: Int32Array): number[] {
  const { site, firstDay } = series;
  const siteStarts = new Int32Array(sites.length).fill(FOR_EVER);
  const activityStarts = firstDay.slice();
  for (let id = 0; id < site.length; id++) {
    if (firstDay[id] < siteStarts[site[id]]) siteStarts[site[id]] = firstDay[id];
    if (firstDay[id] < activityStarts[activities[id]]) activityStarts[activities[id]] = firstDay[id];
  }
  const findDayIndex = (day: number): number => lowerBound(days.length, (at) => days[at].day, day);
  const newFrom = siteStarts.map((day) => days.at(findDayIndex(day) + ENOUGH_DAYS)?.day ?? FOR_EVER);
  const newcomers: number[] = [];
  for (let id = 0; id < site.length; id++) if (activityStarts[activities[id]] >= newFrom[site[id]]) newcomers.push(id);
  return newcomers;
}

/** Tells whether a newcomer of another threat began on one of a newcomer's devices at about the same time. */
function createCompanionTest(memory: SiteMemory, newcomers: number[]): (id: number) => boolean {
  const { threat, source, target, firstDay } = memory.series;
  const dayIndexes = new Map(memory.days.map(({ day }, index) => [day, index]));
  const rowLength = memory.days.length + 2 * TOGETHER_WITHIN_DAYS;
  const columns = new Uint8Array(firstDay.length);
  for (const id of newcomers) columns[id] = TOGETHER_WITHIN_DAYS + (dayIndexes.get(firstDay[id]) ?? 0);
  const locate = (end: number, id: number): number => end * rowLength + columns[id];

  // For each end and day: 0 if no threat began there, the threat's number plus 1 if one did, and NONE if several did.
  const beginnings = new Int16Array(memory.ends.length * rowLength);
  function addBeginning(end: number, id: number): void {
    const at = locate(end, id);
    beginnings[at] = beginnings[at] === 0 || beginnings[at] === threat[id] + 1 ? threat[id] + 1 : NONE;
  }
  function hasOtherBeginning(end: number, id: number): boolean {
    const middle = locate(end, id);
    for (let at = middle - TOGETHER_WITHIN_DAYS; at <= middle + TOGETHER_WITHIN_DAYS; at++)
      if (beginnings[at] !== 0 && beginnings[at] !== threat[id] + 1) return true;
    return false;
  }
  for (const id of newcomers) {
    addBeginning(target[id], id);
    if (source[id] !== NONE) addBeginning(source[id], id);
  }
  return (id) => hasOtherBeginning(target[id], id) || (source[id] !== NONE && hasOtherBeginning(source[id], id));
}
