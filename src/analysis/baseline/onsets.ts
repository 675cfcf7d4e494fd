// An intruder who comes back for a few nights repeats each alert too seldom for it to show as new. But they begin together.
import { NONE } from '../../table/columns';
import { BurstIndex } from '../burst-index';
import { ESTABLISHED_FROM, FAN_FROM, OCCASION } from '../constants';
import type { BaselineInputs } from './baseline-inputs';
import type { PresenceCounter } from './presence';

/** For each series with a few occasions: whether one of its devices began something else, rare and suspect, with it. */
export function findJointOnsets(
  { bursts, actors, directory, classifications }: BaselineInputs,
  { firstBursts, scopeBySeries }: { firstBursts: Uint32Array; scopeBySeries: Int32Array },
  { series, byActor }: Record<'series' | 'byActor', PresenceCounter>,
): Uint8Array {
  const isSuspect = classifications.map(({ intent }) => intent === 'hostile' || intent === 'suspect');
  const actorByOnset = new Int32Array(bursts.count).fill(NONE);
  const recurring: number[] = [];
  for (let id = 0; id < firstBursts.length && firstBursts[id] < bursts.count; id++) {
    const burst = firstBursts[id];
    const scope = scopeBySeries[id];
    if (series.occasions(id) >= FAN_FROM) continue;
    if (series.occasions(id) > ESTABLISHED_FROM) recurring.push(id);
    if (!isSuspect[bursts.threat[burst]] || !directory.isInside(actors[burst])) continue;
    if (byActor.occasions(scope) < FAN_FROM) actorByOnset[burst] = actors[burst];
  }

  const onsets = new BurstIndex(bursts, actorByOnset, directory.count);
  const hasJointOnset = new Uint8Array(firstBursts.length);
  for (const id of recurring) {
    const burst = firstBursts[id];
    const beginsAnother = (device: number): boolean =>
      onsets
        .find(device, series.first(id) - OCCASION, series.first(id) + OCCASION)
        .some((other) => bursts.threat[other] !== bursts.threat[burst]);
    hasJointOnset[id] = Number(beginsAnother(actors[burst]) || beginsAnother(bursts.target[burst]));
  }
  return hasJointOnset;
}
