// Synthetic flow records for the sample plant: a labelled exercise to learn from, and the day of the campaign.
import { csvFormat, randomLcg, randomLogNormal } from 'd3';
import { DAY, HOUR, formatIsoTime, MINUTE, SECOND } from '../model/time';
import { MISSED_HOP, generateSampleAlerts } from './alerts';
import { listSampleDevices } from './plant';

/** A kind of connection: its service, and its usual seconds, bytes each way and packet size. */
type FlowProfile = [service: string, seconds: number, sent: number, received: number, packet: number];

const FLOW_PROFILES = {
  poll: ['modbus', 30, 2400, 9000, 80],
  s7: ['s7', 20, 3000, 12_000, 120],
  web: ['tls', 8, 4000, 90_000, 900],
  share: ['smb', 15, 9000, 150_000, 1000],
  desktop: ['rdp', 900, 400_000, 6e6, 600],
  snmp: ['snmp', 0.05, 90, 140, 110],
  probe: ['other', 0.002, 60, 40, 55],
  push: ['smb', 3, 180_000, 6000, 950],
  beacon: ['tls', 0.4, 700, 350, 140],
  download: ['s7', 12, 260_000, 5000, 420],
} satisfies Record<string, FlowProfile>;

const ATTACKS = { probe: 'Port scan', push: 'Lateral movement', beacon: 'Beacon', download: 'S7 program download' };

function createFlowGenerator(seed: number, start: number, hours: number) {
  const random = randomLcg(seed);
  const drawFactor = randomLogNormal.source(random)(0, 0.7);
  const devices = listSampleDevices();
  const addresses = new Map(devices.map(({ name, ip }) => [name, ip]));
  const pickDevice = (pattern: RegExp): string => {
    const names = devices.map(({ name }) => name).filter((name) => pattern.test(name));
    return names[Math.floor(random() * names.length)];
  };
  const flows: { at: number; label: string; fields: Record<string, string | number> }[] = [];

  function addFlow(at: number, kind: keyof typeof FLOW_PROFILES, source: string, target: string): void {
    const [service, seconds, usualSent, usualReceived, packetSize] = FLOW_PROFILES[kind];
    const sent = Math.ceil(usualSent * drawFactor());
    const received = Math.ceil(usualReceived * drawFactor());
    const packets = Math.ceil((sent + received) / (packetSize * drawFactor() ** 0.3));
    const ends = { source_ip: addresses.get(source) ?? source, target_ip: addresses.get(target) ?? target };
    const fields = {
      time: formatIsoTime(at),
      ...ends,
      service,
      seconds: (seconds * drawFactor()).toFixed(3),
      bytes_sent: sent,
      bytes_received: received,
      packets,
    };
    flows.push({ at, fields, label: kind in ATTACKS ? ATTACKS[kind as keyof typeof ATTACKS] : 'normal' });
  }
  const repeatPerHour = (perHour: number, make: (at: number) => void): void => {
    for (let left = perHour * hours; left > 0; left--) make(start + random() * hours * HOUR);
  };
  const repeat = (at: number, count: number, gap: number, make: (at: number) => void): void => {
    for (let i = 0; i < count; i++) make(at + (i + random() / 2) * gap);
  };
  const toController = (kind: 'poll' | 's7') => (at: number) => {
    const plc = pickDevice(/plc/);
    addFlow(at, kind, kind === 'poll' ? plc.replace(/plc-.*/, 'hmi-01') : 'scada', plc);
  };
  repeatPerHour(120, toController('poll'));
  repeatPerHour(40, toController('s7'));
  repeatPerHour(110, (at) =>
    addFlow(at, 'web', pickDevice(/^desk|eng/), `198.51.100.${200 + Math.floor(random() * 40)}`),
  );
  repeatPerHour(70, (at) => addFlow(at, 'share', pickDevice(/^desk|eng|jump/), pickDevice(/files|dc/)));
  repeatPerHour(30, (at) => addFlow(at, 'snmp', 'netmon', pickDevice(/gw|hmi/)));
  repeatPerHour(3, (at) => addFlow(at, 'desktop', 'jump', pickDevice(/eng/)));

  const formatCsv = (withLabels: boolean): string =>
    `${csvFormat(flows.sort((a, b) => a.at - b.at).map(({ fields, label }) => (withLabels ? { ...fields, label } : fields)))}\n`;
  return { addFlow, repeatPerHour, repeat, pickDevice, formatCsv };
}

/** Eight hours in which a red team tries each attack many times, from many machines. */
export function generateExerciseFlows(seed = 2): string {
  const { addFlow, repeatPerHour, repeat, pickDevice, formatCsv } = createFlowGenerator(
    seed,
    Date.UTC(2026, 3, 20, 8),
    8,
  );
  repeatPerHour(1, (start) => {
    const source = pickDevice(/^desk/);
    repeat(start, 25, 0.3 * SECOND, (at) => addFlow(at, 'probe', source, pickDevice(/./)));
  });
  repeatPerHour(4, (start) => {
    const source = pickDevice(/^desk|jump|dc/);
    repeat(start, 3, 5 * SECOND, (at) => addFlow(at, 'push', source, pickDevice(/eng|files|historian/)));
  });
  repeatPerHour(2, (start) => {
    const source = pickDevice(/^desk|eng/);
    repeat(start, 8, MINUTE, (at) => addFlow(at, 'beacon', source, '203.0.113.9'));
  });
  repeatPerHour(6, (at) => addFlow(at, 'download', pickDevice(/eng/), pickDevice(/plc/)));
  return formatCsv(true);
}

/** The hours around the campaign. They hold the hop that no sensor raised an alert for. */
export function generateCampaignFlows(seed = 1): string {
  const steps = generateSampleAlerts(listSampleDevices(), seed).filter(({ isAttack }) => isAttack);
  const { addFlow, repeat, formatCsv } = createFlowGenerator(
    seed,
    Math.floor(steps[0].time / DAY) * DAY + 14 * HOUR,
    6,
  );
  const findFirstStep = (word: string, source: string) =>
    steps.find((step) => step.signature.includes(word) && step.source === source) ?? steps[0];
  for (const { time, source, target } of [
    findFirstStep('beacon', 'desk-17'),
    findFirstStep('beacon', MISSED_HOP.target),
  ])
    repeat(time, 4, MINUTE, (at) => addFlow(at, 'beacon', source, target));
  const hop = { ...MISSED_HOP, time: findFirstStep('beacon', MISSED_HOP.target).time - 2 * MINUTE };
  for (const { time, source, target } of [findFirstStep('SMB', 'desk-17'), hop])
    repeat(time, 3, 5 * SECOND, (at) => addFlow(at, 'push', source, target));
  const download = findFirstStep('download', MISSED_HOP.target);
  addFlow(download.time, 'download', download.source, download.target);
  return formatCsv(false);
}
