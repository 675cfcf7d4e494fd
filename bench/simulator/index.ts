// Synthetic cases with labels, for fitting and for tests. Each seed is another site, with other sensors and attacks.
import { csvFormatRows } from 'd3';
import { BURST_GAP } from '../../src/model/bursts';
import { DAY, HOUR, MINUTE } from '../../src/model/time';
import type { LabelledCase } from '../cases';
import type { SiteEvent } from './actions';
import { simulateBackground } from './background';
import * as attacks from './campaigns';
import { repeatSomeEvents, simulateMisfires, simulateNuisances } from './nuisances';
import { SeededRandom } from './seeded-random';
import { raiseAlerts, type Sensors, type SimulatedAlert } from './sensors';
import { Site } from './site';

const START = Date.UTC(2026, 0, 5);

/** The seeds below these are fitted on. Tests and the evaluation use later ones. */
export const FITTED_SEEDS = 300;
export const FITTED_SLOW_SEEDS = 60;
export const FITTED_LARGE_SEEDS = 40;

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

export const simulateCase = (seed: number): LabelledCase => simulate(seed, STYLES[seed % STYLES.length], 'usual');

/** A plant that is watched for weeks, where an intruder takes about a step a day. Few of the others are as slow. */
export const simulateSlowCase = (seed: number): LabelledCase => simulate(seed, 'plant', 'slow');

/** A plant with up to 600 desks. */
export const simulateLargeCase = (seed: number): LabelledCase => simulate(seed, 'plant', 'large');

export function* listFittedCases(): Generator<LabelledCase> {
  for (let seed = 0; seed < FITTED_SEEDS; seed++) yield simulateCase(seed);
  for (let seed = 0; seed < FITTED_SLOW_SEEDS; seed++) yield simulateSlowCase(seed);
  for (let seed = 0; seed < FITTED_LARGE_SEEDS; seed++) yield simulateLargeCase(seed);
}

/** A seed gives each variety another site. */
const STREAM_BY_VARIETY = { usual: [], slow: [2], large: [4] };

