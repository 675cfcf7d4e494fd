// What the detectors that learn from labelled records share.
import { winners } from '../learn/data';
import type { RawColumn } from '../learn/encode';
import { figuresOf } from '../learn/metrics';
import { InputError } from '../model/errors';
import { unwatched, type Checkpoint } from '../model/task';
import { DETECTOR_KINDS } from '../model/training';
import { counted, numeral } from '../model/words';
import type { Classifier, Learned } from './detector';
import { FeatureReader, lackIn, nameOf } from './inputs/features';
import { studyOf } from './inputs/study';
import type { Inputs } from './inputs/table';
import type { Learner, Records } from './learner';
import type { Applied, Explanation, Findings, Method, Verdicts } from './method';
import type { Pool } from './pool';
import { threatModelOf } from './threat-model';

const MOST_REASONS = 8;

class AppliedClassifier implements Applied {
  private records?: Records;

  constructor(
    readonly detector: Classifier,
    readonly inputs: Inputs,
    private readonly learner: Learner<Learned>,
  ) {}

  get lack(): string | undefined {
    return lackIn(this.inputs, this.detector.features);
  }

  async judge(rows: Uint32Array, pool: Pool, checkpoint: Checkpoint = unwatched): Promise<Verdicts> {
    const { learned, classes } = this.detector;
    const { scores: all, severities } = await this.learner.score(
      learned,
      classes.length,
      await this.prepare(pool, checkpoint),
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
    const records = await this.prepare(pool, unwatched);
    const { shares, ...rest } = await this.learner.explain(learned, classes.length, records, row, label, pool);
    const reasons = features
      .map((feature, i) => ({ feature: nameOf(feature), value: spelled(records.columns[i], row), share: shares[i] }))
      .filter(({ share }) => share)
      .sort((a, b) => Math.abs(b.share) - Math.abs(a.share))
      .slice(0, MOST_REASONS);
    return { ...rest, label: classes[label], score, reasons };
  }

  async prepare(_: Pool, checkpoint: Checkpoint): Promise<Records> {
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

function describe({ training, roles, confusion, features, learned }: Classifier): string[] {
  const { macroF1, accuracy, classes } = figuresOf(confusion);
  const held = classes.reduce((sum, { support }) => sum + support, 0);
  const which =
    learned.kind === 'automl'
      ? `${learned.findings.leaderboard[0].name} won, and`
      : `${DETECTOR_KINDS[learned.kind].name} (${learned.findings.variant})`;
  const { rows } = learned.findings;
  const sampled = rows < training.records ? `${numeral(rows)} of ` : '';
  return [
    `${which} learned from ${sampled}${counted(training.records, 'record')} with ${counted(features.length, 'feature')}.`,
    `On ${counted(held, 'record')} that it had not seen, the last fifth ${learned.kind === 'sequence' ? '' : 'of each class '}${roles.time ? 'in time' : 'in the file'}, macro-F1 is ${macroF1.toFixed(3)} and accuracy ${accuracy.toFixed(3)}.`,
  ];
}

export const createClassifierMethod = (learner: Learner<Learned>): Method<Classifier> => ({
  async train(inputs, settings, session) {
    const study = await studyOf(inputs, settings, ({ doing }) => session.begin(doing), learner.splitsWhole);
    const [threatModel, trained] = await Promise.all([
      threatModelOf(study, session),
      learner.train(study, settings, session),
    ]);
    const { classes, labelled, notes } = study;
    return { records: labelled.length, notes, parts: { version: 1, classes, threatModel, ...trained } };
  },
  apply: (detector, inputs) => new AppliedClassifier(detector, inputs, learner),
  listColumns: ({ features }) =>
    features.flatMap((feature) =>
      feature.type === 'number' || feature.type === 'category' ? { column: feature.column, use: feature.type } : [],
    ),
  describe,
  present: ({ confusion, threatModel: { clusters }, learned: { kind, findings } }) => ({
    classifier: { confusion, figures: figuresOf(confusion), clusters, ...({ kind, findings } as Findings) },
  }),
});
