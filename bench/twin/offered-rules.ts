// Whether the rules that are offered for harmless episodes of the simulated heater explain their repeats, and attacks too.
import { range } from 'd3';
import type { ProcessMonitor } from '../../src/detectors/twin/monitor';
import { createRandom, type Random } from '../../src/learn/random';
import type { Heater, HeaterFaults } from '../../src/sample/heater';
import {
  BATCH,
  DISTURBANCES,
  NORMAL_BATCHES,
  RUN_BATCHES,
  randomBetween,
  randomSign,
  simulateBatches,
  toCsv,
} from './heater';
import { trainTwinOnCsv } from './train-on-csv';

const ONSET = 1.5 * BATCH;
const FIRST_SEED = 3000;
const HARMLESS_RUNS = 30;
const STANDING_RUNS = 4;
const RUNS_PER_ATTACK = 6;

/** One of four small disturbances, for 5 to 200 seconds. */
function createHarmlessFaults(random: Random): HeaterFaults {
  const end = ONSET + 5 * 40 ** random();
  const size = randomSign(random) * randomBetween(random, 1, 2);
  const getSize = (now: number): number => (now >= ONSET && now < end ? size : 0);
  const choices: HeaterFaults[] = [
    { first: (now, value) => value + getSize(now) },
    { second: (now, value) => value + getSize(now) },
    { power: (now, value) => value + 10 * getSize(now) },
    { draught: (now) => 1 + 0.15 * getSize(now) },
  ];
  return choices[Math.floor(random() * choices.length)];
}

const stopAt = (end: number, { first, power }: HeaterFaults): HeaterFaults => ({
  first: first && ((now, value, earlier) => (now < end ? first(now, value, earlier) : value)),
  power: power && ((now, value) => (now < end ? power(now, value) : value)),
});

/** Whether a rule explains some part of a run's episodes, and whether it explains all of every one. */
function tryRule(text: string, monitor: ProcessMonitor): { isTouched: boolean; isHidden: boolean } {
  const { changes = [] } = monitor.previewRule({ type: 'rule', rule: { name: 'Harmless', text } });
  const wholeEpisodes = changes.filter(({ isWhole }) => isWhole).length;
  return { isTouched: changes.length > 0, isHidden: wholeEpisodes > 0 && wholeEpisodes === monitor.episodes.length };
}

export async function evaluateOfferedRules(heater: Heater): Promise<string> {
  const twin = await trainTwinOnCsv(toCsv(simulateBatches(heater, NORMAL_BATCHES, 0)));
  const monitorRun = (seed: number, faults: HeaterFaults): Promise<ProcessMonitor> =>
    twin.monitor(toCsv(simulateBatches(heater, RUN_BATCHES, seed, faults)));
  let seed = FIRST_SEED;
  const createNextRandom = (): Random => createRandom(++seed, 1);
  const suggestRules = (monitor: ProcessMonitor): string[] =>
    monitor.episodes.map((episode) => monitor.suggestRule(episode));

  const rules: string[] = [];
  const repeats: boolean[] = [];
  async function addHarmlessRun(faults: HeaterFaults): Promise<void> {
    const offered = suggestRules(await monitorRun(seed, faults));
    rules.push(...offered);
    // The same disturbance, under other setpoints and noise.
    const repeat = await monitorRun(-seed, faults);
    if (offered.length && repeat.episodes.length) repeats.push(tryRule(offered[0], repeat).isTouched);
  }
  for (let run = 0; run < HARMLESS_RUNS; run++) await addHarmlessRun(createHarmlessFaults(createNextRandom()));

  const attacks: ProcessMonitor[] = [];
  for (const { label, createFaults } of Object.values(DISTURBANCES)) {
    for (const run of range(label === 'attack' ? RUNS_PER_ATTACK : STANDING_RUNS)) {
      const faults = createFaults(ONSET, createNextRandom());
      // Half of the attacks stop after ten minutes, and half last to the end of the run.
      if (label === 'attack') attacks.push(await monitorRun(seed, stopAt(run % 2 ? Infinity : ONSET + BATCH, faults)));
      else await addHarmlessRun(faults);
    }
  }

  const outcomes = rules.flatMap((text) => attacks.map((monitor) => tryRule(text, monitor)));
  const touched = outcomes.filter(({ isTouched }) => isTouched).length;
  const hidden = outcomes.filter(({ isHidden }) => isHidden).length;
  return `${rules.length} rules on ${attacks.length} attacks: of ${outcomes.length} pairs, ${touched} have a part explained, and ${hidden} raise no alert; they explain ${repeats.filter(Boolean).length} of ${repeats.length} repeats`;
}
