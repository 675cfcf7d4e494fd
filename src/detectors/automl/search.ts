// Grid search with cross-validation, by successive halving: every family on few rows, then the best on more.
import { deviation, mean } from 'd3';
import { IMPUTATIONS, type Imputation } from '../../learn/encode';
import { computeClassifierMetrics, computeSelectionScore, sumConfusionMatrices } from '../../learn/metrics';
import { maxBy } from '../../table/order';
import type { LeaderboardRow } from '../detector';
import { excludeRows, type TrainingSet } from '../inputs/training-set';
import { drawSample, keepFeatures, toPlainSample, type TrainingSample } from '../training-sample';
import type { TrainingSession } from '../training-session';
import { getModelFamily, listGridCandidates, QUICK_CANDIDATE, type ModelCandidate, type FamilyId } from './families';
import type { ImportanceThreshold } from './selection';

interface Fold {
  train: TrainingSample;
  test: TrainingSample;
}

/** Each fold's own imputation and features, fitted without a look at its test rows. */
interface Preprocessing {
  imputation: Imputation;
  features?: number[][];
}

interface CandidateResult extends LeaderboardRow {
  candidate: ModelCandidate;
}

interface SearchResult {
  winner: CandidateResult;
  imputation: Imputation;
  features: number[];
  /** The latest result of each family. */
  leaderboard: LeaderboardRow[];
  imputations: { name: string; macroF1: number }[];
  selections: { name: string; features: number; macroF1: number }[];
}

/** The rows of each stage with the usual budget and a table of 40 features and 5 classes, and by what share of the budget the stage must end. */
const STAGES = {
  imputation: { rows: 3000, deadlineShare: 0.07 },
  selection: { rows: 4000, deadlineShare: 0.22 },
  comparison: { rows: 4000, deadlineShare: 0.28 },
  screening: { rows: 3000, deadlineShare: 0.45 },
  tuning: { rows: 8000, deadlineShare: 0.68 },
  final: { rows: 25_000, deadlineShare: 0.8 },
};
type Stage = keyof typeof STAGES;
const TUNED_FAMILIES = 4;
const FINALISTS = 4;

const TIE_TOLERANCE = 0.02;

/**
 * New attacks differ from the known ones. So among results that are nearly tied, one that gives rare classes more
 * weight comes first, or else the simpler one.
 */
function rankResults(results: CandidateResult[]): CandidateResult[] {
  const ranked = results.toSorted((a, b) => computeSelectionScore(b) - computeSelectionScore(a));
  const tied = ranked.filter(
    (result) => computeSelectionScore(result) >= computeSelectionScore(ranked[0]) - TIE_TOLERANCE,
  );
  tied.sort(({ candidate: a }, { candidate: b }) => b.balance - a.balance || a.complexity - b.complexity);
  return [...tied, ...ranked.slice(tied.length)];
}

export class ModelSearch {
  /** Each candidate has a place of its own, so the order in which threads finish cannot break a tie. */
  private readonly rounds: CandidateResult[][][] = [];

  constructor(
    private readonly trainingSet: TrainingSet,
    private readonly session: TrainingSession,
  ) {}

  async run(threshold: ImportanceThreshold, offered: FamilyId[]): Promise<SearchResult> {
    const imputations = await this.compareImputations();
    const imputation = maxBy(imputations, ({ macroF1 }) => macroF1)?.name ?? 'median';
    const selections = await this.compareSelections(imputation, threshold);
    // A feature that adds nothing on known attacks may catch a new one, so a smaller set must be clearly better.
    const { features } = selections.reduceRight((kept, smaller) =>
      kept.result && smaller.result && smaller.result.macroF1 > kept.result.macroF1 + kept.result.error
        ? smaller
        : kept,
    );
    const preprocessing = { imputation, features };

    const screened = await this.runRound(
      'screening',
      'Trying every family',
      preprocessing,
      offered.map((family) => listGridCandidates(family)[0]),
    );
    const families = screened.slice(0, TUNED_FAMILIES).map(({ candidate }) => candidate.family);
    const tuned = await this.runRound(
      'tuning',
      'Tuning the best families',
      preprocessing,
      families.flatMap(listGridCandidates),
    );
    const finalists = tuned.slice(0, FINALISTS).map(({ candidate }) => candidate);
    await this.runRound('final', 'Testing the finalists on more records', preprocessing, finalists);
    const [winner] = this.listBestPerFamily();
    return {
      winner,
      imputation,
      features: features[this.trainingSet.folds.length],
      leaderboard: this.listBestPerFamily().map(toLeaderboardRow),
      imputations,
      selections: selections.flatMap(({ name, features: sets, result }) =>
        result ? { name, features: sets[sets.length - 1].length, macroF1: result.macroF1 } : [],
      ),
    };
  }

  private async compareImputations(): Promise<{ name: Imputation; macroF1: number }[]> {
    if (!this.trainingSet.columns.some(({ values, texts }) => !texts && values.includes(NaN))) return [];
    await this.session.beginStage('Comparing imputations');
    const results = await Promise.all(
      IMPUTATIONS.map((imputation) =>
        this.validate('imputation', QUICK_CANDIDATE, this.buildFolds('imputation', { imputation })),
      ),
    );
    return results.flatMap((result, i) => (result ? { name: IMPUTATIONS[i], macroF1: result.macroF1 } : []));
  }

