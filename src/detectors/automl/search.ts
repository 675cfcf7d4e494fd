// Grid search with cross-validation, by successive halving: every family on few rows, then the best on more.
import { deviation, mean } from 'd3';
import { IMPUTATIONS, type Imputation } from '../../learn/encode';
import { figuresOf, pooled } from '../../learn/metrics';
import { best } from '../../table/order';
import type { Standing } from '../detector';
import { without, type Study } from '../inputs/study';
import { draw, narrowed, plain, type Sample } from '../samples';
import type { Session } from '../session';
import { familyOf, gridOf, SCOUT, type Candidate, type FamilyId } from './families';
import type { Selection, Threshold } from './selection';

interface Fold {
  train: Sample;
  test: Sample;
}

/** Each fold's own imputation and features, fitted without a look at its test rows. */
interface Recipe {
  imputation: Imputation;
  features?: number[][];
}

interface Result extends Standing {
  candidate: Candidate;
}

interface Found {
  winner: Result;
  imputation: Imputation;
  features: number[];
  /** The latest result of each family. */
  leaderboard: Standing[];
  imputations: { name: string; macroF1: number }[];
  selections: { name: string; features: number; macroF1: number }[];
}

/** The rows of each stage with the usual budget and a table of 40 features and 5 classes, and when the stage must end. */
const STAGES = {
  imputation: { rows: 3000, ends: 0.07 },
  selection: { rows: 4000, ends: 0.22 },
  comparison: { rows: 4000, ends: 0.28 },
  screening: { rows: 3000, ends: 0.45 },
  tuning: { rows: 8000, ends: 0.68 },
  final: { rows: 25_000, ends: 0.8 },
};
type Stage = keyof typeof STAGES;
const [TUNED_FAMILIES, FINALISTS] = [4, 4];
const SELECTIONS = { evolved: 'Shapley, then genetic search', passed: 'Shapley threshold' } as const;

const meritOf = ({ macroF1, macroRecall }: Standing): number => (macroF1 + macroRecall) / 2;
const TIE = 0.02;

/**
 * A missed attack costs more than a false alert, and new attacks differ from the known ones. So recall counts beside
 * F1, and among results that are nearly tied, one that gives rare classes more weight, or else is simpler, comes first.
 */
function inOrderOfMerit(results: Result[]): Result[] {
  const ranked = results.toSorted((a, b) => meritOf(b) - meritOf(a));
  const tied = ranked.filter((result) => meritOf(result) >= meritOf(ranked[0]) - TIE);
  tied.sort(({ candidate: a }, { candidate: b }) => b.balance - a.balance || a.complexity - b.complexity);
  return [...tied, ...ranked.slice(tied.length)];
}

export class Search {
  /** Each candidate has a place of its own, so the order in which threads finish cannot break a tie. */
  private readonly rounds: Result[][][] = [];

  constructor(
    private readonly study: Study,
    private readonly session: Session,
  ) {}

  async run(threshold: Threshold, offered: FamilyId[]): Promise<Found> {
    const imputations = await this.compareImputations();
    const imputation = best(imputations, ({ macroF1 }) => macroF1)?.name ?? 'median';
    const selections = await this.compareSelections(imputation, threshold);
    // A feature that adds nothing on known attacks may catch a new one, so a smaller set must be clearly better.
    const { features } = selections.reduceRight((kept, smaller) =>
      smaller.macroF1 > kept.macroF1 + kept.error ? smaller : kept,
    );
    const recipe = { imputation, features };

    const screened = await this.round(
      'screening',
      'Trying every family',
      recipe,
      offered.map((family) => gridOf(family)[0]),
    );
    const families = screened.slice(0, TUNED_FAMILIES).map(({ candidate }) => candidate.family);
    const tuned = await this.round('tuning', 'Tuning the best families', recipe, families.flatMap(gridOf));
    const finalists = tuned.slice(0, FINALISTS).map(({ candidate }) => candidate);
    await this.round('final', 'Testing the finalists on more records', recipe, finalists);
    const [winner] = this.leaders();
    return {
      winner,
      imputation,
      features: features[this.study.folds.length],
      leaderboard: this.leaders().map(standingOf),
      imputations,
      selections: selections.flatMap(({ features: sets, error: _, ...selection }) =>
        selection.macroF1 < 0 ? [] : { ...selection, features: sets[sets.length - 1].length },
      ),
    };
  }

  private async compareImputations(): Promise<{ name: Imputation; macroF1: number }[]> {
    if (!this.study.columns.some(({ values, texts }) => !texts && values.includes(NaN))) return [];
    await this.session.begin('Comparing imputations');
    const results = await Promise.all(
      IMPUTATIONS.map((imputation) => this.validate('imputation', SCOUT, this.folds('imputation', { imputation }))),
    );
    return results.flatMap((result, i) => (result ? { name: IMPUTATIONS[i], macroF1: result.macroF1 } : []));
  }

