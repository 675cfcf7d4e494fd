import { describeClassification } from '../../analysis/explain/phrases';
import { isGreyed } from '../../analysis/grey';
import type { Analysis } from '../../analysis/analyse';
import { memoize } from '../../table/groups';
import { getCaseMembership } from '../memory/case-membership';
import type { CaseSnapshot } from '../case-snapshot';

const listThreatRows = memoize((analysis: Analysis) => {
  const { threats, classifications, bursts, greyReasons } = analysis;
  const rows = threats.map(({ name }, threat) => {
    const { kind, tactic, technique, basis, platform, protocol, cves } = classifications[threat];
    const needs = [platform, protocol, ...cves].filter((need) => need !== undefined);
    return {
      name,
      kind,
      tactic,
      technique,
      basis,
      needs,
      reason: describeClassification(classifications[threat]),
      alerts: 0,
      bursts: 0,
      greyed: 0,
    };
  });
  for (let burst = 0; burst < bursts.count; burst++) {
    const row = rows[bursts.threat[burst]];
    row.alerts += bursts.alerts[burst];
    row.bursts++;
    row.greyed += Number(isGreyed(greyReasons[burst]));
  }
  return rows.filter((_, threat) => getCaseMembership(analysis).hasThreat(threat)).sort((a, b) => b.bursts - a.bursts);
});

/** Every signature with what the catalogue makes of it, the most frequent first. */
export const queryThreats = ({ analysis }: CaseSnapshot) => listThreatRows(analysis);
