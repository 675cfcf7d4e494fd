import type { Analysis } from '../../analysis/analyse';
import { LISTED, PRIVATE, UNLISTED } from '../../analysis/devices/directory';
import { formatReason } from '../../analysis/explain/sentences';
import type { FoldedAlerts } from '../../analysis/fold';
import { getCellIndex } from '../../analysis/matrix';
import { parseIdentifier } from '../../model/address';
import type { Device, DeviceFacts } from '../../model/inventory';
import { HIGH } from '../../model/matrix';
import type { DeviceRef } from '../../model/device-ref';
import { findIndexes } from '../../table/columns';
import { memoize } from '../../table/groups';
import { listUngreyedBursts } from '../lone-alerts/bursts';
import { getCaseMembership } from '../memory/case-membership';
import type { CaseSnapshot } from '../case-snapshot';
import { findDevice, findMatchingDevices } from '../search/devices';
import type { PageRequest } from './alerts';
import { getItemTitle } from './items';
import { describeCell } from './matrix';
import { countAlertsByDevice, countAllAlertsByDevice } from './totals';

const MOST_LISTED = 8;

const getUngreyedAlertCounter = memoize((greyReasons: Analysis['greyReasons']) =>
  memoize((folded: FoldedAlerts) => countAlertsByDevice(folded, listUngreyedBursts(greyReasons))),
);

function buildDeviceRow({ analysis, folded }: CaseSnapshot, device: number) {
  const { directory } = analysis;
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
    alerts: countAllAlertsByDevice(folded)[device],
    ungreyedAlerts: getUngreyedAlertCounter(analysis.greyReasons)(folded)[device],
  };
}

/** `missing` devices are in alerts but not in the inventory. `contradicted` ones are listed otherwise than alerts show. */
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
  const matching = text ? new Set(findMatchingDevices(directory, text)) : undefined;
  const found = findIndexes(directory.count, (device) => isIn[which](device) && (matching?.has(device) ?? true));
  const isFilled = (fact: keyof DeviceFacts): boolean =>
    found.some((device) => directory.facts(device)[fact] !== undefined);
  return {
    /** The table has no column for a fact that none of its devices has. */
    filled: { type: isFilled('type'), os: isFilled('os'), zone: isFilled('zone'), level: isFilled('level') },
    total: found.length,
    from,
    rows: Array.from(found.subarray(from, from + count), (device) => buildDeviceRow(snapshot, device)),
    listed: directory.listed.length,
    missing: findIndexes(directory.count, isIn.missing).length,
    contradicted: matrix.conflicts.size,
  };
}

/** The name under which a device is shown. It has its site or its address added if another device shares it. */
export function queryDeviceName({ analysis, matcher }: CaseSnapshot, ref: DeviceRef): string | null {
  const device = matcher.findDevices(ref).at(0);
  return device === undefined ? null : analysis.directory.name(device);
}

/** One device: its facts, its chains, what is usual on it, and what the matrix rates High there. */
export function queryDevice(snapshot: CaseSnapshot, name: string) {
  const { analysis } = snapshot;
  const { directory, bursts, matrix, threats, byActor, byTarget } = analysis;
  const device = findDevice(directory, name);
  if (device === undefined) return null;

  const counts = new Map<number, number>();
  for (const burst of new Set([...byActor.find(device), ...byTarget.find(device)]))
    counts.set(bursts.threat[burst], (counts.get(bursts.threat[burst]) ?? 0) + bursts.alerts[burst]);
  const cells = [...threats.keys()]
    .filter(getCaseMembership(analysis).hasThreat)
    .map((threat) => getCellIndex(matrix, threat, device))
    .filter((cell) => matrix.levels[cell] === HIGH);
  const chains = analysis.chains.filter(({ steps }) =>
    steps.some(({ source, target }) => source === device || target === device),
  );
  return {
    ...buildDeviceRow(snapshot, device),
    chains: chains.slice(0, MOST_LISTED).map((chain) => ({
      id: snapshot.getItemId(chain),
      title: getItemTitle(snapshot, chain),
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
