// Synthetic alerts for the sample plant: five days of noise, and one campaign with a hop that no sensor saw.
import { randomLcg } from 'd3';
import { DAY, HOUR, MINUTE, SECOND } from '../model/time';
import type { SampleDevice } from './plant';

export interface SampleAlert {
  time: number;
  signature: string;
  severity: string;
  /** A device's name or an outside address. Empty for an alert from the target's own sensor. */
  source: string;
  target: string;
  port?: number;
  isAttack: boolean;
}

type Threat = [signature: string, severity: string, port?: number];

const START = Date.UTC(2026, 4, 4);
const DAYS = 5;
export const MISSED_HOP = { source: 'jump', target: 'eng-02' };

const THREATS = {
  phish: ['Mail attachment with a macro', 'medium', 25],
  script: ['Word started an encoded PowerShell command', 'high'],
  beacon: ['Regular beacon to a newly registered domain', 'high', 443],
  dump: ['Credential dumping from LSASS', 'high'],
  scan: ['Port scan', 'medium'],
  psexec: ['Remote service created over SMB', 'high', 445],
  rdp: ['RDP logon', 'low', 3389],
  task: ['New scheduled task', 'medium'],
  upload: ['S7 program upload', 'medium', 102],
  stop: ['S7 CPU stop', 'critical', 102],
  download: ['S7 program download', 'high', 102],
  eternal: ['EternalBlue exploit attempt (CVE-2017-0144)', 'critical', 445],
  spray: ['Password spraying against the VPN portal', 'medium', 443],
  write: ['Modbus write single register', 'medium', 502],
  exception: ['Modbus exception response', 'low', 502],
  snmp: ['SNMP default community string', 'low', 161],
  browser: ['Outdated TLS version in use', 'low', 443],
  logon: ['Failed logon', 'low'],
  usb: ['USB storage connected', 'low'],
} satisfies Record<string, Threat>;

/** `withAttack: false` gives the same week with nothing in it. */
export function generateSampleAlerts(devices: SampleDevice[], seed = 1, withAttack = true): SampleAlert[] {
  const random = randomLcg(seed);
  const pick = <T>(items: T[]): T => items[Math.floor(random() * items.length)];
  const listDeviceNames = (pattern: RegExp): string[] =>
    devices.map(({ name }) => name).filter((name) => pattern.test(name));
  const desks = listDeviceNames(/^desk/);
  const controllers = listDeviceNames(/plc/);
  const drawOutsideAddress = (): string => `${pick(['192.0.2', '198.51.100'])}.${1 + Math.floor(random() * 250)}`;
  const drawTime = (): number => START + random() * DAYS * DAY;
  const drawOfficeTime = (): number => START + Math.floor(random() * DAYS) * DAY + (7 + 10 * random()) * HOUR;

  const alerts: SampleAlert[] = [];
  function addBurst(
    time: number,
    [signature, severity, port]: Threat,
    source: string,
    target: string,
    maxAlerts = 3,
    isAttack = false,
  ): void {
    for (let left = 1 + Math.floor(random() * maxAlerts); left > 0; left--, time += random() * 4 * SECOND) {
      alerts.push({ time: Math.round(time), signature, severity, source, target, port, isAttack });
    }
  }
  const repeat = (count: number, make: () => void): void => Array.from({ length: count }).forEach(make);

  repeat(900, () => {
    const plc = pick(controllers);
    addBurst(drawTime(), random() < 0.2 ? THREATS.write : THREATS.exception, plc.replace(/plc-.*/, 'hmi-01'), plc);
  });
  repeat(500, () => addBurst(drawTime(), THREATS.snmp, 'netmon', pick(listDeviceNames(/gw|hmi/))));
  repeat(450, () => addBurst(drawOfficeTime(), THREATS.browser, pick(desks), '198.51.100.252'));
  repeat(200, () => addBurst(drawOfficeTime(), THREATS.logon, '', pick(desks)));
  repeat(160, () => addBurst(drawTime(), THREATS.scan, drawOutsideAddress(), 'portal', 12));
  repeat(70, () => addBurst(drawTime(), THREATS.spray, drawOutsideAddress(), 'portal', 15));
  repeat(20, () => addBurst(drawOfficeTime(), THREATS.usb, '', pick(desks.slice(0, 3))));
  repeat(12, () => addBurst(drawOfficeTime(), THREATS.phish, drawOutsideAddress(), pick(desks), 1));
  repeat(14, () => addBurst(drawOfficeTime(), THREATS.task, '', pick(['files', 'desk-03'])));
  repeat(4, () => addBurst(drawTime(), THREATS.eternal, pick(desks), pick(listDeviceNames(/gw|netmon/))));
  for (let day = 0; day < DAYS; day++) {
    // The nightly vulnerability scan looks like an attack on every Windows machine.
    listDeviceNames(/desk|files|historian|eng/).forEach((target, i) => {
      const time = START + day * DAY + 1.5 * HOUR + i * 20 * SECOND;
      addBurst(time, THREATS.scan, 'scanner', target, 6);
      addBurst(time + 10 * SECOND, THREATS.eternal, 'scanner', target);
    });
    // So does the integrator's daily maintenance.
    const time = START + day * DAY + (8 + 6 * random()) * HOUR;
    const station = pick(['eng-01', 'eng-03']);
    addBurst(time, THREATS.rdp, 'portal', 'jump');
    addBurst(time + 4 * MINUTE, THREATS.rdp, 'jump', station);
    addBurst(time + 15 * MINUTE, day % 2 ? THREATS.download : THREATS.upload, station, pick(controllers));
  }

  const campaign: [Threat, source: string, target: string][] = [
    [THREATS.phish, '203.0.113.24', 'desk-17'],
    [THREATS.script, '', 'desk-17'],
    [THREATS.beacon, 'desk-17', '203.0.113.80'],
    [THREATS.dump, '', 'desk-17'],
    [THREATS.psexec, 'desk-17', 'dc'],
    [THREATS.dump, '', 'dc'],
    [THREATS.rdp, 'dc', 'jump'],
    [THREATS.task, '', 'jump'],
    [THREATS.beacon, MISSED_HOP.target, '203.0.113.80'],
    [THREATS.upload, MISSED_HOP.target, 'pasteur-plc-02'],
    [THREATS.stop, MISSED_HOP.target, 'pasteur-plc-02'],
    [THREATS.download, MISSED_HOP.target, 'pasteur-plc-02'],
  ];
  let time = START + 3 * DAY + 16 * HOUR;
  for (const [threat, source, target] of withAttack ? campaign : []) {
    time += (3 + 15 * random()) * MINUTE;
    addBurst(time, threat, source, target, 3, true);
  }
  return alerts.sort((a, b) => a.time - b.time);
}

/** Alerts of random threats between random devices, so that hardly any is a habit. */
export function generateUnrelatedAlerts(devices: SampleDevice[], count: number, seed: number): SampleAlert[] {
  const random = randomLcg(seed);
  const pick = <T>(items: T[]): T => items[Math.floor(random() * items.length)];
  const threats = Object.values<Threat>(THREATS);
  return Array.from({ length: count }, (_, i) => {
    const [signature, severity, port] = pick(threats);
    const time = Math.round(START + (i * DAYS * DAY) / count);
    return { time, signature, severity, source: pick(devices).name, target: pick(devices).name, port, isAttack: false };
  });
}
