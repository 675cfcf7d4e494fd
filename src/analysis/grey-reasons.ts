/** Why a burst is greyed or not. From `futile` on it is greyed. */
export const GREY_REASONS = [
  'unusual',
  'chained',
  'protected',
  'neverNormal',
  'marked',
  'coincident',
  'ungreyed',
  'futile',
  'unfitting',
  'habitual',
  'known',
] as const;
export type GreyReason = (typeof GREY_REASONS)[number];
