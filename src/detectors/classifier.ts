// What the detectors that learn from labelled records share.
import { sum } from 'd3';
import { pickBestClasses } from '../learn/data';
import type { RawColumn } from '../learn/encode';
import { computeClassifierMetrics } from '../learn/metrics';
import { InputError } from '../model/errors';
import { noCheckpoint, type Checkpoint } from '../model/task';
import { formatCount, formatNumber } from '../model/format';
import { classifierDetectorSchema, type ClassifierDetector, type ClassifierModel } from './detector';
import { FeatureReader, formatFeatureName } from './inputs/features';
import { describeMissingInputs } from './inputs/missing-inputs';
import { buildTrainingSet } from './inputs/training-set';
import type { DetectorInputs } from './inputs/table';
import type { Learner, FeatureRecords } from './learner';
import type { AppliedDetector, DetectorExplanation, TrainingFindings, DetectorMethod, Predictions } from './method';
import type { ThreadPool } from './thread-pool';
import { buildThreatModel } from './threat-model';

const MAX_REASONS = 8;

class AppliedClassifier implements AppliedDetector {
  private records?: FeatureRecords;

  constructor(
    readonly detector: ClassifierDetector,
    readonly inputs: DetectorInputs,
    private readonly learner: Learner<ClassifierModel>,
  ) {}

  get missingInputs(): string | undefined {
    return describeMissingInputs(this.inputs, this.detector.features);
  }

  async predict(rows: Uint32Array, pool: ThreadPool, checkpoint: Checkpoint = noCheckpoint): Promise<Predictions> {
    const { learned, classes } = this.detector;
    const { scores: classScores, severities } = await this.learner.score(
      learned,
      classes.length,
      await this.prepare(pool, checkpoint),
      rows,
      pool,
      checkpoint,
    );
    const labels = pickBestClasses(classScores, classes.length);
    return {
      labels,
      severities,
      scores: new Float32Array(labels.length).map((_, i) => classScores[i * classes.length + labels[i]]),
    };
  }

  async explain(row: number, pool: ThreadPool): Promise<DetectorExplanation> {
    const { learned, classes, features } = this.detector;
    const {
      labels: [label],
      scores: [score],
    } = await this.predict(Uint32Array.of(row), pool);
    const records = await this.prepare(pool, noCheckpoint);
    const { shares, ...rest } = await this.learner.explain(learned, classes.length, records, row, label, pool);
    const reasons = features
      .map((feature, i) => ({
        feature: formatFeatureName(feature),
        value: formatFeatureValue(records.columns[i], row),
        share: shares[i],
      }))
      .filter(({ share }) => share)
      .sort((a, b) => Math.abs(b.share) - Math.abs(a.share))
      .slice(0, MAX_REASONS);
    return { ...rest, label: classes[label], score, reasons };
  }

  async prepare(_: ThreadPool, checkpoint: Checkpoint): Promise<FeatureRecords> {
    if (this.records) return this.records;
    const { missingInputs, inputs, detector } = this;
    if (missingInputs) throw new InputError(missingInputs);
    const reader = new FeatureReader(inputs);
    const columns: RawColumn[] = [];
    for (const feature of detector.features) {
      await checkpoint({ doing: 'Deriving features', done: columns.length / detector.features.length });
      columns.push(reader.read(feature));
    }
    this.records = { inputs, columns };
    return this.records;
  }
}

const formatFeatureValue = ({ values, texts }: RawColumn, row: number): string =>
  Number.isNaN(values[row]) ? 'missing' : (texts?.[values[row]] ?? String(Number(values[row].toPrecision(6))));

function describeClassifier(
  { training, roles, confusion, features, learned }: ClassifierDetector,
  learner: Learner<ClassifierModel>,
): string[] {
  const { macroF1, accuracy, classes } = computeClassifierMetrics(confusion);
  const heldOutCount = sum(classes, ({ support }) => support);
  const heldOutPart = `the last fifth ${learner.needsUnbrokenTime ? '' : 'of each class '}${roles.time ? 'in time' : 'in the file'}`;
  const { rows } = learned.findings;
  const sampled = rows < training.records ? `${formatNumber(rows)} of ` : '';
  return [
    `${learner.formatName(learned)} learned from ${sampled}${formatCount(training.records, 'record')} with ${formatCount(features.length, 'feature')}.`,
    `On ${formatCount(heldOutCount, 'record')} that it had not seen, ${heldOutPart}, macro-F1 is ${macroF1.toFixed(3)} and accuracy ${accuracy.toFixed(3)}.`,
  ];
}

export const createClassifierMethod = (learner: Learner<ClassifierModel>): DetectorMethod<ClassifierDetector> => ({
  schema: classifierDetectorSchema,
  async train(inputs, settings, session) {
    const trainingSet = await buildTrainingSet(
      inputs,
      settings,
      ({ doing }) => session.beginStage(doing),
      learner.needsUnbrokenTime,
    );
    const [threatModel, trained] = await Promise.all([
      buildThreatModel(trainingSet, session),
      learner.train(trainingSet, settings, session),
    ]);
    const { classes, labelled, notes } = trainingSet;
    return { records: labelled.length, notes, body: { version: 1, classes, threatModel, ...trained } };
  },
  apply: (detector, inputs) => new AppliedClassifier(detector, inputs, learner),
  listColumns: ({ features }) =>
    features.flatMap((feature) =>
      feature.type === 'number' || feature.type === 'category' ? { column: feature.column, use: feature.type } : [],
    ),
  describe: (detector) => describeClassifier(detector, learner),
  present: ({ confusion, threatModel: { clusters }, learned: { kind, findings } }) => ({
    classifier: {
      confusion,
      figures: computeClassifierMetrics(confusion),
      clusters,
      ...({ kind, findings } as TrainingFindings),
    },
  }),
});
