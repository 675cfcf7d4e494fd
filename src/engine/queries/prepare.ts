// Work that the first verdict, search or visit to a view would otherwise wait for. It is done while the analyst reads.
import { createYielder } from '../../model/task';
import { memoize } from '../../table/groups';
import type { CaseSnapshot } from '../case-snapshot';
import { queryAlerts } from './alerts';
import { queryGreyedThreats } from './greyed';
import { queryMatrix } from './matrix';
import { queryEntity } from './pivots';
import { querySensors } from './sensors';
import { queryShift } from './shift';
import { countAllAlertsByDevice, countByThreat } from './totals';

/** Their terms take each kind of loop that a search has. A function is compiled in full only after its second call. */
const REHEARSED_SEARCHES = [
  'state:greyed OR (after:2000-01-01 -dst:0.0.0.0/0)',
  'rehearsal OR port:1-1023',
  'state:greyed before:2100-01-01',
];

/** Each is short, and leaves its result in a cache. */
const PREPARATIONS: ((snapshot: CaseSnapshot) => unknown)[] = [
  (snapshot) => queryShift(snapshot, ''),
  (snapshot) => querySensors(snapshot),
  (snapshot) => queryAlerts(snapshot, '', { from: 0, count: 1 }),
  ...REHEARSED_SEARCHES.map((text) => (snapshot: CaseSnapshot) => queryAlerts(snapshot, text, { from: 0, count: 30 })),
  (snapshot) => queryEntity(snapshot, { type: 'device', value: snapshot.analysis.directory.name(0) }),
  (snapshot) => queryShift(snapshot, ''),
  (snapshot) => queryGreyedThreats(snapshot),
  (snapshot) => queryMatrix(snapshot, { groupBy: 'type' }),
  ({ folded }) => countByThreat(folded),
  ({ folded }) => countAllAlertsByDevice(folded),
];

const getProgress = memoize((_: CaseSnapshot['folded']) => ({ hasStarted: false }));

/** Runs once for each set of files. A failure is reported when the same work is asked for. */
export async function prepareQueries(snapshot: CaseSnapshot): Promise<void> {
  const { folded, anchors, document } = snapshot;
  const progress = getProgress(folded);
  if (progress.hasStarted || !folded.bursts.count) return;
  progress.hasStarted = true;
  const yieldToOthers = createYielder();
  // What is counted over a live source would be out of date with its next line.
  const files = anchors.origins.filter(({ id }) => !document.feeds.some(({ name }) => name === id));
  try {
    snapshot.getBurstAlerts(0);
    // These come first, since a verdict would wait a second for them.
    for (const origin of files) await origin.loadFingerprints(yieldToOthers);
    for (const prepare of document.feeds.length ? [] : PREPARATIONS) {
      await yieldToOthers();
      await prepare(snapshot);
    }
  } catch {
    progress.hasStarted = false;
  }
}
