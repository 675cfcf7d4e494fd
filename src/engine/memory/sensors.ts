// Warnings of sensors that have gone silent or changed their volume, for the page, the command line and the report.
import type { FoldedAlerts } from '../../analysis/fold';
import { compareSensors, type SensorChange } from '../../memory/sensors/compare';
import { countAlertsBySensor, type SensorCounts } from '../../memory/sensors/count';
import type { Sensor } from '../../model/memory';
import { runAtOnce, type Pausable } from '../../model/task';
import { formatUtcTime } from '../../model/time';
import { formatCount, formatList, formatNumber, quoteText } from '../../model/format';
import { groupBy } from '../../table/groups';
import { compareText } from '../../table/order';
import type { CaseSnapshot } from '../case-snapshot';
import { memoizeBySelector } from './memoize-by-selector';

const MAX_HOSTS_NAMED = 6;

const KIND_NAMES: Record<Sensor['kind'], string> = {
  format: 'The export in the format',
  feed: 'The live source',
  zone: 'The zone',
  host: 'The host',
};

/** Counting takes a pass over all alerts, so it does not follow each live update. */
const getFolded = ({ folded, derived }: CaseSnapshot): FoldedAlerts => derived.folded.value.settled ?? folded;

const countsByFold = new WeakMap<FoldedAlerts, SensorCounts[]>();

export function* countSensorAlerts(snapshot: CaseSnapshot): Pausable<SensorCounts[]> {
  const folded = getFolded(snapshot);
  const formats = new Map(snapshot.sources.map(({ file, summary }) => [file.name, summary.format]));
  const counts = countsByFold.get(folded) ?? (yield* countAlertsBySensor(folded, formats));
  countsByFold.set(folded, counts);
  return counts;
}

export const listSensorWarnings = memoizeBySelector(getFolded, (snapshot): string[] => {
  const { memory } = snapshot.derived.folded.value;
  const changes = memory ? compareSensors(memory, getFolded(snapshot), runAtOnce(countSensorAlerts(snapshot))) : [];
  // Many hosts fall silent at once when their collector fails, so they share one warning.
  const groups = groupBy(changes, (change) => (change.kind === 'host' ? change.site : change));
  return Array.from(groups.values(), (same) => (same.length > 1 ? describeSilentHosts(same) : describeChange(same[0])));
});

const formatSiteSuffix = ({ site }: Sensor): string => (site ? ` at ${quoteText(site)}` : '');

function describeChange(change: SensorChange): string {
  const sensor = `${KIND_NAMES[change.kind]} ${quoteText(change.name)}${formatSiteSuffix(change)}`;
  const earlier = `each of ${formatCount(change.days, 'earlier day')}`;
  if (change.change === 'silent')
    return `${sensor} has been silent since ${formatUtcTime(change.since)}. It had alerts in those hours on ${earlier}.`;
  const { alerts, hours, least, most } = change;
  const usual = least === most ? formatNumber(most) : `${formatNumber(least)} to ${formatNumber(most)}`;
  return `${sensor} has changed its volume sharply: ${formatCount(alerts, 'alert')} in the last ${formatCount(hours, 'hour')}, far ${change.change} than the ${usual} in those hours on ${earlier}.`;
}

function describeSilentHosts(hosts: SensorChange[]): string {
  const since = Math.max(...hosts.map((host) => (host.change === 'silent' ? host.since : 0)));
  const names = hosts.map(({ name }) => quoteText(name)).sort(compareText);
  return `${formatCount(hosts.length, 'host')}${formatSiteSuffix(hosts[0])} have been silent since ${formatUtcTime(since)} or before: ${formatList(names, MAX_HOSTS_NAMED)}. Each had alerts in those hours on every earlier day.`;
}
