// What a classification implies for the analysis.
import { SEVERITY } from '../model/alerts';
import type { Classification } from './classification';

interface RatedThreat {
  classification: Classification;
  severity: number;
}

/** Named malware, an unexplained process and an unauthorised command do not become normal by going on. */
export const isNeverNormal = ({ namesMalware, unauthorised, control, kind }: Classification): boolean =>
  namesMalware || kind === 'physical-effect' || (unauthorised && control !== undefined);

/** Its kind gives no cause for suspicion, and it is no command to a controller. */
export const isMild = ({ intent, control }: Classification): boolean =>
  intent !== 'hostile' && intent !== 'suspect' && !control;

/** An alert with no severity is not, since it may be anything. */
export const isRatedMild = ({ classification, severity }: RatedThreat): boolean =>
  isMild(classification) && severity >= SEVERITY.info && severity <= SEVERITY.low;

/** A signature that the catalogue cannot read is taken for one, unless its sensor rates it as mild. */
export function isAttackStep(threat: RatedThreat): boolean {
  const { kind, tactic, intent } = threat.classification;
  return kind === 'unknown' ? !isRatedMild(threat) : tactic !== undefined && intent !== 'routine';
}
