// All that is stored under one passphrase. A browser may hold several, so that a forgotten one costs only its own cases.
import { deleteDB } from 'idb';
import { v4 as randomId } from 'uuid';
import { Cipher, newKeyRecipe, type KeyRecipe } from './cipher';
import { lock } from './locks';
import { MemoryStore } from './memory-store';
import { Records } from './records';
import { CaseStore } from './case-store';

interface Header extends KeyRecipe {
  /** Only the right passphrase decrypts it. */
  proof: ArrayBuffer;
}

const GROUPS = ['unsaved', 'preferences'] as const;
export type RecordGroup = (typeof GROUPS)[number];

const headers = new Records<Header>('vaults');
const databaseName = (id: string): string => `greychain vault ${id}`;
const memoriesName = (id: string): string => `${databaseName(id)} memories`;

export const vaultIds = (): Promise<string[]> => headers.names();

export async function deleteVault(id: string): Promise<void> {
  const release = await lock(`vault ${id}`);
  try {
    await deleteDB(databaseName(id));
    await deleteDB(memoriesName(id));
    for (const group of GROUPS) await new Records(`${id} ${group}`).clear();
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
    private readonly header: Header,
    private readonly cipher: Cipher,
  ) {
    this.cases = new CaseStore(databaseName(id), cipher);
    this.memories = new MemoryStore(memoriesName(id), cipher);
  }

  /** The vault that this passphrase opens, if any. */
  static async find<T>(passphrase: string): Promise<Vault<T> | undefined> {
    for (const id of await vaultIds()) {
      const header = await headers.get(id);
      if (!header) continue;
      const cipher = await Cipher.derive(passphrase, header);
      const proof = await cipher.decrypt(new Blob([header.proof]), id).catch(() => undefined);
      if (proof) return new Vault<T>(id, header, cipher).hold();
    }
    return undefined;
  }

  static async create<T>(passphrase: string): Promise<Vault<T>> {
    const id = randomId();
    const recipe = newKeyRecipe();
    const cipher = await Cipher.derive(passphrase, recipe);
    const proof = await (await cipher.encrypt(new Blob(), id)).arrayBuffer();
    const vault = new Vault<T>(id, { ...recipe, proof }, cipher);
    await vault.keepHeader();
    return vault.hold();
  }

  records<R>(group: RecordGroup): Records<R> {
    return new Records(`${this.id} ${group}`, this.cipher);
  }

  /** Without its header a vault never opens again, and the browser's storage may have been cleared since it was made. */
  async keepHeader(): Promise<void> {
    if (!(await headers.get(this.id))) await headers.put(this.id, this.header);
  }

  /** So that no other tab deletes it. */
  private async hold(): Promise<this> {
    await lock(`vault ${this.id}`, 'shared');
    return this;
  }
}
