// A case's detectors and its telemetry, brought together.
import type { Inputs, Table } from '../../detectors/inputs/table';
import type { Applied } from '../../detectors/method';
import { findMethod } from '../../detectors/methods';
import { InputError } from '../../model/errors';
import { deviceKey, type Telemetry } from '../../model/telemetry';
import { quoted } from '../../model/words';
import type { Source } from '../sources';

export type TelemetrySource = Source & { telemetry: Telemetry };
export type DetectorSource = Source & Required<Pick<Source, 'detector'>>;

export const telemetryIn = (sources: readonly Source[]) =>
  sources.filter((source): source is TelemetrySource => !!source.telemetry);
export const detectorsIn = (sources: readonly Source[]) =>
  sources.filter((source): source is DetectorSource => !!source.detector);

export function called<T extends Source>(sources: T[], name: string): T {
  const found = sources.find(({ file }) => file.name === name);
  if (!found) throw new InputError(`${quoted(name)} is not in the case`);
  return found;
}

export const tableOf = ({ telemetry, file, options }: TelemetrySource): Table => ({
  ...telemetry,
  name: file.name,
  uses: options.uses,
});

/** Lets one table name a device and another give its address. */
export function aliasesIn(sources: readonly Source[]): Inputs['aliases'] {
  const devices = sources.flatMap(({ inventory }) => inventory?.devices ?? []);
  return new Map(
    devices.flatMap(({ names, addresses }) => {
      const keys = [...names, ...addresses].map(deviceKey);
      return keys.map((key) => [key, keys[0]]);
    }),
  );
}

export interface Pair {
  detector: DetectorSource;
  source: TelemetrySource;
  applied: Applied;
}

const known = new WeakMap<Source, { from: Source[]; pairs: Pair[] }>();

/** Every detector with every table. A pair derives its features when first asked, and keeps them while new alerts come. */
export function pairsIn(sources: readonly Source[]): Pair[] {
  const from = sources.filter(({ detector, telemetry, inventory }) => detector ?? telemetry ?? inventory);
  const kept = from.length ? known.get(from[0]) : { from, pairs: [] };
  if (kept?.from.length === from.length && kept.from.every((source, i) => source === from[i])) return kept.pairs;
  const [tables, aliases] = [telemetryIn(from), aliasesIn(from)];
  const pairs = detectorsIn(from).flatMap((detector) =>
    tables.map((source) => {
      const others = tables
        .filter((other) => other !== source && other.options.site === source.options.site)
        .map(tableOf);
      const inputs = { table: tableOf(source), others, aliases };
      return { detector, source, applied: findMethod(detector.detector).apply(detector.detector, inputs) };
    }),
  );
  known.set(from[0], { from, pairs });
  return pairs;
}

export const pairOf = (sources: readonly Source[], detector: string, telemetry: string): Pair | undefined =>
  pairsIn(sources).find((pair) => pair.detector.file.name === detector && pair.source.file.name === telemetry);
