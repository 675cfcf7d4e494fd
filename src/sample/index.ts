import { csvFormat } from 'd3';
import { formatIsoTime } from '../model/time';
import { generateSampleAlerts, type SampleAlert } from './alerts';
import { listSampleDevices } from './plant';

export interface SampleFile {
  name: string;
  text: string;
}

export function formatSampleAlertsCsv(alerts: SampleAlert[]): string {
  const addresses = new Map(listSampleDevices().map(({ name, ip }) => [name, ip]));
  const rows = alerts.map(({ time, signature, severity, source, target, port }) => ({
    time: formatIsoTime(time),
    signature,
    severity,
    source_ip: addresses.get(source) ?? source,
    target_ip: source && (addresses.get(target) ?? target),
    target_port: port,
    host: source ? '' : target,
  }));
  return `${csvFormat(rows)}\n`;
}

/** The sample plant's files. They double as templates. */
export function generateSamplePlant(seed?: number, withAttack?: boolean): SampleFile[] {
  const devices = listSampleDevices();
  const inventory = devices.map(({ level, ports, ...device }) => ({
    ...device,
    purdue_level: level,
    open_ports: ports,
  }));
  return [
    { name: 'sample-alerts.csv', text: formatSampleAlertsCsv(generateSampleAlerts(devices, seed, withAttack)) },
    { name: 'sample-inventory.csv', text: `${csvFormat(inventory)}\n` },
  ];
}

/** Table 2 and Fig. 7 of the hybrid-threats paper. The paper gives no times; these keep its order. */
export const PAPER_EXAMPLE: SampleFile[] = [
  {
    name: 'paper-alerts.csv',
    text: `time,threat,source,target
2026-03-02T08:00:00Z,Threat3,,D3
2026-03-04T11:30:00Z,Threat3,,D2
2026-03-06T14:00:00Z,Threat2,D3,D5
2026-03-06T14:20:00Z,Threat3,,D4
`,
  },
  { name: 'paper-inventory.csv', text: 'name\nD1\nD2\nD3\nD4\nD5\n' },
  {
    name: 'paper-matrix.csv',
    text: `threat,D1,D2,D3,D4,D5
Threat1,High,High,Medium,Medium,Low
Threat2,Medium,Medium,High,High,Low
Threat3,Low,High,Low,High,Low
`,
  },
];
