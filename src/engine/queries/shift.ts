// The shift at a glance: what is open, where it is, and what makes the most noise.
import type { Analysis } from '../../analysis/analyse';
import { findSubjectDevice } from '../../analysis/context';
import { countStakes } from '../../analysis/evidence/chain';
import { describeDevice, isController } from '../../analysis/explain/victims';
import { GREY, isGreyed } from '../../analysis/grey';
import { parseIpv4 } from '../../model/address';
import { formatEnds, RAISED_SCORE } from '../../model/chain';
import { NONE } from '../../table/columns';
import { getOrCreate, groupBy, memoize } from '../../table/groups';
import { findHighest } from '../../table/order';
import type { CaseSnapshot } from '../case-snapshot';
import { buildNodeView } from './nodes';
import { countInboxRows, listInboxRows, type InboxRow } from './inbox';

const MOST_LISTED = 8;
const MOST_ITEMS = 6;

/** Why a device is at risk, the gravest first. */
const EXPOSURES = ['in a chain', 'urgent alerts', 'grave alerts'] as const;
type Exposure = (typeof EXPOSURES)[number];

interface ExposedDevice {
  device: number;
  exposure: Exposure;
  alerts: number;
}

function findExposure({ subject }: InboxRow): Exposure | undefined {
  if ('steps' in subject) return subject.score >= RAISED_SCORE ? 'in a chain' : 'grave alerts';
  return subject.groupKey.tier === 'mild' ? undefined : `${subject.groupKey.tier} alerts`;
}

/** The inside devices and accounts that unfinished work is about, those most at risk first. */
function listExposedDevices(snapshot: CaseSnapshot, rows: InboxRow[]): ExposedDevice[] {
  const { analysis } = snapshot;
  const { bursts, directory, actors, classifications } = analysis;
  const rank = (exposure: Exposure): number => EXPOSURES.indexOf(exposure);
  const exposed = new Map<number, ExposedDevice>();
  for (const row of rows) {
    const exposure = findExposure(row);
    if (!exposure) continue;
    for (const burst of row.bursts) {
      const verdict = snapshot.getJudgement(burst)?.verdict;
      if (verdict === 'false-positive' || verdict === 'authorised') continue;
      // A device that was only scanned is no more at risk than its neighbours.
      const isProbe = classifications[bursts.threat[burst]].effect === 'probe';
      const subject = findSubjectDevice(analysis, burst);
      for (const device of isProbe || subject === actors[burst] ? [actors[burst]] : [actors[burst], subject]) {
        if (!directory.isInside(device)) continue;
        const own = getOrCreate(exposed, device, () => ({ device, exposure, alerts: 0 }));
        if (rank(exposure) < rank(own.exposure)) own.exposure = exposure;
        own.alerts += bursts.alerts[burst];
      }
    }
  }
  return Array.from(exposed.values(), (own) => ({ ...own, stakes: countStakes(analysis, own.device) })).sort(
    (a, b) => rank(a.exposure) - rank(b.exposure) || b.stakes - a.stakes || b.alerts - a.alerts,
  );
}

/** The inventory's zone. Without one, the device's /24 stands in. */
function findZone({ directory }: Analysis, device: number): string {
  const { zone } = directory.facts(device);
  const addresses = directory.listed.at(device)?.addresses ?? [directory.label(device)];
  const address = addresses.find((text) => parseIpv4(text) !== undefined);
  return zone ?? address?.replace(/\d+$/, '0/24') ?? 'No zone';
}

function listZones(analysis: Analysis, exposed: ExposedDevice[]) {
  const devices = exposed.filter(({ device }) => analysis.directory.isDevice(device));
  // In the order of each zone's gravest device.
  return Array.from(
    groupBy(devices, ({ device }) => findZone(analysis, device)),
    ([name, own]) => ({
      name,
      inChains: own.filter(({ exposure }) => exposure === 'in a chain').length,
      devices: own.length,
      controllers: own.filter(({ device }) => isController(analysis, device)).length,
    }),
  );
}

/** The signatures with the most alerts that no rule covers yet, each with a burst of its busiest pair of ends. */
const findNoisiest = memoize(({ bursts, threats, greyReasons }: Analysis) => {
  const alerts = new Float64Array(threats.length);
  const greyed = new Float64Array(threats.length);
  const chained = new Float64Array(threats.length);
  const bySeries = new Float64Array(bursts.seriesCount);
  const busiest = new Int32Array(threats.length).fill(NONE);
  for (let burst = 0; burst < bursts.count; burst++) {
    const reason = greyReasons[burst];
    if (reason === GREY.known) continue;
    const threat = bursts.threat[burst];
    const count = bursts.alerts[burst];
    alerts[threat] += count;
    if (isGreyed(reason)) greyed[threat] += count;
    if (reason === GREY.chained) chained[threat] += count;
    // A rule made from a step of a chain would take it out of the chain.
    else {
      const inSeries = (bySeries[bursts.series[burst]] += count);
      if (busiest[threat] === NONE || inSeries >= bySeries[bursts.series[busiest[threat]]]) busiest[threat] = burst;
    }
  }
  const outsideChains = alerts.map((count, threat) => count - chained[threat]);
  return findHighest(outsideChains, MOST_LISTED).map((threat) => ({
    name: threats[threat].name,
    alerts: outsideChains[threat],
    greyed: greyed[threat],
    chained: chained[threat],
    burst: busiest[threat],
  }));
});

export function queryShift(snapshot: CaseSnapshot, by: string) {
  const { analysis } = snapshot;
  const { chains, lone } = listInboxRows(snapshot, by);
  const rows = [...chains, ...lone];
  const unfinished = rows.filter(({ passes }) => passes.open || passes.escalated);
  const exposed = listExposedDevices(snapshot, unfinished);
  const zones = listZones(analysis, exposed);
  return {
    counts: countInboxRows(rows),
    openChains: countInboxRows(chains).open,
    work: unfinished.slice(0, MOST_ITEMS).map((row) => row.describe()),
    devices: exposed.slice(0, MOST_LISTED).map(({ device, exposure, alerts }) => ({
      name: analysis.directory.name(device),
      kind: describeDevice(analysis, device),
      isController: isController(analysis, device),
      exposure,
      alerts,
    })),
    deviceCount: exposed.length,
    zones: zones.slice(0, MOST_LISTED),
    zoneCount: zones.length,
    noisiest: findNoisiest(analysis).map(({ burst, ...signature }) => {
      const node = buildNodeView(snapshot, snapshot.getStep(burst));
      return { ...signature, node: node.id, busiest: formatEnds(node) };
    }),
  };
}
