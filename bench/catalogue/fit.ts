// Fits the catalogue's classifier. The learners in src/learn take dense columns, and these features are sparse.
import { fromUint8Array } from 'js-base64';
import { HASH_BUCKETS, extractSignatureFeatures } from '../../src/catalog/classifier/features';
import {
  TACTIC_LABELS,
  predictTactics,
  type TacticModel,
  type PackedTacticModel,
} from '../../src/catalog/classifier/model';
import { createRandom, createIndexRange, shuffle } from '../../src/learn/random';
import { normaliseWords } from '../../src/model/format';
import type { CatalogueExample } from './examples';

const EPOCHS = 10;
const RATE = 2;
/** The share of a name's features hidden at each step, since another vendor's name will share only some of them. */
const DROPOUT = 0.15;
/** Weights are stored as multiples of this. Most round to zero, which keeps the file small. */
const SCALE = 0.25;
const MAX_BYTE = 255;

/** Stochastic gradient descent on the log loss, at a rate that falls to zero. The same examples give the same bytes. */
export function fitModel(examples: CatalogueExample[]): PackedTacticModel {
  const rows = examples.map(({ name }) => extractSignatureFeatures(normaliseWords(name)));
  const model: TacticModel = {
    biases: TACTIC_LABELS.map(() => -2),
    scale: 1,
    weights: new Float32Array(HASH_BUCKETS * TACTIC_LABELS.length),
  };
  const random = createRandom(1);
  for (let epoch = 0; epoch < EPOCHS; epoch++) {
    const rate = RATE * (1 - epoch / EPOCHS);
    for (const row of shuffle(createIndexRange(rows.length), random)) {
      const { buckets } = rows[row];
      const values = rows[row].values.map((value) => (random() < DROPOUT ? 0 : value / (1 - DROPOUT)));
      predictTactics(model, { buckets, values }).forEach((chance, label) => {
        const step = rate * (Number(examples[row].labels.includes(TACTIC_LABELS[label])) - chance);
        model.biases[label] += step / 100;
        for (let i = 0; i < buckets.length; i++)
          model.weights[buckets[i] * TACTIC_LABELS.length + label] += step * values[i];
      });
    }
  }
  return packModel(model);
}

function packModel({ biases, weights }: TacticModel): PackedTacticModel {
  const units = Int8Array.from(weights, (weight) => Math.max(-127, Math.min(127, Math.round(weight / SCALE))));
  const pairs: number[] = [];
  let previous = 0;
  units.forEach((unit, at) => {
    if (unit === 0 && at - previous < MAX_BYTE) return;
    pairs.push(at - previous, unit);
    previous = at;
  });
  return {
    biases: biases.map((bias) => Number(bias.toFixed(3))),
    scale: SCALE,
    weights: fromUint8Array(Uint8Array.from(pairs)),
  };
}
