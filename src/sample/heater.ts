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
export type HeaterTemperatures = [number, number, number, number];

/** One second on. A `draught` multiplies the losses. */
export function stepHeater(
  { gain, loss, coupling, sensing, room }: Heater,
  [a, b, sensorA, sensorB]: HeaterTemperatures,
  power: number,
  draught = 1,
): HeaterTemperatures {
  const computeLoss = (body: number) => draught * loss * (body - room);
  const flow = coupling * (a - b);
  return [
    a + gain * power - computeLoss(a) - flow,
    b - computeLoss(b) + flow,
    sensorA + sensing * (a - sensorA),
    sensorB + sensing * (b - sensorB),
  ];
}

/** What may go wrong. Each is asked at every second. */
export interface HeaterFaults {
  /** What a sensor reports, given its true reading and all that it reported before. */
  first?: (second: number, reading: number, earlier: number[]) => number;
  second?: (second: number, reading: number) => number;
  /** The power that the heater really gets. */
  power?: (second: number, commanded: number) => number;
  draught?: (second: number) => number;
}

export interface HeaterSample {
  setpoint: number;
  power: number;
  first: number;
  second: number;
}

/** A PI controller holds the first sensor at the setpoint. The loop has settled before the record starts. */
export function simulateControlLoop(
  heater: Heater,
  seconds: number,
  setpointAt: (second: number) => number,
  seed: number,
  faults: HeaterFaults = {},
): HeaterSample[] {
  const noise = randomNormal.source(randomLcg(seed))(0, heater.noise);
  const read = (value: number): number => Math.round((value + noise()) / heater.resolution) * heater.resolution;
  const proportional = 0.018 / heater.gain;
  const samples: HeaterSample[] = [];
  const reported: number[] = [];
  let temperatures: HeaterTemperatures = [heater.room, heater.room, heater.room, heater.room];
  let integral = 0;
  for (let now = -2000; now < seconds; now++) {
    const { first, second, power, draught } = now < 0 ? ({} as HeaterFaults) : faults;
    const setpoint = setpointAt(Math.max(0, now));
    const firstReading = read(temperatures[2]);
    const secondReading = read(temperatures[3]);
    const reading = first?.(now, firstReading, reported) ?? firstReading;
    const wanted = integral + proportional * (setpoint - reading);
    const commanded = Math.max(0, Math.min(100, wanted));
    if (wanted === commanded) integral += proportional * heater.loss * (setpoint - reading);
    temperatures = stepHeater(
      heater,
      temperatures,
      Math.max(0, Math.min(100, power?.(now, commanded) ?? commanded)),
      draught?.(now),
    );
    if (now < 0) continue;
    reported.push(reading);
    samples.push({ setpoint, power: commanded, first: reading, second: second?.(now, secondReading) ?? secondReading });
  }
  return samples;
}
