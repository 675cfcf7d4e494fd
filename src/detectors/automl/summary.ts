import { mean, range } from 'd3';
import { rowsOf, thinned, type Matrix } from '../../learn/data';
import type { Model } from '../../learn/model';
import { randomFrom, sequence, shuffle } from '../../learn/random';
import type { Swarm } from '../detector';
import { nameOf } from '../inputs/features';
import type { Study } from '../inputs/study';
import type { Sample } from '../samples';
import type { Session } from '../session';

const [SWARM_ROWS, SWARM_FEATURES, SWARM_END] = [120, 12, 0.97];

/** The Shapley summary: for the features that matter most, their effect on some attacks and some normal records. */
export async function swarmsOf(
  study: Study,
  { x, y, model }: Sample & { model: Model },
  typical: number[],
  session: Session,
): Promise<Swarm[]> {
  await session.begin('Explaining the detector');
  const { pool, seed } = session;
  const classes = study.classes.length;
  const random = randomFrom(seed);
  const rows = shuffle(
    thinned(sequence(x.rows), y, classes, Math.max(classes, rowsAffordable(model)), random).slice(),
    random,
  );
  const { until } = session.allowance(SWARM_END);
  const parts = await Promise.all(
    range(pool.size).map(async (part) => {
      const own = rows.filter((_, i) => i % pool.size === part);
      // A normal record is explained against one attack or another.
      const labels = Uint8Array.from(own, (row) => y[row] || 1 + (row % (classes - 1)));
      const shares = await pool.run('explainRows', model, rowsOf(x, own), labels, classes, typical, until);
      return shares.map((values, i) => ({ row: own[i], values }));
    }),
  );
  const explained = parts.flat().sort((a, b) => a.row - b.row);
  const rounded = (value: number): number => Number(value.toPrecision(3));
  return study.features
    .map((feature, i) => ({
      feature: nameOf(feature),
      importance: mean(explained, ({ values }) => Math.abs(values[i])) ?? 0,
      effects: explained.map(({ values }) => rounded(values[i])),
      ranks: x.levels[i] ? [] : explained.map(({ row }) => rounded(rankIn(x, i, row, explained))),
    }))
    .sort((a, b) => b.importance - a.importance)
    .slice(0, SWARM_FEATURES);
}

const rankIn = ({ columns }: Matrix, feature: number, row: number, others: { row: number }[]): number =>
  mean(others, (other) => (1 + Math.sign(columns[feature][row] - columns[feature][other.row])) / 2) ?? 0;

/** Explaining a row visits every node of every tree. */
function rowsAffordable(model: Model): number {
  const nodes = model.type === 'trees' ? model.trees.reduce((sum, { child }) => sum + child.length, 0) : 50_000;
  return Math.max(24, Math.min(SWARM_ROWS, Math.floor(3e6 / nodes)));
}
