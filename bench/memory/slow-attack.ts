// An intrusion of about one step a day, fed through the memory a day at a time, beside one file of it all.
import { isGreyed } from '../../src/analysis/grey';
import type { Step } from '../../src/analysis/link/step';
import type { CaseSnapshot } from '../../src/engine/case-snapshot';
import { learnCase, writeMemory } from '../../src/engine/memory';
import { toDay, DAY, HOUR } from '../../src/model/time';
import { RAISED_SCORE } from '../../src/model/chain';
import { NONE } from '../../src/table/columns';
import { createTestCase } from '../../src/testing/engine';
import type { SimulatedAlert } from '../simulator/sensors';
import { formatAlerts, simulatePlant, START } from './plant';

const QUIET_DAYS = 7;

/** As shares of the attack's steps: the most that one raised chain holds, and those that are wholly greyed. */
export type AttackCoverage = Record<'chained' | 'greyed', number>;

/** The same for a burst and for what the memory keeps of it. */
function toSightingKey(
  { analysis: { threats, directory } }: CaseSnapshot,
  { threat, source, target, start }: Step,
): string {
  return [
    threats[threat].name,
    source === NONE ? '' : directory.name(source),
    directory.name(target),
    toDay(start),
  ].join('\0');
}

/** Feeds the exports in turn, each as a case that starts with the memory of those before. */
async function followAttack(exports: SimulatedAlert[][], inventory: string): Promise<AttackCoverage> {
  const stepByKey = new Map<string, string>();
  const allSteps = new Set<string>();
  const stepsInView = new Set<string>();
  let mostChained = 0;
  let memory: string[] = [];
  for (const alerts of exports) {
    const { snapshot } = await createTestCase(formatAlerts(alerts), inventory, ...memory);
    for (const [row, { campaign, step }] of alerts.entries()) {
      if (!campaign) continue;
      const burst = snapshot.folded.burstByAlert[row];
      stepByKey.set(toSightingKey(snapshot, snapshot.getStep(burst)), step);
      allSteps.add(step);
      if (!isGreyed(snapshot.analysis.greyReasons[burst])) stepsInView.add(step);
    }
    for (const { steps, earlier } of snapshot.analysis.chains.filter(({ score }) => score >= RAISED_SCORE)) {
      const observed = [...(earlier?.steps ?? []), ...steps].filter(({ recovery }) => !recovery);
      const found = new Set(observed.flatMap((step) => stepByKey.get(toSightingKey(snapshot, step)) ?? []));
      mostChained = Math.max(mostChained, found.size);
    }
    memory = [await writeMemory(learnCase(snapshot)).text()];
  }
  return { chained: mostChained / allSteps.size, greyed: 1 - stepsInView.size / allSteps.size };
}

export async function runSlowAttack(seed: number): Promise<Record<'daily' | 'whole', AttackCoverage>> {
  const { inventory, alerts, end } = simulatePlant(seed, {
    day: QUIET_DAYS,
    pace: [8 * HOUR, DAY],
    isFollowedToEnd: true,
  });
  const listBetween = (from: number, to: number) => alerts.filter(({ time }) => time >= from && time < to);
  const exports = [listBetween(START, START + QUIET_DAYS * DAY)];
  for (let day = START + QUIET_DAYS * DAY; day < end; day += DAY) exports.push(listBetween(day, day + DAY));
  return { daily: await followAttack(exports, inventory), whole: await followAttack([alerts], inventory) };
}
