import { describeClassification } from '../../analysis/explain/phrases';
import { isGreyed } from '../../analysis/grey';
import type { Analysis } from '../../analysis/analyse';
import { oncePer } from '../../table/groups';
import { findInCase } from '../memory/in-case';
import type { Picture } from '../picture';

const rowsOf = oncePer((analysis: Analysis) => {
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
  return rows.filter((_, threat) => findInCase(analysis).hasThreat(threat)).sort((a, b) => b.bursts - a.bursts);
});

/** Every signature with what the catalogue makes of it, the most frequent first. */
export const threats = ({ analysis }: Picture) => rowsOf(analysis);
