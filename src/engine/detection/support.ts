// Inference backs recovery: detectors score the telemetry that covers each recovered step.
// A twin is not told here which controllers the chains hold, or a chain would vouch for itself.
import type { Analysis } from '../../analysis/analyse';
import type { Step } from '../../analysis/link/step';
import type { Matcher } from '../../analysis/matcher';
import { Devices } from '../../detectors/inputs/table';
import { poolHere } from '../../detectors/pool';
import type { Support } from '../../model/chain';
import type { Checkpoint } from '../../model/task';
import { deviceKey } from '../../model/telemetry';
import type { DeviceRef } from '../../model/triage';
import { NONE } from '../../table/columns';
import { entryOf, groupBy, Groups, oncePer } from '../../table/groups';
import { distinct } from '../../table/sets';
import type { Source } from '../sources';
import { pairsIn, type Pair } from './pairs';

/** The steps of the best chains are checked, each on its latest records. */
const [MOST_STEPS, MOST_RECORDS, LISTED] = [200, 20_000, 5];

const indexOf = oncePer(({ applied: { inputs } }: Pair) => {
  const devices = new Devices();
  const ends = { source: devices.at(inputs.table, 'source'), target: devices.at(inputs.table, 'target') };
  return {
    ends,
    ids: new Map(devices.keys.map((key, id) => [key, id])),
    rows: [ends.source, ends.target].map((end) => new Groups(end, devices.keys.length)),
    // A verdict derives the chains again, and must not score the same records again.
    answers: new Map<string, Promise<Support | undefined>>(),
  };
});

export async function supportsFor(
  { chains }: Analysis,
  matcher: Matcher,
  sources: readonly Source[],
  checkpoint: Checkpoint,
): Promise<Map<Step, Support[]>> {
  const pairs = pairsIn(sources).filter(
    ({ applied, source: { telemetry } }) => telemetry.time && !telemetry.isRelative && !applied.lack,
  );
  const supports = new Map<Step, Support[]>();
  for (const step of chains.flatMap(({ steps }) => steps.filter(({ recovery }) => recovery)).slice(0, MOST_STEPS)) {
    const [target, source] = [
      matcher.refOf(step.target),
      step.source === NONE ? undefined : matcher.refOf(step.source),
    ];
    for (const pair of pairs) {
      const support = await entryOf(indexOf(pair).answers, JSON.stringify([source, target, step.start, step.end]), () =>
        supportFrom(pair, rowsCovering(pair, step, target, source)),
      );
      if (support) entryOf(supports, step, () => []).push(support);
    }
    await checkpoint({ doing: 'Checking recovered steps against telemetry', done: 0 });
  }
  return supports;
}

/** For a hop, the records between its two devices, whichever sent them. Else all that are about the target. */
function rowsCovering(pair: Pair, { start, end }: Step, target: DeviceRef, source?: DeviceRef): Uint32Array {
  const { ends, ids, rows } = indexOf(pair);
  const {
    telemetry: { time = [], roles },
    options,
  } = pair.source;
  if (options.site && target.site && options.site !== target.site) return new Uint32Array();
  const idsOf = (ref: DeviceRef): number[] => ref.ids.flatMap((id) => ids.get(deviceKey(id)) ?? []);
  const peers = source && roles.source && roles.target ? idsOf(source) : undefined;
  const covers = (row: number): boolean =>
    time[row] >= start &&
    time[row] <= end &&
    (!peers || peers.includes(ends.source[row]) || peers.includes(ends.target[row]));
  const found = distinct(idsOf(target).flatMap((id) => rows.flatMap((byEnd) => [...byEnd.of(id).filter(covers)])));
  return Uint32Array.from(found.sort((a, b) => time[a] - time[b]).slice(-MOST_RECORDS));
}

async function supportFrom({ applied, detector, source }: Pair, rows: Uint32Array): Promise<Support | undefined> {
  if (!rows.length) return undefined;
  const { labels, scores } = await applied.judge(rows, poolHere());
  const flagged = [...groupBy(labels.keys(), (i) => labels[i])]
    .filter(([label]) => label)
    .map(([label, members]) => ({
      label: applied.detector.classes[label],
      count: members.length,
      records: members
        .sort((a, b) => scores[b] - scores[a])
        .slice(0, LISTED)
        .map((i) => source.telemetry.record[rows[i]]),
    }));
  return {
    detector: detector.file.name,
    telemetry: source.file.name,
    scored: rows.length,
    flagged: flagged.sort((a, b) => b.count - a.count),
  };
}