function simulate(seed: number, style: Style, variety: keyof typeof STREAM_BY_VARIETY): LabelledCase {
  const isSlow = variety === 'slow';
  const isLarge = variety === 'large';
  const rng = new SeededRandom(seed, ...STREAM_BY_VARIETY[variety]);
  const site = new Site(rng, style === 'plant' || (style === 'incident' && rng.chance(0.5)), isLarge);
  const length = isSlow ? rng.uniform(10, 20) * DAY : chooseLength(rng, style);
  const plan = isSlow ? planSlowAttack : planAttacks;
  const campaigns = rng.chance(style === 'incident' ? 1 : 0.9) ? plan(rng, site, length, style) : [];
  const attack = campaigns.flatMap(({ events }) => events);
  const sensors = chooseSensors(rng, site, style, Math.min(START + length, ...attack.map(({ time }) => time)));

  // No sensor sees one hop of most campaigns.
  const hidden =
    sensors.view === 'hosts' ? [] : campaigns.flatMap(({ hops }) => rng.sample(hops, Number(rng.chance(0.75))));
  const end = Math.max(START + length, ...attack.map(({ time }) => time + MINUTE));
  const period = { start: START, end };
  const volume = style === 'incident' ? 0 : Math.min(6, Math.max(1, DAY / length)) * rng.logUniform(0.4, 1.2);
  const inventory = writeInventory(rng, site, style);
  const isHidden = (event: SiteEvent): boolean =>
    hidden.some(({ step, target }) => step === event.step && target === event.target);
  const events = [
    ...attack.filter((event) => !isHidden(event)),
    ...simulateBackground(new SeededRandom(seed, 1), site, period, volume),
    ...(volume ? simulateNuisances(new SeededRandom(seed, 3), site, period) : []),
    ...(isLarge ? simulateMisfires(new SeededRandom(seed, 5), site, period) : []),
  ];
  const repeating = new SeededRandom(seed, 6);
  const isRepeated = style !== 'incident' && repeating.chance(0.2);
  const alerts = raiseAlerts(rng, site, sensors, isRepeated ? repeatSomeEvents(repeating, events) : events)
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

function chooseLength(rng: SeededRandom, style: Style): number {
  if (style === 'plant') return rng.chance(0.15) ? rng.uniform(6, 24) * HOUR : rng.logUniform(2, 20) * DAY;
  if (style === 'logs') return rng.logUniform(1, 7) * DAY;
  return style === 'incident' ? rng.logUniform(1, 30) * DAY : rng.logUniform(1, 100) * HOUR;
}

function planSlowAttack(rng: SeededRandom, site: Site, length: number): attacks.Campaign[] {
  const start = START + rng.uniform(0.1, 0.6) * length;
  const campaign = new attacks.Campaign(rng, site, 'campaign-0', start, rng.logUniform(12, 36) * HOUR);
  attacks.intrude(campaign);
  return [campaign];
}

function planAttacks(rng: SeededRandom, site: Site, length: number, style: Style): attacks.Campaign[] {
  const campaigns: attacks.Campaign[] = [];
  function launch(pace: number, start = rng.uniform(0.02, 0.8) * length): attacks.Campaign {
    campaigns.push(new attacks.Campaign(rng, site, `campaign-${campaigns.length}`, START + start, pace));
    return campaigns[campaigns.length - 1];
  }
  const pickPace = (): number =>
    rng.logUniform(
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
  for (let left = rng.pick(style === 'incident' ? [1, 1, 1, 1, 2, 3] : [1, 1, 1, 1, 2]); left > 0; left--) {
    const attack = rng.pick(likely);
    attack(launch(attack === intrude ? pickPace() : rng.logUniform(0.3, 15) * MINUTE));
  }
  if (style !== 'plant') return campaigns;

  const [{ events, time: finish }] = campaigns;
  if (rng.chance(0.08)) {
    const later = finish - events[0].time + rng.uniform(0.5, 1.5) * DAY;
    events.push(...events.map((event) => ({ ...event, time: event.time + later })));
  }
  const beacon = events.find(({ action }) => action === 'beacon');
  if (beacon && rng.chance(0.15)) {
    const interval = rng.logUniform(1, 8) * HOUR;
    for (let time = beacon.time + interval; time < START + length; time += interval) events.push({ ...beacon, time });
  }
  if (rng.chance(0.08)) attacks.keepImplant(launch(MINUTE, 0), START + length);
  if (rng.chance(0.08)) sweepSite(launch(2 * MINUTE, events[0].time - START));
  if (rng.chance(0.12)) attacks.scanForWeaknesses(launch(MINUTE, events[0].time - START - rng.uniform(0, HOUR)));
  return campaigns;
}

function chooseSensors(rng: SeededRandom, site: Site, style: Style, attackStart: number): Sensors {
  const views = {
    plant: ['both'],
    logs: ['hosts'],
    endpoint: ['both', 'hosts'],
    perimeter: ['network'],
    incident: ['both', 'both', 'hosts'],
  } as const;
  return {
    view: rng.pick(views[style]),
    echo: rng.pick({ plant: [0, 0, 0, 0.5], incident: [0, 0, 0, 1, 3] }[style as string] ?? [0, 1, 2, 4]),
    unnamed: rng.pick(style === 'incident' ? [0, 0, 0.2, 1] : [0, 0, 0.1, 0.3, 0.5, 1]),
    hasSeverity: rng.chance(style === 'logs' || style === 'perimeter' ? 0.5 : 0.95),
    hasEntities: rng.chance(style === 'endpoint' || style === 'incident' ? 0.6 : 0.15),
    skew: rng.chance(0.1) ? rng.uniform(-12, 12) * MINUTE : 0,
    proxy: rng.chance(0.1) ? site.pickDevice('portal').name : undefined,
    floorFrom: rng.chance(0.1) ? attackStart - HOUR : 0,
  };
}

function writeInventory(rng: SeededRandom, site: Site, style: Style): string | undefined {
  if (!rng.chance(style === 'plant' ? 0.85 : 0.45)) return undefined;
  const stale = rng.pick([0, 0, 0, 0.05, 0.2]);
  const isFull = style === 'plant' || rng.chance(0.5);
  const missing = rng.pick([0, 0, 0, 0.1, 0.3]);
  const listed = site.devices.filter(() => !rng.chance(missing));
  const rows = listed.map((device) => {
    const { type, os, ports } = rng.chance(stale) ? rng.pick(site.devices) : device;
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
