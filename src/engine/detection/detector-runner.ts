// Running the open case's detectors, and keeping what they find. The page and the command line share this.
import { InputError } from '../../model/errors';
import { noCheckpoint, type Checkpoint } from '../../model/task';
import { filterEntries } from '../../model/triage';
import type { CaseSnapshot } from '../case-snapshot';
import { claimUniqueName, type Upload } from '../sources';
import type { Workspace } from '../workspace';
import type { DetectionResult } from '.';
import { findRaisedSource, keepJudgedRows, formatRaisedFileName } from './raised-alerts';

type ScheduledWork<T> = (checkpoint: Checkpoint, signal?: AbortSignal) => Promise<T>;

/** Scoring runs at once, beside other work. Only the change to the case waits for its turn. */
export interface DetectorScheduler {
  runNow<T>(work: ScheduledWork<T>): Promise<T>;
  queueChange<T>(work: ScheduledWork<T>): Promise<T>;
}

const UNSCHEDULED: DetectorScheduler = {
  runNow: (work) => work(noCheckpoint),
  queueChange: (work) => work(noCheckpoint),
};

export type DetectionSummary = Omit<DetectionResult, 'csv'>;
type NewFile = Omit<Upload, 'modified'>;

const CASE_SWITCHED_MESSAGE = 'another case was opened meanwhile';

export const findUniqueSourceName = ({ sources }: CaseSnapshot, wanted: string): string =>
  claimUniqueName(wanted, new Set(sources.map(({ file }) => file.name)));
const findSource = ({ sources }: CaseSnapshot, name: string) => sources.find(({ file }) => file.name === name);

export class DetectorRunner {
  constructor(
    private readonly workspace: Workspace,
    private readonly scheduler = UNSCHEDULED,
  ) {}

  /** Adds what a detector finds to the case as alerts, in place of what it found in that very table before. */
  async raiseAlerts(detector: string, telemetry: string): Promise<DetectionSummary> {
    const startSnapshot = await this.getSnapshot();
    const { blob, ...findings } = await this.score(startSnapshot, detector, telemetry, true);
    if (findings.noAlertsReason) return findings;
    const options = { site: findSource(startSnapshot, telemetry)?.options.site };
    const addedName = await this.addFileToCase(startSnapshot, async (now) => {
      const changed = [detector, telemetry].find(
        (name) => findSource(now, name)?.key !== findSource(startSnapshot, name)?.key,
      );
      if (changed !== undefined) throw new InputError(`${changed} was changed or removed meanwhile`);
      const earlier = findRaisedSource(now.sources, detector, telemetry);
      if (!earlier)
        return { name: findUniqueSourceName(now, formatRaisedFileName(detector, telemetry)), blob, options };
      return { name: earlier.file.name, blob: await keepJudgedRows(now, earlier, blob), options };
    });
    if (addedName === undefined) throw new InputError(CASE_SWITCHED_MESSAGE);
    return findings;
  }

  /** Each detector with each table that it can score. Twins come last, since they use the chains that others add to. */
  async listRuns(): Promise<{ detector: string; telemetry: string }[]> {
    const { listDetectorPairs } = await import('./pairs');
    const { findDetectorMethod } = await import('.');
    const pairs = listDetectorPairs((await this.getSnapshot()).sources).filter(({ applied }) => !applied.missingInputs);
    const getRunOrder = ({ applied }: (typeof pairs)[number]): number =>
      findDetectorMethod(applied.detector).usesChains ? 1 : 0;
    return pairs
      .sort((a, b) => getRunOrder(a) - getRunOrder(b))
      .map(({ detector, source }) => ({ detector: detector.file.name, telemetry: source.file.name }));
  }

  async exportPredictions(detector: string, telemetry: string): Promise<Blob> {
    return (await this.score(await this.getSnapshot(), detector, telemetry, false)).blob;
  }

  /** Brings up to date the alerts of each twin whose edits have changed since `before`, also by an undo. */
  async rerunEditedTwins(before: CaseSnapshot): Promise<void> {
    const now = await this.getSnapshot();
    if (!filterEntries(now.document.journal, 'twin').length) return;
    const { listChangedTwins } = await import('./twin-edits');
    for (const twin of listChangedTwins(before, now)) {
      for (const { file, telemetry } of now.sources)
        if (telemetry && findRaisedSource(now.sources, twin, file.name)) await this.raiseAlerts(twin, file.name);
    }
  }

  /** Adds a file to the case in which its work began, and gives its name. Nothing, if another case is open by now. */
  addFileToCase(
    startSnapshot: CaseSnapshot,
    createFile: (now: CaseSnapshot) => Promise<NewFile> | NewFile,
  ): Promise<string | undefined> {
    return this.scheduler.queueChange(async (checkpoint) => {
      const open = await this.workspace.getOpenCase();
      if (open.snapshot.document.id !== startSnapshot.document.id) return undefined;
      const file = await createFile(open.snapshot);
      await open.putGeneratedFile({ ...file, modified: Date.now() }, checkpoint);
      await this.workspace.save();
      return file.name;
    });
  }

  private score(snapshot: CaseSnapshot, detector: string, telemetry: string, onlyAlerts: boolean) {
    return this.scheduler.runNow(async (checkpoint, signal) => {
      await checkpoint({ doing: 'Scoring records' });
      const { detectInCase } = await import('.');
      const { csv, ...findings } = await this.workspace.host.runOnThreads(
        (pool) => detectInCase(snapshot, detector, telemetry, pool, checkpoint),
        signal,
      );
      const chunks =
        onlyAlerts && findings.noAlertsReason ? [] : Array.from(csv(onlyAlerts), (chunk) => new Blob([chunk]));
      return { ...findings, blob: new Blob(chunks, { type: 'text/csv' }) };
    });
  }

  private async getSnapshot(): Promise<CaseSnapshot> {
    return (await this.workspace.getOpenCase()).snapshot;
  }
}