  /** Selects once in each fold, and once more on all of them for the final model. */
  private async compareSelections(imputation: Imputation, threshold: Threshold) {
    const { study, session } = this;
    await session.begin('Selecting features');
    const selected = await Promise.all(
      [...study.folds.map((fold) => this.outside(fold)), study.development].map(async (rows) => {
        const sample = plain(draw(study, rows, this.rowsFor('selection'), session.seed, imputation));
        return session.heed(
          await session.pool.run('select', sample, threshold, session.allowance(STAGES.selection.ends)),
        );
      }),
    );
    const options = [
      ...Object.entries(SELECTIONS).map(([step, name]) => ({
        name,
        features: selected.map((selection: Selection) => selection[step as keyof typeof SELECTIONS]),
      })),
      { name: 'All features', features: selected.map(() => [...study.features.keys()]) },
    ];
    await session.begin('Comparing sets of features');
    const results = await Promise.all(
      options.map(({ features }) =>
        this.validate('comparison', SCOUT, this.folds('comparison', { imputation, features })),
      ),
    );
    const isFair = results.every(Boolean);
    return options.flatMap((option, i) =>
      isFair || i === options.length - 1
        ? { ...option, macroF1: results[i]?.macroF1 ?? -1, error: results[i]?.error ?? 0 }
        : [],
    );
  }

  /** Best first. A candidate that the clock stopped is left out, but the search's very first always counts. */
  private async round(stage: Stage, doing: string, recipe: Recipe, candidates: Candidate[]): Promise<Result[]> {
    await this.session.begin(doing);
    const folds = this.folds(stage, recipe);
    const results = candidates.map((): Result[] => []);
    this.rounds.push(results);
    await Promise.all(
      candidates.map(async (candidate, i) => {
        const result = await this.validate(stage, candidate, folds, stage === 'screening' && !i);
        if (result) results[i].push(result);
        await this.session.show({ leaderboard: this.leaders().map(standingOf) });
      }),
    );
    return inOrderOfMerit(results.flat());
  }

  private async validate(
    stage: Stage,
    candidate: Candidate,
    folds: Fold[],
    isNeeded = false,
  ): Promise<Result | undefined> {
    const { session } = this;
    const allowance = session.allowance(STAGES[stage].ends);
    const tried = await Promise.all(
      folds.map(({ train, test }) => session.pool.run('trial', candidate, train, test, allowance, isNeeded)),
    );
    const outcomes = tried.flatMap((outcome) =>
      session.heed(outcome ?? { wasCut: true }).wasCut && !isNeeded ? [] : (outcome ?? []),
    );
    if (outcomes.length < folds.length) return undefined;
    const { macroF1, macroRecall, accuracy } = figuresOf(pooled(outcomes.map(({ confusion }) => confusion)));
    const average = (key: 'rows' | 'ms' | 'microseconds'): number => mean(outcomes, (outcome) => outcome[key]) ?? 0;
    return {
      candidate,
      name: familyOf(candidate.family).name,
      settings: Object.entries({ ...candidate.settings, balance: candidate.balance })
        .map(([name, value]) => `${name} ${value}`)
        .join(', '),
      stage,
      macroF1,
      macroRecall,
      accuracy,
      error: (deviation(outcomes, ({ confusion }) => figuresOf(confusion).macroF1) ?? 0) / Math.sqrt(folds.length),
      rows: Math.round(average('rows')),
      trainingMs: average('ms'),
      microseconds: average('microseconds'),
    };
  }

  private folds(stage: Stage, { imputation, features }: Recipe): Fold[] {
    const { seed } = this.session;
    const size = this.rowsFor(stage);
    return this.study.folds.map((fold, i) => {
      const study = features ? narrowed(this.study, features[i]) : this.study;
      const train = draw(study, this.outside(fold), size, seed, imputation);
      return { train: plain(train), test: plain(draw(study, fold, size, seed, train.encodings)) };
    });
  }

  private outside(fold: Uint32Array): Uint32Array {
    return without(this.study.development, fold, this.study.y.length);
  }

  private rowsFor(stage: Stage): number {
    return rowsWithin(STAGES[stage].rows, this.study, this.session.budget);
  }

  /** Each family's best result in the last stage that it reached, the furthest first. */
  private leaders(): Result[] {
    const ranked = this.rounds.toReversed().flatMap((results) => inOrderOfMerit(results.flat()));
    return ranked.filter((result) => result === ranked.find(({ name }) => name === result.name));
  }
}

const standingOf = ({ candidate: _, ...standing }: Result): Standing => standing;

/** The plan follows from the budget and the table, not from the clock, so that a seed gives one result on any machine. */
export function rowsWithin(usual: number, { features, classes }: Study, budget: number): number {
  const cost = (features.length * (classes.length > 2 ? classes.length : 1.5)) / 200;
  return Math.max(30 * classes.length, 600, Math.round((usual * budget) / 120 / Math.max(0.5, cost) ** 0.6));
}
