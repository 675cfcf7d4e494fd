// Distributional reinforcement learning, with a GAN that fills out the rare classes.
import { leadsOf, rowAt, winners } from '../../learn/data';
import { encode, type RawColumn } from '../../learn/encode';
import { confusionOf } from '../../learn/metrics';
import { ATOMS } from '../../learn/networks/returns';
import { sampledShapley } from '../../learn/shapley';
import { SEVERITIES } from '../../model/alerts';
import type { Checkpoint } from '../../model/task';
import { DETECTOR_KINDS } from '../../model/training';
import { gather } from '../../table/columns';
import type { Agent } from '../detector';
import { nameOf } from '../inputs/features';
import { without } from '../inputs/study';
import type { Learner } from '../learner';
import type { Pool } from '../pool';
import { draw, plain, typicalOf } from '../samples';
import { harmsOf, REACTIONS } from './rewards';

const [MOST_ROWS, MOST_VALIDATED, STEPS_A_SECOND, ENDS, PIECE, ORDERS] = [80_000, 6000, 16, 0.9, 8192, 16];

async function decide(
  { scaler, layers, encodings }: Pick<Agent, 'scaler' | 'layers' | 'encodings'>,
  classes: number,
  columns: RawColumn[],
  rows: Uint32Array,
  pool: Pool,
  checkpoint?: Checkpoint,
) {
  const [scores, severities] = [new Float32Array(rows.length * classes), new Uint8Array(rows.length)];
  await pool.inPieces(rows.length, PIECE, async (from, to) => {
    await checkpoint?.({ doing: 'Scoring records', done: from / rows.length });
    const decided = await pool.run(
      'runAgent',
      { scaler, layers },
      encode(encodings, columns, rows.subarray(from, to)),
      classes,
    );
    scores.set(decided.scores, from * classes);
    severities.set(
      decided.reactions.map((reaction) => SEVERITIES.indexOf(REACTIONS[reaction])),
      from,
    );
  });
  return { scores, severities };
}

export const drlGan: Learner<Agent> = {
  async train(study, settings, session) {
    const { pool, seed } = session;
    const { development, folds, held, classes } = study;
    const { variants } = DETECTOR_KINDS['drl-gan'];
    const variant = variants.find((other) => other === settings.variant) ?? variants[0];
    // Every other record of the last fold, so that each class has some in both parts.
    const unseen = folds[folds.length - 1].filter((_, i) => i % 2 === 0);
    const train = draw(study, without(development, unseen, study.y.length), MOST_ROWS, seed, 'median');
    const validation = draw(study, unseen, MOST_VALIDATED, seed, train.encodings);
    const [harms, steps] = [harmsOf(classes), Math.max(100, Math.round(STEPS_A_SECOND * session.budget))];

    await session.begin(variant === 'gan' ? 'Training the GAN, and then the agent' : 'Training the agent');
    const { scaler, layers, merit, comparisons, ...fitted } = await session.watched(ENDS, (allowance) =>
      pool.run('teachAgent', variant, plain(train), plain(validation), harms, steps, allowance),
    );
    await session.begin('Testing on the records that were held back');
    const agent = { scaler, layers, encodings: train.encodings };
    const { scores, severities } = await decide(agent, classes.length, study.columns, held, pool);
    const truth = gather(study.y, held);
    const reactions = classes.map((_, label) => ({
      deserved: REACTIONS[harms[label]],
      chosen: REACTIONS.map(
        (reaction) =>
          severities.filter((severity, i) => truth[i] === label && SEVERITIES[severity] === reaction).length,
      ),
    }));
    const named = comparisons.map(({ label, features }) => ({
      label: classes[label],
      features: features.map((item) => ({ ...item, feature: nameOf(study.features[item.feature]) })),
    }));
    const { curves, backend, samplesPerSecond } = fitted;
    return {
      features: study.features,
      confusion: confusionOf(truth, winners(scores, classes.length), classes.length),
      learned: {
        kind: 'drl-gan',
        ...agent,
        typical: typicalOf(train),
        findings: {
          rows: train.y.length,
          variant,
          validation: merit,
          curves,
          backend,
          samplesPerSecond,
          reactions,
          comparisons: named,
        },
      },
    };
  },

  score: (learned, classes, { columns }, rows, pool, checkpoint) =>
    decide(learned, classes, columns, rows, pool, checkpoint),

  async explain(learned, classes, { columns }, row, label, pool) {
    const x = encode(learned.encodings, columns, Uint32Array.of(row));
    const shares = await sampledShapley(rowAt(x, 0), learned.typical, ORDERS, async (mixed) => {
      const { scores } = await pool.run('runAgent', learned, { ...x, rows: mixed[0].length, columns: mixed }, classes);
      return leadsOf(scores, classes, label);
    });
    const { first } = await pool.run('runAgent', learned, x, classes);
    const chancesOf = (action: number): number[] => [
      ...first.subarray(action * ATOMS.length, (action + 1) * ATOMS.length),
    ];
    return {
      shares,
      measure: 'Sampled Shapley values',
      returns: { atoms: ATOMS, chosen: chancesOf(label), normal: chancesOf(0) },
    };
  },
};
