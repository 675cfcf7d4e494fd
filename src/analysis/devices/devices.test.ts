import { describe, expect, test } from 'vitest';
import { QUERIES } from '../../engine/queries';
import { queryDevices } from '../../engine/queries/devices';
import { formatAlertCsv, analyseFiles, createTestCase, exportReport, listStepLines } from '../../testing/engine';

/** The device that each spelling turns out to be. */
async function resolved(spellings, ...others) {
  const { nodes } = await analyseFiles(
    formatAlertCsv(spellings.map((target, i) => [60 * i, `s${i}`, '', target])),
    ...others,
  );
  return nodes.map(({ target }) => target);
}
const listedIn = async (...files) => (await createTestCase(...files)).snapshot.analysis.directory.listed;

test.each([
  [['2a01:0000::1', '2A01::1', '[2a01::1]:443'], '2a01::1'],
  [['::ffff:10.0.0.1', '010.000.000.001', '10.0.0.1:502', '::ffff:a00:1'], '10.0.0.1'],
  [['PLC1', 'plc1.site.local', 'plc1', 'SITE\\plc1$'], 'PLC1'],
  [['00-1D-9C-C0-04-9D', '001d.9cc0.049d'], '00:1d:9c:c0:04:9d'],
])('%j are one device', async (spellings, name) => {
  expect(new Set(await resolved(spellings))).toEqual(new Set([name]));
});

test('a short name that two domains have stays apart from both', async () => {
  expect(await resolved(['plc1', 'plc1.a.local', 'plc1.b.local'])).toEqual(['plc1', 'plc1.a.local', 'plc1.b.local']);
  expect(await resolved(['plc1', 'PLC1.A.local'], 'name\nplc1.a.local\nplc1.b.local\n')).toEqual([
    'plc1',
    'plc1.a.local',
  ]);
});

test('address, name, FQDN and MAC all find the listed device', async () => {
  const inventory = 'name,ip,mac\nFiller,10.0.0.1; 10.0.1.1/24,00:1D:9C:C0:04:9D\n';
  expect(
    new Set(await resolved(['10.0.0.1', '10.0.1.1', 'filler.site.local', '00-1d-9c-c0-04-9d'], inventory)),
  ).toEqual(new Set(['Filler']));
});

test('an agent name that several hosts share does not merge them', async () => {
  const { nodes } = await analyseFiles(
    'time,signature,agent.ip,agent.name\n1773482400,a,10.0.0.1,client\n1773482400,a,10.0.0.2,client\n',
  );
  expect(nodes.map(({ target }) => target)).toEqual(['10.0.0.1', '10.0.0.2']);
});

test('a leased address belongs to whoever held it then', async () => {
  const leases =
    'ip,hostname,lease_start,lease_end\n10.0.0.5,anna,2026-03-01 23:00,2026-03-02 00:30\n10.0.0.5,ben,2026-03-02 00:45,2026-03-02 01:30\n';
  expect(await resolved(['10.0.0.5', '10.0.0.5', '10.0.0.5'], leases)).toEqual(['anna', 'ben', '10.0.0.5']);
});

test('inventories and findings merge into one list', async () => {
  const nmap = `<nmaprun><host><status state="up"/><address addr="10.0.0.1"/><hostnames><hostname name="ptr-1.example.net"/></hostnames>
    <ports><port portid="22"><state state="open"/></port><port portid="23"><state state="closed"/></port></ports>
    <os><osmatch name="Linux 5" accuracy="98"/></os></host><host><status state="down"/><address addr="10.0.0.7"/></host></nmaprun>`;
  const nessus =
    'Plugin ID,CVE,Risk,Host,Port,Name\n1,CVE-2017-0144,High,10.0.0.1,445,SMB flaw\n2,,None,10.0.0.1,0,Traceroute\n';
  const openvas =
    '<report><results><result><host>10.0.0.1<hostname>hmi</hostname></host><port>80/tcp</port><nvt><refs><ref type="cve" id="CVE-2020-1472"/></refs></nvt></result></results></report>';
  const netbox =
    'Name,Status,Site,Rack,Role,Manufacturer,Type,IP Address,Platform\nhmi,Active,,,HMI,Siemens,TP1200,10.0.0.1/24,Windows 10\n';
  const subnets = 'subnet,zone,purdue level\n10.0.0.0/8,plant,\n10.0.0.0/24,cell,L2\n';
  expect(await listedIn(nmap, nessus, openvas, netbox, subnets)).toMatchObject([
    {
      names: ['hmi', 'ptr-1.example.net'],
      addresses: ['10.0.0.1'],
      type: 'HMI',
      os: 'Windows 10',
      zone: 'cell',
      level: 2,
      ports: [22, 80, 445],
      cves: ['CVE-2017-0144', 'CVE-2020-1472'],
    },
  ]);
});

