// The site's memory as a file.
import { z } from 'zod';
import { SEVERITIES } from '../model/alerts';
import { parseArrayJson, writeArrayJsonWithPauses } from '../model/array-json';
import { runAtOnce, type Pausable } from '../model/task';
import { InputError } from '../model/errors';
import { LIMITS } from '../model/limits';
import {
  SENSOR_KINDS,
  getSightingHours,
  getSightingMinute,
  type SiteMemory,
  type RememberedDay,
} from '../model/memory';
import { DAY } from '../model/time';
import { formatBytes } from '../model/format';
import { NONE } from '../table/columns';
import { distinct } from '../table/sets';
import { toEndKey } from './ends';
import { compareSeries } from './compact';
import { ENTITY_PATTERN } from './series-entities';

const FORMAT = 'greychain-memory';
const VERSION = 1;

// zod would otherwise try to compile its checks with `eval`, which the page's policy forbids.
z.config({ jitless: true });

const LAST_TIME = Date.UTC(9999, 0);
const LAST_DAY = LAST_TIME / DAY;
const time = z.number().min(-LAST_TIME).max(LAST_TIME);
const int32Column = z.instanceof(Int32Array);
const uint32Column = z.instanceof(Uint32Array);
const strings = z.array(z.string());

const schema = z.object({
  sites: strings,
  threats: z.array(z.object({ name: z.string(), attack: strings, classes: strings })).max(LIMITS.memoryThreats),
  ends: z.array(z.union([z.string(), z.object({ account: z.string() })])),
  entities: z.array(z.string().regex(ENTITY_PATTERN)),
  series: z
    .object({
      site: int32Column,
      threat: int32Column,
      source: int32Column,
      target: int32Column,
      severity: z.instanceof(Uint8Array),
      peak: uint32Column,
      account: int32Column,
      file: int32Column,
      firstDay: int32Column,
      forgottenUntil: int32Column,
      dismissedBy: int32Column.optional(),
    })
    .transform(({ dismissedBy, ...series }) => ({
      ...series,
      dismissedBy: dismissedBy ?? new Int32Array(series.site.length),
    })),
  days: z
    .array(z.object({ day: z.int().min(-LAST_DAY).max(LAST_DAY), series: uint32Column, sightings: uint32Column }))
    .max(LIMITS.memoryDays),
  compromises: z.array(
    z.object({
      type: z.enum(['host', 'account']),
      site: z.string(),
      ids: strings.min(1),
      entry: z.string(),
      at: time,
      by: z.string(),
      incident: z.object({ title: z.string(), since: time, firstConfirmed: time.optional() }).optional(),
    }),
  ),
  sensors: z.array(
    z.object({
      site: z.string(),
      kind: z.enum(SENSOR_KINDS),
      name: z.string(),
      hours: int32Column,
      alerts: uint32Column,
    }),
  ),
});

export const writeMemoryWithPauses = ({
  sites,
  threats,
  ends,
  entities,
  series,
  days,
  compromises,
  sensors,
}: SiteMemory): Pausable<Blob> =>
  writeArrayJsonWithPauses({
    format: FORMAT,
    version: VERSION,
    sites,
    threats,
    ends,
    entities,
    series,
    days,
    compromises,
    sensors,
  });

export const writeMemory = (memory: SiteMemory): Blob => runAtOnce(writeMemoryWithPauses(memory));

/** When the format changes, older files are migrated here. */
export async function readMemory(blob: Blob): Promise<SiteMemory> {
  if (blob.size > LIMITS.wholeFileBytes)
    throw new InputError(`it is over the limit of ${formatBytes(LIMITS.wholeFileBytes)} for a site’s memory`);
  const text = await blob.text();
  let value: { format?: unknown; version?: unknown } | null;
  try {
    value = parseArrayJson(text) as typeof value;
  } catch {
    throw new InputError('it is not a site’s memory, or one that is cut off');
  }
  if (value?.format !== FORMAT) throw new InputError('it is not a site’s memory that Greychain has saved');
  if (Number(value.version) > VERSION) throw new InputError('it is a site’s memory from a newer Greychain');
  const { data } = schema.safeParse(value);
  if (!data || !isConsistent(data)) throw new InputError('it is a site’s memory that is damaged');
  return data;
}

const isWithin = (value: number, min: number, bound: number): boolean => value >= min && value < bound;

function isAscending(column: ArrayLike<number>): boolean {
  for (let at = 1; at < column.length; at++) if (column[at] <= column[at - 1]) return false;
  return true;
}

const isUnique = (keys: string[]): boolean => distinct(keys).length === keys.length;

function hasValidSeries({ sites, threats, ends, entities, series }: SiteMemory): boolean {
  const { site, threat, source, target, severity, peak, account, file, firstDay } = series;
  for (let id = 0; id < site.length; id++) {
    const isValid =
      isWithin(site[id], 0, sites.length) &&
      isWithin(threat[id], 0, threats.length) &&
      isWithin(source[id], NONE, ends.length) &&
      isWithin(target[id], 0, ends.length) &&
      isWithin(account[id], NONE, entities.length) &&
      isWithin(file[id], NONE, entities.length) &&
      isWithin(firstDay[id], -LAST_DAY, LAST_DAY) &&
      severity[id] < SEVERITIES.length &&
      peak[id] > 0;
    if (!isValid || (id > 0 && compareSeries(series, id - 1, id) >= 0)) return false;
  }
  return true;
}

/** In one pass, since nearly all of a large memory is its days. */
function isValidDay({ series, sightings }: RememberedDay, seriesCount: number): boolean {
  let previous = NONE;
  for (let at = 0; at < series.length; at++) {
    if (series[at] <= previous || !getSightingHours(sightings[at]) || getSightingMinute(sightings[at]) >= 60)
      return false;
    previous = series[at];
  }
  return series.length === sightings.length && previous < seriesCount;
}

function isConsistent(memory: SiteMemory): boolean {
  const { sites, ends, series, days, sensors } = memory;
  const count = series.site.length;
  return (
    isUnique(sites) &&
    isUnique(ends.map(toEndKey)) &&
    Object.values(series).every(({ length }: ArrayLike<number>) => length === count) &&
    hasValidSeries(memory) &&
    isAscending(days.map(({ day }) => day)) &&
    days.every((day) => isValidDay(day, count)) &&
    sensors.every(({ hours, alerts }) => hours.length === alerts.length && isAscending(hours))
  );
}
