// Stage 6: greying likely false positives. It hides nothing and deletes nothing.
import { RAISED } from '../model/chain';
import { LOW } from '../model/matrix';
import { lowerBound, NONE } from '../table/columns';
import { judgingCell, KNOWN_ACTIVITY, type Scene } from './evidence';
import { isTelling, type Step } from './link/step';
import type { Chain } from './rank';
import { WEIGHTS } from './weights';

/** Why a burst is greyed or not. From `FUTILE` on it is greyed. */
export const [UNUSUAL, CHAINED, PROTECTED, COINCIDENT, UNGREYED, FUTILE, UNFITTING, HABITUAL, KNOWN] = [
  0, 1, 2, 3, 4, 5, 6, 7, 8,
];

export const isGreyed = (standing: number): boolean => standing >= FUTILE;

export function standingsOf(scene: Scene, chains: Chain[]): Uint8Array {
  const { bursts, matrix, meanings, evidence, isFamiliar } = scene;
  const standings = new Uint8Array(bursts.count);
  const changesController = meanings.map(({ control }) => control === 'change');
  for (let burst = 0; burst < bursts.count; burst++) {
    const cell = judgingCell(scene, matrix, burst);
    const isHabitual = evidence[burst] < WEIGHTS.greyBelow && isFamiliar[burst] === 1;
    if (evidence[burst] === KNOWN_ACTIVITY) standings[burst] = KNOWN;
    else if (changesController[bursts.threat[burst]] && mayBeController(scene, bursts.target[burst]))
      standings[burst] = PROTECTED;
    else if (matrix.futile[cell]) standings[burst] = FUTILE;
    else if (isHabitual) standings[burst] = HABITUAL;
    else if (matrix.levels[cell] === LOW) standings[burst] = UNFITTING;
  }

  for (const { steps, score } of chains) {
    if (score >= RAISED) spareCoincident(scene, steps, standings);
    for (const { burst } of steps) if (burst !== NONE && standings[burst] !== FUTILE) standings[burst] = CHAINED;
  }
  return standings;
}

function mayBeController({ matrix }: Scene, device: number): boolean {
  return matrix.columns[matrix.columnOf[device]].class !== 'office';
}

/**
 * Spares the habitual bursts that may belong to a raised chain though nothing links them: the telling ones on its
 * devices, and mildly habitual ones anywhere, such as load on a monitored host.
 */
function spareCoincident({ bursts, evidence, habits, meanings }: Scene, steps: Step[], standings: Uint8Array): void {
  const devices = new Set(steps.flatMap(({ actor, target }) => [actor, target]));
  let next = 0;
  for (const { start, end, recovery } of steps) {
    if (recovery) continue;
    next = Math.max(
      next,
      lowerBound(bursts.count, (at) => bursts.start[at], start - habits.slot),
    );
    for (; next < bursts.count && bursts.start[next] <= end + habits.slot; next++) {
      if (standings[next] !== HABITUAL && standings[next] !== UNFITTING) continue;
      const meaning = meanings[bursts.threat[next]];
      const { effect } = meaning;
      const isNear =
        effect === 'action'
          ? devices.has(habits.actorOf[next])
          : effect !== 'probe' && devices.has(bursts.target[next]);
      const isMild =
        standings[next] === HABITUAL && evidence[next] > WEIGHTS.sparedAbove && bursts.start[next] >= steps[0].start;
      const mayBelong =
        isMild || (isNear && (effect === 'entry' || isTelling({ meaning, severity: bursts.severity[next] })));
      if (mayBelong && !habits.isDaily(next)) standings[next] = COINCIDENT;
    }
  }
}
