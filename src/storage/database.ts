import { openDB, type DBSchema, type IDBPDatabase, type StoreNames } from 'idb';

/** Gives a database, and opens it again after the browser has closed it or another tab has deleted it. */
export function createDatabaseOpener<T extends DBSchema>(
  name: string,
  stores: StoreNames<T>[],
): () => Promise<IDBPDatabase<T>> {
  let opened: Promise<IDBPDatabase<T>> | undefined;
  const forget = (): void => void (opened = undefined);
  function open(): Promise<IDBPDatabase<T>> {
    const opening = openDB<T>(name, 1, {
      upgrade: (database) => stores.forEach((store) => database.createObjectStore(store)),
      terminated: forget,
      blocking() {
        forget();
        void opening.then((database) => database.close());
      },
    });
    opening.catch(forget);
    return opening;
  }
  return () => (opened ??= open());
}
