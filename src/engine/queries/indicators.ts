import { isDismissed } from '../../model/response';
import { distinct } from '../../table/sets';
import type { IndicatorMatch } from '../indicators';
import type { CaseSnapshot } from '../case-snapshot';
import { buildNodeView } from './nodes';

const MOST_INDICATORS = 100;
const MOST_NODES = 5;

function countAlerts({ anchors }: CaseSnapshot, matches: IndicatorMatch[]): number {
  const alerts = new Set<number>();
  for (const match of matches) for (const alert of match.alerts) alerts.add(alert);
  return [...alerts].reduce((sum, alert) => sum + anchors.getAlertWeight(alert), 0);
}

/** What one list has found among the case's alerts, the most recently seen first. */
export function queryIndicatorMatches(snapshot: CaseSnapshot, list: string) {
  const { start } = snapshot.folded.bursts;
  const matches = snapshot.derived.indicators.value.filter((match) => match.list === list);
  const isHarmless = (burst: number): boolean => isDismissed({ judgement: snapshot.getJudgement(burst) });
  const getLastSeen = ({ bursts }: IndicatorMatch): number => start[bursts[bursts.length - 1]];
  return {
    count: matches.length,
    alerts: countAlerts(snapshot, matches),
    /** Steps that an analyst has closed as harmless, perhaps before the list came. */
    dismissed: distinct(matches.flatMap(({ bursts }) => [...bursts])).filter(isHarmless).length,
    indicators: matches
      .toSorted((a, b) => getLastSeen(b) - getLastSeen(a))
      .slice(0, MOST_INDICATORS)
      .map((match) => ({
        value: match.value,
        alerts: countAlerts(snapshot, [match]),
        bursts: match.bursts.length,
        nodes: [...match.bursts]
          .reverse()
          .sort((a, b) => Number(isHarmless(b)) - Number(isHarmless(a)))
          .slice(0, MOST_NODES)
          .map((burst) => buildNodeView(snapshot, snapshot.getStep(burst))),
      })),
  };
}
