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

interface CaseUpdate {
  id: string;
  record: StoredCase | Blob;
  /** Those of all the case's texts, and the texts that the store may lack. */
  keys: Set<string>;
  offered: ReadonlyMap<string, Blob>;
  lastChange?: number;
}

const STORES = ['cases', 'texts', 'parsed'] as const;

const CHANGED_ELSEWHERE =
  'another tab has changed this case; save it to a file here, and drop that file on the other tab to merge them';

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

  /**
   * A crash or a full disk leaves the last saved state whole. `lastChange` is the `changed` of the stored case as this
   * tab knows it. If that is out of date, nothing is written.
   */
  async save(stored: StoredCase, texts: ReadonlyMap<string, Blob>, lastChange?: number): Promise<void> {
    const { id } = stored;
    const record = (await this.cipher?.encryptJson(stored, id)) ?? stored;
    const offered = this.cipher ? await this.encryptNewTexts(this.cipher, id, texts) : texts;
    const update = { id, record, keys: new Set(texts.keys()), offered, lastChange };
    try {
      await this.write(update);
    } catch (error) {
      if (!isStorageFull(error)) throw error;
      // Parsed forms can be computed again, so they are dropped to make room.
      await (await this.openDatabase()).clear('parsed');
      await this.write(update);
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

  async saveParsed(id: string, key: string, stamp: string, getValue: () => Promise<T>): Promise<void> {
    if (this.cipher) return;
    const value = await getValue();
    await (await this.openDatabase()).put('parsed', { stamp, value }, [id, key]);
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

  private async encryptNewTexts(cipher: Cipher, id: string, texts: ReadonlyMap<string, Blob>) {
    const storedKeys = await this.listTextKeys(id);
    const encrypted = new Map<string, Blob>();
    for (const [key, text] of texts)
      if (!storedKeys.includes(key)) encrypted.set(key, await cipher.encrypt(text, `${id}/${key}`));
    return encrypted;
  }

  /** One transaction, flushed to disk. It also reads what it depends on, since plain HTTP has no locks to keep other tabs out. */
  private async write({ id, record, keys, offered, lastChange }: CaseUpdate): Promise<void> {
    const transaction = (await this.openDatabase()).transaction(STORES, 'readwrite', { durability: 'strict' });
    const cases = transaction.objectStore('cases');
    const texts = transaction.objectStore('texts');
    async function update(): Promise<unknown> {
      const current = await cases.get(id);
      // An encrypted case needs no check: a browser gives locks to the same pages as Web Crypto.
      if (current && !(current instanceof Blob) && current.changed !== lastChange)
        throw new InputError(CHANGED_ELSEWHERE);
      const storedKeys = new Set((await texts.getAllKeys(getCaseKeyRange(id))).map(([, key]) => key));
      const removed = [...storedKeys].filter((key) => !keys.has(key));
      const added = [...offered].filter(([key]) => !storedKeys.has(key));
      return Promise.all([
        cases.put(record, id),
        ...removed.flatMap((key) => [texts.delete([id, key]), transaction.objectStore('parsed').delete([id, key])]),
        ...added.map(([key, text]) => texts.put(text, [id, key])),
      ]);
    }
    await Promise.all([transaction.done, update()]);
  }
}
