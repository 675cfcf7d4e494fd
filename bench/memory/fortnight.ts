// A synthetic site's fortnight, a case a day. An analyst closes each day's noise, and an attack comes on the last.
import { csvFormatRows } from 'd3';
import { isGreyed } from '../../src/analysis/grey';
import type { Case } from '../../src/engine/case';
import type { Command } from '../../src/engine/commands';
import { learnCase, writeMemory } from '../../src/engine/memory';
import { QUERIES } from '../../src/engine/queries';
import { observedBursts } from '../../src/engine/views';
import { DAY, HOUR, MINUTE } from '../../src/model/time';
import { caseOf } from '../../src/testing/engine';
import { simulateBackground } from '../simulator/background';
import { Campaign, intrude } from '../simulator/campaigns';
import { Dice } from '../simulator/dice';
import { raiseAlerts, type SimulatedAlert } from '../simulator/sensors';
import { Site } from '../simulator/site';

export const DAYS = 14;
const START = Date.UTC(2026, 0, 5);
const LAST_DAY = START + (DAYS - 1) * DAY;

export interface Fortnight {
  /** The open rows of each day's inbox: chains and lone alerts. */
  inboxes: number[];
  /** The place in the last day's inbox of the first row with a step of the attack, from 1. 0 if there is none. */
  attackRank: number;
  /** The share of the attack's alerts that are greyed. */
  attackGreyed: number;
  sensorWarnings: string[];
}

function simulate(seed: number): { inventory: string; alerts: SimulatedAlert[] } {
  const dice = new Dice(seed);
  const site = new Site(dice, true);
  const attack = new Campaign(dice, site, 'attack', LAST_DAY + dice.between(1, 10) * HOUR, dice.scale(3, 30) * MINUTE);
  intrude(attack);
  const background = simulateBackground(new Dice(seed, 1), site, { start: START, end: START + DAYS * DAY }, 1);
  const sensors = {
    view: 'both',
    echo: 0,
    unnamed: 0,
    hasSeverity: true,
    hasEntities: dice.chance(0.5),
    skew: 0,
    floorFrom: 0,
  } as const;
  const rows = site.devices.map(({ name, address, os, type, level, zone, ports }) => [
    name,
    address,
    os,
    type,
    String(level),
    zone,
    ports,
  ]);
  return {
    inventory: csvFormatRows([['name', 'ip', 'os', 'type', 'purdue level', 'zone', 'ports'], ...rows]),
    alerts: raiseAlerts(dice, site, sensors, [...attack.events, ...background]).filter(
      ({ source, target }) => source !== target,
    ),
  };
}

const writeAlerts = (alerts: SimulatedAlert[]): string =>
  csvFormatRows([
    ['time', 'signature', 'severity', 'source', 'target', 'user'],
    ...alerts.map(({ time, signature, severity, source, target, account }) => [
      new Date(time).toISOString(),
      signature,
      severity,
      source,
      target,
      account,
    ]),
  ]) + '\n';

function listOpenItems({ picture }: Case): string[] {
  const { chains, lone } = QUERIES.inbox(picture, { show: 'open', by: '', limit: Infinity });
  return [...chains, ...lone].map(({ id }) => id);
}

/** `closes` false is an analyst who gives no verdicts. */
export async function runFortnight(seed: number, closes = true): Promise<Fortnight> {
  const { inventory, alerts } = simulate(seed);
  const inboxes: number[] = [];
  const sensorWarnings: string[] = [];
  let memory: string[] = [];
  for (let start = START; ; start += DAY) {
    const today = alerts.filter(({ time }) => time >= start && time < start + DAY);
    const open = await caseOf(writeAlerts(today), inventory, ...memory);
    const stories = listOpenItems(open);
    inboxes.push(stories.length);
    sensorWarnings.push(...QUERIES.sensorWarnings(open.picture));
    if (start === LAST_DAY) return { inboxes, sensorWarnings, ...findAttack(open, stories, today) };
    const verdict: Command = { type: 'verdict', verdict: 'false-positive', subjects: { stories } };
    if (closes && stories.length) await open.record(verdict, { by: '', note: '', at: start + DAY });
    memory = [await writeMemory(learnCase(open.picture)).text()];
  }
}

function findAttack({ picture }: Case, stories: string[], alerts: SimulatedAlert[]) {
  const bursts = alerts.flatMap(({ campaign }, row) => (campaign ? [picture.folded.burstOf[row]] : []));
  const isAttack = (id: string): boolean => {
    const chain = picture.storyCalled(id);
    return !!chain && observedBursts(chain).some((burst) => bursts.includes(burst));
  };
  const greyed = bursts.filter((burst) => isGreyed(picture.analysis.greyReasons[burst]));
  return { attackRank: stories.findIndex(isAttack) + 1, attackGreyed: greyed.length / bursts.length };
}
