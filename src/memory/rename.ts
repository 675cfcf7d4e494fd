// A device may be an address in one case and a name in the next, or be spelled otherwise. Its past follows its name.
import type { Folded } from '../analysis/fold';
import { parseIdentifier } from '../model/address';
import { EMPTY_MEMORY, type Memory, type RememberedEnd } from '../model/memory';
import { NONE } from '../table/columns';
import { resolveSeries } from './as-alerts';
import { endKey, MemoryBuilder, nameEnd } from './builder';
import { compact } from './compact';
import { addSighting, packDay, type Sightings } from './sightings';

/** New names, by site and old name. */
export type Renames = ReadonlyMap<string, string>;

const toKey = (site: string, end: RememberedEnd): string => `${site}\0${endKey(end)}`;

/** The ends of the case's memory that the case knows by another name. A name never gives way to a passing address. */
export function listRenames(memory: Memory, folded: Folded): Renames {
  const { source, target } = resolveSeries(memory, folded);
  const { series, sites, ends } = memory;
  const renames = new Map<string, string>();
  const lastDevice = new Int32Array(ends.length).fill(NONE);
  function compare(id: number, end: number, device: number): void {
    if (end === NONE || device === lastDevice[end]) return;
    lastDevice[end] = device;
    const name = nameEnd(folded.directory, device);
    if (name !== ends[end] && typeof name === 'string' && parseIdentifier(name)?.kind === 'name')
      renames.set(toKey(sites[series.site[id]], ends[end]), name);
  }
  for (let id = 0; id < target.length; id++) {
    if (target[id] === NONE) continue;
    compare(id, series.target[id], target[id]);
    compare(id, series.source[id], source[id] === NONE ? target[id] : source[id]);
  }
  return renames;
}

export function renameEnds(memory: Memory, renames: Renames): Memory {
  if (!renames.size) return memory;
  const { series, sites, ends } = memory;
  const builder = new MemoryBuilder(EMPTY_MEMORY);
  const threats = memory.threats.map((threat) => builder.addThreat(threat));
  const ids = series.site.map((place, old) => {
    const site = sites[place];
    const enter = (end: number): number =>
      end === NONE ? NONE : builder.addEnd(renames.get(toKey(site, ends[end])) ?? ends[end]);
    const source = enter(series.source[old]);
    const target = enter(series.target[old]);
    const id = builder.addSeries(site, threats[series.threat[old]], source === target ? NONE : source, target);
    builder.noteBurst(id, series.firstDay[old], series.severity[old]);
    builder.forgetUntil(id, series.forgottenUntil[old]);
    return id;
  });
  const merged: Sightings = new Map();
  for (const { day, series: seen, sightings } of memory.days)
    seen.forEach((old, at) => addSighting(merged, day, ids[old], sightings[at]));
  const days = Array.from(merged, ([day, sightings]) => packDay(day, sightings));
  return compact({ ...memory, ...builder.finish(), days });
}
