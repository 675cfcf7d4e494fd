// The site's memory as a file.
import { z } from 'zod';
import { SEVERITIES } from '../model/alerts';
import { parseArrayJson, writeArrayJson } from '../model/array-json';
import { InputError } from '../model/errors';
import { LIMITS } from '../model/limits';
import { sightingHours, type Memory } from '../model/memory';
import { byteSize } from '../model/words';
import { NONE } from '../table/columns';

const FORMAT = 'greychain-memory';
const VERSION = 1;

const integers = z.instanceof(Int32Array);
const naturals = z.instanceof(Uint32Array);
const words = z.array(z.string());

const schema = z.object({
  sites: words,
  threats: z.array(z.object({ name: z.string(), attack: words, classes: words })).max(LIMITS.memoryThreats),
  ends: z.array(z.union([z.string(), z.object({ account: z.string() })])),
  series: z.object({
    site: integers,
    threat: integers,
    source: integers,
    target: integers,
    severity: z.instanceof(Uint8Array),
    firstDay: integers,
    forgottenUntil: integers,
  }),
  days: z.array(z.object({ day: z.int(), series: naturals, sightings: naturals })),
});

export const writeMemory = (memory: Memory): Blob => writeArrayJson({ format: FORMAT, version: VERSION, ...memory });

/** When the format changes, older files are migrated here. */
export async function readMemory(blob: Blob): Promise<Memory> {
  if (blob.size > LIMITS.wholeFileBytes)
    throw new InputError(`it is over the limit of ${byteSize(LIMITS.wholeFileBytes)} for a site’s memory`);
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

function isConsistent({ sites, threats, ends, series, days }: Memory): boolean {
  const count = series.site.length;
  function isWithin(column: ArrayLike<number>, least: number, bound: number): boolean {
    for (let at = 0; at < column.length; at++) if (column[at] < least || column[at] >= bound) return false;
    return true;
  }
  return (
    Object.values(series).every(({ length }: ArrayLike<number>) => length === count) &&
    isWithin(series.site, 0, sites.length) &&
    isWithin(series.threat, 0, threats.length) &&
    isWithin(series.source, NONE, ends.length) &&
    isWithin(series.target, 0, ends.length) &&
    isWithin(series.severity, 0, SEVERITIES.length) &&
    days.every(
      (day, i) =>
        day.day > (days[i - 1]?.day ?? -Infinity) &&
        day.series.length === day.sightings.length &&
        isWithin(day.series, 0, count) &&
        day.sightings.every(sightingHours),
    )
  );
}
