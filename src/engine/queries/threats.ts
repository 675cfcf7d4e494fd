import { describeClassification } from '../../analysis/explain/phrases';
import type { CaseSnapshot } from '../case-snapshot';
import { listUngreyedBursts } from '../lone-alerts/bursts';
import { getCaseMembership } from '../memory/case-membership';
import { countByThreat } from './totals';

/** Every signature with what the catalogue makes of it, the most frequent first. */
export function queryThreats({ analysis, folded }: CaseSnapshot) {
  const { threats, classifications, bursts, greyReasons } = analysis;
  const totals = countByThreat(folded);
  const greyed = totals.alerts.slice();
  for (const burst of listUngreyedBursts(greyReasons)) greyed[bursts.threat[burst]] -= bursts.alerts[burst];
  const rows = threats.map(({ name }, threat) => {
    const { kind, tactic, technique, basis, platform, protocol, cves } = classifications[threat];
    return {
      name,
      kind,
      tactic,
      technique,
      basis,
      needs: [platform, protocol, ...cves].filter((need) => need !== undefined),
      reason: describeClassification(classifications[threat]),
      // A threat that only a supplied matrix or a detector names has no totals.
      alerts: totals.alerts.at(threat) ?? 0,
      bursts: totals.bursts.at(threat) ?? 0,
      greyedAlerts: greyed.at(threat) ?? 0,
    };
  });
  const { hasThreat } = getCaseMembership(analysis);
  return rows.filter((_, threat) => hasThreat(threat)).sort((a, b) => b.alerts - a.alerts);
}
