import type { Drafts } from './drafts';
import type { Feed } from './feed';
import type { MatrixSettings } from './matrix';
import type { SourceOptions } from './source';
import type { JournalEntry } from './triage';

/** Of the stored format. `storage/schema.ts` migrates older ones. */
export const CASE_VERSION = 3;

/** All of a case but its files. Everything else is computed again from this and from them. */
export interface CaseDocument {
  id: string;
  name: string;
  /** When it last changed, and when it was last written to a file. */
  changed: number;
  filed?: number;
  settings: MatrixSettings;
  journal: JournalEntry[];
  feeds: Feed[];
  /** Set once the analyst has chosen the site's memory, or none. Until then the browser chooses. */
  memoryChoice?: 'chosen' | 'none';
  /** For each analyst, the nodes that they have looked at. */
  seen: { by: string; nodes: string[] }[];
  drafts: Drafts;
}

export interface StoredSource {
  /** Names its text in the browser's storage and in a case file. */
  key: string;
  name: string;
  modified: number;
  /** Of the file as it was dropped. */
  sha256: string;
  options: SourceOptions;
}

export interface StoredCase extends CaseDocument {
  format: 'greychain-case';
  version: number;
  /** The product's version. */
  product: string;
  sources: StoredSource[];
}

/** What a result was computed from. */
export interface AuditRecord {
  product: string;
  settings: MatrixSettings;
  sources: Pick<StoredSource, 'name' | 'sha256' | 'options'>[];
  /** The rules, corrections and verdicts in force, each verdict with its chain as it was when judged. */
  inForce: JournalEntry[];
}
