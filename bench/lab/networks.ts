// Our CNN-GRU beside the same network in tfjs-layers, on synthetic windows of Westermo's width.
import * as tf from '@tensorflow/tfjs';
import { WINDOW } from '../../src/detectors/sequence/windows';
import { deepLearners } from '../../src/learn/model';
import { CODE, FILTERS, HIDDEN, KERNEL } from '../../src/learn/networks/recurrent-shape';
import { BATCH } from '../../src/learn/networks/sequences';
import { randomFrom } from '../../src/learn/random';
import '../../src/worker/wasm';

const [WIDTH, CLASSES, COUNT] = [92, 7, 8192];

function stockModel(): tf.LayersModel {
  const { layers } = tf;
  const code = tf.sequential({
    layers: [
      layers.conv1d({
        inputShape: [WIDTH, 1],
        filters: FILTERS,
        kernelSize: KERNEL,
        padding: 'same',
        activation: 'relu',
      }),
      layers.maxPooling1d({ poolSize: 2 }),
      layers.flatten(),
      layers.dense({ units: CODE, activation: 'relu' }),
    ],
  });
  const after = (input: tf.SymbolicTensor | tf.SymbolicTensor[], ...steps: tf.layers.Layer[]) =>
    steps.reduce((values, step) => step.apply(values) as tf.SymbolicTensor, input) as tf.SymbolicTensor;
  const gru = () => layers.gru({ units: HIDDEN, returnSequences: true, recurrentInitializer: 'glorotUniform' });
  const inputs = tf.input({ shape: [WINDOW, WIDTH, 1] });
  const states = after(inputs, layers.timeDistributed({ layer: code }), gru(), gru());
  const weights = after(
    states,
    layers.dense({ units: HIDDEN, activation: 'tanh' }),
    layers.dense({ units: 1 }),
    layers.flatten(),
    layers.softmax(),
  );
  const last = after(
    states,
    layers.reshape({ targetShape: [WINDOW, HIDDEN, 1] }),
    layers.cropping2D({
      cropping: [
        [WINDOW - 1, 0],
        [0, 0],
      ],
    }),
    layers.flatten(),
  );
  const outputs = after(
    [after([weights, states], layers.dot({ axes: 1 })), last],
    layers.concatenate(),
    layers.dense({ units: CLASSES, activation: 'softmax' }),
  );
  const model = tf.model({ inputs, outputs });
  model.compile({ optimizer: 'adam', loss: 'categoricalCrossentropy' });
  return model;
}

/** Samples a second after a first batch, or 0 if the back end cannot train it. */
async function stockSpeed(backend: string): Promise<number> {
  try {
    await tf.setBackend(backend);
    const [model, x, y] = [stockModel(), tf.randomUniform([BATCH, WINDOW, WIDTH, 1]), tf.ones([BATCH, CLASSES])];
    await model.trainOnBatch(x, y);
    const start = performance.now();
    for (let batch = 0; batch < 3; batch++) await model.trainOnBatch(x, y);
    return (3000 * BATCH) / (performance.now() - start);
  } catch {
    return 0;
  }
}

export async function networkSpeeds() {
  const { fitSequences, runSequences, backend } = await deepLearners();
  const random = randomFrom(1);
  const train = {
    inputs: { rows: COUNT, width: WIDTH, values: new Float32Array(COUNT * WIDTH).map(random) },
    rows: new Int32Array(COUNT * WINDOW).map((_, at) =>
      Math.max(-1, Math.floor(at / WINDOW) + (at % WINDOW) - WINDOW + 1),
    ),
    length: WINDOW,
    y: new Uint8Array(COUNT).map((_, i) => i % CLASSES),
    weights: new Array<number>(CLASSES).fill(1),
  };
  const { layers, samplesPerSecond } = fitSequences(
    { architecture: 'cnn-gru', train, epochs: 1 },
    { seed: 1, isOver: () => false },
  );
  const start = performance.now();
  runSequences('cnn-gru', layers, train);
  const predicted = (1000 * COUNT) / (performance.now() - start);
  return {
    backend,
    trained: samplesPerSecond,
    predicted,
    stock: { wasm: await stockSpeed('wasm'), cpu: await stockSpeed('cpu'), webgl: await stockSpeed('webgl') },
  };
}
