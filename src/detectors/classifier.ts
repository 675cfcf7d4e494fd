import { winners } from '../learn/data';
import type { RawColumn } from '../learn/encode';
import { InputError } from '../model/errors';
import { unwatched, type Checkpoint } from '../model/task';
import type { Applied, Explanation, Verdicts } from './apply';
import type { Classifier } from './detector';
import { FeatureReader, lackIn, nameOf } from './inputs/features';
import type { Inputs } from './inputs/table';
import type { Records } from './method';
import { methodOf } from './methods';
import type { Pool } from './pool';

const MOST_REASONS = 8;

export class AppliedClassifier implements Applied {
  private records?: Records;

  constructor(
    readonly detector: Classifier,
    readonly inputs: Inputs,
  ) {}

  get lack(): string | undefined {
    return lackIn(this.inputs, this.detector.features);
  }

  async judge(rows: Uint32Array, pool: Pool, checkpoint: Checkpoint = unwatched): Promise<Verdicts> {
    const { learned, classes } = this.detector;
    const { scores: all, severities } = await methodOf(learned).score(
      learned,
      classes.length,
      await this.read(checkpoint),
      rows,
      pool,
      checkpoint,
    );
    const labels = winners(all, classes.length);
    return {
      labels,
      severities,
      scores: new Float32Array(labels.length).map((_, i) => all[i * classes.length + labels[i]]),
    };
  }

  async explain(row: number, pool: Pool): Promise<Explanation> {
    const { learned, classes, features } = this.detector;
    const {
      labels: [label],
      scores: [score],
    } = await this.judge(Uint32Array.of(row), pool);
    const records = await this.read(unwatched);
    const { shares, ...rest } = await methodOf(learned).explain(learned, classes.length, records, row, label, pool);
    const reasons = features
      .map((feature, i) => ({ feature: nameOf(feature), value: spelled(records.columns[i], row), share: shares[i] }))
      .filter(({ share }) => share)
      .sort((a, b) => Math.abs(b.share) - Math.abs(a.share))
      .slice(0, MOST_REASONS);
    return { ...rest, label: classes[label], score, reasons };
  }

  private async read(checkpoint: Checkpoint): Promise<Records> {
    if (this.records) return this.records;
    const { lack, inputs, detector } = this;
    if (lack) throw new InputError(lack);
    const [reader, columns] = [new FeatureReader(inputs), [] as RawColumn[]];
    for (const feature of detector.features) {
      await checkpoint({ doing: 'Deriving features', done: columns.length / detector.features.length });
      columns.push(reader.read(feature));
    }
    return (this.records = { inputs, columns });
  }
}

const spelled = ({ values, texts }: RawColumn, row: number): string =>
  Number.isNaN(values[row]) ? 'missing' : (texts?.[values[row]] ?? String(Number(values[row].toPrecision(6))));
