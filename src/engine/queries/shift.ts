// The shift at a glance: what is open, where it is, and what makes the most noise.
import type { Analysis } from '../../analysis/analyse';
import { findSubjectDevice } from '../../analysis/context';
import { countStakes } from '../../analysis/evidence/chain';
import { describeDevice } from '../../analysis/explain/victims';
import { isController } from '../../analysis/matrix';
import { GREY } from '../../analysis/grey';
import { dropRoutine, formatEnds, RAISED_SCORE } from '../../model/chain';
import { isAffirmed, isDismissed } from '../../model/response';
import { shortenNames } from '../../model/short-names';
import { findSweepBursts } from '../../response/sweeps';
import { NONE } from '../../table/columns';
import { groupBy } from '../../table/groups';
import { findHighest } from '../../table/order';
import type { CaseSnapshot } from '../case-snapshot';
import { listUngreyedBursts } from '../lone-alerts/bursts';
import { memoizeByMembers } from '../lone-alerts/lone-group';
import { buildNodeView } from './nodes';
import { countInboxRows, listInboxRows, type InboxRow } from './inbox';
import { countByThreat } from './totals';
import { findZone } from './zones';

const MOST_LISTED = 8;
const MOST_ITEMS = 6;
/** A signature with fewer alerts is no noise, and a rule should not be offered for it. */
const LEAST_NOISE = 5;

/** Why a device is at risk, the gravest first. */
const EXPOSURES = ['in a chain', 'urgent alerts', 'grave alerts'] as const;
type Exposure = (typeof EXPOSURES)[number];

interface ExposedDevice {
  device: number;
  exposure: Exposure;
  alerts: number;
}

const isAffirmedBurst = (snapshot: CaseSnapshot, burst: number): boolean =>
  isAffirmed({ judgement: snapshot.getJudgement(burst) });

/** A true positive closes its row, but the attacker has its hosts until someone clears them. */
function isUncleared(snapshot: CaseSnapshot, { bursts }: InboxRow): boolean {
  return bursts.some(
    (burst) =>
      snapshot.analysis.marks.get(burst)?.some(({ code }) => code === 'compromised') &&
      isAffirmedBurst(snapshot, burst),
  );
}

/** An analyst's confirmation or escalation counts for more than a score or a tier. */
function findExposure(snapshot: CaseSnapshot, { subject, bursts }: InboxRow): Exposure | undefined {
  if ('steps' in subject)
    return subject.score >= RAISED_SCORE || bursts.some((burst) => isAffirmedBurst(snapshot, burst))
      ? 'in a chain'
      : 'grave alerts';
  const { tier } = subject.groupKey;
  if (tier === 'urgent' || isAffirmedBurst(snapshot, bursts[0])) return 'urgent alerts';
  return tier === 'grave' ? 'grave alerts' : undefined;
}

/** The alerts in which each inside device or account acts or is hit. */
function countExposingAlerts(analysis: Analysis, own: readonly number[]): Map<number, number> {
  const { bursts, directory, actors, classifications } = analysis;
  const sweeps = findSweepBursts(analysis, own);
  const counts = new Map<number, number>();
  function count(device: number, burst: number): void {
    if (directory.isInside(device)) counts.set(device, (counts.get(device) ?? 0) + bursts.alerts[burst]);
  }
  for (const burst of own) {
    // A device that was only scanned is no more at risk than its neighbours. Its own log names no source for that.
    const isProbe = classifications[bursts.threat[burst]].effect === 'probe' || sweeps.has(burst);
    if (isProbe && bursts.source[burst] === NONE) continue;
    const subject = findSubjectDevice(analysis, burst);
    count(actors[burst], burst);
    if (!isProbe && subject !== actors[burst]) count(subject, burst);
  }
  return counts;
}

const countGroupAlerts = memoizeByMembers((analysis, { members }) => countExposingAlerts(analysis, members));

/** The bursts of a lone row share their verdict, so none of an unfinished or uncleared row is dismissed. */
function countRowAlerts(snapshot: CaseSnapshot, { subject }: InboxRow): Map<number, number> {
  const { analysis } = snapshot;
  if ('members' in subject) return countGroupAlerts(analysis, subject);
  const bursts = dropRoutine(subject.steps).flatMap(({ burst, recovery }) => (recovery ? [] : burst));
  const undismissed = bursts.filter((burst) => !isDismissed({ judgement: snapshot.getJudgement(burst) }));
  return countExposingAlerts(analysis, undismissed);
}

