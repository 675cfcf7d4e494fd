import { mean, range, sum } from 'd3';
import { byClass, softmax, winners, type Matrix } from '../../learn/data';
import type { Layer } from '../../learn/dense/model';
import { denseRows, fitScaler, originsOf, scaled, type Dense, type Scaler } from '../../learn/dense/scale';
import { confusionOf, figuresOf } from '../../learn/metrics';
import { loadAgentLearners } from '../../learn/model';
import { ATOMS, bestOf, meansOf } from '../../learn/networks/returns';
import { sequence, type Random } from '../../learn/random';
import { runFor, type Allowance } from '../budget';
import { withCurves } from '../curves';
import { inflationOf, type Sample } from '../samples';
import { labelReward, reactionReward, REACTIONS } from './rewards';

/** How rare classes are made up for: not at all, by repeating their records, or by generating more. */
type Variant = 'alone' | 'oversampling' | 'gan';

/** A class with fewer records than this, and than half the largest, is filled up to it. */
const FILL = 4000;
/** Mean returns differ by up to 2. Scaled by this, their softmax reads as a score. */
const SHARPNESS = 3;
const [BINS, LOWEST, BIN_WIDTH, COMPARED] = [16, -4, 0.5, 4];

function decisionsOf(distributions: Float32Array, classes: number): { scores: Float32Array; reactions: Uint8Array } {
  const [means, actions] = [meansOf(distributions), classes + REACTIONS.length];
  const reactions = new Uint8Array(means.length / actions).map((_, row) =>
    bestOf(means, row * actions + classes, (row + 1) * actions),
  );
  const scores = new Float32Array(reactions.length * classes).map(
    (_, at) => SHARPNESS * means[Math.floor(at / classes) * actions + (at % classes)],
  );
  return { scores: softmax(scores, classes), reactions };
}

export async function runAgent({ scaler, layers }: { scaler: Scaler; layers: Layer[] }, x: Matrix, classes: number) {
  const distributions = (await loadAgentLearners()).distributionsOf(layers, scaled(scaler, x));
  return { ...decisionsOf(distributions, classes), first: distributions.slice(0, classes * ATOMS.length) };
}

const columnOf = ({ rows, width, values }: Dense, at: number): Float32Array =>
  new Float32Array(rows).map((_, row) => values[row * width + at]);

/** A generated record has one category of each kind, and no value that its class's real records could not reach. */
function tidy(made: Dense, real: Dense, { levels }: Scaler): void {
  const origins = originsOf({ levels });
  levels.forEach((count, feature) => {
    const first = origins.indexOf(feature);
    const sorted = columnOf(real, first).sort();
    for (let at = first; at < made.values.length; at += made.width) {
      if (!count) made.values[at] = Math.max(sorted[0], Math.min(sorted[sorted.length - 1], made.values[at]));
      else made.values.set(new Float32Array(count).with(bestOf(made.values, at, at + count), 1), at);
    }
  });
}

/** Histograms of the numbers that set a class most apart, in standard deviations. */
function compared(real: Dense, made: Dense, { levels }: Scaler) {
  const sharesOf = (values: Float32Array): number[] =>
    range(BINS).map(
      (bin) =>
        Math.round(
          (100 *
            values.filter((value) => Math.max(0, Math.min(BINS - 1, Math.floor((value - LOWEST) / BIN_WIDTH))) === bin)
              .length) /
            values.length,
        ) / 100,
    );
  return originsOf({ levels })
    .flatMap((feature, at) =>
      levels[feature] ? [] : { feature, at, distance: Math.abs(mean(columnOf(real, at)) ?? 0) },
    )
    .sort((a, b) => b.distance - a.distance)
    .slice(0, COMPARED)
    .map(({ feature, at }) => ({
      feature,
      real: sharesOf(columnOf(real, at)),
      generated: sharesOf(columnOf(made, at)),
    }));
}

export async function teachAgent(
  variant: Variant,
  train: Sample,
  validation: Sample,
  harms: number[],
  steps: number,
  allowance: Allowance,
) {
  const [{ generate, fitAgent, distributionsOf, backend }, run] = [await loadAgentLearners(), runFor(allowance)];
  const [scaler, classes] = [fitScaler(train.x), harms.length];
  const [real, unseen] = [scaled(scaler, train.x), scaled(scaler, validation.x)];
  const members = byClass(sequence(real.rows), train.y, classes);
  const fill = Math.min(FILL, Math.max(...members.map(({ length }) => length)));
  const rare = range(classes).filter(
    (label) =>
      variant === 'gan' &&
      members[label].length > 1 &&
      members[label].length < Math.min(FILL, Math.max(...train.sizes) / 2),
  );

  return withCurves(allowance, (add) => {
    const forging = runFor({ ...allowance, until: (Date.now() + allowance.until) / 2 });
    const wanted = rare.map((label) => Math.max(1, fill - members[label].length));
    const made = rare.length
      ? generate(
          real,
          rare.map((label) => members[label]),
          wanted,
          Math.ceil(steps / 4),
          forging,
          (distance) => add({ 'GAN: the critic’s distance': distance }),
        )
      : [];
    const states: Dense = {
      width: real.width,
      rows: real.rows + sum(wanted),
      values: new Float32Array((real.rows + sum(wanted)) * real.width),
    };
    const labels = [...train.y];
    states.values.set(real.values);
    const comparisons = rare.map((label, i) => {
      const own = denseRows(real, members[label]);
      tidy(made[i], own, scaler);
      states.values.set(made[i].values, labels.length * real.width);
      for (let row = 0; row < made[i].rows; row++) labels.push(label);
      return { label, features: compared(own, made[i], scaler) };
    });

    const pools = byClass(sequence(labels.length), Uint8Array.from(labels), classes);
    const shares = pools.map(({ length }, label) => (!length ? 0 : variant === 'alone' ? train.sizes[label] : 1));
    const total = sum(shares);
    function draw(random: Random): number {
      let left = random() * total;
      const pool = pools[shares.findIndex((share) => (left -= share) < 0)];
      return pool[Math.floor(random() * pool.length)];
    }
    const reward = (state: number, choice: number, action: number): number =>
      choice ? reactionReward(harms[labels[state]], action) : labelReward(labels[state], action);
    const fitted = fitAgent(
      { states, choices: [classes, REACTIONS.length], draw, reward },
      steps,
      run,
      (layers, loss) => {
        const { scores } = decisionsOf(distributionsOf(layers, unseen), classes);
        const { macroF1, macroRecall } = figuresOf(
          confusionOf(validation.y, winners(scores, classes), classes, inflationOf(validation)),
        );
        add({ 'Agent: loss': loss, 'Validation macro-F1': macroF1, 'Validation mean recall': macroRecall });
        return (macroF1 + macroRecall) / 2;
      },
    );
    return { ...fitted, scaler, comparisons, backend, wasCut: run.wasCut || forging.wasCut };
  });
}
