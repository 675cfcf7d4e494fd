// Inventories as tools export them and people keep them. The content is invented.
import { describe, expect, test } from 'vitest';
import { importText } from '../../testing/import';

const lines = (...records) => records.map((one) => (typeof one === 'string' ? one : JSON.stringify(one))).join('\n');
const readInventory = async (...records) => (await importText(lines(...records))).inventory;
const readFact = async (column, cell) => (await readInventory(`name,ip,${column}`, `a,10.0.0.1,"${cell}"`)).devices[0];

test.each([
  [
    'Tenable’s assets',
    lines({
      has_agent: false,
      ipv4s: ['10.0.0.2'],
      hostnames: ['ws-a'],
      operating_systems: ['Windows 10'],
      sources: [{ name: 'SCAN' }],
    }),
    { os: 'Windows 10' },
  ],
  [
    'Tenable’s findings',
    lines(
      ...['FIXED', 'OPEN'].map((state, i) => ({
        ...{ asset: { hostname: 'ws-a', ipv4: '10.0.0.2' }, port: { port: 445 }, state },
        plugin: { id: i, name: 'Old service', cve: [`CVE-2020-100${i}`] },
      })),
    ),
    { cves: ['CVE-2020-1001'], ports: [445], portsIncomplete: true },
  ],
  [
    'Qualys’s scan results',
    'IP,DNS,NetBIOS,QID,Title,Type,Severity,Threat\n10.0.0.2,ws-a,,7,Old service,Vuln,5,Text\n',
    { type: undefined },
  ],
  [
    'Defender’s devices',
    lines(
      'Device Name,Device Type,First Seen,OS Platform,Risk Level,Device IPs,Criticality Level',
      'ws-a,Workstation,2026-01-01T00:00:00Z,Windows10,High,"10.0.0.2,127.0.0.1,::1",Very high',
    ),
    { os: 'Windows10', criticality: 'critical' },
  ],
  [
    'Falcon’s hosts',
    'Hostname,Last Seen,Platform,Type,Local IP,Status\nws-a,2026-03-17T09:00:00Z,Windows,Workstation,10.0.0.2,normal\n',
    { type: 'Workstation' },
  ],
  [
    'ServiceNow’s items',
    lines(
      'name,sys_class_name,category,ip_address,business_criticality,install_status',
      'ws-a,Windows Server,Hardware,10.0.0.2,3 - less critical,Installed',
      'old,Linux Server,Hardware,10.0.0.2,,Retired',
    ),
    { type: 'Windows Server', criticality: 'medium' },
  ],
  [
    'Kea’s leases',
    'address,hwaddr,valid_lifetime,expire,subnet_id,fqdn_fwd,hostname,state\n10.0.0.2,,3600,1773738000,1,0,ws-a.,0\n',
    { addresses: [], leases: [{ address: '10.0.0.2', end: 1773738000_000 }] },
  ],
  [
    'runZero’s CSV',
    'alive,names,addresses,type,service_ports_tcp\ntrue,ws-a,10.0.0.2,PLC,502\n',
    { type: 'PLC', ports: [502] },
  ],
])('%s are an inventory', async (_, text, facts) => {
  expect((await importText(text)).inventory.devices).toMatchObject([
    { names: ['ws-a'], addresses: ['10.0.0.2'], ...facts },
  ]);
});

// A port that a whole list lacks counts as closed, and can grey an attack on it.
test.each<[string, number[], true?]>([
  ['22,443', [22, 443]],
  ['22,830', [22, 830]],
  ['80.443', [80, 443]],
  ['7,102,502', [7, 102, 502]],
  ['22/tcp 80/tcp 502', [22, 80, 502]],
  ['22 (ssh), https (443), modbus/502', [22, 443, 502]],
  ['3.389', [3389], true],
  ['44,818', [44818], true],
  ['7,502', [7, 502], true],
  ['49,443', [49, 443], true],
  ['43,502', [43, 502], true],
  ['3,389; 5,900', [3389, 5900], true],
  ['22, 1024:65535', [22, 1024, 65535], true],
  ['22, 5900 to 5910', [22, 5900, 5910], true],
  ['22, >1024', [22, 1024], true],
  ['22, 1024+', [22, 1024], true],
  ['22, *', [22], true],
  ['22 ssh rdp', [22], true],
  ['tcp/22 OpenSSH 7.4; 80/tcp Apache 2.4.6', [22, 80]],
  ['5900 - 5902, 502.0', [5900, 5901, 5902, 502]],
  ['102, ssh, rdp', [102], true],
  ['102, 70000', [102], true],
  ['1-65535', Array.from({ length: 1024 }, (_, i) => i + 1), true],
])('the open ports %j', async (cell, ports, portsIncomplete?) => {
  const device = await readFact('open ports', cell);
  expect([device.ports, device.portsIncomplete]).toEqual([ports, portsIncomplete]);
});

