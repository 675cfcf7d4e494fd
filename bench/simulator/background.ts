// What a site's sensors raise when nobody attacks it. Each site has its own selection, at its own rates.
import { DAY, HOUR, MINUTE, SECOND, type Period } from '../../src/model/time';
import { ACTIONS, type ActionName, type SiteEvent } from './actions';
import type { SeededRandom } from './seeded-random';
import { isWindows, type Site } from './site';

const MILD_ALARMS: ActionName[] = ['script', 'persist', 'elevate', 'discover'];
const HOST_ALARMS: ActionName[] = [...MILD_ALARMS, 'dump', 'clearLog', 'ransom'];
const OUTBOUND_ALARMS: ActionName[] = ['beacon', 'download', 'exfiltrate', 'flood'];

/** `volume` scales every rate. */
export function simulateBackground(rng: SeededRandom, site: Site, period: Period, volume: number): SiteEvent[] {
  const events: SiteEvent[] = [];
  const days = (period.end - period.start) / DAY;
  const windows = site.devices.filter(isWindows);
  const pickWording = (action: ActionName): number => rng.integer(0, ACTIONS[action].wordings.length - 1);
  const add = (
    time: number,
    action: ActionName,
    source: string | undefined,
    target: string,
    more?: Partial<SiteEvent>,
  ): void => {
    events.push({ time, action, source, target, ...more });
  };
  function scheduleAtRandom(perDay: number, emit: (time: number) => void): void {
    for (let left = rng.poisson(perDay * days * volume); left > 0; left--) emit(rng.uniform(period.start, period.end));
  }
  function scheduleDaily(emit: (time: number) => void): void {
    const first = period.start - rng.uniform(0, DAY);
    for (let time = first; time < period.end; time += DAY) emit(time + rng.uniform(0, 5 * MINUTE));
  }
  function repeat(low: number, high: number, make: () => void): void {
    for (let left = rng.integer(low, high); left > 0; left--) make();
  }

  // Chatter between fixed pairs, and on most hosts.
  repeat(1, 5, () => {
    const wording = pickWording('chatter');
    const source = site.pickDevice('linux', 'server');
    const rate = rng.logUniform(1, 20);
    for (const target of rng.sample(site.hosts, rng.integer(1, 10)))
      scheduleAtRandom(rate, (time) => add(time, 'chatter', source.name, target.name, { wording }));
  });
  repeat(2, 6, () => {
    const action = rng.pick<ActionName>(['browse', 'routine', 'routine', 'chatter']);
    const wording = pickWording(action);
    const rate = rng.logUniform(0.2, 5);
    const roams = rng.chance(0.4);
    for (const { name } of rng.sample(site.hosts, rng.integer(3, 40))) {
      const peer = action === 'browse' ? site.pickExternalAddress() : site.pickDevice('linux', 'server').name;
      scheduleAtRandom(rate, (time) => {
        if (action === 'routine') add(time, action, undefined, name, { wording });
        else add(time, action, name, roams ? site.pickExternalAddress() : peer, { wording });
      });
    }
  });

  // The internet.
  for (const action of rng.sample<ActionName>(
    ['scan', 'spray', 'webExploit', 'webScan', 'sshGuess'],
    rng.integer(0, 4),
  ))
    scheduleAtRandom(rng.logUniform(3, 60), (time) =>
      add(time, action, site.pickExternalAddress(), site.pickDevice('portal').name, { alerts: rng.integer(1, 12) }),
    );
  if (rng.chance(0.7))
    scheduleAtRandom(rng.logUniform(1, 10), (time) =>
      add(time, 'phish', site.pickExternalAddress(), site.pickDevice('desk').name),
    );

  // Alarming rules that keep misfiring on a few devices, and those that misfire once.
  for (const action of rng.sample([...HOST_ALARMS, 'usb' as const], rng.integer(2, 8))) {
    for (const { name } of rng.sample(windows, rng.integer(1, 7)))
      scheduleAtRandom(rng.logUniform(0.3, 4), (time) => add(time, action, undefined, name));
  }
  for (const action of rng.sample(OUTBOUND_ALARMS, rng.integer(0, 4))) {
    for (const { name } of rng.sample(site.hosts, rng.integer(1, 2))) {
      const peer = site.pickExternalAddress();
      scheduleAtRandom(rng.logUniform(0.7, 4), (time) => add(time, action, name, peer));
    }
  }
  scheduleAtRandom(rng.logUniform(0.2, 4), (time) =>
    add(time, rng.pick(rng.chance(0.8) ? MILD_ALARMS : HOST_ALARMS), undefined, rng.pick(windows).name),
  );
  scheduleAtRandom(rng.logUniform(0.3, 6), (time) => {
    // A rule that matches by accident mostly does so where its threat could not work.
    const [action, targets] = rng.pick<[ActionName, typeof windows]>([
      ['smbExploit', site.listDevices('linux', 'gadget', 'portal')],
      ['defaultLogin', windows],
      ['stop', site.listDevices('desk')],
      ['reprogram', site.listDevices('desk')],
    ]);
    add(time, action, rng.pick(site.hosts).name, rng.pick(targets).name);
  });

  // Badly tuned rules, which fire between any two machines.
  if (rng.chance(0.15)) {
    const hosts = rng.sample(site.hosts, rng.integer(10, 60));
    const actions = rng.sample<ActionName>(
      ['overflow', 'webExploit', 'chatter', 'remoteService', 'sshLogin', 'scan'],
      4,
    );
    scheduleAtRandom(rng.logUniform(1, 15) * hosts.length, (time) => {
      const action = rng.pick(actions);
      add(time, action, rng.pick(hosts).name, rng.pick(site.hosts).name, { wording: pickWording(action) });
    });
  }

  // Anomaly detectors: a long tail of rare alerts, which come in clusters.
  if (rng.chance(0.5)) {
    for (const { name } of rng.sample(site.hosts, rng.integer(2, 10))) {
      const learning = period.start + rng.uniform(0, DAY / 2);
      repeat(0, rng.pick([0, 0, 4]), () =>
        add(learning + rng.exponential(MINUTE), 'anomaly', undefined, name, { wording: pickWording('anomaly') }),
      );
      scheduleAtRandom(rng.logUniform(0.2, 6), (time) =>
        repeat(1, rng.pick([1, 1, 2, 6]), () =>
          add(time + rng.exponential(5 * SECOND), 'anomaly', undefined, name, { wording: pickWording('anomaly') }),
        ),
      );
    }
  }

  // Administrators.
  if (rng.chance(0.6)) {
    const scanner = site.pickDevice('linux').name;
    const actions = rng.sample<ActionName>(['scan', 'smbExploit', 'webExploit', 'sshGuess'], rng.integer(1, 3));
    const targets = rng.sample(site.hosts, rng.integer(10, 80));
    const pace = rng.logUniform(2, 60) * SECOND;
    scheduleDaily((time) =>
      targets.forEach(({ name }, i) => actions.forEach((action) => add(time + i * pace, action, scanner, name))),
    );
  }
  const admin = site.pickDevice('desk').name;
  scheduleAtRandom(rng.logUniform(0.3, 3), (time) => {
    const { name } = rng.pick(windows);
    add(time, rng.pick(['remoteService', 'remoteDesktop']), admin, name, { account: 'admin' });
    if (rng.chance(0.3))
      add(time + rng.exponential(3 * MINUTE), rng.pick(['script', 'persist', 'elevate']), undefined, name, {
        account: 'admin',
      });
  });
  if (rng.chance(0.5)) {
    // A rollout, or a logon script, does the same on many hosts at once.
    const start = rng.uniform(period.start, period.end);
    const spread = rng.logUniform(1, 60) * MINUTE;
    const actions = rng.sample<ActionName>(['script', 'persist', 'discover', 'anomaly'], rng.integer(1, 3));
    const wordings = actions.map(pickWording);
    for (const { name } of rng.sample(windows, rng.integer(3, 30))) {
      const time = start + rng.uniform(0, spread);
      actions.forEach((action, i) =>
        add(time + i * SECOND, action, undefined, name, { wording: wordings[i], account: 'system' }),
      );
    }
  }
  if (!site.hasPlant) return events;

  // The plant's own traffic, and its maintenance.
  const faults = rng.logUniform(2, 25);
  const writes = rng.logUniform(1, 8);
  const master = site.pickDevice('scada').name;
  for (const plc of site.listDevices('plc')) {
    const hmi = rng.pick(site.listDevices('hmi').filter(({ zone }) => zone === plc.zone)).name;
    scheduleAtRandom(faults, (time) => add(time, 'exception', hmi, plc.name));
    const writer = rng.pick([hmi, master, undefined]);
    if (writer) scheduleAtRandom(writes, (time) => add(time, 'write', writer, plc.name));
    scheduleAtRandom(0.5, (time) => add(time, 'identify', master, plc.name));
  }
  scheduleAtRandom(rng.logUniform(0.5, 3), (time) => {
    const path = [
      site.pickDevice('portal'),
      ...rng.sample(site.listDevices('jump'), 1),
      site.pickDevice('station', 'station', 'scada'),
    ];
    for (let hop = 1; hop < path.length; hop++)
      add((time += rng.exponential(4 * MINUTE)), 'remoteDesktop', path[hop - 1].name, path[hop].name, {
        account: 'integrator',
      });
    const station = path[path.length - 1];
    const plc = site.pickDevice('plc').name;
    if (station.role !== 'station') return;
    if (rng.chance(0.4)) add((time += rng.exponential(HOUR / 4)), 'upload', station.name, plc);
    if (rng.chance(0.5)) add(time + rng.exponential(HOUR / 4), 'reprogram', station.name, plc);
  });
  return events;
}
