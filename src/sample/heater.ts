// A synthetic heater in closed loop: two bodies that lose heat to the room and to each other, each with a slow sensor.
import { randomLcg, randomNormal } from 'd3';

export interface Heater {
  /** Degrees a second for each percent of power. */
  gain: number;
  /** Shares of a difference in temperature that flow each second: to the room, between the bodies, into a sensor. */
  loss: number;
  coupling: number;
  sensing: number;
  room: number;
  /** The sensors' step, and their noise. */
  resolution: number;
  noise: number;
}

/** The temperatures of the heated body, its neighbour, and their two sensors. */
export type Heat = [number, number, number, number];

/** One second on. A `draught` multiplies the losses. */
export function warmed(
  { gain, loss, coupling, sensing, room }: Heater,
  [a, b, sensorA, sensorB]: Heat,
  power: number,
  draught = 1,
): Heat {
  const [lossOf, flow] = [(body: number) => draught * loss * (body - room), coupling * (a - b)];
  return [
    a + gain * power - lossOf(a) - flow,
    b - lossOf(b) + flow,
    sensorA + sensing * (a - sensorA),
    sensorB + sensing * (b - sensorB),
  ];
}

/** What may go wrong. Each is asked at every second. */
export interface Mischief {
  /** What a sensor reports, given its true reading and all that it reported before. */
  first?: (second: number, reading: number, earlier: number[]) => number;
  second?: (second: number, reading: number) => number;
  /** The power that the heater really gets. */
  power?: (second: number, commanded: number) => number;
  draught?: (second: number) => number;
}

export interface Sample {
  setpoint: number;
  power: number;
  first: number;
  second: number;
}

/** A PI controller holds the first sensor at the setpoint. The loop has settled before the record starts. */
export function runLoop(
  heater: Heater,
  seconds: number,
  setpointAt: (second: number) => number,
  seed: number,
  mischief: Mischief = {},
): Sample[] {
  const noise = randomNormal.source(randomLcg(seed))(0, heater.noise);
  const read = (value: number): number => Math.round((value + noise()) / heater.resolution) * heater.resolution;
  const proportional = 0.018 / heater.gain;
  const [samples, reported]: [Sample[], number[]] = [[], []];
  let [heat, integral]: [Heat, number] = [[heater.room, heater.room, heater.room, heater.room], 0];
  for (let now = -2000; now < seconds; now++) {
    const { first, second, power, draught } = now < 0 ? ({} as Mischief) : mischief;
    const [setpoint, own, other] = [setpointAt(Math.max(0, now)), read(heat[2]), read(heat[3])];
    const reading = first?.(now, own, reported) ?? own;
    const wanted = integral + proportional * (setpoint - reading);
    const commanded = Math.max(0, Math.min(100, wanted));
    if (wanted === commanded) integral += proportional * heater.loss * (setpoint - reading);
    heat = warmed(heater, heat, Math.max(0, Math.min(100, power?.(now, commanded) ?? commanded)), draught?.(now));
    if (now < 0) continue;
    reported.push(reading);
    samples.push({ setpoint, power: commanded, first: reading, second: second?.(now, other) ?? other });
  }
  return samples;
}
