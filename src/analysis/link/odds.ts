// How unlikely it is, in log-odds, that two things met by chance.
import { HOUR, MINUTE } from '../../model/time';
import { entryOf } from '../../table/groups';
import { crowdingOf, harmOf, judgingCell, KNOWN_ACTIVITY, type Scene } from '../evidence';
import type { Habit } from '../habit';
import { WEIGHTS } from '../weights';
import type { Step } from './step';

/** How far apart two sensors' clocks may be. */
export const CLOCK_SKEW = 90_000;
/** Gaps shorter than this say no more than this one does. */
const MOMENT = 5 * MINUTE;

export class Odds {
  /** A file that was cut down to an attack has no background, so what it holds more likely belongs together. */
  readonly purity: number;
  private readonly capture: number;
  /** A short capture is taken for a part of a working day. */
  private readonly span: number;
  private readonly habit = {} as Habit;
  private readonly fanOuts = new Map<string, number>();

  constructor(
    private readonly scene: Scene,
    seeds: number,
  ) {
    const { bursts, habits } = scene;
    this.purity = 2 * (seeds / (bursts.count || 1)) ** 2;
    this.capture = Math.max(HOUR, habits.capture.end - habits.capture.start);
    this.span = Math.max(16 * HOUR, this.capture);
  }

  /** An attacker's next step is likeliest within minutes. In a capture of three days, an hour's gap counts 0. */
  closeness(gap: number): number {
    return -Math.log((Math.max(0, gap) + MOMENT) / Math.min(4 * HOUR, this.span / 72));
  }

  /** That any of so many pairs of events falls within a gap. */
  coincidence(gap: number, pairs: number): number {
    return this.purity - Math.log((pairs * (Math.max(0, gap) + MOMENT)) / this.span);
  }

  /** That a habitual burst falls this near to a given moment, on this target or on any, plus half its harm. */
  surprise(burst: number, gap: number, on: 'pair' | 'actor'): number {
    const { scene } = this;
    const { pair, actor, anywhere, peers, isDaily } = scene.habits.of(burst, this.habit);
    if (isDaily || scene.evidence[burst] === KNOWN_ACTIVITY) return -Infinity;
    const expected = 0.5 + pair + (on === 'actor' ? actor : 0) + peers + anywhere;
    const device = on === 'actor' ? scene.habits.actorOf[burst] : scene.bursts.target[burst];
    const harm = harmOf(scene, scene.matrix, burst, judgingCell(scene, scene.matrix, burst));
    return (
      harm / 2 - Math.log(((Math.max(0, gap) + MOMENT) * expected) / this.capture) + crowdingOf(scene.novelOn[device])
    );
  }

  /** Less than 0 for one of many targets that its actor hit with this threat at once. */
  singledOut({ actor, threat, start }: Step): number {
    const { bursts, byActor, habits } = this.scene;
    const moment = Math.floor((start - habits.capture.start) / MOMENT);
    return entryOf(this.fanOuts, `${actor} ${threat} ${moment}`, () => {
      const middle = habits.capture.start + (moment + 0.5) * MOMENT;
      const near = byActor.of(actor, middle - 2 * MOMENT, middle + 2 * MOMENT);
      return (
        WEIGHTS.fanOut * Math.log(near.reduce((sum, burst) => sum + Number(bursts.threat[burst] === threat), 0) || 1)
      );
    });
  }

  /** What meeting on this device is worth. Little on a busy gateway, where unusual things meet by chance. */
  quietness(device: number): number {
    return this.purity + this.anonymity(device) - Math.log(this.scene.unusualOn[device] || 1);
  }

  anonymity(device: number): number {
    return this.scene.directory.facts(device).shared ? WEIGHTS.sharedAddress : 0;
  }
}