/** The inside devices and accounts that these rows are about, those most at risk first. */
function listExposedDevices(snapshot: CaseSnapshot, rows: InboxRow[]): ExposedDevice[] {
  const { analysis } = snapshot;
  const exposed = new Map<number, ExposedDevice>();
  const rowsByExposure = groupBy(rows, (row) => findExposure(snapshot, row));
  // The gravest first, since a device keeps its first exposure.
  for (const exposure of EXPOSURES) {
    for (const row of rowsByExposure.get(exposure) ?? []) {
      countRowAlerts(snapshot, row).forEach((alerts, device) => {
        const known = exposed.get(device);
        if (known) known.alerts += alerts;
        else exposed.set(device, { device, exposure, alerts });
      });
    }
  }
  return Array.from(exposed.values(), (own) => ({
    own,
    rank: EXPOSURES.indexOf(own.exposure),
    stakes: countStakes(analysis, own.device),
  }))
    .sort((a, b) => a.rank - b.rank || b.stakes - a.stakes || b.own.alerts - a.own.alerts)
    .map(({ own }) => own);
}

function listZones(analysis: Analysis, exposed: ExposedDevice[]) {
  const devices = exposed.filter(({ device }) => analysis.directory.isDevice(device));
  // In the order of each zone's gravest device.
  return Array.from(
    groupBy(devices, ({ device }) => findZone(analysis.directory, device) ?? 'No zone'),
    ([name, own]) => ({
      name,
      inChains: own.filter(({ exposure }) => exposure === 'in a chain').length,
      devices: own.length,
      controllers: own.filter(({ device }) => isController(analysis, device)).length,
    }),
  );
}

/** The alerts of each threat that are in chains, that are in view outside them, and that rules grey. */
function countAlertsByState({ bursts, threats, greyReasons, rules }: Analysis) {
  const chained = new Float64Array(threats.length);
  const inView = new Float64Array(threats.length);
  const underRules = new Float64Array(threats.length);
  const ungreyed = listUngreyedBursts(greyReasons);
  for (let at = 0; at < ungreyed.length; at++) {
    const burst = ungreyed[at];
    const counts = greyReasons[burst] === GREY.chained ? chained : inView;
    counts[bursts.threat[burst]] += bursts.alerts[burst];
  }
  // Rules may overlap.
  const isCounted = new Uint8Array(rules.length && bursts.count);
  for (const rule of rules) {
    for (const burst of rule.bursts) {
      if (greyReasons[burst] === GREY.known && !isCounted[burst])
        underRules[bursts.threat[burst]] += bursts.alerts[burst];
      isCounted[burst] = 1;
    }
  }
  return { chained, inView, underRules };
}

/** A burst of the threat's busiest pair of ends. Not a chain's step: a rule made from that would take it out of its chain. */
function findBusiestBurst({ analysis, matcher }: CaseSnapshot, threat: number, alertsBySeries: Uint32Array): number {
  const { bursts, threats, greyReasons } = analysis;
  let busiest = NONE;
  const own = matcher.findBurstsByThreat(threats[threat].name);
  for (let at = 0; at < own.length; at++) {
    const burst = own[at];
    if (greyReasons[burst] === GREY.known || greyReasons[burst] === GREY.chained) continue;
    const alerts = (alertsBySeries[bursts.series[burst]] += bursts.alerts[burst]);
    if (busiest === NONE || alerts >= alertsBySeries[bursts.series[busiest]]) busiest = burst;
  }
  return busiest;
}

/** The signatures with the most alerts outside chains and rules. */
function listNoisiest(snapshot: CaseSnapshot) {
  const { analysis, folded } = snapshot;
  const { chained, inView, underRules } = countAlertsByState(analysis);
  const alerts = countByThreat(folded).alerts.map((total, threat) => total - chained[threat] - underRules[threat]);
  // A series has one threat, so all can count in one table.
  const alertsBySeries = new Uint32Array(analysis.bursts.seriesCount);
  const noisiest = findHighest(alerts, MOST_LISTED).filter((threat) => alerts[threat] >= LEAST_NOISE);
  return noisiest.map((threat) => {
    const node = buildNodeView(snapshot, snapshot.getStep(findBusiestBurst(snapshot, threat, alertsBySeries)));
    const shorten = shortenNames([node.source ?? '', node.target]);
    return {
      name: analysis.threats[threat].name,
      alerts: alerts[threat],
      greyed: alerts[threat] - inView[threat],
      chained: chained[threat],
      node: node.id,
      busiest: formatEnds({ source: node.source && shorten(node.source), target: shorten(node.target) }),
    };
  });
}

export function queryShift(snapshot: CaseSnapshot, by: string) {
  const { analysis } = snapshot;
  const { chains, lone } = listInboxRows(snapshot, by);
  const rows = [...chains, ...lone];
  const unfinished = rows.filter(({ passes }) => passes.open || passes.escalated);
  const uncleared = rows.filter((row) => row.passes.closed && isUncleared(snapshot, row));
  const exposed = listExposedDevices(snapshot, [...unfinished, ...uncleared]);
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
    noisiest: listNoisiest(snapshot),
  };
}
