import type { SourceOptions } from './source';
import type { Period } from './time';

export const FEED_KINDS = ['url', 'events', 'folder', 'command', 'cluster', 'sample'] as const;
export type FeedKind = (typeof FEED_KINDS)[number];

/** The kinds of cluster, each with the pattern under which its alerts usually are. */
export const CLUSTER_PRESETS = {
  ecs: { name: 'Elastic Common Schema', index: '.alerts-security.alerts-*' },
  'security-onion': { name: 'Security Onion', index: 'logs-*-so' },
  malcolm: { name: 'Malcolm', index: 'arkime_sessions3-*' },
  wazuh: { name: 'Wazuh', index: 'wazuh-alerts-*' },
  suricata: { name: 'Suricata EVE', index: 'suricata-*' },
};
export type ClusterPreset = keyof typeof CLUSTER_PRESETS;

/** Which of a cluster's documents are wanted. */
export interface ClusterQuery {
  index: string;
  preset: ClusterPreset;
  /** In Lucene's query string syntax. */
  filter: string;
  start: number;
  /** Without an end, new alerts are followed. */
  end?: number;
}

/** What the analyst says to add a live source. */
export interface FeedConfig {
  name: string;
  kind: FeedKind;
  /** A URL, or a file's name or path. Never a credential. */
  address: string;
  /** How many of its newest rows the case keeps. */
  retention: number;
  query?: ClusterQuery;
  options: SourceOptions;
}

export interface ClusterDocument {
  name: string;
  fields: [name: string, value: string][];
}

/** A log that `greychain --follow` serves. */
export interface ServedFile {
  name: string;
  path: string;
}

/** Cases of earlier versions know the file only by its name. */
export const matchesServedFile = (address: string, { name, path }: ServedFile): boolean =>
  address === path || address === name;

/** How far a log has been read, and a hash of the bytes just before. */
export interface LogPosition {
  offset: number;
  mark: string;
}

/** A stretch of a cluster's time, with how many documents it had when it was folded. */
export interface ClusterSlice extends Period {
  count: number;
}

/** Where a live source has got to. Each kind uses the parts that it needs. */
export interface FeedCursor extends Partial<LogPosition> {
  /** How far a log's other files, its rotated copies, have been read. */
  copies?: LogPosition[];
  /** The date of a log that has had no lines yet. */
  emptySince?: number;
  /** Hashes of the latest records, for a source that may send them again. */
  seen?: string[];
  /** In an event stream: its latest id, and the one from which a server that resumes would repeat our last alert. */
  lastEvent?: string;
  eventBeforeLastAlert?: string;
  /** Rises when an id is one more than the last, and falls when it is not. */
  idRegularity?: number;
  slices?: ClusterSlice[];
}

/** A live source as a case stores it. Its alerts are files of the case, called its parts, and saved with the cursor. */
export interface Feed extends FeedConfig {
  cursor?: FeedCursor;
  /** How many parts it has begun. */
  parts: number;
  /** The names of the parts that hold what the retention has kept of older ones. */
  kept: string[];
  /** How many alerts the retention has let go, and the time of the latest. */
  expired: { count: number; until: number };
  /** Where alerts may be missing. `after` is the time of the last alert before it. */
  gaps: { after: number; cause: string }[];
}

/** What is needed to reach a source, and is never stored. */
export interface FeedAccess {
  authorization?: string;
  folder?: FileSystemDirectoryHandle;
}

export interface ConnectionHealth {
  state: 'connecting' | 'live' | 'retrying' | 'failed' | 'paused' | 'complete';
  /** What it is doing, or what is wrong and how to fix it. */
  detail?: string;
  /** When it last answered, be it with nothing new. */
  lastResponseAt?: number;
}

export const DEFAULT_RETENTION = 500_000;
export const RETENTION_CHOICES = [50_000, DEFAULT_RETENTION, 2_000_000];

/** Its address is a URL, which may ask for a sign-in. */
export const isRemoteFeed = ({ kind }: Pick<FeedConfig, 'kind'>): boolean =>
  ['url', 'events', 'cluster'].includes(kind);
