// Labelled attacks are few. Each teaches more when it is replayed at another time and pace, with another hop unseen.
import { createStep, entersTarget } from '../../src/analysis/link/step';
import type { AlertTable } from '../../src/model/alerts';
import { findIndexes } from '../../src/table/columns';
import { groupBy } from '../../src/table/groups';
import { UNSCORED, type AnalysedCase, type ParsedCase } from '../cases';
import { keepRows } from '../excerpts';
import { SeededRandom } from '../simulator/seeded-random';

/** Past this many alerts a case is mostly a flood, and teaches little for its cost. */
const MAX_ALERTS = 25_000;

/** This replay is drawn out over most of its capture, since few of the attacks are slow. */
const SLOW_SEED = 2;

/** Only these have a background that does not answer to the attack. */
export const canVary = ({ family, truth }: ParsedCase): boolean =>
  (family === 'plant' || family === 'site') && truth.length <= MAX_ALERTS && truth.some(([, campaign]) => campaign);

export function createVariant(original: ParsedCase, analysed: AnalysedCase, seed: number): ParsedCase {
  const rng = new SeededRandom(seed, original.table.count);
  const [hop] = rng.sample(listHops(analysed), Number(rng.chance(original.hidden.length ? 0.5 : 0.9)));
  const rows = findIndexes(original.table.count, (row) => !hop || original.truth[row][2] !== hop.step);
  const truth = Array.from(rows, (row) => original.truth[row]);
  const table = keepRows(original.table, rows);
  moveAttack(table, truth, rng, seed === SLOW_SEED);
  return { ...original, table, truth, hidden: hop ? [...original.hidden, hop.ends] : original.hidden };
}

/** The attack's steps that are the only way from one device of the site into another which then acts. */
function listHops({ analysis, labels }: AnalysedCase): { step: string; ends: string }[] {
  const { directory } = analysis;
  const steps = labels
    .filter(({ campaign, step }) => campaign && step !== UNSCORED)
    .map((label) => ({ ...createStep(analysis, label.burst), label }));
  const entries = groupBy(
    steps.filter((step) => entersTarget(step, directory)),
    ({ target }) => target,
  );
  return [...entries].flatMap(([device, [first, ...others]]) => {
    const isSole = others.every(({ label }) => label.step === first.label.step);
    const actsLater = steps.some(({ actor, start }) => actor === device && start > first.start);
    if (!isSole || !actsLater || !directory.isDevice(first.actor)) return [];
    return [{ step: first.label.step, ends: `${directory.name(first.actor)},${directory.name(device)}` }];
  });
}

/** Each burst keeps its own length. */
function moveAttack(
  { columns: { time }, period, count }: AlertTable,
  truth: string[][],
  rng: SeededRandom,
  isSlow: boolean,
): void {
  const rows = Array.from(findIndexes(count, (row) => truth[row][1] !== ''));
  const first = rows.reduce((least, row) => Math.min(least, time[row]), Infinity);
  const length = rows.reduce((most, row) => Math.max(most, time[row]), first) - first;
  const periodLength = period.end - period.start;
  const usual = Math.min(rng.logUniform(0.7, 1.4), periodLength / length);
  const stretch = isSlow ? Math.max(usual, (rng.uniform(0.4, 0.9) * periodLength) / length) : usual;
  const start = period.start + rng.uniform(0, periodLength - stretch * length);
  for (const burst of groupBy(rows, (row) => truth[row][0]).values()) {
    const shift = Math.round(start + stretch * (time[burst[0]] - first) - time[burst[0]]);
    for (const row of burst) time[row] += shift;
  }
}
