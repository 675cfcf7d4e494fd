// Synthetic cases with labels, for fitting and for tests. Each seed is another site, with other sensors and attacks.
import { csvFormatRows } from 'd3';
import { BURST_GAP } from '../../src/model/bursts';
import { DAY, HOUR, MINUTE } from '../../src/model/time';
import type { LabelledCase } from '../cases';
import type { SiteEvent } from './actions';
import { simulateBackground } from './background';
import * as attacks from './campaigns';
import { Dice } from './dice';
import { raiseAlerts, type Sensors, type SimulatedAlert } from './sensors';
import { Site } from './site';

const START = Date.UTC(2026, 0, 5);

/** The seeds below this are fitted on. Tests and the evaluation use later ones. */
export const FITTED_SEEDS = 300;

/** A plant with sensors on its network and hosts, server logs, endpoint rules, a bare IDS, or an incident on its own. */
export const STYLES = [
  'plant',
  'logs',
  'plant',
  'endpoint',
  'plant',
  'perimeter',
  'plant',
  'incident',
  'incident',
  'incident',
] as const;
type Style = (typeof STYLES)[number];

export function simulateCase(seed: number): LabelledCase {
  const style = STYLES[seed % STYLES.length];
  const dice = new Dice(seed);
  const site = new Site(dice, style === 'plant' || (style === 'incident' && dice.chance(0.5)));
  const length = chooseLength(dice, style);
  const campaigns = dice.chance(style === 'incident' ? 1 : 0.9) ? planAttacks(dice, site, style, length) : [];
  const attack = campaigns.flatMap(({ events }) => events);
  const sensors = chooseSensors(dice, site, style, Math.min(START + length, ...attack.map(({ time }) => time)));

  // No sensor sees one hop of most campaigns.
  const hidden =
    sensors.view === 'hosts' ? [] : campaigns.flatMap(({ hops }) => dice.some(hops, Number(dice.chance(0.75))));
  const end = Math.max(START + length, ...attack.map(({ time }) => time + MINUTE));
  const period = { start: START, end };
  const volume = style === 'incident' ? 0 : Math.min(6, Math.max(1, DAY / length)) * dice.scale(0.4, 1.2);
  const inventory = writeInventory(dice, site, style);
  const isHidden = (event: SiteEvent): boolean =>
    hidden.some(({ step, target }) => step === event.step && target === event.target);
  const events = [
    ...attack.filter((event) => !isHidden(event)),
    ...simulateBackground(new Dice(seed, 1), site, period, volume),
  ];
  const alerts = raiseAlerts(dice, site, sensors, events)
    .filter(
      ({ time, source, target, campaign }) =>
        (campaign || (time >= period.start && time <= period.end)) && source !== target,
    )
    .sort((a, b) => a.time - b.time);

  const addresses = new Map(site.devices.map(({ name, address }) => [name, address]));
  const byAddress = !inventory && sensors.view !== 'hosts';
  const label = (name = ''): string => (byAddress && addresses.get(name)) || name;
  const rows = alerts.map(({ time, signature, severity, source, target, account, file }) => [
    new Date(time).toISOString(),
    signature,
    severity,
    label(source),
    label(target),
    account,
    file,
  ]);
  return {
    name: `simulated-${style}-${seed}`,
    family: 'simulated',
    alerts: csvFormatRows([['time', 'signature', 'severity', 'source', 'target', 'user', 'image'], ...rows]),
    inventory,
    truth: labelBursts(alerts),
    hidden: hidden.map(({ source, target }) => `${label(source)},${label(target)}`),
  };
}

function chooseLength(dice: Dice, style: Style): number {
  if (style === 'plant') return dice.chance(0.15) ? dice.between(6, 24) * HOUR : dice.scale(2, 20) * DAY;
  if (style === 'logs') return dice.scale(1, 7) * DAY;
  return style === 'incident' ? dice.scale(1, 30) * DAY : dice.scale(1, 100) * HOUR;
}

