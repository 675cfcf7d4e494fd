// Attacks on a simulated site.
import { HOUR, MINUTE, SECOND } from '../../src/model/time';
import { ACTIONS, type ActionName, type SiteEvent } from './actions';
import type { SeededRandom } from './seeded-random';
import { isWindows, type Site, type SiteDevice } from './site';

/** Writes one campaign's events, each a random delay after the last. */
export class Campaign {
  readonly events: SiteEvent[] = [];
  /** The events by which it moved from one device to another that then acts. */
  readonly hops: SiteEvent[] = [];
  private readonly account: string;
  private readonly file: string;

  constructor(
    readonly rng: SeededRandom,
    readonly site: Site,
    private readonly name: string,
    public time: number,
    /** The mean delay between steps. */
    readonly pace: number,
  ) {
    this.account = `user${rng.integer(1, 60)}`;
    this.file = `tool${rng.integer(1, 9999)}.exe`;
  }

  act(action: ActionName, source: string | undefined, target: string, more?: Partial<SiteEvent>): SiteEvent {
    const { rng, name, account, events } = this;
    const step = `${name}.${events.length}-${action === 'write' ? 'modbus_write' : action}`;
    const file = rng.chance(0.4) ? this.file : undefined;
    const event = {
      time: (this.time += rng.exponential(this.pace)),
      action,
      source,
      target,
      campaign: name,
      step,
      account,
      file,
      ...more,
    };
    events.push(event);
    return event;
  }

  /** One step against many targets. */
  sweep(action: ActionName, source: string, targets: SiteDevice[], more?: Partial<SiteEvent>): void {
    const first = this.act(action, source, targets[0].name, more);
    const pace = this.rng.logUniform(0.1, 40) * SECOND;
    targets
      .slice(1)
      .forEach(({ name }, i) => this.events.push({ ...first, target: name, time: first.time + (i + 1) * pace }));
  }
}

function chooseActions(rng: SeededRandom, device: SiteDevice): ActionName[] {
  const choices: ActionName[] = isWindows(device)
    ? ['script', 'dump', 'persist', 'beacon', rng.pick<ActionName>(['discover', 'elevate', 'tool', 'script', 'dump'])]
    : ['download', 'beacon', rng.pick<ActionName>(['elevate', 'download'])];
  return [...new Set(rng.sample(choices, rng.pick([1, 1, 2, 2, 3])))];
}

function establishFoothold(
  campaign: Campaign,
  device: SiteDevice,
  server: string,
  acts: readonly ActionName[] = chooseActions(campaign.rng, device),
): void {
  for (const action of acts) {
    if (ACTIONS[action].port) campaign.act(action, device.name, server);
    else campaign.act(action, undefined, device.name);
  }
}

function breakIn(campaign: Campaign): SiteDevice {
  const { rng, site } = campaign;
  const way = rng.pick(['phish', 'phish', 'spray', 'webExploit', 'webExploit', 'sshGuess', 'usb', 'unseen'] as const);
  const device = ['phish', 'usb', 'unseen'].includes(way)
    ? site.pickDevice('desk')
    : site.pickDevice('portal', 'portal', 'linux');
  const attacker = site.pickExternalAddress();
  if (way === 'webExploit' && rng.chance(0.4)) {
    campaign.sweep('scan', attacker, rng.sample(site.listDevices('portal', 'linux'), rng.integer(1, 8)));
    campaign.act('webScan', attacker, device.name, { alerts: rng.integer(20, 200) });
  }
  if (way !== 'unseen') campaign.act(way, way === 'usb' ? undefined : attacker, device.name, { account: undefined });
  return device;
}

/** In from outside, from device to device towards the plant or the data, and then the damage. */
export function intrude(campaign: Campaign): void {
  const { rng, site } = campaign;
  const server = site.pickExternalAddress();
  const footholds = [breakIn(campaign)];
  establishFoothold(campaign, footholds[0], server);
  for (let left = rng.integer(0, 5); left > 0; left--) {
    const from = rng.chance(0.75) ? footholds[footholds.length - 1] : rng.pick(footholds);
    const fresh = site.hosts.filter((device) => !footholds.includes(device));
    if (!fresh.length) break;
    const near = fresh.filter(
      ({ level, role }) =>
        Math.abs(level - from.level) <= (from.level === 3.5 ? 0.5 : 0.6) + Number(from.level <= 3) && role !== 'desk',
    );
    const deeper = near.filter(({ level }) => level < from.level);
    const next = rng.pick(
      [deeper, deeper, near, near, near, fresh].filter(({ length }) => length).map((list) => rng.pick(list)),
    );
    if (rng.chance(0.4))
      campaign.sweep('scan', from.name, [
        rng.chance(0.5) ? next : rng.pick(fresh),
        ...rng.sample(fresh, rng.pick([0, 0, 0, 10])),
      ]);
    const means: ActionName[] = isWindows(next)
      ? ['remoteService', 'remoteDesktop', 'smbExploit']
      : ['sshGuess', 'sshLogin', next.role === 'gadget' ? 'defaultLogin' : 'sshGuess'];
    const way = rng.pick(means);
    const isLast = left === 1 && isWindows(next) && rng.chance(0.25);
    const acts = isLast ? (['ransom'] as const) : chooseActions(rng, next);
    // What works on one device is often tried on its like.
    const similarDevices = fresh.filter((device) => device !== next && device.role === next.role);
    for (const device of [next, ...rng.sample(similarDevices, rng.pick([0, 0, 0, 0, 1, 2]))]) {
      campaign.hops.push(campaign.act(way, from.name, device.name));
      footholds.push(device);
      establishFoothold(campaign, device, server, acts);
    }
    if (isLast) return;
  }

  const last = footholds[footholds.length - 1];
  if (site.hasPlant && last.level <= 3 && rng.chance(0.8)) {
    const plc = site.pickDevice('plc').name;
    const actions = rng.pick<ActionName[]>([
      ['upload', 'reprogram'],
      ['stop'],
      ['write', 'write'],
      ['identify', 'write', 'stop'],
    ]);
    for (const action of actions)
      campaign.act(action, last.name, action === 'write' ? site.pickDevice('plc').name : plc);
  } else if (isWindows(last) && rng.chance(0.5)) campaign.act('ransom', undefined, last.name);
  else if (rng.chance(0.8)) campaign.act('exfiltrate', last.name, server);
  else for (const { name } of footholds.slice(-2)) campaign.act('flood', name, server, { alerts: 20 });
  if (isWindows(last) && rng.chance(0.3)) campaign.act('clearLog', undefined, last.name);
}

