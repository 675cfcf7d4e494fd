// Counts how often each series, threat, device and actor was present, in the case and in the site's memory.
// Each count has a short loop of its own: they reach all over memory, and only in a short loop can the processor overlap that.
import type { Bursts } from '../../model/bursts';
import type { RememberedDay } from '../../model/memory';
import { DAY, HOUR, toDay } from '../../model/time';
import { gather, NONE } from '../../table/columns';
import { TupleIndex } from '../../table/tuple-index';
import { PUBLIC, type DeviceDirectory } from '../devices/directory';
import { PresenceCounter, RememberedPresenceCounter } from './presence';

export interface BaselineInputs {
  bursts: Bursts;
  directory: DeviceDirectory;
  actors: Int32Array;
  threatCount: number;
  rememberedDays: RememberedDay[];
}

/** A scope is one threat from one actor, whatever the target. All outside addresses count as one actor. */
interface ActorScopes {
  scopeBySeries: Int32Array;
  scopeCount: number;
  /** For each threat, how many inside actors show it. */
  insideActors: Uint32Array;
}

export type BaselineCounts = ReturnType<typeof countBaseline>;

export function countBaseline(inputs: BaselineInputs) {
  const firstBursts = findFirstBursts(inputs.bursts);
  const scopes = numberActorScopes(inputs, firstBursts);
  const presence = countPresence(inputs, scopes, firstBursts);
  return {
    firstBursts,
    ...scopes,
    ...presence,
    ...sumBurstSizes(inputs),
    ...countOneOffs(inputs, scopes, firstBursts, presence.series),
  };
}

/** Series are numbered in the order in which they begin. */
function findFirstBursts({ series, seriesCount }: Bursts): Uint32Array {
  const firstBursts = new Uint32Array(seriesCount);
  for (let burst = 0, next = 0; next < seriesCount && burst < series.length; burst++)
    if (series[burst] === next) firstBursts[next++] = burst;
  return firstBursts;
}

function numberActorScopes(inputs: BaselineInputs, firstBursts: Uint32Array): ActorScopes {
  const { bursts, actors, directory, threatCount } = inputs;
  const scopeBySeries = new Int32Array(firstBursts.length);
  const insideActors = new Uint32Array(threatCount);
  const outsider = directory.count;
  // A table with a place for every threat and actor is quicker than a hash, where it is no larger.
  const tableSize = threatCount * (directory.count + 1);
  const hashed = tableSize > firstBursts.length ? new TupleIndex(firstBursts.length) : undefined;
  const isCounted = new Uint8Array(Math.min(tableSize, firstBursts.length));
  for (let id = 0; id < firstBursts.length; id++) {
    const threat = bursts.threat[firstBursts[id]];
    const device = actors[firstBursts[id]];
    const actor = directory.places[device] === PUBLIC ? outsider : device;
    const scope = hashed?.add(threat, actor) ?? actor * threatCount + threat;
    scopeBySeries[id] = scope;
    if (directory.isInside(device)) insideActors[threat] += 1 - isCounted[scope];
    isCounted[scope] = 1;
  }
  return { scopeBySeries, scopeCount: hashed?.size ?? tableSize, insideActors };
}

function countPresence(inputs: BaselineInputs, { scopeBySeries, scopeCount }: ActorScopes, firstBursts: Uint32Array) {
  const { bursts, directory, threatCount, rememberedDays } = inputs;
  const series = new PresenceCounter(bursts.seriesCount);
  const threats = new PresenceCounter(threatCount);
  const devices = new PresenceCounter(directory.count);
  const byActor = new PresenceCounter(scopeCount);
  series.addBursts(bursts, bursts.series);
  threats.addBursts(bursts, bursts.threat);
  devices.addBursts(bursts, bursts.target, bursts.source);
  byActor.addBursts(bursts, gather(scopeBySeries, bursts.series));
  if (rememberedDays.length) {
    series.addRememberedDays(rememberedDays, Int32Array.from(firstBursts.keys()));
    threats.addRememberedDays(rememberedDays, gather(bursts.threat, firstBursts));
    devices.addRememberedDays(rememberedDays, gather(bursts.target, firstBursts), gather(bursts.source, firstBursts));
    byActor.addRememberedDays(rememberedDays, scopeBySeries);
  }
  return { series, threats, devices, byActor };
}

/** For each threat: its bursts in the case, and the sum of their log sizes. The memory does not know sizes. */
function sumBurstSizes({ bursts: { count, threat, alerts }, threatCount }: BaselineInputs) {
  const burstCounts = new Uint32Array(threatCount);
  const logSizes = new Float64Array(threatCount);
  for (let burst = 0; burst < count; burst++) {
    burstCounts[threat[burst]]++;
    if (alerts[burst] > 1) logSizes[threat[burst]] += Math.log(alerts[burst]);
  }
  return { burstCounts, logSizes };
}

/** A one-off is a series that came on one occasion only. An actor that has one is a newcomer to its threat. */
function countOneOffs(
  { bursts, actors, directory, threatCount }: BaselineInputs,
  { scopeBySeries, scopeCount }: ActorScopes,
  firstBursts: Uint32Array,
  series: PresenceCounter,
) {
  const { count, start, threat, source, target } = bursts;
  const oneOffs = new PresenceCounter(directory.count);
  const remembered = start.length > count ? new RememberedPresenceCounter(directory.count) : undefined;
  const incoming = new Uint32Array(directory.count);
  const hasBackground = new Uint8Array(directory.count);
  const newcomers = new Uint32Array(2 * threatCount);
  const isNewcomerByScope = new Uint8Array(scopeCount);
  for (let id = 0; id < firstBursts.length; id++) {
    const burst = firstBursts[id];
    const actor = actors[burst];
    if (source[burst] !== NONE) incoming[target[burst]]++;
    if (series.occasions(id) > 1) {
      hasBackground[actor] = 1;
      hasBackground[target[burst]] = 1;
      continue;
    }
    const time = start[burst];
    if (burst < count) oneOffs.addBurst(actor, time, time);
    else remembered?.addDay(actor, toDay(time), time % DAY, 1 << Math.floor((time % DAY) / HOUR));
    const isCounted = directory.places[actor] === PUBLIC ? 0 : isNewcomerByScope[scopeBySeries[id]];
    newcomers[2 * threat[burst] + Number(directory.isInside(actor))] += 1 - isCounted;
    isNewcomerByScope[scopeBySeries[id]] = 1;
  }
  if (remembered) oneOffs.include(remembered);
  return {
    /** For each device: its one-offs, the series aimed at it from elsewhere, and whether any series on it recurs. */
    oneOffs,
    incoming,
    hasBackground,
    /** For each threat, its newcomers outside and inside. */
    newcomers,
    isNewcomerByScope,
  };
}
