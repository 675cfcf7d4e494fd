import { ByteWriter } from '../../export/byte-writer';
import type { NodeOccurrence, OccurrenceField, TemplatePart } from '../../export/exporter';
import { NONE } from '../../table/columns';
import { TupleIndex } from '../../table/tuple-index';

/** A template takes about half a kilobyte. */
const MAX_BYTES = 2 ** 25;

export type TemplateKey = [series: number, variant: number, alerts: number];

/**
 * Node templates as UTF-8, end to end. As strings or arrays of their own they would lie all over the heap, where
 * fetching their parts takes longer than writing them.
 */
export class TemplateStore {
  private readonly keys = new TupleIndex();
  private readonly text = new ByteWriter();
  private readonly fields: OccurrenceField[] = [];
  /** For each template, where its cuts start. The next one's start is its end. */
  private readonly firstCuts = [0];
  /** In pairs: where a text ends, and the field that follows it or `NONE`. */
  private readonly cuts: number[] = [];

  get isFull(): boolean {
    return this.text.length > MAX_BYTES;
  }

  /** The template's number, or `NONE`. */
  find(key: TemplateKey): number {
    return this.keys.find(key[0], key[1], key[2]);
  }

  add(key: TemplateKey, parts: TemplatePart[]): number {
    const { text, fields, cuts } = this;
    for (const part of parts) {
      if (typeof part === 'string') {
        text.writeText(part);
        continue;
      }
      if (!fields.includes(part)) fields.push(part);
      cuts.push(text.length, fields.indexOf(part));
    }
    cuts.push(text.length, NONE);
    this.firstCuts.push(cuts.length);
    return this.keys.add(...key);
  }

  write(template: number, out: ByteWriter, occurrence: NodeOccurrence): void {
    const { text, fields, firstCuts, cuts } = this;
    for (let cut = firstCuts[template]; cut < firstCuts[template + 1]; cut += 2) {
      out.copyFrom(text, cut ? cuts[cut - 2] : 0, cuts[cut]);
      if (cuts[cut + 1] !== NONE) fields[cuts[cut + 1]](out, occurrence);
    }
  }
}
