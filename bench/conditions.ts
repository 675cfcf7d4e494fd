// Ordinary trouble that the corpus's plants lack, added to them. The fit never sees these cases.
import { csvFormat, csvParse, extent, range, type DSVRowString } from 'd3';
import { DAY, HOUR, MINUTE, SECOND } from '../src/model/time';
import type { LabelledCase } from './cases';
import { SeededRandom } from './simulator/seeded-random';

interface LabelledAlert {
  time: number;
  cells: DSVRowString;
  truth: string[];
}

interface Plant {
  alerts: LabelledAlert[];
  devices: DSVRowString[];
}

interface ConditionInputs extends Plant {
  rng: SeededRandom;
  attackStart: number;
  /** Random times in the capture, at this rate a day. */
  pickTimes: (perDay: number) => number[];
  createAlert: (time: number, cells: DSVRowString, campaign?: string) => LabelledAlert;
}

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
const RARE_WORDS = [
  ['Unusual', 'Malformed', 'Deprecated', 'Invalid', 'Unexpected', 'Oversized'],
  ['HTTP', 'TLS', 'DNS', 'SMB', 'NTP', 'LDAP', 'SIP'],
  ['header', 'request', 'record', 'option', 'length'],
];

/** Each gives the alerts to add, or what to change. */
const CONDITIONS: Record<string, (inputs: ConditionInputs) => LabelledAlert[] | Partial<Plant>> = {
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
        signature: RARE_WORDS.map((words) => rng.pick(words)).join(' '),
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
  'missing-rows': ({ devices }) => ({ devices: devices.filter((_, row) => row % 4 !== 3) }),
  'no-severity': ({ alerts }) => ({
    alerts: alerts.map((alert) => ({ ...alert, cells: { ...alert.cells, severity: '' } })),
  }),
  'host-clocks': ({ alerts }) => ({
    alerts: alerts.map((alert) => (alert.cells.src_ip ? alert : { ...alert, time: alert.time - HOUR })),
  }),
};

export const CONDITION_NAMES = Object.keys(CONDITIONS);

/** The case must be one of the corpus's plants. */
export function addCondition(labelled: LabelledCase, name: string): LabelledCase {
  const rows = csvParse(labelled.alerts);
  const inventory = csvParse(labelled.inventory ?? '');
  const alerts = rows.map((cells, row) => ({ time: Date.parse(cells.timestamp), cells, truth: labelled.truth[row] }));
  const [start = 0, end = 0] = extent(alerts, ({ time }) => time);
  const rng = new SeededRandom(rows.length);
  let added = 0;
  const change = CONDITIONS[name]({
    alerts,
    devices: inventory,
    rng,
    attackStart: alerts.find(({ truth: [, campaign] }) => campaign)?.time ?? (start + end) / 2,
    pickTimes: (perDay) => range(Math.round((perDay * (end - start)) / DAY)).map(() => rng.uniform(start, end)),
    createAlert: (time, cells, campaign = '') => ({ time, cells, truth: [`added-${added++}`, campaign, campaign] }),
  });
  const plant = {
    alerts,
    devices: inventory,
    ...(Array.isArray(change) ? { alerts: [...alerts, ...change] } : change),
  };
  const inOrder = plant.alerts.toSorted((a, b) => a.time - b.time);
  // A device that has lost its row goes by its address.
  const addresses = new Map(inventory.filter((row) => !plant.devices.includes(row)).map((row) => [row.name, row.ip]));
  return {
    ...labelled,
    alerts: csvFormat(
      inOrder.map(({ time, cells }) => ({ ...cells, timestamp: new Date(time).toISOString() })),
      rows.columns,
    ),
    truth: inOrder.map(({ truth }) => truth),
    inventory: csvFormat(plant.devices, inventory.columns),
    hidden: labelled.hidden.map((hop) => hop.replace(/[^,]+/g, (device) => addresses.get(device) ?? device)),
  };
}
