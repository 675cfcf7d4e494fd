// The sites' memories that this browser keeps: which one a case is of, and learning a case into it.
import { loadPublicSuffixes } from '../../analysis/devices/domain-owners';
import { v4 as randomId } from 'uuid';
import { readMemory, writeMemory, writeMemoryWithPauses } from '../../memory/file';
import { measureSiteSimilarity, sketchAlerts, sketchMemory } from '../../memory/site-sketch';
import { InputError } from '../../model/errors';
import { EMPTY_MEMORY, summariseMemory, type SiteMemory, type MemoryListing } from '../../model/memory';
import { noCheckpoint, runInTurns } from '../../model/task';
import { listEntriesInForce, type JournalEntry } from '../../model/triage';
import { formatList } from '../../model/format';
import type { MemoryFiles, MemoryStore, StoredMemory } from '../../storage/memory-store';
import { distinct } from '../../table/sets';
import { collectCaseInputs } from '../derive';
import type { CaseSnapshot } from '../case-snapshot';
import { createSourceFromFile, type Source } from '../sources';
import { findMemoryId, findMemorySource, listNamedSites, createMemorySourceKey } from './memory-source';
import { learnCaseWithPauses } from './learn-case';

export type MemoryStorage = Pick<MemoryStore, 'list' | 'read' | 'write' | 'delete'>;
/** Without a revision, it has never been stored. */
type MemoryRecord = Partial<StoredMemory> & { id: string };

interface MemoryUpdate {
  listing: MemoryListing;
  files: MemoryFiles;
}

const MAX_LEARNED_CASES = 200;
/** Memories that know this nearly as much of the alerts are taken for copies, and the newest is used. */
const SIMILARITY_TOLERANCE = 0.02;

const listInventorySites = (sources: readonly Source[]): string[] =>
  distinct(sources.flatMap(({ inventory }) => inventory?.devices.map(({ site }) => site) ?? [])).filter(Boolean);

/** A blob from IndexedDB can become unreadable once its record is replaced or deleted. */
const copyBlob = async (blob: Blob): Promise<Blob> => new Blob([await blob.arrayBuffer()]);

const hasOverlap = (a: string[], b: string[]): boolean => a.some((item) => b.includes(item));

function* summariseForListing(memory: SiteMemory) {
  const sketch = yield* sketchMemory(memory);
  return { summary: summariseMemory(memory), updated: Date.now(), sites: memory.sites.filter(Boolean), sketch };
}

function* learnAndWrite(snapshot: CaseSnapshot, base: SiteMemory) {
  const memory = yield* learnCaseWithPauses(snapshot, base);
  yield;
  const file = yield* writeMemoryWithPauses(memory);
  yield;
  return { file, summary: yield* summariseForListing(memory) };
}

export class MemoryLibrary {
  constructor(private readonly store: MemoryStorage) {}

  /** The most recently changed first. */
  async list(): Promise<(MemoryListing & { id: string })[]> {
    return (await this.store.list())
      .flatMap(({ id, listing }) => (listing ? [{ ...listing, id }] : []))
      .sort((a, b) => b.updated - a.updated);
  }

  /** The memory of the site that these files evidently are of, other than the one that their own case began. */
  async findSiteMemoryId(
    caseId: string,
    sources: readonly Source[],
    journal: readonly JournalEntry[],
  ): Promise<string | undefined> {
    const others = (await this.list()).filter(({ id }) => id !== caseId);
    const named = listNamedSites(sources);
    if (named.length) return others.find(({ sites }) => hasOverlap(sites, named))?.id;
    const inInventory = listInventorySites(sources);
    const candidates = others.filter(
      ({ inventorySites }) => !inventorySites.length || !inInventory.length || hasOverlap(inventorySites, inInventory),
    );
    if (!candidates.length) return undefined;
    await loadPublicSuffixes();
    const sketch = sketchAlerts(collectCaseInputs(sources, listEntriesInForce(journal)));
    const similarities = candidates.map((candidate) => measureSiteSimilarity(sketch, candidate.sketch));
    const highest = Math.max(...similarities);
    return highest ? candidates.find((_, at) => similarities[at] >= highest - SIMILARITY_TOLERANCE)?.id : undefined;
  }

  /** The memory that a case is counted into. It may not exist yet, or may have been deleted. */
  async findTargetMemoryId({ document, sources }: CaseSnapshot): Promise<string | undefined> {
    const source = findMemorySource(sources);
    if (source) return findMemoryId(source) ?? source.key;
    if (document.memoryChoice === 'none' || !sources.some(({ alerts }) => alerts?.count)) return undefined;
    if ((await this.store.list()).some(({ id }) => id === document.id)) return document.id;
    // A case that comes from a file keeps its analysis, but its site need not have a second memory for that.
    return (await this.findSiteMemoryId(document.id, sources, document.journal)) ?? document.id;
  }

