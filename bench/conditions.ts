// Ordinary trouble that the corpus's plants lack, added to them. The fit never sees these cases.
import { range } from 'd3';
import { HOUR, MINUTE, SECOND } from '../src/model/time';
import type { LabelledCase } from './cases';
import { changePlant, type PlantChange } from './plant-changes';
import type { SeededRandom } from './simulator/seeded-random';

const EXPLOITS = `Apache Struts remote code execution attempt|Log4j JNDI injection attempt|SQL injection attempt in URI
  Directory traversal attempt|PHP webshell upload attempt|Shellshock exploit attempt|ThinkPHP RCE attempt
  Citrix gateway exploit attempt|WordPress login brute force|Masscan user agent|Nmap scripting engine scan
  Confluence OGNL injection attempt|Spring4Shell exploit attempt|Cross-site scripting attempt
  Env file disclosure attempt|Exchange ProxyShell exploit attempt`.split(/\s*[|\n]\s*/);
const LAPTOP_TRAFFIC = [
  'SSDP discovery',
  'NetBIOS name query',
  'Dropbox client traffic',
  'TLS self-signed certificate',
];
const SCANNER_CHECKS = ['TCP SYN port scan', 'SSH brute force', 'SMBv1 exploit attempt MS17-010 CVE-2017-0144'];
const MISFIRING_RULES = [
  'Suspicious access to LSASS memory',
  'PowerShell with an encoded command',
  'Process injection into a system process',
  'Security product tampering',
  'Periodic beaconing detected',
  'Possible exploit of an SMB server',
];
const RARE_WORDS = [
  ['Unusual', 'Malformed', 'Deprecated', 'Invalid', 'Unexpected', 'Oversized'],
  ['HTTP', 'TLS', 'DNS', 'SMB', 'NTP', 'LDAP', 'SIP'],
  ['header', 'request', 'record', 'option', 'length'],
];

const pickRareRule = (rng: SeededRandom): string => RARE_WORDS.map((words) => rng.pick(words)).join(' ');

const CONDITIONS: Record<string, PlantChange> = {
  laptop: ({ rng, devices, attackStart, createAlert }) =>
    range(40).map(() =>
      createAlert(attackStart + rng.uniform(-3, 8) * HOUR, {
        signature: rng.pick(LAPTOP_TRAFFIC),
        severity: 'low',
        src_ip: '10.20.1.240',
        dest_ip: rng.pick(devices.slice(0, 5)).ip,
      }),
    ),
  probes: ({ rng, devices, pickTimes, createAlert }) =>
    pickTimes(4).flatMap((time, i) => {
      const { ip } = rng.pick(devices.filter(({ type }) => /mail|vpn|edge/i.test(type)));
      const cells = { severity: 'high', src_ip: `198.18.${i >> 8}.${i & 255}`, dest_ip: ip };
      return rng
        .sample(EXPLOITS, rng.integer(1, 6))
        .map((signature) => createAlert((time += rng.exponential(40 * SECOND)), { ...cells, signature }));
    }),
  'rare-rules': ({ rng, devices, pickTimes, createAlert }) =>
    pickTimes(60).map((time) =>
      createAlert(time, {
        signature: pickRareRule(rng),
        severity: rng.pick(['low', 'low', 'medium']),
        src_ip: rng.pick(devices).ip,
        dest_ip: rng.pick(devices).ip,
      }),
    ),
  'slow-scan': ({ devices, attackStart, createAlert }) =>
    devices.slice(0, 60).flatMap(({ ip }, i) =>
      SCANNER_CHECKS.map((signature, j) => {
        const time = attackStart + (i - 30) * 12 * MINUTE + j * 4 * SECOND;
        return createAlert(time, { signature, severity: 'high', src_ip: '10.20.1.250', dest_ip: ip }, 'scan');
      }),
    ),
  'large-office': ({ rng, alerts, devices, pickTimes, createAlert }) => {
    const [desk] = devices.filter(({ type }) => /workstation/i.test(type));
    const desks = range(500).map((i) => ({ ...desk, name: `desk-${i}`, ip: `10.99.${i >> 7}.${1 + (i & 127)}` }));
    const hosts = [...desks, ...devices.filter(({ os }) => /windows/i.test(os))];
    const misfires = pickTimes(300).map((time) => {
      const signature = rng.pick(MISFIRING_RULES);
      const source = /beacon|SMB/.test(signature) ? rng.pick(hosts).ip : '';
      return createAlert(time, { signature, severity: 'high', src_ip: source, dest_ip: rng.pick(hosts).ip });
    });
    return { alerts: [...alerts, ...misfires], devices: [...devices, ...desks] };
  },
  repeats: ({ alerts }) =>
    alerts
      .filter(({ truth: [, campaign] }) => campaign)
      .flatMap(({ time, cells, truth: [burst, ...label] }) =>
        range(1, 8).map((i) => ({ time: time + i * 40 * MINUTE, cells, truth: [`${burst}-${i}`, ...label] })),
      ),
  thrice: ({ alerts }) =>
    alerts
      .filter(({ truth: [, campaign] }) => campaign)
      .flatMap(({ time, cells, truth: [burst, ...label] }) =>
        [1, 2].map((i) => ({ time: time + i * 22 * HOUR, cells, truth: [`${burst}-${i}`, ...label] })),
      ),
  'busy-hosts': ({ rng, devices, pickTimes, createAlert }) =>
    devices
      .filter(({ os }) => /windows|linux/i.test(os))
      .flatMap(({ ip }) =>
        pickTimes(12).map((time) => createAlert(time, { signature: pickRareRule(rng), severity: 'low', dest_ip: ip })),
      ),
  'missing-rows': ({ devices }) => ({ devices: devices.filter((_, row) => row % 4 !== 3) }),
  'no-severity': ({ alerts }) => ({
    alerts: alerts.map((alert) => ({ ...alert, cells: { ...alert.cells, severity: '' } })),
  }),
  'host-clocks': ({ alerts }) => ({
    alerts: alerts.map((alert) => (alert.cells.src_ip ? alert : { ...alert, time: alert.time - HOUR })),
  }),
};

export const CONDITION_NAMES = Object.keys(CONDITIONS);

export const addCondition = (plant: LabelledCase, name: string): LabelledCase => changePlant(plant, CONDITIONS[name]);
