// What the command needs of TensorFlow.js. vite.config.ts puts it in place of the whole library, most of which (layers,
// the converter, the CPU back end) would only be parsed at every start.
import '@tensorflow/tfjs-core/dist/public/chained_ops/register_all_chained_ops';
import '@tensorflow/tfjs-core/dist/register_all_gradients';

export * from '@tensorflow/tfjs-core';
