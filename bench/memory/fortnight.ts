// A synthetic site's fortnight, a case a day. An analyst closes each day's noise, and an attack comes on the last.
import { csvFormatRows } from 'd3';
import { GREY, isGreyed } from '../../src/analysis/grey';
import { Case, newDocument } from '../../src/engine/case';
import type { Command } from '../../src/engine/commands';
import { holdingsOf } from '../../src/engine/derive';
import { learnCase, writeMemory } from '../../src/engine/memory';
import { QUERIES } from '../../src/engine/queries';
import { observedBursts } from '../../src/engine/views';
import { measureLikeness, sketchAlerts, sketchMemory } from '../../src/memory/recognise';
import { DAY, HOUR, MINUTE } from '../../src/model/time';
import { entriesOf, type Entry } from '../../src/model/triage';
import { tools, uploadsOf } from '../../src/testing/engine';
import { simulateBackground } from '../simulator/background';
import { Campaign, intrude } from '../simulator/campaigns';
import { Dice } from '../simulator/dice';
import { raiseAlerts, type SimulatedAlert } from '../simulator/sensors';
import { Site } from '../simulator/site';

export const DAYS = 14;
const START = Date.UTC(2026, 0, 5);
const LAST_DAY = START + (DAYS - 1) * DAY;

/** What the analyst does each day: nothing, close the inbox, or also make the rules that are proposed. */
export const ANALYSTS = ['idle', 'closes', 'rules'] as const;
export type Analyst = (typeof ANALYSTS)[number];

export interface Day {
  /** The open chains and lone bursts, and the rows into which the inbox groups them. */
  items: number;
  rows: number;
  /** Of the items: those that are in view only because they lie beside a raised chain. */
  beside: number;
  sensorWarnings: string[];
  /** The page would have taken the memory for this site's. */
  isRecognised: boolean;
}

export interface Fortnight {
  days: Day[];
  /** The last day as it would be without its attack. */
  unattacked: Day;
  /** The place in the last day's inbox of the first row with a step of the attack, from 1. 0 if there is none. */
  attackRank: number;
  /** The share of the attack's alerts that are greyed. */
  attackGreyed: number;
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

function listOpenRows({ picture }: Case): string[] {
  const { chains, lone } = QUERIES.inbox(picture, { show: 'open', by: '', limit: Infinity });
  return [...chains, ...lone].map(({ id }) => id);
}

function describeDay(open: Case): Day {
  const { picture } = open;
  const { chains, greyReasons } = picture.analysis;
  const { memory } = picture.derived.folded.value;
  const lone = greyReasons.filter((reason) => reason !== GREY.chained && !isGreyed(reason));
  return {
    items: chains.length + lone.length,
    rows: listOpenRows(open).length,
    beside: lone.filter((reason) => reason === GREY.coincident).length,
    sensorWarnings: QUERIES.sensorWarnings(picture),
    isRecognised: !!memory && measureLikeness(sketchAlerts(holdingsOf(picture.sources, [])), sketchMemory(memory)) > 0,
  };
}

async function triage(open: Case, analyst: Analyst, at: number): Promise<void> {
  const act = (command: Command): Promise<void> => open.record(command, { by: '', note: '', at });
  const stories = listOpenRows(open);
  if (analyst === 'idle' || !stories.length) return;
  await act({ type: 'verdict', verdict: 'false-positive', subjects: { stories } });
  if (analyst !== 'rules') return;
  for (const { node, keeps } of QUERIES.proposedRules(open.picture))
    await act({ type: 'rule', draft: { node, keeps, start: 0, end: START + DAYS * DAY } });
}

export async function runFortnight(seed: number, analyst: Analyst = 'closes'): Promise<Fortnight> {
  const { inventory, alerts } = simulate(seed);
  const listAlerts = (start: number): SimulatedAlert[] =>
    alerts.filter(({ time }) => time >= start && time < start + DAY);
  let memory: string[] = [];
  let rules: Entry[] = [];
  async function openCase(own: SimulatedAlert[]): Promise<Case> {
    const open = await Case.open(tools, { ...newDocument(), journal: rules });
    await open.add(uploadsOf([writeAlerts(own), inventory, ...memory]));
    return open;
  }

  const days: Day[] = [];
  for (let start = START; start < LAST_DAY; start += DAY) {
    const open = await openCase(listAlerts(start));
    days.push(describeDay(open));
    await triage(open, analyst, start + DAY);
    memory = [await writeMemory(learnCase(open.picture)).text()];
    rules = entriesOf(open.picture.entries, 'rule');
  }
  const last = listAlerts(LAST_DAY);
  const attacked = await openCase(last);
  const unattacked = describeDay(await openCase(last.filter(({ campaign }) => !campaign)));
  return { days: [...days, describeDay(attacked)], unattacked, ...findAttack(attacked, last) };
}

function findAttack(open: Case, alerts: SimulatedAlert[]) {
  const { picture } = open;
  const bursts = alerts.flatMap(({ campaign }, row) => (campaign ? [picture.folded.burstOf[row]] : []));
  const isAttack = (id: string): boolean => {
    const chain = picture.storyCalled(id);
    return !!chain && observedBursts(chain).some((burst) => bursts.includes(burst));
  };
  const greyed = bursts.filter((burst) => isGreyed(picture.analysis.greyReasons[burst]));
  return { attackRank: listOpenRows(open).findIndex(isAttack) + 1, attackGreyed: greyed.length / bursts.length };
}
