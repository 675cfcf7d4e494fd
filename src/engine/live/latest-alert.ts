import type { FeedDelivery } from '../../connect/transport';
import { flattenRecord } from '../../import/fields';
import { truncate } from '../../model/format';
import type { Source } from '../sources';

export interface LatestAlert {
  /** As the source spells it. */
  time: string;
  signature: string;
  ends: string;
  arrivedAt: number;
}

/** Enough for several lines, since not all of a log's are alerts. */
const TAIL_BYTES = 16_384;

/** Reads the last waiting alert with an earlier part's columns, to show it before the analysis has caught up. */
export function readLatestAlert(waiting: FeedDelivery[], earlier?: Source): LatestAlert | undefined {
  const bytes = waiting.at(-1)?.lines;
  if (!bytes || !earlier?.layout) return undefined;
  const lines = new TextDecoder().decode(bytes.subarray(-TAIL_BYTES)).trimEnd().split('\n');
  for (const line of lines.slice(bytes.length > TAIL_BYTES ? 1 : 0).reverse()) {
    const fields = flattenRecord(earlier.layout.parse(line) ?? {});
    const { time, signature, source, target, hostName } = earlier.preview.columns;
    const readField = (field = ''): string => truncate(fields.get(field) ?? '', 100);
    const ends = [source, target].map(readField).filter(Boolean).join(' → ') || readField(hostName);
    if (readField(signature))
      return { time: readField(time), signature: readField(signature), ends, arrivedAt: Date.now() };
  }
  return undefined;
}
