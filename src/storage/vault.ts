// All that is stored under one passphrase. A browser may hold several, so that a forgotten one costs only its own cases.
import { deleteDB } from 'idb';
import { v4 as randomId } from 'uuid';
import { Cipher, createKeyDerivationParams, type KeyDerivationParams } from './cipher';
import { acquireLock } from './locks';
import { MemoryStore } from './memory-store';
import { RecordStore } from './record-store';
import { CaseStore } from './case-store';

interface VaultHeader extends KeyDerivationParams {
  /** Only the right passphrase decrypts it. */
  proof: ArrayBuffer;
}

const GROUPS = ['unsaved', 'preferences'] as const;
export type RecordGroup = (typeof GROUPS)[number];

const headers = new RecordStore<VaultHeader>('vaults');
const getDatabaseName = (id: string): string => `greychain vault ${id}`;
const getMemoriesDatabaseName = (id: string): string => `${getDatabaseName(id)} memories`;

export const listVaultIds = (): Promise<string[]> => headers.listNames();

export async function deleteVault(id: string): Promise<void> {
  const release = await acquireLock(`vault ${id}`);
  try {
    await deleteDB(getDatabaseName(id));
    await deleteDB(getMemoriesDatabaseName(id));
    for (const group of GROUPS) await new RecordStore(`${id} ${group}`).clear();
    await headers.delete(id);
  } finally {
    release();
  }
}

export class Vault<T> {
  readonly cases: CaseStore<T>;
  readonly memories: MemoryStore;

  private constructor(
    readonly id: string,
    private readonly header: VaultHeader,
    private readonly cipher: Cipher,
  ) {
    this.cases = new CaseStore(getDatabaseName(id), cipher);
    this.memories = new MemoryStore(getMemoriesDatabaseName(id), cipher);
  }

  /** The vault that this passphrase opens, if any. */
  static async find<T>(passphrase: string): Promise<Vault<T> | undefined> {
    for (const id of await listVaultIds()) {
      const header = await headers.get(id);
      if (!header) continue;
      const cipher = await Cipher.derive(passphrase, header);
      const proof = await cipher.decrypt(new Blob([header.proof]), id).catch(() => undefined);
      if (proof) return new Vault<T>(id, header, cipher).acquireSharedLock();
    }
    return undefined;
  }

  static async create<T>(passphrase: string): Promise<Vault<T>> {
    const id = randomId();
    const keyParams = createKeyDerivationParams();
    const cipher = await Cipher.derive(passphrase, keyParams);
    const proof = await (await cipher.encrypt(new Blob(), id)).arrayBuffer();
    const vault = new Vault<T>(id, { ...keyParams, proof }, cipher);
    await vault.ensureHeaderSaved();
    return vault.acquireSharedLock();
  }

  openRecords<R>(group: RecordGroup): RecordStore<R> {
    return new RecordStore(`${this.id} ${group}`, this.cipher);
  }

  /** Without its header a vault never opens again, and the browser's storage may have been cleared since it was made. */
  async ensureHeaderSaved(): Promise<void> {
    if (!(await headers.get(this.id))) await headers.put(this.id, this.header);
  }

  /** So that no other tab deletes it. */
  private async acquireSharedLock(): Promise<this> {
    await acquireLock(`vault ${this.id}`, 'shared');
    return this;
  }
}
