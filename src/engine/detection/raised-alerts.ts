// The alerts that a detector raises on a table are a file of the case.
import { greychainPredictionsFormat, unguardRow } from '../../import/formats/greychain';
import { distinct } from '../../table/sets';
import type { CaseSnapshot } from '../case-snapshot';
import type { Source } from '../sources';

export const getFileStem = (name: string): string => name.replace(/^.*\//, '').replace(/(\.[a-z]\w{1,4})+$/i, '');
export const formatRaisedFileName = (detector: string, telemetry: string): string =>
  `${getFileStem(detector)} on ${telemetry}`;

/**
 * Whether a file was raised by the detector and on the table that have these names now. Names are used again, as by
 * each day's `today.csv`. But files stand in the order in which they came, and alerts come after what raised them.
 */
export function isRaisedFrom(sources: readonly Source[], raised: Source, detector: string, telemetry: string): boolean {
  const earlier = sources.slice(0, sources.indexOf(raised)).map(({ file }) => file.name);
  return (
    raised.summary.format === greychainPredictionsFormat.id &&
    raised.file.name.startsWith(formatRaisedFileName(detector, telemetry)) &&
    earlier.includes(detector) &&
    earlier.includes(telemetry)
  );
}

export function findRaisedSource(sources: readonly Source[], detector: string, telemetry: string): Source | undefined {
  return sources.find((source) => {
    if (!isRaisedFrom(sources, source, detector, telemetry)) return false;
    const first = source.layout?.sample.at(0);
    const named = first && unguardRow(Object.fromEntries(first));
    return !named || (named.detector === detector && named.telemetry === telemetry);
  });
}

/** New findings for a raised file. The rows that an analyst has worked on stay as they were, found again or not. */
export async function keepJudgedRows({ anchors, entries }: CaseSnapshot, old: Source, fresh: Blob): Promise<Blob> {
  const matches = entries.flatMap(({ action }) => ('steps' in action ? action.steps : []));
  const judgedAlerts = distinct(matches.flatMap((match) => [...anchors.getMatchRows(match)]))
    .filter((alert) => anchors.getOrigin(alert).id === old.key)
    .sort((a, b) => a - b);
  if (!judgedAlerts.length) return fresh;

  const bytes = new Uint8Array(await old.file.blob.arrayBuffer());
  const decoder = new TextDecoder();
  const keptLines = judgedAlerts.map((alert) => {
    const { file, row } = anchors.locate(alert);
    const { offset, length } = file.table.columns;
    return decoder.decode(bytes.subarray(offset[row], offset[row] + length[row]));
  });
  const toFindingKey = (line: string): string => `${parseInt(line)} ${String(old.layout?.parse(line)?.threat)}`;
  const keptRecords = new Set(keptLines.map((line) => parseInt(line)));
  const keptFindings = new Set(keptLines.map(toFindingKey));
  const lines = (await fresh.text()).trimEnd().split(/\r\n(?=\d+,)/);
  const newLines = lines.filter((line) => !keptRecords.has(parseInt(line)) || !keptFindings.has(toFindingKey(line)));
  return new Blob([[...newLines, ...keptLines, ''].join('\r\n')], { type: fresh.type });
}
