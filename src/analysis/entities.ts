import { getEntity, ENTITY_TYPES, type Entity, type EntityTable } from '../model/entity';
import { LIMITS } from '../model/limits';
import { ensureCapacity, lowerBound, NONE } from '../table/columns';
import { getOrCreate, memoize } from '../table/groups';
import { TupleIndex } from '../table/tuple-index';
import { findRows } from './burst-index';
import { OCCASION } from './constants';
import type { FoldedBursts } from './folded-bursts';

/** How widely an entity is found. One that is on many devices or occasions, such as `system`, links nothing. */
export interface EntitySpread {
  devices: number;
  occasions: number;
}

/** Numbers the tables' entities end to end. Each goes by its number in the first table that names it. */
class EntityNumbers {
  total = 0;
  private readonly tables: { table: EntityTable; first: number }[] = [];
  private readonly keys = new TupleIndex();
  private idByKey = new Int32Array();

  /** The id of each of a table's entities. */
  readonly getIds = memoize((table: EntityTable): Int32Array => {
    const first = this.total;
    this.total += table.count;
    this.tables.push({ table, first });
    const ids = new Int32Array(table.count);
    // The only file of a case may have millions, and needs no keys.
    if (this.tables.length === 1) for (let entity = 0; entity < ids.length; entity++) ids[entity] = entity;
    if (this.tables.length === 2) this.identify(this.tables[0].table, 0, this.getIds(this.tables[0].table));
    if (this.tables.length >= 2) this.identify(table, first, ids);
    return ids;
  });

  locate(id: number): { table: EntityTable; entity: number } {
    const { table, first } = this.tables[lowerBound(this.tables.length, (at) => this.tables[at].first, id + 1) - 1];
    return { table, entity: id - first };
  }

  private identify({ count, key }: EntityTable, first: number, ids: Int32Array): void {
    this.idByKey = ensureCapacity(this.idByKey, this.keys.size + count);
    for (let entity = 0; entity < count; entity++) {
      const { size } = this.keys;
      const known = this.keys.add(key[2 * entity], key[2 * entity + 1]);
      if (known === size) this.idByKey[known] = first + entity;
      ids[entity] = this.idByKey[known];
    }
  }
}

/** Each verdict asks again for the entities of every confirmed step, so those of a burst this large are kept. */
const LEAST_ALERTS_TO_KEEP = 16;

/** The accounts, files and other entities of a case. Those of an `earlier` index keep their numbers. */
export class EntityIndex {
  private readonly numbers: EntityNumbers;
  private readonly files: { table: EntityTable; firstAlert: number; ids: Int32Array }[];
  private readonly getKnownSpreads = memoize((_actors: Int32Array) => new Map<number, EntitySpread>());
  private readonly listsByBurst = new Map<number, number[]>();

  constructor(
    private readonly folded: FoldedBursts,
    earlier?: EntityIndex,
  ) {
    this.numbers = earlier?.numbers ?? new EntityNumbers();
    this.files = folded.files.flatMap(({ table: { entities }, firstAlert }) =>
      entities ? { table: entities, firstAlert, ids: this.numbers.getIds(entities) } : [],
    );
  }

  /** A burst's entities by type, in an order that depends on their values alone. */
  listInBurst(burst: number): number[] {
    const { burstByAlert, bursts } = this.folded;
    if (!this.files.length || burst >= bursts.count) return [];
    const alerts = findRows(burstByAlert, bursts.count, burst);
    if (alerts.length < LEAST_ALERTS_TO_KEEP) return this.listInAlerts(alerts);
    return [...getOrCreate(this.listsByBurst, burst, () => this.listInAlerts(alerts))];
  }

  private listInAlerts(alerts: Uint32Array): number[] {
    const found = new Set<number>();
    for (const alert of alerts) this.addEntities(alert, found);
    const keyed = Array.from(found, (id) => {
      const { table, entity } = this.numbers.locate(id);
      return { id, type: table.type[entity], key: table.key[2 * entity] };
    });
    keyed.sort((a, b) => a.type - b.type || a.key - b.key);
    return keyed.slice(0, LIMITS.burstEntities).map(({ id }) => id);
  }

  private addEntities(alert: number, found: Set<number>): void {
    const { files } = this;
    const at = lowerBound(files.length, (i) => files[i].firstAlert, alert + 1) - 1;
    if (at < 0) return;
    const { table, firstAlert, ids } = files[at];
    const row = alert - firstAlert;
    if (row >= table.mentionEnd.length) return;
    for (let mention = row ? table.mentionEnd[row - 1] : 0; mention < table.mentionEnd[row]; mention++)
      found.add(ids[table.mentions[mention]]);
  }

  getEntity(id: number): Entity {
    const { table, entity } = this.numbers.locate(id);
    return getEntity(table, entity);
  }

  isAccount(id: number): boolean {
    const { table, entity } = this.numbers.locate(id);
    return ['account', 'mailbox'].includes(ENTITY_TYPES[table.type[entity]]);
  }

  /** Counts only for the entities asked about, since a case may hold millions, and only once for each. */
  measureSpread(wanted: number[], actors: Int32Array): Map<number, EntitySpread> {
    const known = this.getKnownSpreads(actors);
    const unknown = wanted.filter((id) => !known.has(id));
    if (unknown.length) this.countSpreads(unknown, actors).forEach((spread, at) => known.set(unknown[at], spread));
    return new Map(wanted.map((id) => [id, known.get(id) as EntitySpread]));
  }

  private countSpreads(wanted: number[], actors: Int32Array): EntitySpread[] {
    const { burstByAlert, bursts } = this.folded;
    const places = new Int32Array(this.numbers.total).fill(NONE);
    wanted.forEach((id, place) => (places[id] = place));
    const devices = new DistinctCounter(wanted.length);
    const occasions = new DistinctCounter(wanted.length);
    for (const { table, firstAlert, ids } of this.files) {
      for (let row = 0, mention = 0; row < table.mentionEnd.length; row++) {
        const burst = burstByAlert[firstAlert + row];
        for (; mention < table.mentionEnd[row]; mention++) {
          const place = places[ids[table.mentions[mention]]];
          if (place === NONE || burst === NONE) continue;
          devices.add(place, actors[burst]);
          occasions.add(place, Math.floor(bursts.start[burst] / OCCASION));
        }
      }
    }
    return wanted.map((_, at) => ({ devices: devices.counts[at], occasions: occasions.counts[at] }));
  }
}

/** Counts the different values that each key is seen with. */
class DistinctCounter {
  readonly counts: Uint32Array;
  private readonly latest: Int32Array;
  private readonly pairs = new TupleIndex();

  constructor(keyCount: number) {
    this.counts = new Uint32Array(keyCount);
    this.latest = new Int32Array(keyCount).fill(NONE);
  }

  add(key: number, value: number): void {
    if (this.latest[key] === value) return;
    this.latest[key] = value;
    const { size } = this.pairs;
    if (this.pairs.add(key, value) === size) this.counts[key]++;
  }
}
