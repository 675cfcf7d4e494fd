import { getEntity, ENTITY_TYPES, type Entity, type EntityTable } from '../model/entity';
import { LIMITS } from '../model/limits';
import { lowerBound, NONE } from '../table/columns';
import { RowGroups } from '../table/groups';
import { TupleIndex } from '../table/tuple-index';
import { OCCASION } from './constants';
import type { FoldedAlerts } from './fold';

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

  constructor(private readonly folded: Pick<FoldedAlerts, 'files' | 'bursts' | 'burstByAlert'>) {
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
  measureSpread(wanted: Iterable<number>, actors: Int32Array): Map<number, EntitySpread> {
    const spreads = new Map(Array.from(wanted, (id) => [id, { devices: 0, occasions: 0 }]));
    const isWanted = new Uint8Array(this.ids.length);
    for (const id of spreads.keys()) isWanted[id] = 1;
    const { burstByAlert: burstOf, bursts } = this.folded;
    const onDevice = new TupleIndex();
    const onOccasion = new TupleIndex();
    for (const { table, firstAlert, firstEntity } of this.files) {
      for (let row = 0, mention = 0; row < table.mentionEnd.length; row++) {
        const burst = burstOf[firstAlert + row];
        for (; mention < table.mentionEnd[row]; mention++) {
          const id = this.ids[firstEntity + table.mentions[mention]];
          if (!isWanted[id] || burst === NONE) continue;
          onDevice.add(id, actors[burst]);
          onOccasion.add(id, Math.floor(bursts.start[burst] / OCCASION));
        }
      }
    }
    for (const [pairs, measure] of [
      [onDevice, 'devices'],
      [onOccasion, 'occasions'],
    ] as const) {
      for (let pair = 0; pair < pairs.size; pair++) {
        const spread = spreads.get(pairs.getElement(pair, 0));
        if (spread) spread[measure]++;
      }
    }
    return spreads;
  }

  private findFile(id: number): EntityFile {
    const { files } = this;
    return files[lowerBound(files.length, (at) => files[at].firstEntity, id + 1) - 1];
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
