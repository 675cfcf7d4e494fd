import type { FeatureMatrix } from './data';
import type { LayeredModel, NeighboursModel } from './dense/model';
import { predictTrees, type TreeEnsemble } from './trees/ensemble';

export type TrainedModel = TreeEnsemble | LayeredModel | NeighboursModel;

export async function loadDenseLearners(): Promise<typeof import('./dense')> {
  const learners = await import('./dense');
  await learners.startWasm();
  return learners;
}

/** On wasm: the agent and the GAN take many small steps, which took a GPU more than twice as long. */
export async function loadAgentLearners() {
  const learners = await import('./networks');
  return { ...learners, backend: await learners.startWasm() };
}

/** On WebGL where there is a real GPU, and else on wasm. */
export async function loadDeepLearners() {
  const learners = await import('./networks');
  return { ...learners, backend: await learners.startBackend(Infinity) };
}

/** A score for each class, row after row. A row's scores add up to 1. */
export async function predict(model: TrainedModel, x: FeatureMatrix, classes: number): Promise<Float32Array> {
  return model.type === 'trees' ? predictTrees(model, x) : (await loadDenseLearners()).predictDense(model, x, classes);
}
