// C51's distributions of returns (Bellemare, Dabney and Munos, 2017).

const DISCOUNT = 0.2;
/** Rewards lie from -1 to 1, so no return lies outside these. */
export const ATOMS = Array.from({ length: 11 }, (_, i) => (i / 5 - 1) / (1 - DISCOUNT));

/** The projected Bellman update: each atom moves to `reward + discount · atom`, and its mass goes to the two nearest. */
export function projectBellmanUpdate(
  next: ArrayLike<number>,
  reward: number,
  discount = DISCOUNT,
  atoms = ATOMS,
): number[] {
  const masses = atoms.map(() => 0);
  const last = atoms.length - 1;
  atoms.forEach((atom, i) => {
    const place = Math.max(
      0,
      Math.min(last, (last * (reward + discount * atom - atoms[0])) / (atoms[last] - atoms[0])),
    );
    const below = Math.min(last - 1, Math.floor(place));
    masses[below] += next[i] * (below + 1 - place);
    masses[below + 1] += next[i] * (place - below);
  });
  return masses;
}

/** The mean of each distribution in a row of them. */
export function computeMeanReturns(distributions: Float32Array): Float32Array {
  const means = new Float32Array(distributions.length / ATOMS.length);
  for (let i = 0, at = 0; i < means.length; i++) for (const atom of ATOMS) means[i] += atom * distributions[at++];
  return means;
}

/** The best of the actions from `from` and before `to`, by its number among them. */
export function findBestAction(means: Float32Array, from: number, to: number): number {
  let best = from;
  for (let at = from + 1; at < to; at++) if (means[at] > means[best]) best = at;
  return best - from;
}