test('an IPv6 device is in the narrowest subnet around it', async () => {
  const subnets = 'subnet,zone\n2001:db8::/32,plant\n2001:db8:0:7::/64,cell\n';
  const hosts = 'name,ip\na,2001:db8:0:7::1\nb,2001:db8:0:8::1\nc,2001:db9::1\n';
  expect((await listedIn(hosts, subnets)).map(({ zone }) => zone)).toEqual(['cell', 'plant', undefined]);
});

test('devices that alerts show and the inventory lacks are listed, outsiders apart', async () => {
  const open = await createTestCase(
    formatAlertCsv([
      [0, 'a', '10.0.0.9', '10.0.0.1'],
      [1, 'a', '203.0.113.1', 'laptop'],
    ]),
    'name,ip\nplc,10.0.0.1\n',
  );
  expect(
    queryDevices(open.snapshot, 'missing', '', { from: 0, count: 9 })
      .rows.map(({ name }) => name)
      .sort(),
  ).toEqual(['10.0.0.9', 'laptop']);
});

describe('what must not glue chains together', () => {
  const [entry, theft] = [
    [[0, 'SMB exploit', '192.168.1.9', '192.168.1.10']],
    [[5, 'Credential dumping', '', '192.168.1.10']],
  ].map((rows) => formatAlertCsv(rows));

  test('the same private address at two sites', async () => {
    expect(listStepLines(await analyseFiles(entry, theft))).toHaveLength(2);
    for (const inventory of [[], ['name,ip\nhmi,192.168.1.10\n']]) {
      const report = await analyseFiles(
        { text: entry, options: { site: 'A' } },
        { text: theft, options: { site: 'B' } },
        ...inventory,
      );
      const name = inventory.length ? 'hmi' : '192.168.1.10';
      expect(report.nodes.map(({ target }) => target)).toEqual([`${name} (A)`, `${name} (B)`]);
      expect(report.chains).toEqual([]);
    }
  });

  test('an address that many machines use', async () => {
    const alerts = formatAlertCsv([
      [0, 'Beacon to C2', '10.8.0.1', '203.0.113.1'],
      [180, 'SMB exploit', '10.8.0.1', '10.0.0.2'],
    ]);
    expect(listStepLines(await analyseFiles(alerts))).toHaveLength(2);
    for (const inventory of ['subnet,name\n10.8.0.0/24,VPN pool\n', 'name,ip\na,10.8.0.1\nb,10.8.0.1\n'])
      expect((await analyseFiles(alerts, inventory)).chains).toEqual([]);
  });
});

describe('overlapping exports', () => {
  const hours = (from, to) =>
    formatAlertCsv(
      Array.from({ length: to - from + 1 }, (_, i) => [60 * (from + i), 'a', '', 'h']).flatMap((row) => [row, row]),
    );

  test('of single hosts are found in an export of the whole site, which comes before or after them', async () => {
    const rows = (host) => [0, 10, 10, 20].map((minute) => [minute, 'a', '', host]);
    const perHost = ['h1', 'h2', 'h3'].map((host) => formatAlertCsv(rows(host)));
    const site = formatAlertCsv(['h1', 'h2', 'h4'].flatMap(rows));
    const skipped = async (...files) => (await analyseFiles(...files)).sources.map((source) => source.skipped);
    expect(await skipped(...perHost, site)).toEqual([0, 0, 0, 8]);
    expect(await skipped(site, ...perHost)).toEqual([0, 4, 4, 0]);
  });

  test('count the shared stretch once, and whole again when one is removed', async () => {
    const open = await createTestCase(hours(0, 47), hours(24, 71));
    const { sources, nodes } = await exportReport(open);
    expect(sources).toMatchObject([
      { imported: 96, skipped: 0 },
      { imported: 48, skipped: 48 },
    ]);
    expect(nodes.map(({ alerts }) => alerts)).toEqual(Array(72).fill(2));
    await open.remove('file1');
    expect((await exportReport(open)).sources).toMatchObject([{ imported: 96, skipped: 0 }]);
  });

  test('are not files that were cut apart between two identical rows', async () => {
    expect((await analyseFiles(hours(0, 5), hours(5, 9))).sources.map(({ skipped }) => skipped)).toEqual([0, 0]);
  });
});

