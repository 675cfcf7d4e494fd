// What a site's sensors raise when nobody attacks it. Each site has its own selection, at its own rates.
import { DAY, HOUR, MINUTE, SECOND, type Period } from '../../src/model/time';
import { ACTIONS, type ActionName, type SiteEvent } from './actions';
import type { Dice } from './dice';
import { isWindows, type Site } from './site';

const MILD_ALARMS: ActionName[] = ['script', 'persist', 'elevate', 'discover'];
const HOST_ALARMS: ActionName[] = [...MILD_ALARMS, 'dump', 'clearLog', 'ransom'];
const OUTBOUND_ALARMS: ActionName[] = ['beacon', 'download', 'exfiltrate', 'flood'];

/** `volume` scales every rate. */
export function simulateBackground(dice: Dice, site: Site, period: Period, volume: number): SiteEvent[] {
  const events: SiteEvent[] = [];
  const days = (period.end - period.start) / DAY;
  const windows = site.devices.filter(isWindows);
  const anyWording = (action: ActionName): number => dice.integer(0, ACTIONS[action].wordings.length - 1);
  const add = (
    time: number,
    action: ActionName,
    source: string | undefined,
    target: string,
    more?: Partial<SiteEvent>,
  ): void => {
    events.push({ time, action, source, target, ...more });
  };
  function atRandom(perDay: number, happen: (time: number) => void): void {
    for (let left = dice.count(perDay * days * volume); left > 0; left--)
      happen(dice.between(period.start, period.end));
  }
  function daily(happen: (time: number) => void): void {
    const first = period.start - dice.between(0, DAY);
    for (let time = first; time < period.end; time += DAY) happen(time + dice.between(0, 5 * MINUTE));
  }
  function repeat(low: number, high: number, make: () => void): void {
    for (let left = dice.integer(low, high); left > 0; left--) make();
  }

  // Chatter between fixed pairs, and on most hosts.
  repeat(1, 5, () => {
    const [wording, source, rate] = [anyWording('chatter'), site.any('linux', 'server'), dice.scale(1, 20)];
    for (const target of dice.some(site.hosts, dice.integer(1, 10)))
      atRandom(rate, (time) => add(time, 'chatter', source.name, target.name, { wording }));
  });
  repeat(2, 6, () => {
    const action = dice.pick<ActionName>(['browse', 'routine', 'routine', 'chatter']);
    const [wording, rate, roams] = [anyWording(action), dice.scale(0.2, 5), dice.chance(0.4)];
    for (const { name } of dice.some(site.hosts, dice.integer(3, 40))) {
      const peer = action === 'browse' ? site.outsider() : site.any('linux', 'server').name;
      atRandom(rate, (time) => {
        if (action === 'routine') add(time, action, undefined, name, { wording });
        else add(time, action, name, roams ? site.outsider() : peer, { wording });
      });
    }
  });

  // The internet.
  for (const action of dice.some<ActionName>(
    ['scan', 'spray', 'webExploit', 'webScan', 'sshGuess'],
    dice.integer(0, 4),
  ))
    atRandom(dice.scale(3, 60), (time) =>
      add(time, action, site.outsider(), site.any('portal').name, { alerts: dice.integer(1, 12) }),
    );
  if (dice.chance(0.7))
    atRandom(dice.scale(1, 10), (time) => add(time, 'phish', site.outsider(), site.any('desk').name));

  // Alarming rules that keep misfiring on a few devices, and those that misfire once.
  for (const action of dice.some([...HOST_ALARMS, 'usb' as const], dice.integer(2, 8))) {
    for (const { name } of dice.some(windows, dice.integer(1, 7)))
      atRandom(dice.scale(0.3, 4), (time) => add(time, action, undefined, name));
  }
  for (const action of dice.some(OUTBOUND_ALARMS, dice.integer(0, 4))) {
    for (const { name } of dice.some(site.hosts, dice.integer(1, 2))) {
      const peer = site.outsider();
      atRandom(dice.scale(0.7, 4), (time) => add(time, action, name, peer));
    }
  }
  atRandom(dice.scale(0.2, 4), (time) =>
    add(time, dice.pick(dice.chance(0.8) ? MILD_ALARMS : HOST_ALARMS), undefined, dice.pick(windows).name),
  );
  atRandom(dice.scale(0.3, 6), (time) => {
    // A rule that matches by accident mostly does so where its threat could not work.
    const [action, targets] = dice.pick<[ActionName, typeof windows]>([
      ['smbExploit', site.all('linux', 'gadget', 'portal')],
      ['defaultLogin', windows],
      ['stop', site.all('desk')],
      ['reprogram', site.all('desk')],
    ]);
    add(time, action, dice.pick(site.hosts).name, dice.pick(targets).name);
  });

  // Badly tuned rules, which fire between any two machines.
  if (dice.chance(0.15)) {
    const hosts = dice.some(site.hosts, dice.integer(10, 60));
    const actions = dice.some<ActionName>(
      ['overflow', 'webExploit', 'chatter', 'remoteService', 'sshLogin', 'scan'],
      4,
    );
    atRandom(dice.scale(1, 15) * hosts.length, (time) => {
      const action = dice.pick(actions);
      add(time, action, dice.pick(hosts).name, dice.pick(site.hosts).name, { wording: anyWording(action) });
    });
  }

  // Anomaly detectors: a long tail of rare alerts, which come in clusters.
  if (dice.chance(0.5)) {
    for (const { name } of dice.some(site.hosts, dice.integer(2, 10))) {
      const learning = period.start + dice.between(0, DAY / 2);
      repeat(0, dice.pick([0, 0, 4]), () =>
        add(learning + dice.delay(MINUTE), 'anomaly', undefined, name, { wording: anyWording('anomaly') }),
      );
      atRandom(dice.scale(0.2, 6), (time) =>
        repeat(1, dice.pick([1, 1, 2, 6]), () =>
          add(time + dice.delay(5 * SECOND), 'anomaly', undefined, name, { wording: anyWording('anomaly') }),
        ),
      );
    }
  }

  // Administrators.
  if (dice.chance(0.6)) {
    const scanner = site.any('linux').name;
    const actions = dice.some<ActionName>(['scan', 'smbExploit', 'webExploit', 'sshGuess'], dice.integer(1, 3));
    const [targets, pace] = [dice.some(site.hosts, dice.integer(10, 80)), dice.scale(2, 60) * SECOND];
    daily((time) =>
      targets.forEach(({ name }, i) => actions.forEach((action) => add(time + i * pace, action, scanner, name))),
    );
  }
  const admin = site.any('desk').name;
  atRandom(dice.scale(0.3, 3), (time) => {
    const { name } = dice.pick(windows);
    add(time, dice.pick(['remoteService', 'remoteDesktop']), admin, name, { account: 'admin' });
    if (dice.chance(0.3))
      add(time + dice.delay(3 * MINUTE), dice.pick(['script', 'persist', 'elevate']), undefined, name, {
        account: 'admin',
      });
  });
  if (dice.chance(0.5)) {
    // A rollout, or a logon script, does the same on many hosts at once.
    const [start, spread] = [dice.between(period.start, period.end), dice.scale(1, 60) * MINUTE];
    const actions = dice.some<ActionName>(['script', 'persist', 'discover', 'anomaly'], dice.integer(1, 3));
    const wordings = actions.map(anyWording);
    for (const { name } of dice.some(windows, dice.integer(3, 30))) {
      const time = start + dice.between(0, spread);
      actions.forEach((action, i) =>
        add(time + i * SECOND, action, undefined, name, { wording: wordings[i], account: 'system' }),
      );
    }
  }
  if (!site.hasPlant) return events;

  // The plant's own traffic, and its maintenance.
  const [faults, writes] = [dice.scale(2, 25), dice.scale(1, 8)];
  const master = site.any('scada').name;
  for (const plc of site.all('plc')) {
    const hmi = dice.pick(site.all('hmi').filter(({ zone }) => zone === plc.zone)).name;
    atRandom(faults, (time) => add(time, 'exception', hmi, plc.name));
    const writer = dice.pick([hmi, master, undefined]);
    if (writer) atRandom(writes, (time) => add(time, 'write', writer, plc.name));
    atRandom(0.5, (time) => add(time, 'identify', master, plc.name));
  }
  atRandom(dice.scale(0.5, 3), (time) => {
    const path = [site.any('portal'), ...dice.some(site.all('jump'), 1), site.any('station', 'station', 'scada')];
    for (let hop = 1; hop < path.length; hop++)
      add((time += dice.delay(4 * MINUTE)), 'remoteDesktop', path[hop - 1].name, path[hop].name, {
        account: 'integrator',
      });
    const [station, plc] = [path[path.length - 1], site.any('plc').name];
    if (station.role !== 'station') return;
    if (dice.chance(0.4)) add((time += dice.delay(HOUR / 4)), 'upload', station.name, plc);
    if (dice.chance(0.5)) add(time + dice.delay(HOUR / 4), 'reprogram', station.name, plc);
  });
  return events;
}
