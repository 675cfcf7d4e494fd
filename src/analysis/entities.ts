import { getEntity, ENTITY_TYPES, type Entity, type EntityTable } from '../model/entity';
import { LIMITS } from '../model/limits';
import { lowerBound, NONE } from '../table/columns';
import { RowGroups } from '../table/groups';
import { TupleIndex } from '../table/tuple-index';
import { OCCASION } from './constants';
import type { FoldedBursts } from './folded-bursts';

interface EntityFile {
  table: EntityTable;
  firstAlert: number;
  /** The files' entities are numbered end to end, and this is where this file's begin. */
  firstEntity: number;
}

/** How widely an entity is found. One that is on many devices or occasions, such as `system`, links nothing. */
export interface EntitySpread {
  devices: number;
  occasions: number;
}

/** The accounts, files and other entities of a case. Each goes by its number in the first file that names it. */
export class EntityIndex {
  private readonly files: EntityFile[] = [];
  private readonly ids: Int32Array;
  private groups?: RowGroups;

  constructor(private readonly folded: FoldedBursts) {
    let total = 0;
    for (const { table, firstAlert } of folded.files) {
      if (table.entities) this.files.push({ table: table.entities, firstAlert, firstEntity: total });
      total += table.entities?.count ?? 0;
    }
    this.ids = numberEntities(this.files, total);
  }

  /** A burst's entities by type, in an order that depends on their values alone. */
  listInBurst(burst: number): number[] {
    if (!this.files.length || burst >= this.folded.bursts.count) return [];
    const found = new Set<number>();
    for (const alert of this.listAlerts(burst)) for (const id of this.listInAlert(alert)) found.add(id);
    const keyed = Array.from(found, (id) => {
      const { table, firstEntity } = this.findFile(id);
      return { id, type: table.type[id - firstEntity], key: table.key[2 * (id - firstEntity)] };
    });
    keyed.sort((a, b) => a.type - b.type || a.key - b.key);
    return keyed.slice(0, LIMITS.burstEntities).map(({ id }) => id);
  }

  private listAlerts(burst: number): Uint32Array {
    this.groups ??= new RowGroups(this.folded.burstByAlert, this.folded.bursts.count);
    return this.groups.getRows(burst);
  }

  private listInAlert(alert: number): number[] {
    const { files } = this;
    const at = lowerBound(files.length, (i) => files[i].firstAlert, alert + 1) - 1;
    if (at < 0) return [];
    const { table, firstAlert, firstEntity } = files[at];
    const row = alert - firstAlert;
    if (row >= table.mentionEnd.length) return [];
    const mentions = table.mentions.subarray(row ? table.mentionEnd[row - 1] : 0, table.mentionEnd[row]);
    return Array.from(mentions, (entity) => this.ids[firstEntity + entity]);
  }

  getEntity(id: number): Entity {
    const { table, firstEntity } = this.findFile(id);
    return getEntity(table, id - firstEntity);
  }

  isAccount(id: number): boolean {
    const { table, firstEntity } = this.findFile(id);
    return ['account', 'mailbox'].includes(ENTITY_TYPES[table.type[id - firstEntity]]);
  }

  /** Counts only for the entities asked about, since a case may hold millions. */
  measureSpread(wanted: number[], actors: Int32Array): Map<number, EntitySpread> {
    if (!wanted.length) return new Map();
    const { burstByAlert, bursts } = this.folded;
    const places = new Int32Array(this.ids.length).fill(NONE);
    wanted.forEach((id, place) => (places[id] = place));
    const devices = new DistinctCounter(wanted.length);
    const occasions = new DistinctCounter(wanted.length);
    for (const { table, firstAlert, firstEntity } of this.files) {
      for (let row = 0, mention = 0; row < table.mentionEnd.length; row++) {
        const burst = burstByAlert[firstAlert + row];
        for (; mention < table.mentionEnd[row]; mention++) {
          const place = places[this.ids[firstEntity + table.mentions[mention]]];
          if (place === NONE || burst === NONE) continue;
          devices.add(place, actors[burst]);
          occasions.add(place, Math.floor(bursts.start[burst] / OCCASION));
        }
      }
    }
    return new Map(wanted.map((id, at) => [id, { devices: devices.counts[at], occasions: occasions.counts[at] }]));
  }

  private findFile(id: number): EntityFile {
    const { files } = this;
    return files[lowerBound(files.length, (at) => files[at].firstEntity, id + 1) - 1];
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

function numberEntities(files: EntityFile[], total: number): Int32Array {
  const ids = new Int32Array(total);
  for (let id = 0; id < total; id++) ids[id] = id;
  if (files.length < 2) return ids;
  const keys = new TupleIndex(total);
  const firstWithKey = new Int32Array(total);
  for (const { table, firstEntity } of files) {
    for (let entity = 0; entity < table.count; entity++) {
      const { size } = keys;
      const key = keys.add(table.key[2 * entity], table.key[2 * entity + 1]);
      if (key === size) firstWithKey[key] = firstEntity + entity;
      ids[firstEntity + entity] = firstWithKey[key];
    }
  }
  return ids;
}
