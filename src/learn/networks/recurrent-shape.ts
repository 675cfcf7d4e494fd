/** The paper's network, and two of its baselines. */
export const ARCHITECTURES = ['cnn-gru', 'lstm', 'cnn'] as const;
export type Architecture = (typeof ARCHITECTURES)[number];

export const KERNEL_SIZE = 3;
export const FILTERS = 6;
export const EMBEDDING_SIZE = 48;
export const HIDDEN_SIZE = 32;

export const getPooledWidth = (width: number): number => Math.ceil(width / 2);
export const countGates = (architecture: Architecture): number => (architecture === 'lstm' ? 4 : 3);

/** The inputs and outputs of each layer, in the order in which they are used. */
export function listLayerShapes(
  architecture: Architecture,
  width: number,
  length: number,
  classes: number,
): number[][] {
  const convolution = [
    [KERNEL_SIZE, FILTERS],
    [getPooledWidth(width) * FILTERS, EMBEDDING_SIZE],
  ];
  const recurrent = [EMBEDDING_SIZE, HIDDEN_SIZE, HIDDEN_SIZE, HIDDEN_SIZE].map((inputs) => [
    inputs,
    countGates(architecture) * HIDDEN_SIZE,
  ]);
  if (architecture === 'cnn') return [...convolution, [length * EMBEDDING_SIZE, classes]];
  if (architecture === 'lstm') return [[width, EMBEDDING_SIZE], ...recurrent, [HIDDEN_SIZE, classes]];
  return [...convolution, ...recurrent, [HIDDEN_SIZE, HIDDEN_SIZE], [HIDDEN_SIZE, 1], [2 * HIDDEN_SIZE, classes]];
}
