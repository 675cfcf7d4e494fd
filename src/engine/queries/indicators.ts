import { distinct } from '../../table/sets';
import type { IndicatorMatch } from '../indicators';
import type { Picture } from '../picture';
import { nodeOf } from '../views';

const MOST_INDICATORS = 100;
const MOST_NODES = 5;

function countAlerts({ anchors }: Picture, matches: IndicatorMatch[]): number {
  const alerts = new Set<number>();
  for (const match of matches) for (const alert of match.alerts) alerts.add(alert);
  return [...alerts].reduce((sum, alert) => sum + anchors.weightOf(alert), 0);
}

/** What one list has found among the case's alerts, the most recently seen first. */
export function indicatorMatches(picture: Picture, list: string) {
  const { start } = picture.folded.bursts;
  const matches = picture.derived.indicators.value.filter((match) => match.list === list);
  const isDismissed = (burst: number): boolean =>
    ['false-positive', 'authorised'].includes(picture.judgementOf(burst)?.verdict ?? '');
  const latest = ({ bursts }: IndicatorMatch): number => start[bursts[bursts.length - 1]];
  return {
    count: matches.length,
    alerts: countAlerts(picture, matches),
    /** Steps that an analyst has closed as harmless, perhaps before the list came. */
    dismissed: distinct(matches.flatMap(({ bursts }) => [...bursts])).filter(isDismissed).length,
    indicators: matches
      .toSorted((a, b) => latest(b) - latest(a))
      .slice(0, MOST_INDICATORS)
      .map((match) => ({
        value: match.value,
        alerts: countAlerts(picture, [match]),
        bursts: match.bursts.length,
        nodes: [...match.bursts]
          .reverse()
          .sort((a, b) => Number(isDismissed(b)) - Number(isDismissed(a)))
          .slice(0, MOST_NODES)
          .map((burst) => nodeOf(picture, picture.stepAt(burst))),
      })),
  };
}
