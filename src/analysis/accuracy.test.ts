import { expect, test } from 'vitest';
import { analyseCase, parseCase } from '../../bench/cases';
import { scoreCase, summariseScores } from '../../bench/score';
import { FITTED_SEEDS, FITTED_SLOW_SEEDS, simulateCase, simulateSlowCase, STYLES } from '../../bench/simulator';
import { tools } from '../testing/engine';

test('accuracy holds on simulated sites that the weights were not fitted on', async () => {
  const scores = [];
  for (let seed = FITTED_SEEDS; seed < FITTED_SEEDS + 6 * STYLES.length; seed++)
    scores.push(scoreCase(await analyseCase(await parseCase(simulateCase(seed)), tools)));
  const figures = summariseScores(scores);
  expect(figures.chainF1).toBeGreaterThan(0.66);
  expect(figures.falseChains).toBeLessThan(0.5);
  expect(figures.noiseGreyed).toBeGreaterThan(0.7);
  expect(figures.stepsLost).toBeLessThan(0.04);
  expect(figures.controlLost).toBe(0);
  expect(figures.hopRecall).toBeGreaterThan(0.19);
});

test('and on those where the attack takes about a step a day', async () => {
  const scores = [];
  for (let seed = FITTED_SLOW_SEEDS; seed < FITTED_SLOW_SEEDS + 12; seed++)
    scores.push(scoreCase(await analyseCase(await parseCase(simulateSlowCase(seed)), tools)));
  const figures = summariseScores(scores);
  expect(figures.chainF1).toBeGreaterThan(0.44);
  expect(figures.stepsLost).toBeLessThan(0.07);
});
