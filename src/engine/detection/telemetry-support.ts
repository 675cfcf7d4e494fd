// Evidence for recovered steps: detectors score the telemetry that covers each of them.
// A twin is not told here which controllers the chains hold, or a chain would vouch for itself.
import type { Analysis } from '../../analysis/analyse';
import type { Step } from '../../analysis/link/step';
import type { BurstMatcher } from '../../analysis/burst-matcher';
import { TelemetryDevices } from '../../detectors/inputs/table';
import { createInlinePool } from '../../detectors/thread-pool';
import type { DetectorSupport } from '../../model/chain';
import { InputError } from '../../model/errors';
import type { Checkpoint } from '../../model/task';
import { toDeviceKey } from '../../model/telemetry';
import type { DeviceRef } from '../../model/device-ref';
import { NONE } from '../../table/columns';
import { getOrCreate, groupBy, RowGroups, memoize } from '../../table/groups';
import { distinct } from '../../table/sets';
import type { Source } from '../sources';
import { hasDates, listDetectorPairs, type DetectorTablePair } from './pairs';

/** The steps of the best chains are checked, each on its latest records. */
const MAX_STEPS = 200;
const MAX_RECORDS = 20_000;
const MAX_LISTED_RECORDS = 5;

const indexPairRows = memoize(({ applied: { inputs } }: DetectorTablePair) => {
  const devices = new TelemetryDevices();
  const ends = {
    source: devices.listDeviceIds(inputs.table, 'source'),
    target: devices.listDeviceIds(inputs.table, 'target'),
  };
  return {
    ends,
    ids: new Map(devices.keys.map((key, id) => [key, id])),
    rows: [ends.source, ends.target].map((end) => new RowGroups(end, devices.keys.length)),
    // A verdict derives the chains again, and must not score the same records again.
    supportCache: new Map<string, Promise<DetectorSupport | undefined>>(),
  };
});

export async function computeTelemetrySupport(
  { chains }: Analysis,
  matcher: BurstMatcher,
  sources: readonly Source[],
  checkpoint: Checkpoint,
): Promise<Map<Step, DetectorSupport[]>> {
  const pairs = listDetectorPairs(sources).filter(({ applied, source }) => hasDates(source) && !applied.missingInputs);
  const supports = new Map<Step, DetectorSupport[]>();
  for (const step of chains.flatMap(({ steps }) => steps.filter(({ recovery }) => recovery)).slice(0, MAX_STEPS)) {
    const target = matcher.toDeviceRef(step.target);
    const source = step.source === NONE ? undefined : matcher.toDeviceRef(step.source);
    for (const pair of pairs) {
      const support = await getOrCreate(
        indexPairRows(pair).supportCache,
        JSON.stringify([source, target, step.start, step.end]),
        () => scoreRowsForSupport(pair, findRowsCoveringStep(pair, step, target, source)).catch(ignoreUnusableTable),
      );
      if (support) getOrCreate(supports, step, () => []).push(support);
    }
    await checkpoint({ doing: 'Checking recovered steps against telemetry', done: 0 });
  }
  return supports;
}

/** A table that a detector refuses gives no support. It must not fail the analysis, or the case would not open. */
function ignoreUnusableTable(error: unknown): undefined {
  if (!(error instanceof InputError)) throw error;
}

/** For a hop, the records between its two devices, whichever sent them. Else all that are about the target. */
function findRowsCoveringStep(
  pair: DetectorTablePair,
  { start, end }: Step,
  target: DeviceRef,
  source?: DeviceRef,
): Uint32Array {
  const { ends, ids, rows } = indexPairRows(pair);
  const {
    telemetry: { time = [], roles },
    options,
  } = pair.source;
  if (options.site && target.site && options.site !== target.site) return new Uint32Array();
  const listDeviceIds = (ref: DeviceRef): number[] => ref.ids.flatMap((id) => ids.get(toDeviceKey(id)) ?? []);
  const peers = source && roles.source && roles.target ? listDeviceIds(source) : undefined;
  const covers = (row: number): boolean =>
    time[row] >= start &&
    time[row] <= end &&
    (!peers || peers.includes(ends.source[row]) || peers.includes(ends.target[row]));
  const found = distinct(
    listDeviceIds(target).flatMap((id) => rows.flatMap((byEnd) => [...byEnd.getRows(id).filter(covers)])),
  );
  return Uint32Array.from(found.sort((a, b) => time[a] - time[b]).slice(-MAX_RECORDS));
}

async function scoreRowsForSupport(
  { applied, detector, source }: DetectorTablePair,
  rows: Uint32Array,
): Promise<DetectorSupport | undefined> {
  if (!rows.length) return undefined;
  const { labels, scores } = await applied.predict(rows, createInlinePool());
  const flagged = [...groupBy(labels.keys(), (i) => labels[i])]
    .filter(([label]) => label > 0)
    .map(([label, members]) => ({
      label: applied.detector.classes[label],
      count: members.length,
      records: members
        .sort((a, b) => scores[b] - scores[a])
        .slice(0, MAX_LISTED_RECORDS)
        .map((i) => source.telemetry.record[rows[i]]),
    }));
  return {
    detector: detector.file.name,
    telemetry: source.file.name,
    scored: rows.length,
    flagged: flagged.sort((a, b) => b.count - a.count),
  };
}
