// All that the page knows of the engine.
import type { AddFilesResult } from '../engine/case';
import type { Command } from '../engine/commands';
import type { DetectionResult, TrainingProgress } from '../engine/detection';
import type { StorageProtection } from '../engine/browser-workspace';
import type { JobRunner } from '../engine/detection/threads';
import type { rangeReader } from '../engine/runtime/range-reader';
import type { Grader } from '../engine/runtime/analysis-tools';
import type { DroppedFileInput } from '../engine/sources/dropped-file';
import type { EXPORT_FORMATS, ExportOptions } from '../engine/export';
import type { SaveState } from '../engine/saving/autosaver';
import type { FeedHealth } from '../engine/live';
import type { MemoryChoice } from '../engine/memory/site-memories';
import type { MergeChoice, MergeOffer } from '../engine/merge/offer';
import type { QueryName } from '../engine/queries';
import type { Drafts } from '../model/drafts';
import type { FeedAccess, ClusterDocument, FeedConfig, ServedFile } from '../model/feed';
import type { MatrixSettings } from '../model/matrix';
import type { SavedAnswer, SourceOptions } from '../model/source';
import type { Progress } from '../model/task';
import type { TrainingSettings } from '../model/training';

export type { AutoMlFindings, TrainingCurve, LeaderboardRow } from '../engine/detection';
export type { Command, CommandSubjects } from '../engine/commands';
export type { MergeChoice, MergeOffer };
export type { RuleBasis, RuleDraft } from '../engine/rules/draft';
export type { QueryArguments, QueryName, QueryResult } from '../engine/queries';
export type { InboxFilter, InboxItemSummary } from '../engine/queries/inbox';
export type { MatrixGrouping } from '../engine/queries/matrix';
export type { SourceView } from '../engine/queries/overview';
export type { SourceRow } from '../engine/queries/rows';
export type { InboxItemView } from '../engine/queries/inbox-item';
export type { ImportQuestion } from '../engine/sources';
export type { AddFilesResult, DroppedFileInput, FeedHealth, MemoryChoice, StorageProtection, SaveState };

export type SampleId = 'plant' | 'paper' | 'replay';

export interface EngineStatus {
  progress: Progress | null;
  training: TrainingProgress | null;
  save: SaveState;
  /** Of the live sources that are not paused. */
  feeds: Record<string, FeedHealth>;
  /** Rises each time that a live source changes the case. */
  revision: number;
}

/** All that the engine knows of the page. */
export interface PageCallbacks {
  report(status: Partial<EngineStatus>): void;
  warn(text: string): void;
  confirm(question: string): boolean | Promise<boolean>;
  offerMerge(offer: MergeOffer): Promise<MergeChoice>;
  /** On the page's thread, which is idle while the engine analyses. */
  copyBlob(file: Blob): Promise<Blob>;
}

export interface Engine {
  connect(page: PageCallbacks): void;
  cancel(): void;
  /** Starts loading what an analysis will need. */
  prepare(): void;
  /** The analyst has begun an action, and the page needs a core before it can ask for anything. */
  holdBackgroundWork(): void;
  query(name: QueryName, args: unknown[]): Promise<unknown>;

  /** Takes alerts, inventories, matrices, telemetry and detectors, or one case file. */
  add(files: DroppedFileInput[], answers: SavedAnswer[]): Promise<AddFilesResult>;
  configure(name: string, options: SourceOptions): Promise<AddFilesResult>;
  /** Forgets a file that waited for an answer. */
  dismissQuestion(name: string): Promise<void>;
  remove(name: string): Promise<void>;
  record(command: Command, by: string, note: string): Promise<void>;
  setSettings(settings: MatrixSettings): Promise<void>;
  rename(name: string): Promise<void>;
  markSeen(itemId: string, by: string): Promise<void>;
  getDrafts(): Promise<{ caseId: string; drafts: Drafts }>;
  setDraft(caseId: string, key: string, text?: string): Promise<void>;

  /** Adds a detector to the case, and gives its name. If another case is open by then, it gives the file instead. */
  train(telemetry: string[], settings: TrainingSettings): Promise<{ name: string; unsavedFile?: Blob }>;
  cancelTraining(): void;
  /** Adds what a detector finds to the case as alerts, in place of what it found in that very table before. */
  detect(detector: string, telemetry: string): Promise<Omit<DetectionResult, 'csv'>>;
  exportPredictions(detector: string, telemetry: string): Promise<Blob>;
  monitor(twin: string, telemetry: string): Promise<void>;
  /** With the edits that are in force. */
  exportDetector(name: string): Promise<Blob>;

  addFeed(config: FeedConfig, access: FeedAccess, answers: SavedAnswer[]): Promise<string>;
  /** Without an access, the one that it last had in this tab is used. */
  resumeFeed(name: string, access?: FeedAccess): Promise<void>;
  pauseFeed(name: string): Promise<void>;
  removeFeed(name: string): Promise<void>;
  configureFeed(name: string, options: SourceOptions): Promise<void>;
  listIndexes(address: string, access: FeedAccess): Promise<string[]>;
  listServedFiles(access: FeedAccess): Promise<ServedFile[]>;
  fetchDocument(feed: string, line: string, alertIndex: number): Promise<ClusterDocument>;

  listExportFormats(): Promise<typeof EXPORT_FORMATS>;
  export(format: string, options: ExportOptions): Promise<Blob>;
  exportRedactionKey(): Promise<Blob>;
  getSampleFiles(sample: SampleId): Promise<{ name: string; text: string }[]>;
  loadSample(sample: SampleId): Promise<void>;

  listCases(): Promise<{ id: string; name: string; changed: number; filed?: number; followed: string[] }[]>;
  startCase(carryOver: boolean): Promise<void>;
  openCase(id: string, asCopy: boolean): Promise<void>;
  deleteCase(id: string): Promise<void>;
  writeCaseFile(): Promise<Blob>;
  saveAgain(): Promise<void>;

  /** The sites' memories in this browser. `used` is the one that the open case is counted into. */
  listMemories(): Promise<{
    stored: { id: string; name: string; summary: string }[];
    used?: string;
    canStore: boolean;
  }>;
  chooseMemory(choice: MemoryChoice): Promise<void>;
  renameMemory(id: string, name: string): Promise<void>;
  deleteMemory(id: string): Promise<void>;
  /** Without an id, the open case's memory with the case counted in. */
  exportMemory(id?: string): Promise<Blob>;

  /** Null where the browser's storage is this page's alone, and so needs no passphrase. */
  getProtection(): Promise<StorageProtection | null>;
  /** Gives the preferences that are kept under that passphrase. */
  unlock(passphrase: string, mayCreate: boolean): Promise<object | undefined>;
  savePreferences(preferences: object): Promise<void>;
  encryptOldCases(): Promise<void>;
  deleteLockedCases(): Promise<void>;
}

/** The worker that computes the matrix. */
export interface Compute {
  grade: Grader;
  /** Compiles what the first matrix will need. */
  warmUp(): void;
  /** Leaves the cores to work that the analyst waits for. */
  stopWarmingUp(): void;
}

/** What a worker offers in each of its roles. */
export interface WorkerApis {
  engine: Engine;
  compute: Compute;
  thread: JobRunner;
  reader: typeof rangeReader;
}

export type WorkerRole = keyof WorkerApis;