  /** Selects once in each fold, and once more on all of them for the final model. */
  private async compareSelections(imputation: Imputation, threshold: ImportanceThreshold) {
    const { trainingSet, session } = this;
    await session.beginStage('Selecting features');
    const selected = await Promise.all(
      [...trainingSet.folds.map((fold) => this.listRowsOutside(fold)), trainingSet.development].map(async (rows) => {
        const sample = toPlainSample(
          drawSample(trainingSet, rows, this.countStageRows('selection'), session.seed, imputation),
        );
        return session.recordCutOff(
          await session.pool.run(
            'selectFeatures',
            sample,
            threshold,
            session.createJobBudget(STAGES.selection.deadlineShare),
          ),
        );
      }),
    );
    const options = [
      { name: 'Shapley, then genetic search', features: selected.map(({ evolved }) => evolved) },
      { name: 'Shapley threshold', features: selected.map(({ passed }) => passed) },
      { name: 'All features', features: selected.map(() => [...trainingSet.features.keys()]) },
    ];
    await session.beginStage('Comparing sets of features');
    const results = await Promise.all(
      options.map(({ features }) =>
        this.validate('comparison', QUICK_CANDIDATE, this.buildFolds('comparison', { imputation, features })),
      ),
    );
    const compared = options.map((option, i) => ({ ...option, result: results[i] }));
    // If the clock stopped any of them, there is no fair comparison, and all features are kept.
    return results.every(Boolean) ? compared : compared.slice(-1);
  }

  /** Best first. A candidate that the clock stopped is left out, but the search's very first always counts. */
  private async runRound(
    stage: Stage,
    doing: string,
    preprocessing: Preprocessing,
    candidates: ModelCandidate[],
  ): Promise<CandidateResult[]> {
    await this.session.beginStage(doing);
    const folds = this.buildFolds(stage, preprocessing);
    const results = candidates.map((): CandidateResult[] => []);
    this.rounds.push(results);
    await Promise.all(
      candidates.map(async (candidate, i) => {
        const result = await this.validate(stage, candidate, folds, stage === 'screening' && i === 0);
        if (result) results[i].push(result);
        await this.session.reportProgress({ leaderboard: this.listBestPerFamily().map(toLeaderboardRow) });
      }),
    );
    return rankResults(results.flat());
  }

  private async validate(
    stage: Stage,
    candidate: ModelCandidate,
    folds: Fold[],
    isRequired = false,
  ): Promise<CandidateResult | undefined> {
    const { session } = this;
    const jobBudget = session.createJobBudget(STAGES[stage].deadlineShare);
    const tried = await Promise.all(
      folds.map(({ train, test }) => session.pool.run('runTrial', candidate, train, test, jobBudget, isRequired)),
    );
    const wasCut = tried.some((outcome) => !outcome || outcome.wasCut);
    session.recordCutOff({ wasCut });
    if (wasCut && !isRequired) return undefined;
    const outcomes = tried.filter((outcome) => outcome !== undefined);
    const { macroF1, macroRecall, accuracy } = computeClassifierMetrics(
      sumConfusionMatrices(outcomes.map(({ confusion }) => confusion)),
    );
    const computeMean = (key: 'rows' | 'ms' | 'microseconds'): number => mean(outcomes, (outcome) => outcome[key]) ?? 0;
    return {
      candidate,
      name: getModelFamily(candidate.family).name,
      settings: Object.entries({ ...candidate.settings, balance: candidate.balance })
        .map(([name, value]) => `${name} ${value}`)
        .join(', '),
      stage,
      macroF1,
      macroRecall,
      accuracy,
      error:
        (deviation(outcomes, ({ confusion }) => computeClassifierMetrics(confusion).macroF1) ?? 0) /
        Math.sqrt(folds.length),
      rows: Math.round(computeMean('rows')),
      trainingMs: computeMean('ms'),
      microseconds: computeMean('microseconds'),
    };
  }

  private buildFolds(stage: Stage, { imputation, features }: Preprocessing): Fold[] {
    const { seed } = this.session;
    const size = this.countStageRows(stage);
    return this.trainingSet.folds.map((fold, i) => {
      const trainingSet = features ? keepFeatures(this.trainingSet, features[i]) : this.trainingSet;
      const train = drawSample(trainingSet, this.listRowsOutside(fold), size, seed, imputation);
      return {
        train: toPlainSample(train),
        test: toPlainSample(drawSample(trainingSet, fold, size, seed, train.encodings)),
      };
    });
  }

  private listRowsOutside(fold: Uint32Array): Uint32Array {
    return excludeRows(this.trainingSet.development, fold, this.trainingSet.y.length);
  }

  private countStageRows(stage: Stage): number {
    return scaleRowsToBudget(STAGES[stage].rows, this.trainingSet, this.session.budget);
  }

  /** Each family's best result in the last stage that it reached, the furthest first. */
  private listBestPerFamily(): CandidateResult[] {
    const ranked = this.rounds.toReversed().flatMap((results) => rankResults(results.flat()));
    return ranked.filter((result) => result === ranked.find(({ name }) => name === result.name));
  }
}

const toLeaderboardRow = ({ candidate: _, ...row }: CandidateResult): LeaderboardRow => row;

/** The plan follows from the budget and the table, not from the clock, so that a seed gives one result on any machine. */
export function scaleRowsToBudget(usual: number, { features, classes }: TrainingSet, budget: number): number {
  // Boosting grows a tree for each class, but only one for two. The usual table costs 1.
  const cost = (features.length * (classes.length > 2 ? classes.length : 1.5)) / 200;
  return Math.max(30 * classes.length, 600, Math.round((usual * budget) / 120 / Math.max(0.5, cost) ** 0.6));
}
