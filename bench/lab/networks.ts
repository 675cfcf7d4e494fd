// Our CNN-GRU beside the same network in tfjs-layers, on synthetic windows of Westermo's width.
import * as tf from '@tensorflow/tfjs';
import { SEQUENCE_LENGTH } from '../../src/detectors/sequence/windows';
import { loadDeepLearners } from '../../src/learn/model';
import { EMBEDDING_SIZE, FILTERS, HIDDEN_SIZE, KERNEL_SIZE } from '../../src/learn/networks/recurrent-shape';
import { SEQUENCE_BATCH_SIZE } from '../../src/learn/networks/sequences';
import { createRandom } from '../../src/learn/random';
import '../../src/worker/wasm';

const WIDTH = 92;
const CLASSES = 7;
const COUNT = 8192;

function buildLayersModel(): tf.LayersModel {
  const { layers } = tf;
  const code = tf.sequential({
    layers: [
      layers.conv1d({
        inputShape: [WIDTH, 1],
        filters: FILTERS,
        kernelSize: KERNEL_SIZE,
        padding: 'same',
        activation: 'relu',
      }),
      layers.maxPooling1d({ poolSize: 2 }),
      layers.flatten(),
      layers.dense({ units: EMBEDDING_SIZE, activation: 'relu' }),
    ],
  });
  const applyLayers = (input: tf.SymbolicTensor | tf.SymbolicTensor[], ...steps: tf.layers.Layer[]) =>
    steps.reduce((values, step) => step.apply(values) as tf.SymbolicTensor, input) as tf.SymbolicTensor;
  const createGru = () =>
    layers.gru({ units: HIDDEN_SIZE, returnSequences: true, recurrentInitializer: 'glorotUniform' });
  const inputs = tf.input({ shape: [SEQUENCE_LENGTH, WIDTH, 1] });
  const states = applyLayers(inputs, layers.timeDistributed({ layer: code }), createGru(), createGru());
  const weights = applyLayers(
    states,
    layers.dense({ units: HIDDEN_SIZE, activation: 'tanh' }),
    layers.dense({ units: 1 }),
    layers.flatten(),
    layers.softmax(),
  );
  const last = applyLayers(
    states,
    layers.reshape({ targetShape: [SEQUENCE_LENGTH, HIDDEN_SIZE, 1] }),
    layers.cropping2D({
      cropping: [
        [SEQUENCE_LENGTH - 1, 0],
        [0, 0],
      ],
    }),
    layers.flatten(),
  );
  const outputs = applyLayers(
    [applyLayers([weights, states], layers.dot({ axes: 1 })), last],
    layers.concatenate(),
    layers.dense({ units: CLASSES, activation: 'softmax' }),
  );
  const model = tf.model({ inputs, outputs });
  model.compile({ optimizer: 'adam', loss: 'categoricalCrossentropy' });
  return model;
}

/** Samples a second after a first batch, or 0 if the back end cannot train it. */
async function measureLayersSpeed(backend: string): Promise<number> {
  try {
    await tf.setBackend(backend);
    const model = buildLayersModel();
    const x = tf.randomUniform([SEQUENCE_BATCH_SIZE, SEQUENCE_LENGTH, WIDTH, 1]);
    const y = tf.ones([SEQUENCE_BATCH_SIZE, CLASSES]);
    await model.trainOnBatch(x, y);
    const start = performance.now();
    for (let batch = 0; batch < 3; batch++) await model.trainOnBatch(x, y);
    return (3000 * SEQUENCE_BATCH_SIZE) / (performance.now() - start);
  } catch {
    return 0;
  }
}

export async function measureNetworkSpeeds() {
  const { fitSequences, runSequences, backend } = await loadDeepLearners();
  const random = createRandom(1);
  const train = {
    inputs: { rows: COUNT, width: WIDTH, values: new Float32Array(COUNT * WIDTH).map(random) },
    rows: new Int32Array(COUNT * SEQUENCE_LENGTH).map((_, at) =>
      Math.max(-1, Math.floor(at / SEQUENCE_LENGTH) + (at % SEQUENCE_LENGTH) - SEQUENCE_LENGTH + 1),
    ),
    length: SEQUENCE_LENGTH,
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
    stock: {
      wasm: await measureLayersSpeed('wasm'),
      cpu: await measureLayersSpeed('cpu'),
      webgl: await measureLayersSpeed('webgl'),
    },
  };
}
