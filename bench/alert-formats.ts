// The same synthetic alert in each format that the benchmark reads.
import { createHash } from 'node:crypto';
import type { GeneratedAlert } from './alert-generator';

const toPriority = (severity: string): number => ({ low: 3, medium: 2 })[severity] ?? 1;

function toEve({ alert, row, rule }: GeneratedAlert): object {
  const { signature, category, severity, ...packet } = alert;
  return {
    ...packet,
    flow_id: 1e15 + 7919 * row,
    in_iface: 'eth1',
    event_type: 'alert',
    alert: {
      action: 'allowed',
      gid: 1,
      signature_id: 2_000_000 + rule,
      rev: 3,
      signature,
      category,
      severity: toPriority(severity),
    },
    flow: {
      pkts_toserver: 1 + (row % 9),
      pkts_toclient: row % 7,
      bytes_toserver: 74 + (row % 900),
      bytes_toclient: row % 1400,
      start: packet.timestamp,
    },
  };
}

/** A threat log of 72 fields. Times are as PAN-OS writes them, without a zone. */
function toPanOsLine({ alert, row, rule }: GeneratedAlert): string {
  const time = alert.timestamp.slice(0, 19).replaceAll('-', '/').replace('T', ' ');
  const cells = Object.assign(Array<string | number>(72).fill(''), {
    ...{ 0: 1, 1: time, 2: '0042', 3: 'THREAT', 4: 'vulnerability', 6: time, 7: alert.src_ip, 8: alert.dest_ip },
    ...{ 11: 'allow-plant', 22: row, 23: 1, 24: alert.src_port, 25: alert.dest_port, 29: 'tcp', 30: 'alert', 31: '""' },
    ...{ 32: `${alert.signature}(${30_000 + rule})`, 34: alert.severity, 35: 'client-to-server', 69: alert.category },
  });
  return `<14>1 ${alert.timestamp} fw-1 - - - - ${cells.join()}`;
}

const toCsvLine = ({ alert, row }: GeneratedAlert): string =>
  `${row ? '' : `${Object.keys(alert).join()}\n`}${Object.values(alert).join()}`;

const USERS = 5000;
const hashes = Array.from({ length: 50_000 }, (_, file) => createHash('sha256').update(`${file}`).digest('hex'));

/** A host has its usual user and a rule its usual file. One alert in ten names any. */
function addEntities(generated: GeneratedAlert): GeneratedAlert {
  const { alert, row, rule, source } = generated;
  const isUsual = row % 10 !== 5;
  const user = `user${isUsual ? source : Math.floor(row / 10) % USERS}`;
  const sha256 = hashes[isUsual ? rule : Math.floor(row / 10) % hashes.length];
  return { ...generated, alert: Object.assign({ ...alert }, { user, sha256 }) };
}

/**
 * `jsonl` has the CSV's nine fields. `eve` is Suricata's own nested layout, at twice the size.
 * `entities.csv` adds a user and a SHA-256 to each row.
 */
export const FORMATTERS = {
  csv: toCsvLine,
  'csv.gz': toCsvLine,
  'entities.csv': (generated: GeneratedAlert) => toCsvLine(addEntities(generated)),
  jsonl: ({ alert }: GeneratedAlert) => JSON.stringify(alert),
  eve: (generated: GeneratedAlert) => JSON.stringify(toEve(generated)),
  json: ({ alert, row }: GeneratedAlert) => `${row ? ',' : '['}${JSON.stringify(alert)}`,
  cef: ({ alert, rule }: GeneratedAlert) =>
    `CEF:0|Synthetic|Sensor|1|${rule}|${alert.signature}|${alert.severity}|rt=${Date.parse(alert.timestamp)} cat=${alert.category} src=${alert.src_ip} spt=${alert.src_port} dst=${alert.dest_ip} dpt=${alert.dest_port} proto=TCP`,
  'key-value': ({ alert }: GeneratedAlert) =>
    Object.entries(alert)
      .map(([key, value]) => `${key}=${String(value).includes(' ') ? `"${value}"` : value}`)
      .join(' '),
  fast: ({ alert, rule }: GeneratedAlert) =>
    `${alert.timestamp.replace(/(\d+)-(\d+)-(\d+)T(.*)Z/, '$2/$3/$1-$4000')}  [**] [1:${rule}:1] ${alert.signature} [**] [Classification: ${alert.category}] [Priority: ${toPriority(alert.severity)}] {TCP} ${alert.src_ip}:${alert.src_port} -> ${alert.dest_ip}:${alert.dest_port}`,
  leef: ({ alert, rule }: GeneratedAlert) =>
    `LEEF:1.0|Synthetic|Sensor|1|${rule}|devTime=${Date.parse(alert.timestamp)}\tsignature=${alert.signature}\tcat=${alert.category}\tsev=${alert.severity}\tsrc=${alert.src_ip}\tsrcPort=${alert.src_port}\tdst=${alert.dest_ip}\tdstPort=${alert.dest_port}\tproto=TCP`,
  firepower: ({ alert, rule }: GeneratedAlert) =>
    `${alert.timestamp} ftd-1 %FTD-1-430001: SrcIP: ${alert.src_ip}, DstIP: ${alert.dest_ip}, SrcPort: ${alert.src_port}, DstPort: ${alert.dest_port}, Protocol: tcp, Priority: ${toPriority(alert.severity)}, SID: ${rule}, Message: "${alert.signature}", Classification: ${alert.category}`,
  'pan-os': toPanOsLine,
  'syslog-json': ({ alert }: GeneratedAlert) => `<134>1 ${alert.timestamp} ids-1 sensor - - - ${JSON.stringify(alert)}`,
};
