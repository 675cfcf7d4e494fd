// Harmless things that are no habit, and so look more like an attack than the rest of the background does.
import { range } from 'd3';
import { DAY, HOUR, MINUTE, SECOND, type Period } from '../../src/model/time';
import { ACTIONS, type ActionName, type SiteEvent } from './actions';
import type { SeededRandom } from './seeded-random';
import { isWindows, type Site } from './site';

/** A large rule set has a rule for each product, so most of its signatures are rare. */
const PRODUCTS =
  `Alder Aspen Beech Birch Cedar Cypress Elm Fir Hazel Holly Juniper Larch Linden Maple Oak Olive Pine Poplar
  Rowan Spruce Walnut Willow Yew`.split(/\s+/);

type Nuisance = (rng: SeededRandom, site: Site, period: Period) => SiteEvent[];

const pickWording = (rng: SeededRandom, action: ActionName): number =>
  rng.integer(0, ACTIONS[action].wordings.length - 1);

const pickTimes = (rng: SeededRandom, { start, end }: Period, perDay: number): number[] =>
  Array.from({ length: rng.poisson((perDay * (end - start)) / DAY) }, () => rng.uniform(start, end));

/** A visitor's laptop, or a machine that is just put to use, looks around and chatters. */
const simulateNewcomers: Nuisance = (rng, site, period) =>
  Array.from({ length: rng.integer(1, 3) }).flatMap(() => {
    const source = rng.chance(0.7) ? site.pickUnlistedAddress() : site.pickDevice('desk', 'server').name;
    const start = rng.uniform(period.start, period.end);
    const end = Math.min(period.end, start + rng.logUniform(HOUR, 2 * DAY));
    const peers = rng.sample(site.hosts, rng.integer(2, 12));
    const habits = Array.from({ length: rng.integer(2, 6) }, () => {
      const action = rng.pick<ActionName>(['chatter', 'chatter', 'browse', 'lookAround']);
      return { action, wording: pickWording(rng, action), product: rng.pick([undefined, ...PRODUCTS]) };
    });
    return Array.from({ length: Math.ceil(rng.logUniform(4, 60)) }, () => ({
      ...rng.pick(habits),
      time: rng.uniform(start, end),
      source,
      target: rng.pick(peers).name,
    }));
  });

/** Each of many addresses tries a few exploits on a portal, and goes away. */
const simulateOpportunists: Nuisance = (rng, site, period) =>
  pickTimes(rng, period, rng.logUniform(1, 20)).flatMap((time) => {
    const source = site.pickExternalAddress();
    const target = site.pickDevice('portal').name;
    const pace = rng.logUniform(SECOND, 3 * MINUTE);
    return Array.from({ length: rng.integer(1, 7) }, () => {
      const action = rng.pick<ActionName>(['webExploit', 'webExploit', 'webExploit', 'webScan', 'scan', 'spray']);
      time += rng.exponential(pace);
      return { time, action, source, target, wording: pickWording(rng, action), product: rng.pick(PRODUCTS) };
    });
  });

/** Mild rules, each of which fires seldom and anywhere. */
const simulateLongTail: Nuisance = (rng, site, period) =>
  pickTimes(rng, period, rng.logUniform(0.05, 1) * site.hosts.length).map((time) => {
    const action = rng.pick<ActionName>(['chatter', 'chatter', 'chatter', 'browse', 'oddTraffic', 'oddTraffic']);
    const [source, target] = rng.sample(site.hosts, 2).map(({ name }) => name);
    return { time, action, source, target, wording: pickWording(rng, action), product: rng.pick(PRODUCTS) };
  });

const ALARMS: ActionName[] = ['script', 'dump', 'persist', 'elevate', 'clearLog', 'ransom', 'beacon', 'download'];
const NETWORK_ALARMS: ActionName[] = ['smbExploit', 'overflow', 'webExploit', 'remoteService', 'sshGuess', 'scan'];

/** Alarming rules that misfire seldom on each host. A large site still sees them all day, each time somewhere new. */
export const simulateMisfires: Nuisance = (rng, site, period) => {
  const hosts = site.devices.filter(isWindows);
  return Array.from({ length: rng.integer(3, 15) }).flatMap(() => {
    const action = rng.pick([...ALARMS, ...NETWORK_ALARMS]);
    // Some are the very rules that an attack raises.
    const wording = rng.chance(0.3) ? 0 : pickWording(rng, action);
    return pickTimes(rng, period, rng.logUniform(0.005, 0.3) * hosts.length).map((time) => {
      const { name } = rng.pick(hosts);
      if (!ACTIONS[action].port) return { time, action, wording, target: name };
      const target = NETWORK_ALARMS.includes(action) ? rng.pick(site.hosts).name : site.pickExternalAddress();
      return { time, action, wording, source: name, target };
    });
  });
};

/** A tool is run again, or a sensor reports the same thing again, for some hours. Harmless things too. */
export function repeatSomeEvents(rng: SeededRandom, events: SiteEvent[]): SiteEvent[] {
  const attackShare = rng.uniform(0.3, 1);
  const interval = rng.logUniform(10 * MINUTE, 2 * HOUR);
  return events.flatMap((event) => {
    const isAlarming = event.wording === undefined && ACTIONS[event.action].port === undefined;
    if (!rng.chance(event.campaign ? attackShare : 0.2 * Number(isAlarming))) return [event];
    let { time } = event;
    return [event, ...range(rng.integer(1, 8)).map(() => ({ ...event, time: (time += rng.exponential(interval)) }))];
  });
}

export const simulateNuisances: Nuisance = (rng, site, period) =>
  [simulateNewcomers, simulateOpportunists, simulateLongTail]
    .filter(() => rng.chance(0.3))
    .flatMap((simulate) => simulate(rng, site, period));
