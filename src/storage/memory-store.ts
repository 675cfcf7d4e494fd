import type { DBSchema, IDBPDatabase } from 'idb';
import { v4 as randomId } from 'uuid';
import type { MemoryListing } from '../model/memory';
import type { Cipher } from './cipher';
import { createDatabaseOpener } from './database';

/** `latest` is a site's memory. `before` is the same without the last case that it learned from. */
export type MemoryFiles = Partial<Record<'latest' | 'before', Blob>>;

/** A deleted memory keeps its id and has no listing, so that its old cases do not bring it back. */
export interface StoredMemory<Listing = MemoryListing> {
  id: string;
  revision: string;
  listing?: Listing;
}

interface Stores extends DBSchema {
  /** The listing is a blob if it is encrypted. */
  listings: { key: string; value: StoredMemory<MemoryListing | Blob> };
  files: { key: [id: string, which: string]; value: Blob };
}

const STORES = ['listings', 'files'] as const;

/** The sites' memories in one of the browser's databases. With a cipher they are encrypted. */
export class MemoryStore {
  private readonly openDatabase: () => Promise<IDBPDatabase<Stores>>;

  constructor(
    name: string,
    private readonly cipher?: Cipher,
  ) {
    this.openDatabase = createDatabaseOpener<Stores>(name, [...STORES]);
  }

  async list(): Promise<StoredMemory[]> {
    const records = await (await this.openDatabase()).getAll('listings');
    return Promise.all(
      records.map(async ({ id, revision, listing }) => ({
        id,
        revision,
        listing: (listing instanceof Blob ? await this.cipher?.decryptJson(listing, id) : listing) as
          MemoryListing | undefined,
      })),
    );
  }

  async read(id: string, which: keyof MemoryFiles): Promise<Blob | undefined> {
    const file = await (await this.openDatabase()).get('files', [id, which]);
    return file && (this.cipher?.decrypt(file, `${id}/${which}`) ?? file);
  }

  /**
   * One transaction, so a crash leaves the old memory whole. It writes nothing and gives false if another tab has
   * written since `revision` was read. A file that is named without a blob is removed, and one not named stays.
   */
  async write(id: string, revision: string | undefined, listing: MemoryListing, files: MemoryFiles): Promise<boolean> {
    const record = { id, revision: randomId(), listing: (await this.cipher?.encryptJson(listing, id)) ?? listing };
    const encrypted = new Map<string, Blob | undefined>();
    for (const [which, file] of Object.entries<Blob | undefined>(files))
      encrypted.set(which, file && ((await this.cipher?.encrypt(file, `${id}/${which}`)) ?? file));
    const transaction = (await this.openDatabase()).transaction(STORES, 'readwrite', { durability: 'strict' });
    if ((await transaction.objectStore('listings').get(id))?.revision !== revision) return false;
    const store = transaction.objectStore('files');
    await Promise.all([
      transaction.done,
      transaction.objectStore('listings').put(record, id),
      ...Array.from(encrypted, ([which, file]) => (file ? store.put(file, [id, which]) : store.delete([id, which]))),
    ]);
    return true;
  }

  /** `mayReturn` lets a case begin it again. */
  async delete(id: string, mayReturn = false): Promise<void> {
    const transaction = (await this.openDatabase()).transaction(STORES, 'readwrite');
    const listings = transaction.objectStore('listings');
    await Promise.all([
      transaction.done,
      mayReturn ? listings.delete(id) : listings.put({ id, revision: randomId() }, id),
      transaction.objectStore('files').delete(IDBKeyRange.bound([id], [id, []])),
    ]);
  }
}