function planAttacks(dice: Dice, site: Site, style: Style, length: number): attacks.Campaign[] {
  const campaigns: attacks.Campaign[] = [];
  function launch(pace: number, start = dice.between(0.02, 0.8) * length): attacks.Campaign {
    campaigns.push(new attacks.Campaign(dice, site, `campaign-${campaigns.length}`, START + start, pace));
    return campaigns[campaigns.length - 1];
  }
  const anyPace = (): number =>
    dice.scale(
      style === 'plant' ? 3 * MINUTE : MINUTE / 2,
      style === 'incident' ? 2 * DAY : Math.min(length / 20, DAY),
    );
  const { intrude, buildBotnet, sweepSite, spreadWorm, commandController, takeOverAccount } = attacks;
  const likely = {
    plant: [...Array<typeof intrude>(12).fill(intrude), spreadWorm, commandController],
    logs: [intrude],
    endpoint: [intrude],
    perimeter: [buildBotnet, buildBotnet, sweepSite, intrude],
    incident: [
      intrude,
      intrude,
      intrude,
      intrude,
      takeOverAccount,
      takeOverAccount,
      spreadWorm,
      site.hasPlant ? commandController : sweepSite,
    ],
  }[style];
  for (let left = dice.pick(style === 'incident' ? [1, 1, 1, 1, 2, 3] : [1, 1, 1, 1, 2]); left > 0; left--) {
    const attack = dice.pick(likely);
    attack(launch(attack === intrude ? anyPace() : dice.scale(0.3, 15) * MINUTE));
  }
  if (style !== 'plant') return campaigns;

  const [{ events, time: finish }] = campaigns;
  if (dice.chance(0.08)) {
    const later = finish - events[0].time + dice.between(0.5, 1.5) * DAY;
    events.push(...events.map((event) => ({ ...event, time: event.time + later })));
  }
  const beacon = events.find(({ action }) => action === 'beacon');
  if (beacon && dice.chance(0.15)) {
    const interval = dice.scale(1, 8) * HOUR;
    for (let time = beacon.time + interval; time < START + length; time += interval) events.push({ ...beacon, time });
  }
  if (dice.chance(0.08)) attacks.keepImplant(launch(MINUTE, 0), START + length);
  if (dice.chance(0.08)) sweepSite(launch(2 * MINUTE, events[0].time - START));
  return campaigns;
}

function chooseSensors(dice: Dice, site: Site, style: Style, attackStart: number): Sensors {
  const views = {
    plant: ['both'],
    logs: ['hosts'],
    endpoint: ['both', 'hosts'],
    perimeter: ['network'],
    incident: ['both', 'both', 'hosts'],
  } as const;
  return {
    view: dice.pick(views[style]),
    echo: dice.pick({ plant: [0, 0, 0, 0.5], incident: [0, 0, 0, 1, 3] }[style as string] ?? [0, 1, 2, 4]),
    unnamed: dice.pick(style === 'incident' ? [0, 0, 0.2, 1] : [0, 0, 0, 0.1, 0.3, 0.5]),
    hasSeverity: dice.chance(style === 'logs' || style === 'perimeter' ? 0.5 : 0.95),
    hasEntities: dice.chance(style === 'endpoint' || style === 'incident' ? 0.6 : 0.15),
    skew: dice.chance(0.1) ? dice.between(-12, 12) * MINUTE : 0,
    proxy: dice.chance(0.1) ? site.any('portal').name : undefined,
    floorFrom: dice.chance(0.1) ? attackStart - HOUR : 0,
  };
}

function writeInventory(dice: Dice, site: Site, style: Style): string | undefined {
  if (!dice.chance(style === 'plant' ? 0.85 : 0.45)) return undefined;
  const [stale, isFull] = [dice.pick([0, 0, 0, 0.05, 0.2]), style === 'plant' || dice.chance(0.5)];
  const rows = site.devices.map((device) => {
    const { type, os, ports } = dice.chance(stale) ? dice.pick(site.devices) : device;
    return [device.name, device.address, os, ...(isFull ? [type, String(device.level), device.zone, ports] : [])];
  });
  return csvFormatRows([['name', 'ip', 'os', ...(isFull ? ['type', 'purdue level', 'zone', 'ports'] : [])], ...rows]);
}

/** A row for each alert: its burst, its campaign and its step. */
function labelBursts(alerts: SimulatedAlert[]): string[][] {
  const open = new Map<string, { burst: number; end: number }>();
  let count = 0;
  return alerts.map(({ time, signature, source, target, account, campaign, step }) => {
    const key = [signature, source, target || account, step].join();
    const last = open.get(key);
    const burst = last && time - last.end <= BURST_GAP ? last.burst : count++;
    open.set(key, { burst, end: time });
    return [String(burst), campaign, step];
  });
}
