// Warnings of sensors that have gone silent or changed their volume, for the page, the command line and the report.
import type { Folded } from '../../analysis/fold';
import { compareSensors, type SensorChange } from '../../memory/sensors/compare';
import { countAlerts, type SensorCounts } from '../../memory/sensors/count';
import type { Sensor } from '../../model/memory';
import { plainTime } from '../../model/time';
import { counted, listed, numeral, quoted } from '../../model/words';
import { groupBy } from '../../table/groups';
import { compareText } from '../../table/order';
import type { Picture } from '../picture';
import { oncePerPart } from './once-per-part';

const MOST_HOSTS_NAMED = 6;

const KIND_NAMES: Record<Sensor['kind'], string> = {
  format: 'The export in the format',
  feed: 'The live source',
  zone: 'The zone',
  host: 'The host',
};

const getFolded = ({ folded }: Picture): Folded => folded;

export const countSensorAlerts = oncePerPart(getFolded, ({ folded, sources }): SensorCounts[] =>
  countAlerts(folded, new Map(sources.map(({ file, summary }) => [file.name, summary.format]))),
);

export const warnOfSensors = oncePerPart(getFolded, (picture): string[] => {
  const { memory } = picture.derived.folded.value;
  const changes = memory ? compareSensors(memory, picture.folded, countSensorAlerts(picture)) : [];
  // Hosts fall silent together, when what collects their alerts does.
  const groups = groupBy(changes, (change) => (change.kind === 'host' ? change.site : change));
  return Array.from(groups.values(), (same) => (same.length > 1 ? describeHosts(same) : describeChange(same[0])));
});

const atSite = ({ site }: Sensor): string => (site ? ` at ${quoted(site)}` : '');

function describeChange(change: SensorChange): string {
  const sensor = `${KIND_NAMES[change.kind]} ${quoted(change.name)}${atSite(change)}`;
  const earlier = `each of ${counted(change.days, 'earlier day')}`;
  if (change.change === 'silent')
    return `${sensor} has been silent since ${plainTime(change.since)}. It had alerts in those hours on ${earlier}.`;
  const { alerts, hours, least, most } = change;
  const usual = least === most ? numeral(most) : `${numeral(least)} to ${numeral(most)}`;
  return `${sensor} has changed its volume sharply: ${counted(alerts, 'alert')} in the last ${counted(hours, 'hour')}, far ${change.change} than the ${usual} in those hours on ${earlier}.`;
}

function describeHosts(hosts: SensorChange[]): string {
  const since = Math.max(...hosts.map((host) => (host.change === 'silent' ? host.since : 0)));
  const names = hosts.map(({ name }) => quoted(name)).sort(compareText);
  return `${counted(hosts.length, 'host')}${atSite(hosts[0])} have been silent since ${plainTime(since)} or before: ${listed(names, MOST_HOSTS_NAMED)}. Each had alerts in those hours on every earlier day.`;
}