/** An outsider breaks into several servers, one after the other, and each calls back. */
export function buildBotnet(campaign: Campaign): void {
  const { rng, site } = campaign;
  const attacker = site.pickExternalAddress();
  const victims = rng.sample(site.listDevices('linux', 'portal'), rng.integer(2, 4));
  if (rng.chance(0.7))
    campaign.sweep('scan', attacker, rng.sample(site.listDevices('linux', 'portal'), rng.integer(1, 6)));
  const way = rng.pick(['overflow', 'webExploit', 'defaultLogin'] as const);
  campaign.hops.push(...victims.map(({ name }) => campaign.act(way, attacker, name)).slice(1));
  const call = rng.pick(['download', 'beacon', 'sshLogin'] as const);
  for (const { name } of victims) campaign.act(call, name, attacker);
  const target = site.pickExternalAddress();
  for (const { name } of victims) campaign.act(rng.pick(['flood', 'implant']), name, target);
}

/** Unknown machines on the site's own network try everything on everything. */
export function sweepSite(campaign: Campaign): void {
  const { rng, site } = campaign;
  const attackers = Array.from({ length: rng.integer(1, 3) }, () => site.pickUnlistedAddress());
  for (let left = rng.integer(3, 12); left > 0; left--) {
    const action = rng.pick(['scan', 'scan', 'webScan', 'sshGuess', 'webExploit', 'smbExploit'] as const);
    const wording = rng.integer(0, ACTIONS[action].wordings.length - 1);
    campaign.sweep(action, rng.pick(attackers), rng.sample(site.hosts, Math.ceil(rng.logUniform(1, 40))), {
      wording,
      account: undefined,
    });
  }
}

/** A vulnerability scanner that nobody announced tries the same few things on each device in turn. */
export function scanForWeaknesses(campaign: Campaign): void {
  const { rng, site } = campaign;
  const scanner = site.pickUnlistedAddress();
  const others = rng.sample<ActionName>(['scan', 'chatter', 'webScan', 'sshGuess', 'webExploit'], rng.integer(1, 4));
  const actions: ActionName[] = [...others, 'smbExploit'];
  const pace = rng.logUniform(5 * SECOND, 20 * MINUTE);
  const first = campaign.act('scan', scanner, site.hosts[0].name, { account: undefined, file: undefined });
  rng.sample(site.hosts, rng.integer(20, 100)).forEach(({ name }, i) => {
    const time = first.time + (i + 1) * pace;
    actions.forEach((action, j) => campaign.events.push({ ...first, action, target: name, time: time + j * SECOND }));
  });
}

export function spreadWorm(campaign: Campaign): void {
  const { rng, site } = campaign;
  const victims = rng.sample(site.devices.filter(isWindows), rng.integer(8, 60));
  victims.forEach(({ name }, i) => {
    if (i) campaign.act('smbExploit', victims[rng.integer(i >> 2, i - 1)].name, name, { step: 'spread' });
    campaign.act('ransom', undefined, name, { step: 'ransom' });
  });
}

export function commandController(campaign: Campaign): void {
  const { rng, site } = campaign;
  const attacker = rng.chance(0.6) ? site.pickUnlistedAddress() : site.pickDevice('desk').name;
  const plc = site.pickDevice('plc').name;
  if (rng.chance(0.5)) campaign.act('identify', attacker, plc);
  for (let left = rng.integer(3, 40); left > 0; left--)
    campaign.act('rogueWrite', attacker, plc, { alerts: rng.integer(1, 30) });
}

/** Alerts about an account, which name no device. */
export function takeOverAccount(campaign: Campaign): void {
  const { rng, site } = campaign;
  const attacker = site.pickExternalAddress();
  if (rng.chance(0.7)) campaign.act('phish', undefined, '');
  for (const action of ['signIn', 'mailRule'] as const) {
    for (const wording of rng.sample([0, 1, 2, 3], rng.integer(1, 3)))
      campaign.act(action, rng.chance(0.7) ? attacker : undefined, '', { wording });
  }
  if (rng.chance(0.5)) establishFoothold(campaign, site.pickDevice('desk', 'server'), attacker);
}

/** Named malware that has called home since before the export began. */
export function keepImplant(campaign: Campaign, until: number): void {
  const { rng, site } = campaign;
  const first = campaign.act('implant', site.pickDevice('desk').name, site.pickExternalAddress());
  const interval = rng.logUniform(10 * MINUTE, 6 * HOUR);
  for (let time = first.time + interval; time < until; time += interval) campaign.events.push({ ...first, time });
}
