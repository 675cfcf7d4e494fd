// What an engineer tells a digital twin after it has been trained.
import type { Period } from './time';

/** An expected anomaly, in signal temporal logic. */
export interface TwinRule {
  name: string;
  text: string;
}

/** A tag's limits or safe range, and the controller that it belongs to. */
export interface TagSettings {
  low: number;
  high: number;
  device: string;
}

/** Each says only what changes, so that any one of them can be undone. */
export type TwinEdit =
  /** Adds, changes or deletes a rule. A rule that is made from an episode withdraws that episode's label of attack. */
  | { type: 'rule'; old?: TwinRule; rule?: TwinRule; episode?: Period }
  | { type: 'attack'; episode: Period }
  | { type: 'tags'; changes: ({ tag: string } & Partial<TagSettings>)[] };
