// A synthetic plant's alerts over some days, with one intrusion.
import { csvFormatRows, max } from 'd3';
import { DAY, HOUR } from '../../src/model/time';
import { simulateBackground } from '../simulator/background';
import { Campaign, intrude } from '../simulator/campaigns';
import { SeededRandom } from '../simulator/seeded-random';
import { raiseAlerts, type SimulatedAlert } from '../simulator/sensors';
import { Site } from '../simulator/site';

export const START = Date.UTC(2026, 0, 5);

interface IntrusionPlan {
  /** The day on which it starts, from 0. */
  day: number;
  /** The range from which the mean time between its steps is drawn. */
  pace: [min: number, max: number];
  /** The background then lasts until the day of its last step, and not only through its first day. */
  isFollowedToEnd?: boolean;
}

export function simulatePlant(seed: number, { day, pace, isFollowedToEnd }: IntrusionPlan) {
  const rng = new SeededRandom(seed);
  const site = new Site(rng, true);
  const attack = new Campaign(
    rng,
    site,
    'attack',
    START + day * DAY + rng.uniform(1, 10) * HOUR,
    rng.logUniform(...pace),
  );
  intrude(attack);
  const lastStep = max(attack.events, ({ time }) => time) ?? START;
  const end = isFollowedToEnd ? Math.ceil(lastStep / DAY) * DAY : START + (day + 1) * DAY;
  const background = simulateBackground(new SeededRandom(seed, 1), site, { start: START, end }, 1);
  const hasEntities = rng.chance(0.5);
  const sensors = { view: 'both', echo: 0, unnamed: 0, hasSeverity: true, hasEntities, skew: 0, floorFrom: 0 } as const;
  const alerts = raiseAlerts(rng, site, sensors, [...attack.events, ...background]);
  return {
    inventory: formatInventory(site),
    alerts: alerts.filter(({ time, source, target }) => source !== target && time >= START && time < end),
    end,
  };
}

const formatInventory = ({ devices }: Site): string =>
  csvFormatRows([
    ['name', 'ip', 'os', 'type', 'purdue level', 'zone', 'ports'],
    ...devices.map(({ name, address, os, type, level, zone, ports }) => [
      name,
      address,
      os,
      type,
      String(level),
      zone,
      ports,
    ]),
  ]);

export function formatAlerts(alerts: SimulatedAlert[]): string {
  const rows = alerts.map(({ time, signature, severity, source, target, account }) => [
    new Date(time).toISOString(),
    signature,
    severity,
    source,
    target,
    account,
  ]);
  return `${csvFormatRows([['time', 'signature', 'severity', 'source', 'target', 'user'], ...rows])}\n`;
}
