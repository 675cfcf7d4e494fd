// What the site's memory holds with this case counted in, and what verdicts have taught.
import type { Analysis } from '../../analysis/analyse';
import { PUBLIC } from '../../analysis/devices/directory';
import { toThreatKey } from '../../analysis/fold';
import { GREY, isGreyed } from '../../analysis/grey';
import { isNeverNormal } from '../../catalog/traits';
import { getEndLabel } from '../../memory/ends';
import { listBaselines } from '../../memory/baselines';
import { getAddressScope, toCanonicalAddress } from '../../model/address';
import { formatDay, summariseMemory, type Asset } from '../../model/memory';
import { NONE } from '../../table/columns';
import { getOrCreate } from '../../table/groups';
import { compareText } from '../../table/order';
import { distinct } from '../../table/sets';
import { findMemorySource } from '../memory/memory-source';
import { learnCase } from '../memory/learn-case';
import { memoizeBySelector } from '../memory/memoize-by-selector';
import type { CaseSnapshot } from '../case-snapshot';
import type { PageRequest } from './alerts';

const MOST_PEERS = 3;
const MOST_LISTED = 50;

// Marking a chain as seen makes a new snapshot, but leaves the feedback, and so the memory, as it was.
const getLearnedMemory = memoizeBySelector(({ feedback }: CaseSnapshot) => feedback, learnCase);

const listBaselineRows = memoizeBySelector(
  ({ feedback }: CaseSnapshot) => feedback,
  (snapshot) => {
    const { matcher, analysis } = snapshot;
    const { directory, threats, classifications } = analysis;
    const memory = getLearnedMemory(snapshot);
    const neverNormal = new Set(
      threats.filter((_, id) => isNeverNormal(classifications[id])).map(({ name }) => toThreatKey(name)),
    );
    const canBeNormal = memory.threats.map(({ name }) => !neverNormal.has(toThreatKey(name)));
    const devices = new Map<string, number>();
    const rows = listBaselines(memory).flatMap(({ site: place, end, threat, peers, days, occasions, first, last }) => {
      const ref = { site: memory.sites[place], ids: [getEndLabel(memory.ends[end])] };
      const device = getOrCreate(devices, `${place} ${end}`, () => matcher.findDevices(ref).at(0) ?? NONE);
      if (device === NONE || !directory.isInside(device) || !canBeNormal[threat]) return [];
      return {
        device: directory.name(device),
        ref,
        threat: memory.threats[threat].name,
        peers: peers.slice(0, MOST_PEERS).map((peer) => getEndLabel(memory.ends[peer])),
        peerCount: peers.length,
        days,
        occasions,
        since: formatDay(first),
        last: formatDay(last),
      };
    });
    return rows.sort(
      (a, b) => compareText(a.device, b.device) || b.occasions - a.occasions || compareText(a.threat, b.threat),
    );
  },
);

/** What is held to be normal, on the devices and of the threats whose names hold the text. */
export function queryBaselines(snapshot: CaseSnapshot, text: string, { from, count }: PageRequest) {
  const wanted = text.trim().toLowerCase();
  const found = listBaselineRows(snapshot).filter(({ device, threat }) =>
    `${device} ${threat}`.toLowerCase().includes(wanted),
  );
  return { total: found.length, from, rows: found.slice(from, from + count) };
}

export const queryDeviceBaselines = (snapshot: CaseSnapshot, name: string) =>
  listBaselineRows(snapshot).filter(({ device }) => device === name);

export function queryMemory(snapshot: CaseSnapshot) {
  const source = findMemorySource(snapshot.sources);
  return {
    began: source?.memory && summariseMemory(source.memory),
    now: summariseMemory(getLearnedMemory(snapshot)),
  };
}

/** A host that only an earlier case has is known by its address alone. */
function isOutsideHost({ directory }: Analysis, { ids: [id] }: Asset, host?: number): boolean {
  if (host !== undefined) return directory.places[host] === PUBLIC;
  const address = toCanonicalAddress(id);
  return address !== undefined && getAddressScope(address) === 'public';
}

/** The hosts and accounts that are marked as compromised: all, or only one device, or those that act in a chain. */
export function queryCompromisedAssets(
  snapshot: CaseSnapshot,
  { device, itemId }: { device?: string; itemId?: string },
) {
  const { feedback, analysis, matcher } = snapshot;
  const steps = itemId === undefined ? undefined : (snapshot.findItemById(itemId)?.steps ?? []);
  const acting = new Set(
    steps
      ?.flatMap(({ burst }) => analysis.marks.get(burst) ?? [])
      .flatMap((reason) => (reason.code === 'compromised' ? [reason.name] : [])),
  );
  const rows = feedback.compromised.map(({ asset, since, confirmations: [{ incident, by, at }] }) => {
    const host = asset.type === 'host' ? matcher.findDevices(asset).at(0) : undefined;
    const name = host === undefined ? undefined : analysis.directory.name(host);
    const isOutside = asset.type === 'host' && isOutsideHost(analysis, asset, host);
    return { asset, device: name, isOutside, since, incident: incident.title, by, at };
  });
  return rows.filter(
    (row) => (!steps || acting.has(row.asset.ids[0])) && (device === undefined || row.device === device),
  );
}

/**
 * A rule for each threat and actor that keeps being closed as harmless, and that no rule covers yet.
 * With a chain's or a node's id, only those for its steps.
 */
export function queryProposedRules(snapshot: CaseSnapshot, subject?: string) {
  const { feedback, analysis, derived } = snapshot;
  const { bursts, actors, threats, directory, marks } = analysis;
  const { greyReasons } = derived.revised.value;
  const steps = subject === undefined ? undefined : snapshot.findStepsById(subject);
  const shown = new Set(steps?.map(({ burst }) => burst));
  const proposals = feedback.dismissals.flatMap(({ occasions, bursts: alike }) => {
    const example = alike.findLast((burst) => greyReasons[burst] !== GREY.known && !marks.has(burst));
    if (example === undefined || (steps && !alike.some((burst) => shown.has(burst)))) return [];
    // What is greyed anyway needs no rule.
    const inView = alike.filter((burst) => !isGreyed(greyReasons[burst])).length;
    return inView ? { occasions, alike, example, inView } : [];
  });
  return proposals
    .sort((a, b) => b.occasions - a.occasions || b.inView - a.inView || a.example - b.example)
    .slice(0, MOST_LISTED)
    .map(({ occasions, alike, example, inView }) => {
      const isOne = (ends: Int32Array): boolean => distinct(alike.map((burst) => ends[burst])).length === 1;
      // An attacker reaches a controller through the very station that is trusted to, so that rule stays narrow.
      const isToController = analysis.classifications[bursts.threat[example]].control !== undefined;
      const keepsEnd = (ends: Int32Array): boolean =>
        isToController || ends[example] === actors[example] || isOne(ends);
      return {
        node: snapshot.getStepId(snapshot.getStep(example)),
        keeps: { threat: true, source: keepsEnd(bursts.source), target: keepsEnd(bursts.target) },
        threat: threats[bursts.threat[example]].name,
        actor: directory.name(actors[example]),
        occasions,
        inView,
      };
    });
}
