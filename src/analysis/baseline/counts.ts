// Counts how often each series, threat, device and actor was present, in the case and in the site's memory.
// Each count has a short loop of its own: they reach all over memory, and only in a short loop can the processor overlap that.
import { isAttackStep } from '../../catalog/traits';
import { packSighting } from '../../model/memory';
import { DAY, HOUR, toDay } from '../../model/time';
import { gather, NONE } from '../../table/columns';
import { TupleIndex } from '../../table/tuple-index';
import { ESTABLISHED_FROM } from '../constants';
import { PUBLIC } from '../devices/directory';
import type { BaselineInputs } from './baseline-inputs';
import { measureCoverage } from './coverage';
import { findJointOnsets } from './onsets';
import { PresenceCounter } from './presence';

export type BaselineCounts = ReturnType<typeof countBaseline>;
type SeriesIndex = ReturnType<typeof indexSeries>;

export function countBaseline(inputs: BaselineInputs) {
  const index = indexSeries(inputs);
  const presence = countPresence(inputs, index);
  const coverage = measureCoverage(inputs, index.firstBursts, presence);
  const oneOffs = countOneOffs(inputs, index, presence);
  const hasJointOnset = findJointOnsets(inputs, index, presence);
  return { ...index, ...presence, ...coverage, ...sumBurstSizes(inputs), ...oneOffs, hasJointOnset };
}

/** A scope is one threat from one actor, whatever the target. All outside addresses count as one actor. */
function indexSeries({ bursts, actors, directory, classifications }: BaselineInputs) {
  const firstBursts = new Uint32Array(bursts.seriesCount);
  const scopeBySeries = new Int32Array(bursts.seriesCount);
  const insideActors = new Uint32Array(classifications.length);
  const seriesByScope = new Uint32Array(bursts.seriesCount);
  const scopes = new TupleIndex(bursts.seriesCount);
  // Series are numbered in the order in which they begin.
  for (let burst = 0, id = 0; id < firstBursts.length && burst < bursts.series.length; burst++) {
    if (bursts.series[burst] !== id) continue;
    const actor = actors[burst];
    const { size } = scopes;
    const scope = scopes.add(bursts.threat[burst], directory.places[actor] === PUBLIC ? NONE : actor);
    if (scope === size && directory.isInside(actor)) insideActors[bursts.threat[burst]]++;
    seriesByScope[scope]++;
    scopeBySeries[id] = scope;
    firstBursts[id++] = burst;
  }
  return { firstBursts, scopeBySeries, seriesByScope, scopes, insideActors };
}

function countPresence(inputs: BaselineInputs, { firstBursts, scopeBySeries, scopes }: SeriesIndex) {
  const { bursts, directory, classifications, past } = inputs;
  const series = new PresenceCounter(bursts.seriesCount);
  const threats = new PresenceCounter(classifications.length);
  const devices = new PresenceCounter(directory.count);
  const byActor = new PresenceCounter(scopes.size);
  series.addBursts(bursts, bursts.series);
  threats.addBursts(bursts, bursts.threat);
  devices.addBursts(bursts, bursts.target, bursts.source);
  byActor.addBursts(bursts, gather(scopeBySeries, bursts.series));
  for (const { day, series: seen, sightings } of past?.days.toReversed() ?? []) {
    for (let at = 0; at < seen.length; at++) {
      const burst = firstBursts[seen[at]];
      series.addSighting(seen[at], day, sightings[at]);
      threats.addSighting(bursts.threat[burst], day, sightings[at]);
      devices.addSighting(bursts.target[burst], day, sightings[at]);
      if (bursts.source[burst] !== NONE) devices.addSighting(bursts.source[burst], day, sightings[at]);
      byActor.addSighting(scopeBySeries[seen[at]], day, sightings[at]);
    }
  }
  return { series, threats, devices, byActor };
}

/** For each threat: its bursts in the case and its earlier steps, and the sum of their log sizes. */
function sumBurstSizes({ bursts: { count, threat, alerts }, classifications, past }: BaselineInputs) {
  const burstCounts = new Uint32Array(classifications.length);
  const logSizes = new Float64Array(classifications.length);
  for (let burst = 0; burst < threat.length; burst++) {
    if (past && burst >= count && burst < past.stepsFrom) continue;
    burstCounts[threat[burst]]++;
    if (alerts[burst] > 1) logSizes[threat[burst]] += Math.log(alerts[burst]);
  }
  return { burstCounts, logSizes };
}

/** It goes from one device to another, and has a tactic. */
export const isAttempt = ({ bursts, classifications }: BaselineInputs, burst: number): boolean =>
  bursts.source[burst] !== NONE && classifications[bursts.threat[burst]].tactic !== undefined;

export const isAttackBurst = ({ bursts, classifications }: BaselineInputs, burst: number): boolean =>
  isAttackStep({ classification: classifications[bursts.threat[burst]], severity: bursts.severity[burst] });

/** A one-off is a series that came on one occasion only. */
function countOneOffs(
  inputs: BaselineInputs,
  { firstBursts }: SeriesIndex,
  { series, threats }: ReturnType<typeof countPresence>,
) {
  const { bursts, actors, directory, classifications } = inputs;
  const { count, start, threat, source, target } = bursts;
  // The steps of a slow attack are one-offs too, and must not make their device look as if it always had some.
  const isBackground = classifications.map(
    ({ tactic, intent }, id) => !tactic || intent === 'odd' || threats.occasions(id) > ESTABLISHED_FROM,
  );
  const oneOffs = new PresenceCounter(directory.count);
  const oneOffAttackSteps = new PresenceCounter(directory.count);
  const outsideAttempts = new PresenceCounter(directory.count);
  const incoming = new Uint32Array(directory.count);
  const hasBackground = new Uint8Array(directory.count);
  const pairs = new TupleIndex();
  const attemptsByPair = new Uint32Array(firstBursts.length);
  function addOneOff(counter: PresenceCounter, device: number, burst: number): void {
    const time = start[burst];
    if (burst < count) counter.addBurst(device, time, time);
    else counter.addSighting(device, toDay(time), packSighting(1 << ((time % DAY) / HOUR), 0, 0));
  }
  for (let id = 0; id < firstBursts.length; id++) {
    const burst = firstBursts[id];
    const actor = actors[burst];
    if (source[burst] !== NONE) incoming[target[burst]]++;
    if (series.occasions(id) > 1) {
      hasBackground[actor] = 1;
      hasBackground[target[burst]] = 1;
      continue;
    }
    const isKnownAttempt = isAttempt(inputs, burst);
    if (isKnownAttempt) attemptsByPair[pairs.add(source[burst], target[burst])]++;
    const mayBeAttempt = isKnownAttempt || classifications[threat[burst]].kind === 'unknown';
    if (mayBeAttempt && directory.places[actor] === PUBLIC) addOneOff(outsideAttempts, target[burst], burst);
    if (!isBackground[threat[burst]]) continue;
    addOneOff(oneOffs, actor, burst);
    if (isAttackBurst(inputs, burst)) addOneOff(oneOffAttackSteps, actor, burst);
  }
  return {
    /** For each device: its one-offs, those that could be an attack's steps, the series aimed at it from elsewhere, and whether any series on it recurs. */
    oneOffs,
    oneOffAttackSteps,
    incoming,
    hasBackground,
    /** For each device, the one-offs that are or may be attempts on it from the internet. */
    outsideAttempts,
    /** For each source and target, the one-offs between them that are attempts. */
    pairs,
    attemptsByPair,
  };
}
