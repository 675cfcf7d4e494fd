// Whether the rules that are offered for weak, harmless episodes of the simulated heater explain attacks too.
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
const HARMLESS_RUNS = 30;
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

export async function evaluateOfferedRules(heater: Heater): Promise<string> {
  const twin = await trainTwinOnCsv(toCsv(simulateBatches(heater, NORMAL_BATCHES, 0)));
  let seed = 1000;
  const monitorRun = (createFaults: (random: Random) => HeaterFaults): Promise<ProcessMonitor> => {
    seed++;
    return twin.monitor(toCsv(simulateBatches(heater, RUN_BATCHES, seed, createFaults(createRandom(seed, 1)))));
  };

  const harmless = await Promise.all(range(HARMLESS_RUNS).map(() => monitorRun(createHarmlessFaults)));
  const rules = harmless.flatMap((monitor) => monitor.episodes.map((episode) => monitor.suggestRule(episode)));
  // Half of the attacks stop after ten minutes, and half last to the end of the run.
  const attacks = await Promise.all(
    Object.values(DISTURBANCES)
      .filter(({ label }) => label === 'attack')
      .flatMap(({ createFaults }) =>
        range(RUNS_PER_ATTACK).map((i) =>
          monitorRun((random) => stopAt(i % 2 ? Infinity : ONSET + BATCH, createFaults(ONSET, random))),
        ),
      ),
  );

  const outcomes = rules.flatMap((text) =>
    attacks.map((monitor) => {
      const { changes = [] } = monitor.previewRule({ type: 'rule', rule: { name: 'Harmless', text } });
      const wholeEpisodes = changes.filter(({ isWhole }) => isWhole).length;
      return {
        isTouched: changes.length > 0,
        isHidden: wholeEpisodes > 0 && wholeEpisodes === monitor.episodes.length,
      };
    }),
  );
  const touched = outcomes.filter(({ isTouched }) => isTouched).length;
  const hidden = outcomes.filter(({ isHidden }) => isHidden).length;
  return `${rules.length} rules on ${attacks.length} attacks: of ${outcomes.length} pairs, ${touched} have a part explained, and ${hidden} raise no alert`;
}
