import { v4 as randomId } from 'uuid';
import type { StoredCase } from '../model/case';
import { InputError } from '../model/errors';
import { acquireLock, lockCase } from './locks';
import { MemoryStore } from './memory-store';
import { RecordStore } from './record-store';
import { CaseStore } from './case-store';
import { deleteVault, Vault, listVaultIds, type RecordGroup } from './vault';

/** The state of the encryption, where other pages can read the browser's storage. */
export interface StorageProtection {
  isUnlocked: boolean;
  /** How many passphrases have been set in this browser, other than the one that this tab has. */
  lockedVaults: number;
  /** An earlier version left these readable. */
  unencryptedCases: number;
}

/** What this browser keeps. Where other pages can read that, as on file://, nothing is written but to a vault. */
export class BrowserStorage<T> {
  private readonly plain = new CaseStore<T>('greychain');
  private readonly plainMemories = new MemoryStore('greychain memories');
  private vault?: Vault<T>;

  constructor(private readonly isShared: boolean) {}

  get isWritable(): boolean {
    return !this.isShared || this.vault !== undefined;
  }

  /** For reading and deleting. Before a passphrase is given, it has what an earlier version left. */
  get cases(): CaseStore<T> {
    return this.vault?.cases ?? this.plain;
  }

  /** Undefined until a passphrase is given, where one is needed. */
  get memories(): MemoryStore | undefined {
    return this.isShared ? this.vault?.memories : this.plainMemories;
  }

  openRecords<R>(group: RecordGroup): RecordStore<R> | undefined {
    return this.isShared ? this.vault?.openRecords(group) : new RecordStore(group);
  }

  async save(stored: StoredCase, texts: ReadonlyMap<string, Blob>, lastChange?: number): Promise<void> {
    if (!this.isWritable) throw new Error('Nothing is stored here without a passphrase.');
    await this.vault?.ensureHeaderSaved();
    await this.cases.save(stored, texts, lastChange);
  }

  /** Null where the storage is this page's alone. */
  async getProtection(): Promise<StorageProtection | null> {
    if (!this.isShared) return null;
    return {
      isUnlocked: this.vault !== undefined,
      lockedVaults: (await this.listLockedVaultIds()).length,
      unencryptedCases: (await this.plain.listIds()).length,
    };
  }

  async unlock(passphrase: string, mayCreate: boolean): Promise<void> {
    if (this.vault) return;
    // Without the lock, two tabs could each make a vault for one passphrase.
    const release = mayCreate ? await acquireLock('new vault') : undefined;
    try {
      this.vault = await Vault.find(passphrase);
      if (mayCreate) this.vault ??= await Vault.create(passphrase);
    } finally {
      release?.();
    }
    if (!this.vault) throw new InputError('That passphrase opens nothing here.');
  }

  /** Moves what an earlier version left into the vault. A case that cannot be moved stays, and its error is thrown. */
  async encryptOldCases(openId: string): Promise<void> {
    if (!this.vault) return;
    const failures: unknown[] = [];
    for (const id of await this.plain.listIds()) {
      try {
        const release = id === openId ? undefined : await lockCase(id);
        await this.move(id, this.vault.cases).finally(release);
      } catch (error) {
        failures.push(error);
      }
    }
    if (failures.length) throw failures[0];
  }

  async deleteLockedVaults(): Promise<void> {
    for (const id of await this.listLockedVaultIds()) await deleteVault(id);
  }

  private async listLockedVaultIds(): Promise<string[]> {
    return (await listVaultIds()).filter((id) => id !== this.vault?.id);
  }

  /** The unencrypted case is deleted only once its copy is on disk. The copy never replaces a case in the vault. */
  private async move(id: string, to: CaseStore<T>): Promise<void> {
    const stored = await this.plain.loadUnchecked(id);
    const existing = (await to.listIds()).includes(id) ? await to.loadUnchecked(id) : undefined;
    if (JSON.stringify(existing) !== JSON.stringify(stored)) {
      const texts = new Map<string, Blob>();
      for (const key of await this.plain.listTextKeys(id)) texts.set(key, await this.plain.loadText(id, key));
      await to.save({ ...stored, id: existing ? randomId() : id }, texts);
    }
    await this.plain.delete(id);
  }
}
