import { distinct } from '../../table/sets';
import { formatVerdictName } from '../judgements/conflicts';
import type { CaseSnapshot } from '../case-snapshot';
import { buildNodeView } from './nodes';

const MOST_CONFLICTS = 50;
const MOST_NODES = 5;

/** The verdicts that a merge has left for a decision. */
export function queryConflicts(snapshot: CaseSnapshot) {
  const { anchors, folded, verdicts } = snapshot;
  const shown = verdicts.conflicts.slice(0, MOST_CONFLICTS).map(({ id, entries, alerts }) => {
    const bursts = distinct(alerts.map((alert) => folded.burstByAlert[alert])).sort((a, b) => a - b);
    return {
      id,
      alerts: alerts.reduce((sum, alert) => sum + anchors.getAlertWeight(alert), 0),
      bursts: bursts.length,
      nodes: bursts.slice(0, MOST_NODES).map((burst) => buildNodeView(snapshot, snapshot.getStep(burst))),
      sides: entries.map((entry) => {
        const { by, at, note, summary } = entry;
        return { entry: entry.id, verdict: formatVerdictName(entry), by, at, note, summary };
      }),
    };
  });
  return { total: verdicts.conflicts.length, shown };
}