test('a host is the site’s if another of its domain reports on itself', async () => {
  const rows = [
    [0, 'Malware', '', 'pc1.plant.example'],
    [1, 'Malware', '', 'works.co.uk'],
    [2, 'Beacon', 'pc2.plant.example', 'c2.other.example'],
    [3, 'Beacon', 'pc2.plant.example', 'evil.co.uk'],
  ];
  const { directory } = (await createTestCase(formatAlertCsv(rows))).snapshot.analysis;
  const inside = Array.from({ length: directory.count }, (_, device) => device).filter((id) => directory.isInside(id));
  expect(inside.map((id) => directory.name(id)).sort()).toEqual([
    'pc1.plant.example',
    'pc2.plant.example',
    'works.co.uk',
  ]);
});

test.each([
  ['evil.shop', false],
  ['evil.click', false],
  ['evil.xn--p1ai', false],
  ['hmi.plant.local', true],
  ['hmi.line2', true],
  ['hmi.prod', true],
  ['hmi.works.com', true],
])('beside an inventory of works.com, is %s inside? %s', async (name, isInside) => {
  const alerts = formatAlertCsv([[0, 'Beacon', '10.0.0.1', name]]);
  const { directory } = (await createTestCase(alerts, 'name,ip\nplc.works.com,10.0.0.1')).snapshot.analysis;
  expect(directory.findUnlisted(name, '').map((device) => directory.isInside(device))).toEqual([isInside]);
});

describe('a name that ends as those of the internet do', () => {
  async function isInside(name, rows, ...inventory) {
    const lines = [...rows, `10.0.9.9,,,${name}`].map((ends) => `2026-03-02 10:00,Beacon,${ends}`);
    const alerts = ['time,signature,src_ip,src_host,dest_ip,dest_host', ...lines].join('\n');
    const { directory } = (await createTestCase(alerts, ...inventory)).snapshot.analysis;
    return directory.findUnlisted(name, '').map((device) => directory.isInside(device));
  }

  test.each([
    ['plc1.berlin', true, ['10.0.0.1,plc1.berlin,10.0.9.9,', '10.0.0.1,hmi.berlin,10.0.9.9,']],
    ['plc1.berlin', true, ['10.0.9.9,,10.0.0.1,plc1.berlin', '10.0.9.9,,10.0.0.2,plc1.berlin']],
    ['plc2.berlin', true, ['10.0.0.1,plc1.berlin,10.0.9.9,']],
    ['hmi.line1.solar', true, ['10.0.0.1,inv.line1.solar,10.0.9.9,']],
    ['evil.berlin', false, ['10.0.0.1,plc1.berlin,10.0.9.9,']],
    // Behind a proxy, and in a sinkhole.
    ['evil.shop', false, ['10.0.9.9,,10.0.0.8,evil.shop', '10.0.9.9,,10.0.0.8,news.shop']],
    ['b.evil.shop', false, ['10.0.9.9,,10.0.0.53,a.evil.shop']],
  ])('by the alerts’ addresses, is %s inside? %s', async (name, expected, rows) => {
    expect(await isInside(name, rows)).toEqual([expected]);
  });

  test.each([
    ['inv3.solar', true, 'inv1.solar,10.0.0.1'],
    ['evil.solar', false, 'inv1.solar,10.0.0.1\ninv2.solar,10.0.0.2'],
    ['files.vendor.com', false, 'plc,10.0.0.1\nwww.vendor.com,203.0.113.5'],
    ['files.vendor.com', false, 'plc,10.0.0.1\nwww.vendor.com,'],
    ['vpn.works.com', true, 'www.works.com,203.0.113.5\nmail.works.com,203.0.113.6'],
  ])('by the inventory, is %s inside? %s', async (name, expected, devices) => {
    expect(await isInside(name, [], { text: `name,ip\n${devices}`, options: { holds: 'inventory' } })).toEqual([
      expected,
    ]);
  });
});

test.each([
  ['ec2-1-2-3-4.compute-1.amazonaws.com', 'ec2-9-9-9-9.compute-1.amazonaws.com'],
  ['works.duckdns.org', 'evil.duckdns.org'],
])('%s does not make its provider’s other customers the site’s', async (own, server) => {
  const rows = [
    [0, 'Malware detected', '', own],
    [2, 'Malware beacon to command and control', own, server],
  ];
  const open = await createTestCase(formatAlertCsv(rows));
  const { measures } = QUERIES.response(open.snapshot, (await exportReport(open)).chains[0].id, Infinity);
  expect(measures.map(({ title }) => title).filter((title) => title.includes(server))).toEqual([
    expect.stringMatching(/^Block/),
  ]);
});
