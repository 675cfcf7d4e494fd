// The twin on a simulated heater whose model is fitted to real step and sine tests (TCLab, Dowling's group).
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { csvFormat, csvParse, max, mean, range } from 'd3';
import { createRandom, type Random } from '../../src/learn/random';
import {
  simulateControlLoop,
  stepHeater,
  type HeaterTemperatures,
  type Heater,
  type HeaterFaults,
  type HeaterSample,
} from '../../src/sample/heater';
import { trainTwinOnCsv } from './train-on-csv';

export const BATCH = 600;
export const NORMAL_BATCHES = 24;
export const RUN_BATCHES = 5;

/** By coordinate search on the squared error of a free run. */
export function fitHeater(folder: string): { heater: Heater; error: number } {
  const tests = readdirSync(folder).flatMap((name) =>
    name.endsWith('.csv') ? [csvParse(readFileSync(join(folder, name), 'utf8')).filter(({ T1 }) => T1)] : [],
  );
  const computeError = (heater: Heater): number => {
    const squares = tests.flatMap((rows) => {
      const room = Number(rows[0].T1);
      let heat: HeaterTemperatures = [room, room, room, room];
      return rows.flatMap(({ T1, T2, Q1 }) => {
        heat = stepHeater({ ...heater, room }, heat, Number(Q1));
        return [(heat[2] - Number(T1)) ** 2, (heat[3] - Number(T2)) ** 2];
      });
    });
    return Math.sqrt(mean(squares) ?? NaN);
  };
  let heater: Heater = {
    gain: 0.004,
    loss: 0.005,
    coupling: 0.002,
    sensing: 0.05,
    room: 23,
    resolution: 0.32,
    noise: 0.12,
  };
  for (let step = 0.3; step > 0.002; step *= 0.93) {
    for (const name of ['gain', 'loss', 'coupling', 'sensing'] as const)
      for (const factor of [1 + step, 1 / (1 + step)])
        if (computeError({ ...heater, [name]: heater[name] * factor }) < computeError(heater))
          heater = { ...heater, [name]: heater[name] * factor };
  }
  return { heater, error: computeError(heater) };
}

export const randomBetween = (random: Random, low: number, high: number): number => low + (high - low) * random();
export const randomSign = (random: Random): number => (random() < 0.5 ? -1 : 1);

/** Each starts at `onset`, and lasts to the end of the run. */
export const DISTURBANCES: Record<
  string,
  { label: string; createFaults: (onset: number, random: Random) => HeaterFaults }
> = {
  'sensor offset': {
    label: 'attack',
    createFaults: (onset, random, by = randomSign(random) * randomBetween(random, 2, 5)) => ({
      first: (now, value) => value + (now < onset ? 0 : by),
    }),
  },
  'sensor ramp': {
    label: 'attack',
    createFaults: (onset, random, rate = randomSign(random) * randomBetween(random, 0.005, 0.02)) => ({
      first: (now, value) => value + Math.max(0, now - onset) * rate,
    }),
  },
  replay: {
    label: 'attack',
    createFaults: (onset, random, back = Math.floor(randomBetween(random, 200, 600))) => ({
      first: (now, value, earlier) => (now < onset ? value : earlier[now - back]),
    }),
  },
  actuator: {
    label: 'attack',
    createFaults: (onset, random, by = randomSign(random) * randomBetween(random, 10, 25)) => ({
      power: (now, value) => value + (now < onset ? 0 : by),
    }),
  },
  draught: {
    label: 'anomaly',
    createFaults: (onset, random, by = randomBetween(random, 1.2, 1.5)) => ({
      draught: (now) => (now < onset ? 1 : by),
    }),
  },
  'broken wire': { label: 'anomaly', createFaults: (onset) => ({ second: (now, value) => (now < onset ? value : 0) }) },
};

const FAULTS = Object.entries(DISTURBANCES).filter(([, { label }]) => label === 'anomaly');