  /** As a source for a case, without what it has learned from that very case where that can be told apart. */
  async toSource(id: string, caseId: string): Promise<Source | undefined> {
    const listing = (await this.find(id))?.listing;
    if (!listing) return undefined;
    const blob = await this.store.read(id, listing.lastCase === caseId ? 'before' : 'latest');
    return createSource(id, listing.name, blob && (await copyBlob(blob)));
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

  async learn(snapshot: CaseSnapshot): Promise<void> {
    const target = await this.findTargetMemoryId(snapshot);
    if (target !== undefined) await this.update(target, (stored) => this.learnIntoMemory(snapshot, stored));
    for (const { id, lastCase } of await this.list())
      if (id !== target && lastCase === snapshot.document.id) await this.unlearnCase(id, lastCase);
  }

  /** A case replaces its own last count, so that a wrong file or time zone leaves no trace once it is corrected. */
  private async learnIntoMemory(
    snapshot: CaseSnapshot,
    { id, revision, listing }: MemoryRecord,
  ): Promise<MemoryUpdate | undefined> {
    const { document, sources } = snapshot;
    const isDeleted = revision !== undefined && !listing;
    const isUpToDate = listing?.learned.some((other) => other.id === document.id && other.changed === document.changed);
    if (isDeleted || isUpToDate) return undefined;
    const wasLearnedLast = listing?.lastCase === document.id;
    // A live source's alerts expire from the case, and must stay in the memory.
    const which = wasLearnedLast && !document.feeds.length ? 'before' : 'latest';
    const base = listing ? await this.store.read(id, which) : findMemorySource(sources)?.file.blob;
    const { file, summary } = await runInTurns(learnAndWrite(snapshot, base ? await readMemory(base) : EMPTY_MEMORY));
    const inventorySites = distinct([...(listing?.inventorySites ?? []), ...listInventorySites(sources)]);
    const sites = [...listNamedSites(sources), ...inventorySites];
    const learned = [...listOtherLearnedCases(listing, document.id), { id: document.id, changed: document.changed }];
    const files: MemoryFiles = { latest: file };
    if (!wasLearnedLast) files.before = base && (await copyBlob(base));
    return {
      listing: {
        ...summary,
        name: listing?.name ?? (formatList(distinct(sites)) || `Site of ${document.name || 'an untitled case'}`),
        inventorySites,
        lastCase: document.id,
        learned: learned.slice(-MAX_LEARNED_CASES),
      },
      files,
    };
  }

  /** For a case that turns out to be of another site. */
  private async unlearnCase(id: string, caseId: string): Promise<void> {
    const blob = await this.store.read(id, 'before');
    if (!blob) return this.store.delete(id, true);
    const described = await runInTurns(summariseForListing(await readMemory(blob)));
    const latest = await copyBlob(blob);
    await this.update(id, ({ listing }) => {
      if (listing?.lastCase !== caseId) return undefined;
      return {
        listing: { ...listing, ...described, lastCase: undefined, learned: listOtherLearnedCases(listing, caseId) },
        files: { latest, before: undefined },
      };
    });
  }

  private async find(id: string): Promise<MemoryRecord | undefined> {
    return (await this.store.list()).find((stored) => stored.id === id);
  }

  /** Works the change out again if another tab has written meanwhile. */
  private async update(
    id: string,
    change: (stored: MemoryRecord) => Promise<MemoryUpdate | undefined> | MemoryUpdate | undefined,
  ): Promise<void> {
    for (;;) {
      const stored = (await this.find(id)) ?? { id };
      const changed = await change(stored);
      if (!changed || (await this.store.write(id, stored.revision, changed.listing, changed.files))) return;
    }
  }
}

const listOtherLearnedCases = (listing: MemoryListing | undefined, caseId: string): MemoryListing['learned'] =>
  listing?.learned.filter(({ id }) => id !== caseId) ?? [];

async function createSource(id: string, name: string, blob = writeMemory(EMPTY_MEMORY)): Promise<Source> {
  const file = { name: name ? `Memory: ${name}` : 'A new memory', blob, modified: 0 };
  return {
    ...(await createSourceFromFile(file, { holds: 'memory' }, [], noCheckpoint)),
    key: createMemorySourceKey(id),
  };
}
