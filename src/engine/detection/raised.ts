// The alerts that a detector raises on a table are a file of the case.
import { greychainPredictions, unguarded } from '../../import/formats/greychain';
import { distinct } from '../../table/sets';
import type { Picture } from '../picture';
import type { Source } from '../sources';

export const stemOf = (name: string): string => name.replace(/^.*\//, '').replace(/(\.[a-z]\w{1,4})+$/i, '');
export const raisedName = (detector: string, telemetry: string): string => `${stemOf(detector)} on ${telemetry}`;

/**
 * Whether a file was raised by the detector and on the table that have these names now. Names are used again, as by
 * each day's `today.csv`. But files stand in the order in which they came, and alerts come after what raised them.
 */
export function isRaisedFrom(sources: readonly Source[], raised: Source, detector: string, telemetry: string): boolean {
  const earlier = sources.slice(0, sources.indexOf(raised)).map(({ file }) => file.name);
  return (
    raised.summary.format === greychainPredictions.id &&
    raised.file.name.startsWith(raisedName(detector, telemetry)) &&
    earlier.includes(detector) &&
    earlier.includes(telemetry)
  );
}

export function findRaised(sources: readonly Source[], detector: string, telemetry: string): Source | undefined {
  return sources.find((source) => {
    if (!isRaisedFrom(sources, source, detector, telemetry)) return false;
    const first = source.layout?.sample.at(0);
    const named = first && unguarded(Object.fromEntries(first));
    return !named || (named.detector === detector && named.telemetry === telemetry);
  });
}

/** New findings for a raised file. The rows that an analyst has worked on stay as they were, found again or not. */
export async function keepJudgedRows({ anchors, entries }: Picture, old: Source, fresh: Blob): Promise<Blob> {
  const matches = entries.flatMap(({ action }) => ('steps' in action ? action.steps : []));
  const own = distinct(matches.flatMap((match) => [...anchors.rowsOf(match)]))
    .filter((alert) => anchors.originOf(alert).id === old.key)
    .sort((a, b) => a - b);
  if (!own.length) return fresh;

  const bytes = new Uint8Array(await old.file.blob.arrayBuffer());
  const decoder = new TextDecoder();
  const kept = own.map((alert) => {
    const { file, row } = anchors.locate(alert);
    const { offset, length } = file.table.columns;
    return decoder.decode(bytes.subarray(offset[row], offset[row] + length[row]));
  });
  const findingOf = (line: string): string => `${parseInt(line)} ${String(old.layout?.parse(line)?.threat)}`;
  const records = new Set(kept.map((line) => parseInt(line)));
  const findings = new Set(kept.map(findingOf));
  const lines = (await fresh.text()).trimEnd().split(/\r\n(?=\d+,)/);
  const others = lines.filter((line) => !records.has(parseInt(line)) || !findings.has(findingOf(line)));
  return new Blob([[...others, ...kept, ''].join('\r\n')], { type: fresh.type });
}
