// AID4I (Sezgin and Boyacı, 2023): imputation, Shapley and genetic selection, then a grid search over fourteen families.
import { range } from 'd3';
import { winners } from '../../learn/data';
import { encode } from '../../learn/encode';
import { confusionOf } from '../../learn/metrics';
import { gather } from '../../table/columns';
import { predictAcross } from '../across';
import type { Allowance } from '../budget';
import type { AutoMl } from '../detector';
import type { Learner } from '../learner';
import type { Pool } from '../pool';
import { draw, narrowed, typicalOf, type Sample } from '../samples';
import { familiesCalled, familyOf, type Candidate } from './families';
import { rowsWithin, Search } from './search';
import { swarmsOf } from './summary';
import type { Fitted } from './trial';

const DEFAULT_THRESHOLD = 0.002;
const [FINAL_ROWS, FITS_END] = [130_000, 0.93];

export const automl: Learner<AutoMl> = {
  async train(whole, { threshold = DEFAULT_THRESHOLD, families }, session) {
    const { winner, imputation, features, ...search } = await new Search(whole, session).run(
      threshold,
      familiesCalled(families),
    );
    const study = narrowed(whole, features);
    const classes = study.classes.length;

    await session.begin(`Training the winner: ${winner.name}`);
    const allowance = session.allowance(FITS_END);
    const planned = rowsWithin(FINAL_ROWS, study, session.budget);
    const affordable =
      ((allowance.until - Date.now()) / winner.trainingMs) * winner.rows * Math.min(1, session.pool.size / 2);
    session.heed({ wasCut: affordable < Math.min(planned, study.labelled.length) });
    const size = Math.max(winner.rows, Math.floor(Math.min(planned, affordable)));
    // One is tested on the records that were held back. The other has seen them too, and is the one that is kept.
    const [tested, kept] = await Promise.all(
      [study.development, study.labelled].map(async (rows) => {
        const sample = draw(study, rows, size, session.seed, imputation);
        const { model } = session.heed(await fitAcross(session.pool, winner.candidate, sample, allowance));
        return { ...sample, model };
      }),
    );

    await session.begin('Testing on the records that were held back');
    const scores = await predictAcross(session.pool, tested.model, classes, study.held, (rows) =>
      encode(tested.encodings, study.columns, rows),
    );
    const typical = typicalOf(kept);
    return {
      features: study.features,
      confusion: confusionOf(gather(study.y, study.held), winners(scores, classes), classes),
      learned: {
        kind: 'automl',
        encodings: kept.encodings,
        model: kept.model,
        typical,
        findings: {
          ...search,
          imputation,
          rows: kept.rows.length,
          swarms: await swarmsOf(study, kept, typical, session),
        },
      },
    };
  },

  score: async ({ model, encodings }, classes, { columns }, rows, pool, checkpoint) => ({
    scores: await predictAcross(pool, model, classes, rows, (some) => encode(encodings, columns, some), checkpoint),
  }),

  async explain({ model, encodings, typical }, classes, { columns }, row, label, pool) {
    const x = encode(encodings, columns, Uint32Array.of(row));
    const [shares] = await pool.run('explainRows', model, x, Uint8Array.of(label), classes, typical);
    return { shares, measure: model.type === 'trees' ? 'Exact Shapley values' : 'Sampled Shapley values' };
  },
};

/** A forest is shared out among the threads. Each tree has its own seed, so their number changes nothing. */
export async function fitAcross(
  pool: Pool,
  candidate: Candidate,
  { x, y, sizes }: Sample,
  allowance: Allowance,
): Promise<Fitted> {
  const count = familyOf(candidate.family).isDivisible ? pool.size : 1;
  const parts = await Promise.all(
    range(count).map((part) => pool.run('fit', candidate, { x, y, sizes }, allowance, [part, count])),
  );
  const [{ model }] = parts;
  const trees = parts.flatMap((part) => (part.model.type === 'trees' ? part.model.trees : []));
  return {
    ...parts[0],
    model: model.type === 'trees' ? { ...model, trees } : model,
    wasCut: parts.some(({ wasCut }) => wasCut),
  };
}
