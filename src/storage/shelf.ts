import { openDB, type DBSchema, type IDBPDatabase } from 'idb';
import type { StoredCase } from '../model/case';
import { InputError } from '../model/errors';

/** A source's parsed form. It only spares reading the text again, so one from another build or options is ignored. */
interface Parsed<T> {
  stamp: string;
  value: T;
}

interface Stores<T> extends DBSchema {
  cases: { key: string; value: StoredCase };
  /** Both by case id and source key. */
  texts: { key: [string, string]; value: Blob };
  parsed: { key: [string, string]; value: Parsed<T> };
}

type ShelfItem = Pick<StoredCase, 'id' | 'name' | 'changed' | 'filed'>;

const partsOf = (id: string): IDBKeyRange => IDBKeyRange.bound([id], [id, []]);

/** The cases that this browser keeps. */
export class Shelf<T> {
  private opened?: Promise<IDBPDatabase<Stores<T>>>;

  private get database(): Promise<IDBPDatabase<Stores<T>>> {
    return (this.opened ??= openDB<Stores<T>>('greychain', 1, {
      upgrade: (database) =>
        (['cases', 'texts', 'parsed'] as const).forEach((store) => database.createObjectStore(store)),
      terminated: () => (this.opened = undefined),
    }));
  }

  async list(): Promise<ShelfItem[]> {
    const cases = await (await this.database).getAll('cases');
    return cases
      .map(({ id, name, changed, filed }) => ({ id, name, changed, filed }))
      .sort((a, b) => b.changed - a.changed);
  }

  /** One transaction, flushed to disk: a crash or a full disk leaves the last saved state whole. */
  async save(stored: StoredCase, texts: ReadonlyMap<string, Blob>): Promise<void> {
    const transaction = (await this.database).transaction(['cases', 'texts', 'parsed'], 'readwrite', {
      durability: 'strict',
    });
    const write = async (): Promise<void> => {
      const [textStore, parsedStore] = [transaction.objectStore('texts'), transaction.objectStore('parsed')];
      const kept = (await textStore.getAllKeys(partsOf(stored.id))).map(([, key]) => key);
      await Promise.all([
        ...kept
          .filter((key) => !texts.has(key))
          .flatMap((key) => [textStore.delete([stored.id, key]), parsedStore.delete([stored.id, key])]),
        ...[...texts]
          .filter(([key]) => !kept.includes(key))
          .map(([key, text]) => textStore.put(text, [stored.id, key])),
        transaction.objectStore('cases').put(stored, stored.id),
      ]);
    };
    await Promise.all([transaction.done, write()]);
  }

  async load(id: string): Promise<StoredCase> {
    const stored = await (await this.database).get('cases', id);
    if (!stored) throw new InputError('it is not saved in this browser');
    return (await import('./schema')).checkedCase(stored);
  }

  async textOf(id: string, key: string): Promise<Blob> {
    const text = await (await this.database).get('texts', [id, key]);
    if (!text) throw new InputError('the browser has lost one of its files');
    return text;
  }

  async parsedOf(id: string, key: string, stamp: string): Promise<T | undefined> {
    const parsed = await (await this.database).get('parsed', [id, key]).catch(() => undefined);
    return parsed?.stamp === stamp ? parsed.value : undefined;
  }

  async keepParsed(id: string, key: string, parsed: Parsed<T>): Promise<void> {
    await (await this.database).put('parsed', parsed, [id, key]);
  }

  async delete(id: string): Promise<void> {
    const transaction = (await this.database).transaction(['cases', 'texts', 'parsed'], 'readwrite');
    await Promise.all([
      transaction.objectStore('cases').delete(id),
      transaction.objectStore('texts').delete(partsOf(id)),
      transaction.objectStore('parsed').delete(partsOf(id)),
      transaction.done,
    ]);
  }
}
