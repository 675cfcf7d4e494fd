// A synthetic site's fortnight, a case a day. An analyst closes each day's noise, and an attack comes on the last.
import { GREY, isGreyed } from '../../src/analysis/grey';
import { Case, createCaseDocument } from '../../src/engine/case';
import type { Command } from '../../src/engine/commands';
import { collectCaseInputs } from '../../src/engine/derive';
import { getChainsByNearbyBurst } from '../../src/engine/lone-alerts/nearby';
import { learnCase, writeMemory } from '../../src/engine/memory';
import { QUERIES } from '../../src/engine/queries';
import { listObservedBursts } from '../../src/engine/queries/items';
import { measureSiteSimilarity, sketchAlerts, sketchMemory } from '../../src/memory/site-sketch';
import { runAtOnce } from '../../src/model/task';
import { DAY, MINUTE } from '../../src/model/time';
import { filterEntries, type JournalEntry } from '../../src/model/triage';
import { tools, toUploads } from '../../src/testing/engine';
import type { SimulatedAlert } from '../simulator/sensors';
import { formatAlerts, simulatePlant, START } from './plant';

export const DAYS = 14;
const LAST_DAY = START + (DAYS - 1) * DAY;

/** What the analyst does each day: nothing, close the inbox, or also make the rules that are proposed. */
export const ANALYSTS = ['idle', 'closes', 'rules'] as const;
export type Analyst = (typeof ANALYSTS)[number];

export interface DaySummary {
  /** The inbox's chains and lone bursts, and the rows into which it groups them. */
  items: number;
  rows: number;
  /** The bursts that are listed with a chain. They are not greyed, but are no items of the inbox. */
  nearby: number;
  sensorWarnings: string[];
  /** The page would have taken the memory for this site's. */
  isRecognised: boolean;
}

export interface FortnightResult {
  days: DaySummary[];
  /** The last day as it would be without its attack. */
  unattacked: DaySummary;
  /** The place in the last day's inbox of the first row with a step of the attack, from 1. 0 if there is none. */
  attackRank: number;
  /** The share of the attack's alerts that are greyed. */
  attackGreyed: number;
}

function listOpenRows({ snapshot }: Case): string[] {
  const { chains, lone } = QUERIES.inbox(snapshot, { show: 'open', by: '', limit: Infinity });
  return [...chains, ...lone].map(({ id }) => id);
}

function describeDay(open: Case): DaySummary {
  const { snapshot } = open;
  const { chains, greyReasons } = snapshot.analysis;
  const { memory } = snapshot.derived.folded.value;
  const lone = greyReasons.filter((reason) => reason !== GREY.chained && !isGreyed(reason));
  const nearby = getChainsByNearbyBurst(snapshot).size;
  return {
    items: chains.length + lone.length - nearby,
    rows: listOpenRows(open).length,
    nearby,
    sensorWarnings: QUERIES.sensorWarnings(snapshot),
    isRecognised:
      !!memory &&
      measureSiteSimilarity(sketchAlerts(collectCaseInputs(snapshot.sources, [])), runAtOnce(sketchMemory(memory))) > 0,
  };
}

async function triage(open: Case, analyst: Analyst, at: number): Promise<void> {
  const record = (command: Command): Promise<void> => open.recordCommand(command, { by: '', note: '', at });
  const itemIds = listOpenRows(open);
  if (analyst === 'idle' || !itemIds.length) return;
  await record({ type: 'verdict', verdict: 'false-positive', subjects: { items: itemIds } });
  if (analyst !== 'rules') return;
  for (const { node, keeps } of QUERIES.proposedRules(open.snapshot))
    await record({ type: 'rule', draft: { node, keeps, start: 0, end: START + DAYS * DAY } });
}

export async function runFortnight(seed: number, analyst: Analyst = 'closes'): Promise<FortnightResult> {
  const { inventory, alerts } = simulatePlant(seed, { day: DAYS - 1, pace: [3 * MINUTE, 30 * MINUTE] });
  const listAlerts = (start: number): SimulatedAlert[] =>
    alerts.filter(({ time }) => time >= start && time < start + DAY);
  let memory: string[] = [];
  let rules: JournalEntry[] = [];
  async function openCase(own: SimulatedAlert[]): Promise<Case> {
    const open = await Case.open(tools, { ...createCaseDocument(), journal: rules });
    await open.add(toUploads([formatAlerts(own), inventory, ...memory]));
    return open;
  }

  const days: DaySummary[] = [];
  for (let start = START; start < LAST_DAY; start += DAY) {
    const open = await openCase(listAlerts(start));
    days.push(describeDay(open));
    await triage(open, analyst, start + DAY);
    memory = [await writeMemory(learnCase(open.snapshot)).text()];
    rules = filterEntries(open.snapshot.entries, 'rule');
  }
  const last = listAlerts(LAST_DAY);
  const attacked = await openCase(last);
  const unattacked = describeDay(await openCase(last.filter(({ campaign }) => !campaign)));
  return { days: [...days, describeDay(attacked)], unattacked, ...findAttack(attacked, last) };
}

function findAttack(open: Case, alerts: SimulatedAlert[]) {
  const { snapshot } = open;
  const bursts = alerts.flatMap(({ campaign }, row) => (campaign ? [snapshot.folded.burstByAlert[row]] : []));
  const isAttack = (id: string): boolean => {
    const chain = snapshot.findItemById(id);
    return !!chain && listObservedBursts(chain).some((burst) => bursts.includes(burst));
  };
  const greyed = bursts.filter((burst) => isGreyed(snapshot.analysis.greyReasons[burst]));
  return { attackRank: listOpenRows(open).findIndex(isAttack) + 1, attackGreyed: greyed.length / bursts.length };
}
