import type { DBSchema } from 'idb';
import type { Cipher } from './cipher';
import { createDatabaseOpener } from './database';

interface Stores extends DBSchema {
  records: { key: [group: string, name: string]; value: unknown };
}

// A database of their own, so that they never wait behind a large case.
const openDatabase = createDatabaseOpener<Stores>('greychain records', ['records']);

/** A group of small values that belong to no one case. */
export class RecordStore<T> {
  constructor(
    private readonly group: string,
    private readonly cipher?: Cipher,
  ) {}

  async listNames(): Promise<string[]> {
    return (await (await openDatabase()).getAllKeys('records', this.range)).map(([, name]) => name);
  }

  async get(name: string): Promise<T | undefined> {
    const value = await (await openDatabase()).get('records', [this.group, name]);
    if (value === undefined || !this.cipher) return value as T | undefined;
    return (await this.cipher.decryptJson(value as Blob, `${this.group}/${name}`)) as T;
  }

  /** It is on disk when this returns. */
  async put(name: string, value: T): Promise<void> {
    const stored = (await this.cipher?.encryptJson(value, `${this.group}/${name}`)) ?? value;
    const transaction = (await openDatabase()).transaction('records', 'readwrite', { durability: 'strict' });
    await Promise.all([transaction.store.put(stored, [this.group, name]), transaction.done]);
  }

  async delete(name: string): Promise<void> {
    await (await openDatabase()).delete('records', [this.group, name]);
  }

  async clear(): Promise<void> {
    await (await openDatabase()).delete('records', this.range);
  }

  private get range(): IDBKeyRange {
    return IDBKeyRange.bound([this.group], [this.group, []]);
  }
}
