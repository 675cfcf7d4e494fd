// Training and running detectors, for the page and the command line alike. Fronts load this on demand.
import type { AutoMlModel, LeaderboardRow } from '../../detectors/detector';
import { writeDetector } from '../../detectors/file';
import type { Predictions } from '../../detectors/method';
import type { ThreadPool } from '../../detectors/thread-pool';
import { TrainingSession, type TrainingProgress } from '../../detectors/training-session';
import { trainDetector } from '../../detectors/train';
import { countByClass } from '../../learn/data';
import { createIndexRange } from '../../learn/random';
import { InputError } from '../../model/errors';
import type { Checkpoint } from '../../model/task';
import { MAX_BUDGET_SECONDS, MIN_BUDGET_SECONDS, type TrainingSettings } from '../../model/training';
import type { CaseSnapshot } from '../case-snapshot';
import { joinIntoChunks } from '../export/text-chunks';
import type { Source } from '../sources';
import { applyCaseContext } from './case-context';
import {
  collectDeviceAliases,
  requireSourceByName,
  findDetectorPair,
  hasDates,
  toTelemetryTable,
  listTelemetrySources,
  type DetectorTablePair,
} from './pairs';
import { formatPredictionLines } from './predictions';

export { describeDetector, findDetectorMethod } from '../../detectors/methods';
export { exportDetector } from './twin-edits';
export type { TrainingCurve } from '../../detectors/curves';
export type { LeaderboardRow, TrainingProgress };
export type AutoMlFindings = AutoMlModel['findings'];

interface TrainingEnvironment {
  pool: ThreadPool;
  watch: (progress: TrainingProgress) => ReturnType<Checkpoint>;
  /** When the budget began, if that was before now. */
  start?: number;
}

export async function trainOnSources(
  sources: readonly Source[],
  names: string[],
  settings: TrainingSettings,
  { pool, watch, start }: TrainingEnvironment,
) {
  const { seed, budget } = settings;
  if (!(budget >= MIN_BUDGET_SECONDS && budget <= MAX_BUDGET_SECONDS))
    throw new InputError(`the budget must be from ${MIN_BUDGET_SECONDS} to ${MAX_BUDGET_SECONDS} seconds`);
  const tables = names.map((name) => toTelemetryTable(requireSourceByName(listTelemetrySources(sources), name)));
  const detector = await trainDetector(
    tables,
    collectDeviceAliases(sources),
    settings,
    new TrainingSession(pool, seed, budget, watch, start),
  );
  return { detector, file: await writeDetector(detector) };
}

export interface DetectionResult {
  /** How many records got each label. */
  counts: { label: string; count: number }[];
  /** Why its findings cannot be alerts, if they cannot. */
  noAlertsReason?: string;
  csv: (onlyAlerts: boolean) => Iterable<string>;
}

function requirePair(sources: readonly Source[], detector: string, telemetry: string): DetectorTablePair {
  const pair = findDetectorPair(sources, detector, telemetry);
  if (!pair) throw new InputError('the detector or the telemetry is no longer in the case');
  return pair;
}

/** From the files alone, with no chains to go by. */
export async function detectInSources(
  sources: readonly Source[],
  detector: string,
  telemetry: string,
  pool: ThreadPool,
  checkpoint?: Checkpoint,
): Promise<DetectionResult> {
  return runPair(requirePair(sources, detector, telemetry), pool, checkpoint);
}

/** A twin also knows which controllers the case's chains hold. */
export async function detectInCase(
  snapshot: CaseSnapshot,
  detector: string,
  telemetry: string,
  pool: ThreadPool,
  checkpoint?: Checkpoint,
): Promise<DetectionResult> {
  return runPair(applyCaseContext(snapshot, requirePair(snapshot.sources, detector, telemetry)), pool, checkpoint);
}

function findNoAlertsReason({ source }: DetectorTablePair, { alerts }: Predictions): string | undefined {
  if (!hasDates(source)) return 'its records have no dates';
  const { roles } = source.telemetry;
  return roles.source || roles.target || alerts ? undefined : 'its records name no device';
}

async function runPair(pair: DetectorTablePair, pool: ThreadPool, checkpoint?: Checkpoint): Promise<DetectionResult> {
  const { count } = pair.source.telemetry;
  const { classes } = pair.applied.detector;
  if (pair.applied.missingInputs) throw new InputError(pair.applied.missingInputs);
  const predictions = await pair.applied.predict(createIndexRange(count), pool, checkpoint);
  return {
    counts: countByClass(predictions.labels, classes.length).map((records, label) => ({
      label: classes[label],
      count: records,
    })),
    noAlertsReason: findNoAlertsReason(pair, predictions),
    csv: (onlyAlerts) => joinIntoChunks(formatPredictionLines(pair, predictions, onlyAlerts)),
  };
}

/** Runs a detector over a table, so that questions about the run are quick. */
export async function prepareDetectorRun(
  sources: readonly Source[],
  detector: string,
  telemetry: string,
  pool: ThreadPool,
  checkpoint: Checkpoint,
): Promise<void> {
  await findDetectorPair(sources, detector, telemetry)?.applied.prepare(pool, checkpoint);
}
