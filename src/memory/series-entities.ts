// The account and the file that the memory keeps for each series, so that they link steps across cases too.
import { EntityIndex } from '../analysis/entities';
import type { FoldedAlerts } from '../analysis/fold';
import type { Bursts } from '../model/bursts';
import { ENTITY_TYPES, getEntity, type EntityTable, type EntityType } from '../model/entity';
import type { SiteMemory } from '../model/memory';
import { visitIndexes, type Pausable } from '../model/task';
import { NONE, resizeColumn } from '../table/columns';
import { distinct } from '../table/sets';

export const ENTITY_COLUMNS = ['account', 'file'] as const;
export type EntityColumn = (typeof ENTITY_COLUMNS)[number];

const COLUMN_BY_TYPE: Partial<Record<EntityType, EntityColumn>> = { account: 'account', file: 'file', hash: 'file' };
/** Enough for a SHA-256. A longer value is left out, so that alerts cannot make the memory large. */
const MAX_VALUE_BYTES = 64;

/** The two halves of an entity's key in hexadecimal, its type and its value. */
export const ENTITY_PATTERN = new RegExp(`^([0-9a-f]{8})([0-9a-f]{8}) (${ENTITY_TYPES.join('|')}) (.*)$`, 's');

function formatEntity(table: EntityTable, entity: number): string {
  const formatHalf = (at: number): string => (table.key[at] >>> 0).toString(16).padStart(8, '0');
  const { type, value } = getEntity(table, entity);
  return `${formatHalf(2 * entity)}${formatHalf(2 * entity + 1)} ${type} ${value}`;
}

/**
 * Visits the entities that each series of the case may keep. Of several, the one with the lowest key stays, so that it
 * does not matter how the alerts were cut into exports.
 */
export function* visitSeriesEntities(
  { files, burstByAlert, bursts }: FoldedAlerts,
  visit: (series: number, column: EntityColumn, entity: string) => void,
): Pausable<void> {
  if (!files.some(({ table }) => table.entities)) return;
  const createKeys = (): Float64Array => new Float64Array(bursts.seriesCount).fill(Infinity);
  const lowestKeys = { account: createKeys(), file: createKeys() };
  for (const { table, firstAlert } of files) {
    const { entities } = table;
    if (!entities) continue;
    const { type, key, textEnd, mentions, mentionEnd } = entities;
    yield* visitIndexes(mentionEnd.length, (row) => {
      const burst = burstByAlert[firstAlert + row];
      if (burst === NONE) return;
      const series = bursts.series[burst];
      for (let mention = row ? mentionEnd[row - 1] : 0; mention < mentionEnd[row]; mention++) {
        const entity = mentions[mention];
        const column = COLUMN_BY_TYPE[ENTITY_TYPES[type[entity]]];
        const isTooLong = textEnd[entity] - (entity ? textEnd[entity - 1] : 0) > MAX_VALUE_BYTES;
        if (!column || isTooLong || key[2 * entity] >>> 0 >= lowestKeys[column][series]) continue;
        lowestKeys[column][series] = key[2 * entity] >>> 0;
        visit(series, column, formatEntity(entities, entity));
      }
    });
  }
}

/** The case's entities with those of its earlier steps, which are the last of `bursts` and of these series of the memory. */
export function indexEntitiesWithSteps(
  memory: SiteMemory,
  folded: FoldedAlerts,
  bursts: Bursts,
  stepSeries: Int32Array,
): EntityIndex {
  const named = Array.from(stepSeries, (id) =>
    ENTITY_COLUMNS.map((column) => memory.series[column][id]).filter((entity) => entity !== NONE),
  );
  if (!named.some(({ length }) => length)) return folded.entities;
  // Each step stands as one alert of a further file.
  const firstAlert = folded.burstByAlert.length;
  const count = bursts.start.length;
  const burstByAlert = resizeColumn(folded.burstByAlert, firstAlert + named.length);
  for (let step = 0; step < named.length; step++) burstByAlert[firstAlert + step] = count - named.length + step;
  const [file] = folded.remembered;
  const table = { ...file.table, entities: tabulateEntities(memory.entities, named) };
  const files = [...folded.files, { ...file, table, firstAlert, repeats: 0 }];
  return new EntityIndex({ files, burstByAlert, bursts: { ...bursts, count } }, folded.entities);
}

function tabulateEntities(all: string[], rows: number[][]): EntityTable {
  const used = distinct(rows.flat());
  const places = new Map(used.map((entity, place) => [entity, place]));
  const parts = used.map((entity) => ENTITY_PATTERN.exec(all[entity])?.slice(1) ?? []);
  const encoder = new TextEncoder();
  const values = parts.map(([, , , value]) => [...encoder.encode(value)]);
  function listEnds(lists: number[][]): Uint32Array {
    let end = 0;
    return Uint32Array.from(lists, ({ length }) => (end += length));
  }
  return {
    count: used.length,
    type: Uint8Array.from(parts, ([, , type]) => ENTITY_TYPES.indexOf(type as EntityType)),
    key: Int32Array.from(parts.flatMap(([high, low]) => [parseInt(high, 16), parseInt(low, 16)])),
    text: Uint8Array.from(values.flat()),
    textEnd: listEnds(values),
    mentions: Uint32Array.from(rows.flat(), (entity) => places.get(entity) ?? 0),
    mentionEnd: listEnds(rows),
  };
}
