import type { SourceOptions } from './source';

export const FEED_KINDS = ['url', 'events', 'folder', 'command', 'cluster', 'sample'] as const;
export type FeedKind = (typeof FEED_KINDS)[number];

export const CLUSTER_PRESETS = { ecs: 'Elastic Common Schema', wazuh: 'Wazuh', suricata: 'Suricata EVE' } as const;

/** Which of a cluster's documents are wanted. */
export interface ClusterQuery {
  index: string;
  preset: keyof typeof CLUSTER_PRESETS;
  /** In Lucene's query string syntax. */
  filter: string;
  start: number;
  /** Without an end, new alerts are followed. */
  end?: number;
}

/** What the analyst says to add a live source. */
export interface FeedPlan {
  name: string;
  kind: FeedKind;
  /** A URL, or a file's name. Never a credential. */
  address: string;
  /** How many of its newest rows the case keeps. */
  retention: number;
  query?: ClusterQuery;
  options: SourceOptions;
}

/** Where a live source has got to. Each kind uses the parts that it needs. */
export interface Cursor {
  /** In a log: how far it has been read, and a hash of the bytes just before. */
  offset?: number;
  mark?: string;
  /** Hashes of the latest records, for a source that may send them again. */
  seen?: string[];
  lastEvent?: string;
  /** In a cluster: stretches of time, each with how many documents it had when it was folded. */
  slices?: { start: number; end: number; count: number }[];
}

/** A live source as a case stores it. Its alerts are files of the case, called its parts, and saved with the cursor. */
export interface Feed extends FeedPlan {
  cursor?: Cursor;
  /** How many parts it has begun. */
  parts: number;
  /** How many alerts the retention has let go, and the time of the latest. */
  expired: { count: number; until: number };
  /** Where alerts may be missing. `after` is the time of the last alert before it. */
  gaps: { after: number; cause: string }[];
}

/** What is needed to reach a source, and is never stored. */
export interface Access {
  authorization?: string;
  folder?: FileSystemDirectoryHandle;
}

export interface Health {
  state: 'connecting' | 'live' | 'retrying' | 'failed' | 'paused' | 'complete';
  /** What it is doing, or what is wrong and how to fix it. */
  detail?: string;
  /** When it last sent anything. */
  heard?: number;
}

export const DEFAULT_RETENTION = 500_000;
export const RETENTIONS = [50_000, DEFAULT_RETENTION, 2_000_000];
