/** `consult` is for controllers and safety systems: what becomes of those is their process owner's decision. */
export const MEASURE_TYPES = ['consult', 'isolate', 'block', 'reset', 'examine'] as const;
export type MeasureType = (typeof MEASURE_TYPES)[number];
