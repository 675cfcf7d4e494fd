/** Rounded down, so that 100% means all. */
export const formatPercentRoundedDown = (share: number): string => `${Math.floor(100 * share)}%`;
