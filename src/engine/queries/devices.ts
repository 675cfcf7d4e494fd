import type { Analysis } from '../../analysis/analyse';
import { LISTED, PRIVATE, UNLISTED } from '../../analysis/devices/directory';
import { formatChainTitle } from '../../analysis/explain/chain';
import { formatReason } from '../../analysis/explain/sentences';
import { isGreyed } from '../../analysis/grey';
import { getCellIndex } from '../../analysis/matrix';
import { parseIdentifier } from '../../model/address';
import type { Device } from '../../model/inventory';
import { HIGH } from '../../model/matrix';
import { findIndexes, NONE } from '../../table/columns';
import { memoize } from '../../table/groups';
import { getCaseMembership } from '../memory/case-membership';
import type { CaseSnapshot } from '../case-snapshot';
import { findDevice, markDevices } from '../search/devices';
import type { PageRequest } from './alerts';
import { describeCell } from './matrix';

const MOST_LISTED = 8;

const countDeviceAlerts = memoize(({ bursts, directory, greyReasons }: Analysis) => {
  const alerts = new Float64Array(directory.count);
  const notable = new Float64Array(directory.count);
  for (let burst = 0; burst < bursts.count; burst++) {
    for (const ends of [bursts.source, bursts.target]) {
      if (ends[burst] === NONE) continue;
      alerts[ends[burst]] += bursts.alerts[burst];
      if (!isGreyed(greyReasons[burst])) notable[ends[burst]] += bursts.alerts[burst];
    }
  }
  return { alerts, notable };
});

function buildDeviceRow({ analysis }: CaseSnapshot, device: number) {
  const { directory } = analysis;
  const { alerts, notable } = countDeviceAlerts(analysis);
  const label = directory.label(device);
  const conflict = analysis.matrix.conflicts.get(device);
  const isAddress = parseIdentifier(label)?.kind === 'address';
  const entry: Device = directory.listed.at(device) ?? {
    ...directory.facts(device),
    site: directory.site(device),
    names: isAddress ? [] : [label],
    addresses: isAddress ? [label] : [],
  };
  return {
    name: directory.name(device),
    entry,
    isListed: directory.places[device] === LISTED,
    conflict: conflict && formatReason(analysis, { code: 'conflict', device, conflict }),
    alerts: alerts[device],
    notable: notable[device],
  };
}

/** The inventory, the private addresses and host names that alerts show and it lacks, and its rows that they contradict. */
export type DeviceList = 'listed' | 'missing' | 'contradicted';

export function queryDevices(snapshot: CaseSnapshot, which: DeviceList, text: string, { from, count }: PageRequest) {
  const { directory, matrix } = snapshot.analysis;
  const { hasDevice } = getCaseMembership(snapshot.analysis);
  const isIn: Record<DeviceList, (device: number) => boolean> = {
    listed: (device) => directory.places[device] === LISTED,
    missing: (device) =>
      hasDevice(device) &&
      ((directory.places[device] === UNLISTED && !directory.isAccount(device)) || directory.places[device] === PRIVATE),
    contradicted: (device) => matrix.conflicts.has(device),
  };
  const matching = text ? markDevices(directory, text) : undefined;
  const found = findIndexes(directory.count, (device) => isIn[which](device) && matching?.[device] !== 0);
  return {
    total: found.length,
    from,
    rows: Array.from(found.subarray(from, from + count), (device) => buildDeviceRow(snapshot, device)),
    listed: directory.listed.length,
    missing: findIndexes(directory.count, isIn.missing).length,
    contradicted: matrix.conflicts.size,
  };
}

/** One device: its facts, its chains, what is usual on it, and what the matrix rates High there. */
export function queryDevice(snapshot: CaseSnapshot, name: string) {
  const { analysis } = snapshot;
  const { directory, bursts, matrix, threats, byActor, byTarget } = analysis;
  const found = findDevice(directory, name);
  if (found === undefined) return null;

  const counts = new Map<number, number>();
  for (const burst of new Set([...byActor.find(found), ...byTarget.find(found)]))
    counts.set(bursts.threat[burst], (counts.get(bursts.threat[burst]) ?? 0) + bursts.alerts[burst]);
  const cells = [...threats.keys()]
    .filter(getCaseMembership(analysis).hasThreat)
    .map((threat) => getCellIndex(matrix, threat, found))
    .filter((cell) => matrix.levels[cell] === HIGH);
  const chains = analysis.chains.filter(({ steps }) =>
    steps.some(({ source, target }) => source === found || target === found),
  );
  return {
    ...buildDeviceRow(snapshot, found),
    chains: chains.slice(0, MOST_LISTED).map((chain) => ({
      id: snapshot.getItemId(chain),
      title: formatChainTitle(analysis, chain),
      score: chain.score,
    })),
    usual: [...counts]
      .sort(([, a], [, b]) => b - a)
      .slice(0, MOST_LISTED)
      .map(([threat, count]) => ({ threat: threats[threat].name, alerts: count })),
    exposed: cells
      .sort((a, b) => matrix.grades[b] - matrix.grades[a])
      .slice(0, MOST_LISTED)
      .map((cell) => describeCell(analysis, cell)),
  };
}
