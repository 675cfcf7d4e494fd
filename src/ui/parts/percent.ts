/** Rounded down, so that 100% means all. */
export const percentDown = (share: number): string => `${Math.floor(100 * share)}%`;
