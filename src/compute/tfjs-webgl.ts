// What the page needs of TensorFlow.js. Its builds put this in place of the whole library.
import '@tensorflow/tfjs-backend-webgl';

export * from './tfjs-core';
