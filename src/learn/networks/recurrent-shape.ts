/** The paper's network, and two of its baselines. */
export const ARCHITECTURES = ['cnn-gru', 'lstm', 'cnn'] as const;
export type Architecture = (typeof ARCHITECTURES)[number];

export const [KERNEL, FILTERS, CODE, HIDDEN] = [3, 6, 48, 32];

export const pooledWidth = (width: number): number => Math.ceil(width / 2);
export const gatesOf = (architecture: Architecture): number => (architecture === 'lstm' ? 4 : 3);

/** The inputs and outputs of each layer, in the order in which they are used. */
export function shapesOf(architecture: Architecture, width: number, length: number, classes: number): number[][] {
  const convolution = [
    [KERNEL, FILTERS],
    [pooledWidth(width) * FILTERS, CODE],
  ];
  const recurrent = [CODE, HIDDEN, HIDDEN, HIDDEN].map((inputs) => [inputs, gatesOf(architecture) * HIDDEN]);
  if (architecture === 'cnn') return [...convolution, [length * CODE, classes]];
  if (architecture === 'lstm') return [[width, CODE], ...recurrent, [HIDDEN, classes]];
  return [...convolution, ...recurrent, [HIDDEN, HIDDEN], [HIDDEN, 1], [2 * HIDDEN, classes]];
}
