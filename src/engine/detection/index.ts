// Training and running detectors, for the page and the command line alike. Fronts load this on demand.
import type { AutoMl, Standing } from '../../detectors/detector';
import { writeDetector } from '../../detectors/file';
import type { Pool } from '../../detectors/pool';
import { Session, type TrainingProgress } from '../../detectors/session';
import { train } from '../../detectors/train';
import { countsOf } from '../../learn/data';
import { sequence } from '../../learn/random';
import { InputError } from '../../model/errors';
import type { Checkpoint } from '../../model/task';
import { LONGEST_BUDGET, SHORTEST_BUDGET, type TrainingSettings } from '../../model/training';
import type { Picture } from '../picture';
import { inPieces } from '../pieces';
import type { Source } from '../sources';
import { informPair } from './holds';
import { aliasesIn, called, pairOf, tableOf, telemetryIn, type Pair } from './pairs';
import { predictionLines } from './predictions';

export { describeDetector, findMethod } from '../../detectors/methods';
export { exportDetector } from './twin-edits';
export type { Curve } from '../../detectors/curves';
export type { Standing, TrainingProgress };
export type AutoMlFindings = AutoMl['findings'];

interface Workplace {
  pool: Pool;
  watch: (progress: TrainingProgress) => ReturnType<Checkpoint>;
  /** When the budget began, if that was before now. */
  start?: number;
}

export async function trainOn(
  sources: readonly Source[],
  names: string[],
  settings: TrainingSettings,
  { pool, watch, start }: Workplace,
) {
  const { seed, budget } = settings;
  if (!(budget >= SHORTEST_BUDGET && budget <= LONGEST_BUDGET))
    throw new InputError(`the budget must be from ${SHORTEST_BUDGET} to ${LONGEST_BUDGET} seconds`);
  const tables = names.map((name) => tableOf(called(telemetryIn(sources), name)));
  const detector = await train(tables, aliasesIn(sources), settings, new Session(pool, seed, budget, watch, start));
  return { detector, file: await writeDetector(detector) };
}

export interface Detection {
  /** How many records got each label. */
  counts: { label: string; count: number }[];
  /** Why its findings cannot be alerts, if they cannot. */
  hindrance?: string;
  csv: (onlyAlerts: boolean) => Iterable<string>;
}

function findPair(sources: readonly Source[], detector: string, telemetry: string): Pair {
  const pair = pairOf(sources, detector, telemetry);
  if (!pair) throw new InputError('the detector or the telemetry is no longer in the case');
  return pair;
}

/** From the files alone, with no chains to go by. */
export async function detect(
  sources: readonly Source[],
  detector: string,
  telemetry: string,
  pool: Pool,
  checkpoint?: Checkpoint,
): Promise<Detection> {
  return runPair(findPair(sources, detector, telemetry), pool, checkpoint);
}

/** A twin also knows which controllers the case's chains hold. */
export async function detectInCase(
  picture: Picture,
  detector: string,
  telemetry: string,
  pool: Pool,
  checkpoint?: Checkpoint,
): Promise<Detection> {
  return runPair(informPair(picture, findPair(picture.sources, detector, telemetry)), pool, checkpoint);
}

async function runPair(pair: Pair, pool: Pool, checkpoint?: Checkpoint): Promise<Detection> {
  const { count, time, isRelative, roles } = pair.source.telemetry;
  const { classes } = pair.applied.detector;
  if (pair.applied.lack) throw new InputError(pair.applied.lack);
  const verdicts = await pair.applied.judge(sequence(count), pool, checkpoint);
  return {
    counts: countsOf(verdicts.labels, classes.length).map((records, label) => ({
      label: classes[label],
      count: records,
    })),
    hindrance:
      !time || isRelative
        ? 'its records have no dates'
        : !roles.source && !roles.target && !verdicts.alerts
          ? 'its records name no device'
          : undefined,
    csv: (onlyAlerts) => inPieces(predictionLines(pair, verdicts, onlyAlerts)),
  };
}

/** Runs a detector over a table, so that questions about the run are quick. */
export async function monitor(
  sources: readonly Source[],
  detector: string,
  telemetry: string,
  pool: Pool,
  checkpoint: Checkpoint,
): Promise<void> {
  await pairOf(sources, detector, telemetry)?.applied.prepare(pool, checkpoint);
}
