// A case's detectors and its telemetry, brought together.
import type { DetectorInputs, TelemetryTable } from '../../detectors/inputs/table';
import type { AppliedDetector } from '../../detectors/method';
import { findDetectorMethod } from '../../detectors/methods';
import { InputError } from '../../model/errors';
import { toDeviceKey, type Telemetry } from '../../model/telemetry';
import { quoteText } from '../../model/format';
import type { Source } from '../sources';

export type TelemetrySource = Source & { telemetry: Telemetry };
export type DetectorSource = Source & Required<Pick<Source, 'detector'>>;

export const listTelemetrySources = (sources: readonly Source[]) =>
  sources.filter((source): source is TelemetrySource => !!source.telemetry);
export const listDetectorSources = (sources: readonly Source[]) =>
  sources.filter((source): source is DetectorSource => !!source.detector);

export function requireSourceByName<T extends Source>(sources: T[], name: string): T {
  const found = sources.find(({ file }) => file.name === name);
  if (!found) throw new InputError(`${quoteText(name)} is not in the case`);
  return found;
}

export const toTelemetryTable = ({ telemetry, file, options }: TelemetrySource): TelemetryTable => ({
  ...telemetry,
  name: file.name,
  uses: options.uses,
});

/** Times that count from the start of a capture are no dates. */
export const hasDates = ({ telemetry }: TelemetrySource): boolean => !!telemetry.time && !telemetry.isRelative;

/** Lets one table name a device and another give its address. */
export function collectDeviceAliases(sources: readonly Source[]): DetectorInputs['aliases'] {
  const devices = sources.flatMap(({ inventory }) => inventory?.devices ?? []);
  return new Map(
    devices.flatMap(({ names, addresses }) => {
      const keys = [...names, ...addresses].map(toDeviceKey);
      return keys.map((key) => [key, keys[0]]);
    }),
  );
}

export interface DetectorTablePair {
  detector: DetectorSource;
  source: TelemetrySource;
  applied: AppliedDetector;
}

const pairCache = new WeakMap<Source, { relevant: Source[]; pairs: DetectorTablePair[] }>();

/** Every detector with every table. A pair derives its features when first asked, and keeps them while new alerts come. */
export function listDetectorPairs(sources: readonly Source[]): DetectorTablePair[] {
  const relevant = sources.filter(({ detector, telemetry, inventory }) => detector ?? telemetry ?? inventory);
  if (!relevant.length) return [];
  const cached = pairCache.get(relevant[0]);
  if (cached?.relevant.length === relevant.length && cached.relevant.every((source, i) => source === relevant[i]))
    return cached.pairs;
  const tables = listTelemetrySources(relevant);
  const aliases = collectDeviceAliases(relevant);
  const pairs = listDetectorSources(relevant).flatMap((detector) =>
    tables.map((source) => {
      const others = tables
        .filter((other) => other !== source && other.options.site === source.options.site)
        .map(toTelemetryTable);
      const inputs = { table: toTelemetryTable(source), others, aliases };
      return { detector, source, applied: findDetectorMethod(detector.detector).apply(detector.detector, inputs) };
    }),
  );
  pairCache.set(relevant[0], { relevant, pairs });
  return pairs;
}

export const findDetectorPair = (
  sources: readonly Source[],
  detector: string,
  telemetry: string,
): DetectorTablePair | undefined =>
  listDetectorPairs(sources).find(
    (pair) => pair.detector.file.name === detector && pair.source.file.name === telemetry,
  );
