import type { Classification } from '../../catalog/classification';
import type { Period } from '../../model/time';

/** A burst, or a recovered step, as a part of a chain. */
export interface Step extends Period {
  /** `NONE` for a recovered step. */
  burst: number;
  /** `NONE` for a recovered step whose threat no alert of the case has. */
  threat: number;
  classification: Classification;
  source: number;
  target: number;
  actor: number;
  severity: number;
  /** Its evidence on its own, in log-odds. */
  prior: number;
  /** The inventory says that it cannot work on its target. It still counts against its sender. */
  futile: boolean;
  recovery?: Recovery;
  /** It would be greyed, and is in its chain only because its host or account is compromised. */
  isRoutine?: boolean;
}

/** Why a recovered step is taken to come from this source. */
export interface HopReason {
  code: 'sameZone' | 'knownPath' | 'probed' | 'sibling' | 'contacted' | 'supplied';
  source: number;
  target: number;
  weight?: number;
}

export interface Recovery {
  /** The step that needs this one before it. */
  needed: Step;
  confidence: number;
  reasons: HopReason[];
  confirmedBy?: string;
  /** The next most plausible step, if there is one. */
  runnerUp?: Pick<Step, 'threat' | 'classification' | 'source'>;
}

/** What two steps have in common, the strongest first. */
export type LinkRelation =
  | 'repeat'
  | 'sameActor'
  | 'foothold'
  | 'reachesBack'
  | 'sameTarget'
  | 'sameEntity'
  | 'unseen'
  | 'recovered'
  | 'earlier'
  | 'compromised'
  | 'analyst';

/** `from` never starts after `to` ends. */
export interface Link {
  from: Step;
  to: Step;
  relation: LinkRelation;
  /** The device that the two have in common, or `NONE`. */
  device: number;
  /** The rarest entity that both name. */
  entity?: number;
  /** The log-odds that `to` is an attack if `from` is one. Only a link that the model chose has them. */
  weight?: number;
  /** The two tell of one act, such as a scan of many devices. */
  isFolded?: boolean;
}
