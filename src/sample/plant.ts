// The sample plant: a synthetic dairy with an office, a DMZ, an operations room and two production lines.

export interface SampleDevice {
  name: string;
  ip: string;
  type: string;
  os: string;
  zone: string;
  level: number;
  ports: string;
  criticality: string;
  cves: string;
}

const WINDOWS = '135;445;3389';

function createZoneBuilder(zone: string, subnet: number, level: number) {
  let host = 10;
  return (
    name: string,
    count: number,
    type: string,
    os: string,
    ports: string,
    extra?: Partial<SampleDevice>,
  ): SampleDevice[] =>
    Array.from({ length: count }, (_, i) => ({
      name: count > 1 ? `${name}-${String(i + 1).padStart(2, '0')}` : name,
      ip: `10.40.${subnet}.${host++}`,
      type,
      os,
      zone,
      level,
      ports,
      criticality: 'medium',
      cves: '',
      ...extra,
    }));
}

function createProductionLine(name: string, subnet: number): SampleDevice[] {
  const add = createZoneBuilder(name, subnet, 1);
  return [
    ...add(`${name}-hmi`, 2, 'HMI', 'Windows 10 IoT', WINDOWS, { level: 2, criticality: 'high' }),
    ...add(`${name}-plc`, 4, 'PLC', 'Firmware 4.2', '102;502', { criticality: 'critical' }),
    ...add(`${name}-gw`, 1, 'Edge gateway', 'Yocto Linux', '22;1883', { level: 2 }),
  ];
}

export function listSampleDevices(): SampleDevice[] {
  const office = createZoneBuilder('office', 1, 4);
  const dmz = createZoneBuilder('dmz', 2, 3.5);
  const operations = createZoneBuilder('operations', 3, 3);
  return [
    ...office('desk', 30, 'Workstation', 'Windows 11', WINDOWS, { criticality: 'low' }),
    ...office('dc', 1, 'Domain controller', 'Windows Server 2022', '88;389;445;3389', { criticality: 'high' }),
    ...office('files', 1, 'File server', 'Windows Server 2019', WINDOWS),
    ...office('scanner', 1, 'Server', 'Debian 12', '22;443'),
    ...office('netmon', 1, 'Server', 'Debian 12', '22;443'),
    ...dmz('portal', 1, 'VPN gateway', 'FortiOS 7', '443'),
    ...dmz('jump', 1, 'Jump host', 'Windows Server 2019', WINDOWS, { criticality: 'high' }),
    ...operations('historian', 1, 'Historian', 'Windows Server 2012', '445;1433;3389', { cves: 'CVE-2017-0144' }),
    ...operations('scada', 1, 'SCADA server', 'Windows Server 2019', '445;3389;4840', { criticality: 'critical' }),
    ...operations('eng', 3, 'Engineering workstation', 'Windows 10', WINDOWS, { criticality: 'high' }),
    ...createProductionLine('pasteur', 10),
    ...createProductionLine('filling', 11),
  ];
}
