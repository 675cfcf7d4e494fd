// Running the open case's detectors, and keeping what they find. The page and the command line share this.
import { InputError } from '../../model/errors';
import { unwatched, type Checkpoint } from '../../model/task';
import { entriesOf } from '../../model/triage';
import type { Picture } from '../picture';
import { freeName, type Upload } from '../sources';
import type { Workspace } from '../workspace';
import type { Detection } from '.';
import { findRaised, keepJudgedRows, raisedName } from './raised';

type Work<T> = (checkpoint: Checkpoint, signal?: AbortSignal) => Promise<T>;

/** Scoring runs at once, beside other work. Only the change to the case waits for its turn. */
export interface Scheduling {
  atOnce<T>(work: Work<T>): Promise<T>;
  inTurn<T>(work: Work<T>): Promise<T>;
}

const UNSCHEDULED: Scheduling = { atOnce: (work) => work(unwatched), inTurn: (work) => work(unwatched) };

export type Findings = Omit<Detection, 'csv'>;
type NewFile = Omit<Upload, 'modified'>;

const SWITCHED = 'another case was opened meanwhile';

export const freeNameIn = ({ sources }: Picture, wanted: string): string =>
  freeName(wanted, new Set(sources.map(({ file }) => file.name)));
const findSource = ({ sources }: Picture, name: string) => sources.find(({ file }) => file.name === name);
export class DetectorRuns {
  constructor(
    private readonly workspace: Workspace,
    private readonly scheduling = UNSCHEDULED,
  ) {}

  /** Adds what a detector finds to the case as alerts, in place of what it found in that very table before. */
  async raise(detector: string, telemetry: string): Promise<Findings> {
    const began = await this.picture();
    const { blob, ...findings } = await this.score(began, detector, telemetry, true);
    if (findings.hindrance) return findings;
    const options = { site: findSource(began, telemetry)?.options.site };
    const kept = await this.keep(began, async (now) => {
      const gone = [detector, telemetry].find((name) => findSource(now, name)?.key !== findSource(began, name)?.key);
      if (gone !== undefined) throw new InputError(`${gone} was changed or removed meanwhile`);
      const old = findRaised(now.sources, detector, telemetry);
      if (!old) return { name: freeNameIn(now, raisedName(detector, telemetry)), blob, options };
      return { name: old.file.name, blob: await keepJudgedRows(now, old, blob), options };
    });
    if (kept === undefined) throw new InputError(SWITCHED);
    return findings;
  }

  /** Each detector with each table that it can score. Twins come last, since they use the chains that others add to. */
  async listRuns(): Promise<{ detector: string; telemetry: string }[]> {
    const { pairsIn } = await import('./pairs');
    const { findMethod } = await import('.');
    const pairs = pairsIn((await this.picture()).sources).filter(({ applied }) => !applied.lack);
    const turn = ({ applied }: (typeof pairs)[number]): number => (findMethod(applied.detector).usesChains ? 1 : 0);
    return pairs
      .sort((a, b) => turn(a) - turn(b))
      .map(({ detector, source }) => ({ detector: detector.file.name, telemetry: source.file.name }));
  }

  async predictions(detector: string, telemetry: string): Promise<Blob> {
    return (await this.score(await this.picture(), detector, telemetry, false)).blob;
  }

  /** Brings up to date the alerts of each twin whose edits have changed since `before`, also by an undo. */
  async refresh(before: Picture): Promise<void> {
    const now = await this.picture();
    if (!entriesOf(now.document.journal, 'twin').length) return;
    const { listEdited } = await import('./twin-edits');
    for (const twin of listEdited(before, now)) {
      for (const { file, telemetry } of now.sources)
        if (telemetry && findRaised(now.sources, twin, file.name)) await this.raise(twin, file.name);
    }
  }

  /** Adds a file to the case in which its work began, and gives its name. Nothing, if another case is open by now. */
  keep(began: Picture, createFile: (now: Picture) => Promise<NewFile> | NewFile): Promise<string | undefined> {
    return this.scheduling.inTurn(async (checkpoint) => {
      const open = await this.workspace.current();
      if (open.picture.document.id !== began.document.id) return undefined;
      const file = await createFile(open.picture);
      await open.put({ ...file, modified: Date.now() }, checkpoint);
      await this.workspace.keep();
      return file.name;
    });
  }

  private score(picture: Picture, detector: string, telemetry: string, onlyAlerts: boolean) {
    return this.scheduling.atOnce(async (checkpoint, signal) => {
      await checkpoint({ doing: 'Scoring records' });
      const { detectInCase } = await import('.');
      const { csv, ...findings } = await this.workspace.host.onThreads(
        (pool) => detectInCase(picture, detector, telemetry, pool, checkpoint),
        signal,
      );
      const pieces = onlyAlerts && findings.hindrance ? [] : Array.from(csv(onlyAlerts), (piece) => new Blob([piece]));
      return { ...findings, blob: new Blob(pieces, { type: 'text/csv' }) };
    });
  }

  private async picture(): Promise<Picture> {
    return (await this.workspace.current()).picture;
  }
}