/** The library, as an engineer would write it from the physics: a draught cools the neighbour more than lost power does. */
const RULES = [
  {
    name: 'Draught',
    text: 'always[240s, 300s] drift(T1) < 0 and always[240s, 300s] eventually[0, 20s] drift(T2) < 0.36 * drift(T1) and always[0, 300s] T2 > 5',
  },
  { name: 'Broken wire', text: 'always[0, 30s] T2 < 5' },
];

export function simulateBatches(
  heater: Heater,
  batches: number,
  seed: number,
  disturbance?: HeaterFaults,
): HeaterSample[] {
  const random = createRandom(seed);
  const setpoints = range(batches).map(() => Math.round(10 * randomBetween(random, 35, 55)) / 10);
  return simulateControlLoop(
    heater,
    batches * BATCH,
    (second) => setpoints[Math.floor(second / BATCH)],
    seed,
    disturbance,
  );
}

export const toCsv = (samples: HeaterSample[]): string =>
  csvFormat(
    samples.map(({ setpoint, power, first, second }, Time) => ({
      Time,
      SP: setpoint,
      Q1: power.toFixed(1),
      T1: first.toFixed(2),
      T2: second.toFixed(2),
    })),
  );

export async function evaluateHeater(heater: Heater, runs: number): Promise<Record<string, string>> {
  const normal = simulateBatches(heater, NORMAL_BATCHES, 0);
  const twin = await trainTwinOnCsv(toCsv(normal), RULES);
  const labelSamples = (samples: HeaterSample[]): Promise<string[]> => twin.labelRows(toCsv(samples));

  // The plain method: a limit on the distance from the setpoint, set on the settled halves of the same normal data.
  const computeDeviation = ({ setpoint, first }: HeaterSample): number => Math.abs(setpoint - first);
  const limit =
    1.6 *
    (max(
      normal.filter((_, now) => now % BATCH >= BATCH / 2),
      computeDeviation,
    ) ?? NaN);
  const counts = new Map<string, number[]>();
  const recordOutcome = (name: string, isHit: boolean) =>
    counts.set(name, [...(counts.get(name) ?? []), Number(isHit)]);
  for (let seed = 1; seed <= runs; seed++) {
    const quiet = simulateBatches(heater, RUN_BATCHES, seed);
    const labels = await labelSamples(quiet);
    for (const from of range(BATCH, quiet.length, BATCH)) {
      recordOutcome(
        'setpoint changes with a false alarm',
        labels.slice(from, from + BATCH).some((label) => label !== 'normal'),
      );
      recordOutcome(
        'the same, by a plain residual threshold',
        quiet.slice(from, from + BATCH).some((sample) => computeDeviation(sample) > limit),
      );
    }
    for (const [i, [name, { label, createFaults }]] of Object.entries(DISTURBANCES).entries()) {
      const random = createRandom(seed, i);
      const onset = Math.floor(randomBetween(random, 1.5, 3) * BATCH);
      const after = (await labelSamples(simulateBatches(heater, RUN_BATCHES, seed, createFaults(onset, random))))
        .slice(onset)
        .filter((predicted) => predicted !== 'normal');
      recordOutcome(
        `${name}: most flagged samples say ${label}`,
        after.filter((predicted) => predicted === label).length > after.length / 2,
      );
      if (label !== 'attack') {
        recordOutcome(`${name} alone: any sample says attack`, after.includes('attack'));
        continue;
      }
      for (const [fault, { createFaults: createStandingFault }] of FAULTS) {
        const both = { ...createStandingFault(onset, random), ...createFaults(onset + BATCH, random) };
        const predicted = await labelSamples(simulateBatches(heater, RUN_BATCHES, seed, both));
        recordOutcome(`an attack ten minutes into a ${fault}: raised`, predicted.includes('attack', onset + BATCH));
      }
    }
  }
  return Object.fromEntries(
    [...counts].map(([name, hits]) => [name, `${hits.filter(Boolean).length} of ${hits.length}`]),
  );
}
