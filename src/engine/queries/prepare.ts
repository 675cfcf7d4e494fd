// Work that the first verdict, search or visit to a view would otherwise wait for. It is done while the analyst reads.
import { getEntity } from '../../model/entity';
import { createBackgroundYielder } from '../../model/task';
import { memoize } from '../../table/groups';
import type { CaseSnapshot } from '../case-snapshot';
import { indexAccounts } from '../feedback/assets';
import { queryAlerts } from './alerts';
import { queryGreyedThreats } from './greyed';
import { queryMatrix } from './matrix';
import { queryEntity } from './pivots';
import { querySensors } from './sensors';
import { queryShift } from './shift';
import { countAllAlertsByDevice } from './totals';

type Preparation = (snapshot: CaseSnapshot) => unknown;

/** Beyond this, compiling is a small part of a search, and rehearsing leaves hundreds of megabytes of garbage. */
const MAX_REHEARSED_ALERTS = 3_000_000;
const FIRST_PAGE = { from: 0, count: 30 };

const rehearseSearch = (text: string) => (snapshot: CaseSnapshot) =>
  snapshot.folded.burstByAlert.length <= MAX_REHEARSED_ALERTS && queryAlerts(snapshot, text, FIRST_PAGE);

/** The page of an account or a hash takes other loops than a device's. */
function rehearseEntityPage(snapshot: CaseSnapshot): unknown {
  const entities = snapshot.folded.files.find(({ table }) => table.entities?.count)?.table.entities;
  return entities && queryEntity(snapshot, getEntity(entities, 0));
}

/** Each is short, and leaves its result in a cache or its code compiled. What is slowest without them comes first. */
const FIRST_PREPARATIONS: Preparation[] = [
  (snapshot) => queryAlerts(snapshot, '', FIRST_PAGE),
  rehearseSearch('dst:0.0.0.0/0'),
  rehearseSearch('rehearsal'),
  (snapshot) => queryEntity(snapshot, { type: 'device', value: snapshot.analysis.directory.name(0) }),
  rehearseEntityPage,
];

const LATER_PREPARATIONS: Preparation[] = [
  ({ matcher, analysis }) => matcher.findBurstsByThreat(analysis.threats[0].name),
  ({ folded }) => indexAccounts(folded),
  (snapshot) => queryShift(snapshot, ''),
  (snapshot) => querySensors(snapshot),
  (snapshot) => queryGreyedThreats(snapshot),
  (snapshot) => queryMatrix(snapshot, { groupBy: 'type' }),
  ({ folded }) => countAllAlertsByDevice(folded),
];

/** These take each kind of loop that a search has. A function is compiled in full only after its second call. */
const SEARCH_REHEARSALS: Preparation[] = [
  ...['state:greyed', '-state:greyed', 'after:2000-01-01', 'before:2001-01-01'].map(rehearseSearch),
  ...['port:1 OR port:2', 'severity:low -port:1'].map(rehearseSearch),
];

const getProgress = memoize((_: CaseSnapshot['folded']) => ({ hasStarted: false }));

/** Runs once for each set of files, also if it fails. */
export async function prepareQueries(snapshot: CaseSnapshot): Promise<void> {
  const { folded, anchors, document } = snapshot;
  const progress = getProgress(folded);
  if (progress.hasStarted || !folded.bursts.count) return;
  progress.hasStarted = true;
  const yieldToOthers = createBackgroundYielder();
  // What is counted over a live source would be out of date with its next line.
  const files = anchors.origins.filter(({ id }) => !document.feeds.some(({ name }) => name === id));
  async function runEach(preparations: Preparation[]): Promise<void> {
    for (const prepare of document.feeds.length ? [] : preparations) {
      await yieldToOthers();
      await prepare(snapshot);
    }
  }
  snapshot.getBurstAlerts(0);
  await runEach(FIRST_PREPARATIONS);
  for (const origin of files) await origin.loadFingerprints(yieldToOthers);
  await runEach(LATER_PREPARATIONS);
  await runEach(SEARCH_REHEARSALS);
}
