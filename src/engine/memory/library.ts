// The sites' memories that this browser keeps: which one a case is of, and learning a case into it.
import { v4 as randomId } from 'uuid';
import { readMemory, writeMemory } from '../../memory/file';
import { measureLikeness, sketchAlerts, sketchMemory } from '../../memory/recognise';
import { InputError } from '../../model/errors';
import { EMPTY_MEMORY, summariseMemory, type Memory, type MemoryListing } from '../../model/memory';
import { unwatched } from '../../model/task';
import { inForce, type Entry } from '../../model/triage';
import { listed } from '../../model/words';
import type { MemoryFiles, MemoryStore, StoredMemory } from '../../storage/memory-store';
import { distinct } from '../../table/sets';
import { holdingsOf } from '../derive';
import type { Picture } from '../picture';
import { sourceOf, type Source } from '../sources';
import { findMemoryId, findMemorySource, listNamedSites, toSourceKey } from './identity';
import { learnCase } from './learn-case';

export type MemoryStorage = Pick<MemoryStore, 'list' | 'read' | 'write' | 'delete'>;
/** Without a revision, it has never been stored. */
type Stored = Partial<StoredMemory> & { id: string };

const MOST_CASES = 200;
/** Memories that know this nearly as much of the alerts are taken for copies, and the newest is used. */
const NEARLY = 0.02;

const listInventorySites = (sources: readonly Source[]): string[] =>
  distinct(sources.flatMap(({ inventory }) => inventory?.devices.map(({ site }) => site) ?? [])).filter(Boolean);

const overlap = (a: string[], b: string[]): boolean => a.some((item) => b.includes(item));

const describe = (memory: Memory) => ({
  summary: summariseMemory(memory),
  updated: Date.now(),
  sites: memory.sites.filter(Boolean),
  sketch: sketchMemory(memory),
});

export class MemoryLibrary {
  constructor(private readonly store: MemoryStorage) {}

  /** The most recently changed first. */
  async list(): Promise<(MemoryListing & { id: string })[]> {
    return (await this.store.list())
      .flatMap(({ id, listing }) => (listing ? [{ ...listing, id }] : []))
      .sort((a, b) => b.updated - a.updated);
  }

  /** The memory of the site that these files evidently are of, other than the one that their own case began. */
  async recognise(caseId: string, sources: readonly Source[], journal: readonly Entry[]): Promise<string | undefined> {
    const others = (await this.list()).filter(({ id }) => id !== caseId);
    const named = listNamedSites(sources);
    if (named.length) return others.find(({ sites }) => overlap(sites, named))?.id;
    const inInventory = listInventorySites(sources);
    const candidates = others.filter(
      ({ inventorySites }) => !inventorySites.length || !inInventory.length || overlap(inventorySites, inInventory),
    );
    if (!candidates.length) return undefined;
    const sketch = sketchAlerts(holdingsOf(sources, inForce(journal)));
    const likenesses = candidates.map((candidate) => measureLikeness(sketch, candidate.sketch));
    const highest = Math.max(...likenesses);
    return highest ? candidates.find((_, at) => likenesses[at] >= highest - NEARLY)?.id : undefined;
  }

  /** The memory that a case is counted into. It may not exist yet, or may have been deleted. */
  async findTarget({ document, sources }: Picture): Promise<string | undefined> {
    const source = findMemorySource(sources);
    if (source) return findMemoryId(source) ?? source.key;
    if (document.memoryChoice === 'none' || !sources.some(({ alerts }) => alerts?.count)) return undefined;
    if ((await this.store.list()).some(({ id }) => id === document.id)) return document.id;
    // A case that comes from a file keeps its analysis, but its site need not have a second memory for that.
    return (await this.recognise(document.id, sources, document.journal)) ?? document.id;
  }

  /** As a source for a case, without what it has learned from that very case where that can be told apart. */
  async toSource(id: string, caseId: string): Promise<Source | undefined> {
    const listing = (await this.find(id))?.listing;
    if (!listing) return undefined;
    const blob = await this.store.read(id, listing.lastCase === caseId ? 'before' : 'latest');
    // Copied, so that deleting the memory cannot take the case's file along.
    return createSource(id, listing.name, blob && new Blob([await blob.arrayBuffer()]));
  }