test('a column of single ports does not say that the others are closed', async () => {
  expect(await readFact('port', '502')).toMatchObject({ ports: [502], portsIncomplete: true });
});

test.each([
  ['criticality', { 'Mission critical': 'critical', 'sehr hoch': 'critical', '2 - somewhat critical': 'high' }],
  ['criticality', { Moderate: 'medium', 'Non-critical': 'low', unkritisch: 'low', 'Not rated': undefined }],
  ['criticality', { 'Critical (non-redundant)': 'critical', 'High - do not reboot': 'high', 'Low criticality': 'low' }],
  ['criticality', { 'Not business critical': 'low', 'Medium (not critical)': 'medium', 'Low (no safety role)': 'low' }],
  ['criticality', { 'High criticality': 'high', 'Highly critical': 'critical', 'Non-redundant, critical': 'critical' }],
  ['level', { 'Process Control': 1, Supervisory: 2, 'Site operations': 3, 'Level 3.5 (DMZ)': 3.5, Field: 0 }],
])('a %s in words', async (fact, meanings) => {
  for (const [cell, meaning] of Object.entries(meanings)) expect((await readFact(fact, cell))[fact]).toBe(meaning);
});

describe('records share no name or address that would make them one device', () => {
  test('what stands for an unknown one is none', async () => {
    const { devices } = await readInventory(
      'hostname,ip,mac',
      '[n/a],10.0.0.1,00:00:00:00:00:00',
      'localhost,10.0.0.2 255.255.255.0,',
      'BAD_ADDRESS,10.0.0.3/255.255.255.0,',
      'plc-4,0.0.0.0,',
    );
    expect(devices.map(({ names, addresses }) => [...names, ...addresses])).toEqual([
      ['10.0.0.1'],
      ['10.0.0.2'],
      ['10.0.0.3'],
      ['plc-4'],
    ]);
  });

  test.each(['VM,IP Address,Host', 'hostname,ip address,device'])('under %s, the last is a carrier', async (header) => {
    const { devices } = await readInventory(header, 'a-1,10.0.0.1,c-1', 'a-2,10.0.0.2,c-1', 'a-3,10.0.0.3,c-2');
    expect(devices.map(({ names }) => names)).toEqual([['a-1'], ['a-2'], ['a-3']]);
  });
});

test('a short range is the addresses of the device that its record names', async () => {
  const inventory = await readInventory('name,ip,type,zone', 'PLC1,10.0.3.5 - 10.0.3.6,PLC,Line 1', ',10.0.4.2-3,PLC,');
  expect(inventory).toMatchObject({
    devices: [{ names: [expect.stringMatching(/^plc1$/i)], addresses: ['10.0.3.5', '10.0.3.6'], zone: 'Line 1' }],
    subnets: [{ network: '10.0.4.2/31' }],
  });
});

test('a network may be a range, or have its mask in another cell', async () => {
  const listNetworks = async (...records) => (await readInventory(...records)).subnets.map(({ network }) => network);
  expect(await listNetworks('subnet,mask,zone', '10.0.3.0,255.255.255.0,cell', '10.0.4.0,/23,hall')).toEqual([
    '10.0.3.0/24',
    '10.0.4.0/23',
  ]);
  expect(await listNetworks('name,ip,type', 'cameras,10.0.3.10 - 10.0.3.16,Camera', 'pool,10.0.9.0-127,VPN')).toEqual([
    '10.0.3.10/31',
    '10.0.3.12/30',
    '10.0.3.16/32',
    '10.0.9.0/25',
  ]);
});

test('RVTools’ machines have their guests’ systems, and its templates and other sheets give no device', async () => {
  const { devices } = await readInventory(
    'VM,Powerstate,Template,DNS Name,PowerOn,Creation date,Primary IP Address,HA Restart Priority,Firmware,Annotation,Host,OS according to the configuration file,OS according to the VMware Tools,VI SDK Server',
    'hist-1,poweredOn,False,hist-1.plant.local,2026/01/03 10:00:00,2024/02/03 11:00:00,10.0.2.5,medium,efi,Plant historian,esx-1,Windows Server 2016,Windows Server 2019,vc',
    'old-1,poweredOff,False,,,2021/03/03 11:00:00,,medium,bios,,esx-2,Windows 7,,vc',
    'base,poweredOff,True,,,2021/03/03 11:00:00,,medium,bios,,esx-2,Windows 10,,vc',
  );
  expect(devices).toMatchObject([
    { names: ['hist-1', 'hist-1.plant.local'], addresses: ['10.0.2.5'], os: 'Windows Server 2019' },
    { names: ['old-1'], addresses: [], os: 'Windows 7' },
  ]);
  expect((await readInventory('Name,Address,Type,VI SDK Server', 'store-1,10.0.9.9,NFS,vc')).devices).toEqual([]);
});
