import type { Classification } from '../../catalog/classification';
import type { DetectorSupport } from '../../model/chain';
import type { Asset } from '../../model/memory';
import type { Period } from '../../model/time';
import type { Rule } from '../../model/triage';
import type { BurstEvidencePart, ChainScorePart } from '../evidence/features';
import type { GreyReason } from '../grey-reasons';
import type { Link } from '../link/step-types';
import type { InventoryConflict } from '../matrix/threat-matrix';

type NoParameters = Record<never, never>;
type Ends = { source: number; target: number };

/** Each reason's code, and its parameters. Devices, threats and cells go by their numbers. */
export interface ReasonParameters extends Record<GreyReason, NoParameters> {
  evidence: { part: BurstEvidencePart };
  rule: { rule: Rule; note: string };
  indicator: { list: string; value: string };
  // What verdicts teach.
  compromised: { type: Asset['type']; name: string; since: number; by: string; incident: string };
  incident: NoParameters;
  dismissed: { occasions: number };
  dismissedSteps: NoParameters;
  // A burst's history.
  repeats: { occasions: number; isLocal: boolean; isScheduled: boolean };
  firstTime: { isLocal: boolean };
  afterQuiet: { days: number };
  actorRepeats: { occasions: number };
  othersRepeat: { occasions: number };
  peers: { count: number };
  otherAttempts: { count: number };
  surge: { times: number };
  littleHistory: { days: number };
  // Its cell of the matrix, and its kind.
  level: { cell: number };
  suppliedCell: NoParameters;
  fit: { cell: number };
  distance: { cell: number };
  conflict: { device: number; conflict: InventoryConflict };
  classified: { classification: Classification };
  shortCase: { needed: number };
  // A link.
  link: { link: Link };
  // A recovered step.
  missed: { target: number; needed: string; isHop: boolean };
  confirmed: { by: string };
  window: Period & { confidence: number };
  held: { source: number };
  sameZone: Ends;
  knownPath: Ends;
  probed: Ends;
  sibling: Ends;
  contacted: Ends;
  supplied: Ends;
  unnamed: NoParameters;
  runnerUp: { step?: string };
  check: { log: string };
  support: DetectorSupport;
  // A chain's score.
  scorePart: { part: ChainScorePart | 'chance' };
  score: { score: number };
}

export type ReasonCode = keyof ReasonParameters;

/** One reason for a result. `weight` is what it added, in log-odds, where the model weighed it. */
export type Reason<Code extends ReasonCode = ReasonCode> = {
  [C in Code]: { code: C; weight?: number } & ReasonParameters[C];
}[Code];