  createEmpty(): Promise<Source> {
    return createSource(randomId(), '');
  }

  async readFile(id: string): Promise<Blob> {
    const blob = await this.store.read(id, 'latest');
    if (!blob) throw new InputError('it is no longer in this browser');
    return blob;
  }

  async rename(id: string, name: string): Promise<void> {
    await this.update(id, ({ listing }) => listing && { listing: { ...listing, name }, files: {} });
  }

  delete(id: string): Promise<void> {
    return this.store.delete(id);
  }

  async learn(picture: Picture): Promise<void> {
    const target = await this.findTarget(picture);
    if (target !== undefined) await this.update(target, (stored) => this.countIn(picture, stored));
    for (const { id, lastCase } of await this.list())
      if (id !== target && lastCase === picture.document.id) await this.withdraw(id, lastCase);
  }

  /** A case replaces its own last count, so that a wrong file or time zone leaves no trace once it is corrected. */
  private async countIn(picture: Picture, { id, revision, listing }: Stored): Promise<Change | undefined> {
    const { document, sources } = picture;
    const isDeleted = revision !== undefined && !listing;
    if (isDeleted || listing?.learned.some((other) => other.id === document.id && other.changed === document.changed))
      return undefined;
    const isAgain = listing?.lastCase === document.id;
    // A live source's alerts expire from the case, and must stay in the memory.
    const which = isAgain && !document.feeds.length ? 'before' : 'latest';
    const base = listing ? await this.store.read(id, which) : findMemorySource(sources)?.file.blob;
    const memory = learnCase(picture, base ? await readMemory(base) : EMPTY_MEMORY);
    const inventorySites = distinct([...(listing?.inventorySites ?? []), ...listInventorySites(sources)]);
    const sites = [...listNamedSites(sources), ...inventorySites];
    return {
      listing: {
        ...describe(memory),
        name: listing?.name ?? (listed(distinct(sites)) || `Site of ${document.name || 'an untitled case'}`),
        inventorySites,
        lastCase: document.id,
        learned: [...withoutCase(listing, document.id), { id: document.id, changed: document.changed }].slice(
          -MOST_CASES,
        ),
      },
      files: { latest: writeMemory(memory), ...(!isAgain && { before: base && new Blob([await base.arrayBuffer()]) }) },
    };
  }

  /** For a case that turns out to be of another site. */
  private async withdraw(id: string, caseId: string): Promise<void> {
    const blob = await this.store.read(id, 'before');
    if (!blob) return this.store.delete(id, true);
    const described = describe(await readMemory(blob));
    const latest = new Blob([await blob.arrayBuffer()]);
    await this.update(id, ({ listing }) => {
      if (listing?.lastCase !== caseId) return undefined;
      return {
        listing: { ...listing, ...described, lastCase: undefined, learned: withoutCase(listing, caseId) },
        files: { latest, before: undefined },
      };
    });
  }

  private async find(id: string): Promise<Stored | undefined> {
    return (await this.store.list()).find((stored) => stored.id === id);
  }

  /** Works the change out again if another tab has written meanwhile. */
  private async update(
    id: string,
    change: (stored: Stored) => Promise<Change | undefined> | Change | undefined,
  ): Promise<void> {
    for (;;) {
      const stored = (await this.find(id)) ?? { id };
      const changed = await change(stored);
      if (!changed || (await this.store.write(id, stored.revision, changed.listing, changed.files))) return;
    }
  }
}

interface Change {
  listing: MemoryListing;
  files: MemoryFiles;
}

const withoutCase = (listing: MemoryListing | undefined, caseId: string): MemoryListing['learned'] =>
  listing?.learned.filter(({ id }) => id !== caseId) ?? [];

async function createSource(id: string, name: string, blob = writeMemory(EMPTY_MEMORY)): Promise<Source> {
  const file = { name: name ? `Memory: ${name}` : 'A new memory', blob, modified: 0 };
  return { ...(await sourceOf(file, { holds: 'memory' }, [], unwatched)), key: toSourceKey(id) };
}
