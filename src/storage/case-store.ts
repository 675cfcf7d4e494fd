import type { DBSchema, IDBPDatabase } from 'idb';
import type { StoredCase } from '../model/case';
import { InputError } from '../model/errors';
import type { Cipher } from './cipher';
import { createDatabaseOpener } from './database';

/** A source's parsed form. It only spares reading the text again, so one from another build or options is ignored. */
interface CachedParse<T> {
  /** The cache key of the build and the options that made it. */
  stamp: string;
  value: T;
}

interface Stores<T> extends DBSchema {
  /** A blob if it is encrypted. */
  cases: { key: string; value: StoredCase | Blob };
  /** Both by case id and source key. */
  texts: { key: [string, string]; value: Blob };
  parsed: { key: [string, string]; value: CachedParse<T> };
}

export interface CaseListing extends Pick<StoredCase, 'id' | 'name' | 'changed' | 'filed'> {
  /** The addresses of the files that it has from `greychain --follow`. */
  followed: string[];
}

const STORES = ['cases', 'texts', 'parsed'] as const;

/** No case has this id. */
const SPARE_COPY_KEY: [string, string] = ['', 'spare'];

const getCaseKeyRange = (id: string): IDBKeyRange => IDBKeyRange.bound([id], [id, []]);

export const isStorageFull = (error: unknown): boolean =>
  error instanceof DOMException && error.name === 'QuotaExceededError';

/** The cases in one of the browser's databases. With a cipher they are encrypted, and no parsed forms are kept. */
export class CaseStore<T> {
  private readonly openDatabase: () => Promise<IDBPDatabase<Stores<T>>>;

  constructor(
    name: string,
    private readonly cipher?: Cipher,
  ) {
    this.openDatabase = createDatabaseOpener<Stores<T>>(name, [...STORES]);
  }

  async listIds(): Promise<string[]> {
    return (await this.openDatabase()).getAllKeys('cases');
  }

  async list(): Promise<CaseListing[]> {
    const items: CaseListing[] = [];
    for (const id of await this.listIds()) {
      const damaged = { name: 'A damaged case', changed: 0, filed: undefined, feeds: [] };
      const { name, changed, filed, feeds = [] } = await this.loadUnchecked(id).catch(() => damaged);
      const followed = feeds.filter(({ kind }) => kind === 'command').map(({ address }) => address);
      items.push({ id, name, changed, filed, followed });
    }
    return items.sort((a, b) => b.changed - a.changed);
  }

  /** A crash or a full disk leaves the last saved state whole. */
  async save(stored: StoredCase, texts: ReadonlyMap<string, Blob>): Promise<void> {
    const { id } = stored;
    const record = (await this.cipher?.encryptJson(stored, id)) ?? stored;
    const storedKeys = await this.listTextKeys(id);
    const added = new Map<string, Blob>();
    for (const [key, text] of texts)
      if (!storedKeys.includes(key)) added.set(key, (await this.cipher?.encrypt(text, `${id}/${key}`)) ?? text);
    const removed = storedKeys.filter((key) => !texts.has(key));
    try {
      await this.write(id, record, added, removed);
    } catch (error) {
      if (!isStorageFull(error)) throw error;
      // Parsed forms can be computed again, so they are dropped to make room.
      await (await this.openDatabase()).clear('parsed');
      await this.write(id, record, added, removed);
    }
  }

  async load(id: string): Promise<StoredCase> {
    return (await import('./schema')).parseStoredCase(await this.loadUnchecked(id));
  }

  /** As it was stored, by whichever version. */
  async loadUnchecked(id: string): Promise<StoredCase> {
    const record = await (await this.openDatabase()).get('cases', id);
    if (!record) throw new InputError('it is not saved in this browser');
    return (this.cipher ? await this.cipher.decryptJson(record as Blob, id) : record) as StoredCase;
  }

  async listTextKeys(id: string): Promise<string[]> {
    return (await (await this.openDatabase()).getAllKeys('texts', getCaseKeyRange(id))).map(([, key]) => key);
  }

  async loadText(id: string, key: string): Promise<Blob> {
    const text = await (await this.openDatabase()).get('texts', [id, key]);
    if (!text) throw new InputError('the browser has lost one of its files');
    return this.cipher?.decrypt(text, `${id}/${key}`) ?? text;
  }

  async loadParsed(id: string, key: string, cacheKey: string): Promise<T | undefined> {
    if (this.cipher) return undefined;
    const parsed = await (await this.openDatabase()).get('parsed', [id, key]).catch(() => undefined);
    return parsed?.stamp === cacheKey ? parsed.value : undefined;
  }

  async saveParsed(id: string, key: string, parsed: CachedParse<T>): Promise<void> {
    if (!this.cipher) await (await this.openDatabase()).put('parsed', parsed, [id, key]);
  }

  /**
   * The browser copies a file that is stored, many times faster than a script can and with no help from this thread.
   * The record is deleted at once, and its bytes stay for as long as the blob is in use.
   */
  async makeSpareCopy(file: Blob): Promise<Blob | undefined> {
    const database = await this.openDatabase();
    const writing = database.transaction('texts', 'readwrite', { durability: 'relaxed' });
    const reading = database.transaction('texts', 'readwrite', { durability: 'relaxed' });
    const copy = reading.store.get(SPARE_COPY_KEY);
    const requests = [writing.store.put(file, SPARE_COPY_KEY), copy, reading.store.delete(SPARE_COPY_KEY)];
    writing.commit();
    reading.commit();
    await Promise.all([...requests, writing.done, reading.done]);
    return copy;
  }

  async delete(id: string): Promise<void> {
    const transaction = (await this.openDatabase()).transaction(STORES, 'readwrite');
    await Promise.all([
      transaction.objectStore('cases').delete(id),
      transaction.objectStore('texts').delete(getCaseKeyRange(id)),
      transaction.objectStore('parsed').delete(getCaseKeyRange(id)),
      transaction.done,
    ]);
  }

  /** One transaction, flushed to disk. */
  private async write(id: string, record: StoredCase | Blob, added: Map<string, Blob>, removed: string[]) {
    const transaction = (await this.openDatabase()).transaction(STORES, 'readwrite', { durability: 'strict' });
    const texts = transaction.objectStore('texts');
    await Promise.all([
      transaction.done,
      transaction.objectStore('cases').put(record, id),
      ...removed.flatMap((key) => [texts.delete([id, key]), transaction.objectStore('parsed').delete([id, key])]),
      ...Array.from(added, ([key, text]) => texts.put(text, [id, key])),
    ]);
  }
}
