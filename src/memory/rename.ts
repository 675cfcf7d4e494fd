// A device may be an address in one case and a name in the next, or be spelled otherwise. Its past follows its name.
import type { FoldedAlerts } from '../analysis/fold';
import { parseIdentifier } from '../model/address';
import { EMPTY_MEMORY, type SiteMemory, type RememberedEnd } from '../model/memory';
import { runAtOnce } from '../model/task';
import { NONE } from '../table/columns';
import { resolveSeries } from './remembered-files';
import { MemoryBuilder } from './builder';
import { compactMemory } from './compact';
import { toEndKey, toRememberedEnd } from './ends';
import { ENTITY_COLUMNS } from './series-entities';
import { addSighting, packDay, type SightingsByDay } from './sightings';

/** New names, by site and old name. */
export type EndRenames = ReadonlyMap<string, string>;

const toKey = (site: string, end: RememberedEnd): string => `${site}\0${toEndKey(end)}`;

/** The ends of the case's memory that the case knows by another name. A name is never replaced by an address, which may be leased. */
export function listRenames(memory: SiteMemory, folded: FoldedAlerts): EndRenames {
  const { source, target } = resolveSeries(memory, folded);
  const { series, sites, ends } = memory;
  const renames = new Map<string, string>();
  const lastDevice = new Int32Array(ends.length).fill(NONE);
  function noteRename(id: number, end: number, device: number): void {
    if (end === NONE || device === lastDevice[end]) return;
    lastDevice[end] = device;
    const name = toRememberedEnd(folded.directory, device);
    if (name !== ends[end] && typeof name === 'string' && parseIdentifier(name)?.kind === 'name')
      renames.set(toKey(sites[series.site[id]], ends[end]), name);
  }
  for (let id = 0; id < target.length; id++) {
    if (target[id] === NONE) continue;
    noteRename(id, series.target[id], target[id]);
    noteRename(id, series.source[id], source[id] === NONE ? target[id] : source[id]);
  }
  return renames;
}

export function renameEnds(memory: SiteMemory, renames: EndRenames): SiteMemory {
  if (!renames.size) return memory;
  const { series, sites, ends } = memory;
  const builder = new MemoryBuilder(EMPTY_MEMORY);
  const threats = memory.threats.map((threat) => builder.addThreat(threat));
  const ids = series.site.map((place, old) => {
    const site = sites[place];
    const registerEnd = (end: number): number =>
      end === NONE ? NONE : builder.addEnd(renames.get(toKey(site, ends[end])) ?? ends[end]);
    const source = registerEnd(series.source[old]);
    const target = registerEnd(series.target[old]);
    const id = builder.addSeries(site, threats[series.threat[old]], source === target ? NONE : source, target);
    builder.recordBurst(id, series.firstDay[old], series.severity[old]);
    builder.recordPeak(id, series.peak[old]);
    for (const column of ENTITY_COLUMNS)
      if (series[column][old] !== NONE) builder.recordEntity(id, column, memory.entities[series[column][old]]);
    builder.forgetUntil(id, series.forgottenUntil[old]);
    builder.recordDismissal(id, series.dismissedBy[old]);
    return id;
  });
  const merged: SightingsByDay = new Map();
  for (const { day, series: seen, sightings } of memory.days)
    seen.forEach((old, at) => addSighting(merged, day, ids[old], sightings[at]));
  const days = Array.from(merged, ([day, sightings]) => packDay(day, sightings));
  return runAtOnce(compactMemory({ ...memory, ...builder.finish(), days }));
}
