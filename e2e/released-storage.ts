import { readReleasedFile } from '../src/testing/released';

export const releasedStorage = () => JSON.parse(readReleasedFile('browser-storage.json'));

/** Fills the storage of the page's origin as version 0.1.0 left it. The page must not be Greychain, which would hold it open. */
export const fillStorage = (page, storage) =>
  page.evaluate(
    async ([{ name, version, stores }, local]) => {
      const revive = (value) => {
        if (Array.isArray(value)) return value.map(revive);
        if (typeof value !== 'object' || value === null) return value;
        if (value.$type === 'undefined') return undefined;
        if (value.$type) return new globalThis[value.$type](revive(value.items));
        return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, revive(part)]));
      };
      Object.assign(localStorage, local);
      indexedDB.deleteDatabase(name);
      const request = indexedDB.open(name, version);
      request.onupgradeneeded = () => {
        for (const [store, records] of Object.entries(stores)) {
          const created = request.result.createObjectStore(store);
          for (const [key, value] of records) created.put(revive(value), key);
        }
      };
      await new Promise((onsuccess, onerror) => Object.assign(request, { onsuccess, onerror }));
      request.result.close();
    },
    [storage.indexedDB, storage.localStorage],
  );
