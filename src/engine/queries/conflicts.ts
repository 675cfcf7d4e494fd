import { distinct } from '../../table/sets';
import { nameVerdict } from '../judgements/conflicts';
import type { Picture } from '../picture';
import { nodeOf } from '../views';

const MOST_CONFLICTS = 50;
const MOST_NODES = 5;

/** The verdicts that a merge has left for a decision. */
export function conflicts(picture: Picture) {
  const { anchors, folded, verdicts } = picture;
  const shown = verdicts.conflicts.slice(0, MOST_CONFLICTS).map(({ id, entries, alerts }) => {
    const bursts = distinct(alerts.map((alert) => folded.burstOf[alert])).sort((a, b) => a - b);
    return {
      id,
      alerts: alerts.reduce((sum, alert) => sum + anchors.weightOf(alert), 0),
      bursts: bursts.length,
      nodes: bursts.slice(0, MOST_NODES).map((burst) => nodeOf(picture, picture.stepAt(burst))),
      sides: entries.map((entry) => {
        const { by, at, note, summary } = entry;
        return { entry: entry.id, verdict: nameVerdict(entry), by, at, note, summary };
      }),
    };
  });
  return { total: verdicts.conflicts.length, shown };
}
