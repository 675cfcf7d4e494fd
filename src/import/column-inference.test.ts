// Files of no known tool: roles come from names and values together, and every guess is stated.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { LIMITS } from '../model/limits';
import { FORMAT_SAMPLES } from '../testing/formats';
import { importAlerts, listAlerts, importText } from '../testing/import';
import { AmbiguousInputError } from './ambiguous-input-error';

const TIMES = ['09:00', '09:07', '09:19', '09:30'].map((time) => `2026-03-17T${time}:00.000Z`);
const LATER = TIMES.map((time) => time.replace('T09', 'T11'));
const THREATS = ['SQL injection attempt', 'SMB password guessing', 'Port scan', 'Port scan'];
const SOURCES = ['203.0.113.7', '10.0.0.2', '10.0.0.3', '10.0.0.3'];
const TARGETS = ['10.0.0.2', '10.0.0.3', '10.0.0.4', '10.0.0.5'];
const HOSTS = ['ws-1', 'ws-2', 'plc-1', 'plc-2'];
const SENTENCES = THREATS.map((threat, i) =>
  `The sensor saw what looked like a ${threat} in session ${i}. `.repeat(2).trim(),
);
const repeatCell = (value) => TIMES.map(() => value);

/** A CSV file from its columns. */
function formatTable(columns) {
  const cells = Object.values<string[]>(columns);
  return `${[Object.keys(columns), ...cells[0].map((_, row) => cells.map((column) => column[row]))].join('\n')}\n`;
}
const ENDS = { src_ip: SOURCES, dest_ip: TARGETS };
const EXPECTED = TIMES.map((time, i) => ({ time, signature: THREATS[i], source: SOURCES[i], target: TARGETS[i] }));
const catchQuestion = (text, options?) =>
  importText(text, options).then(
    () => expect.unreachable(),
    (error) => error,
  );

describe('is read right, and says what it assumed', () => {
  test.each([
    [
      'a constant Type',
      { time: TIMES, Type: repeatCell('THREAT'), Summary: THREATS, ...ENDS },
      '“Summary” is taken for the signature',
    ],
    [
      'a firewall’s rule',
      {
        time: TIMES,
        'Rule Name': ['allow-plant', 'allow-office', 'dmz-to-plant', 'deny-all'],
        Attack: THREATS,
        ...ENDS,
      },
      '“Attack” is taken for the signature',
    ],
    [
      'a title beside prose',
      { time: TIMES, description: SENTENCES, title: THREATS, ...ENDS },
      '“title” is taken for the signature',
    ],
    [
      'a product as the Source, and a version',
      {
        time: TIMES,
        signature: THREATS,
        Source: repeatCell('IDS'),
        source_version: repeatCell('7.0.2.28'),
        'Attacker Addr.': SOURCES,
        dest_ip: TARGETS,
      },
      undefined,
    ],
    [
      'times of handling',
      {
        received_at: LATER,
        updated: LATER,
        first_seen: repeatCell(TIMES[0]),
        occurred: TIMES,
        signature: THREATS,
        ...ENDS,
      },
      '“occurred” is taken for the time',
    ],
    [
      'translated addresses',
      {
        time: TIMES,
        signature: THREATS,
        nat_source: repeatCell('198.51.100.1'),
        'initiator.ipv4': SOURCES,
        'responder.ipv4': TARGETS,
      },
      'The addresses in “nat_source” are not used.',
    ],
    [
      'a local and a remote address',
      {
        ...{ time: TIMES, signature: THREATS, direction: ['Inbound', 'Outbound', 'Inbound', 'Outbound'] },
        ...{
          local_ip: [TARGETS[0], SOURCES[1], TARGETS[2], SOURCES[3]],
          remote_ip: [SOURCES[0], TARGETS[1], SOURCES[2], TARGETS[3]],
        },
      },
      '“remote_ip” is taken for the source',
    ],
    [
      'a local and a remote address, whose ports tell who called',
      {
        ...{ time: TIMES, signature: THREATS, 'Current IP': SOURCES, 'Remote Host IP': TARGETS },
        ...{
          'Local Port': repeatCell('50100'),
          'Remote Port': repeatCell('443'),
          text: SOURCES.map((source) => `${source} is at it`),
        },
      },
      '“Remote Host IP” is taken for the source',
    ],
    [
      'a zone in the header',
      { 'Time (UTC+02:00)': LATER.map((time) => time.slice(0, 19)), signature: THREATS, ...ENDS },
      undefined,
    ],
  ])('%s', async (_, columns, assumption) => {
    const { alerts, summary } = await importText(formatTable(columns));
    expect(listAlerts(alerts)).toMatchObject(EXPECTED);
    if (assumption) expect(summary.assumed.join(' ')).toContain(assumption);
    else expect(summary.assumed).toEqual([]);
  });
});

test('values are judged from all over a long file, whose start may be all alike', async () => {
  const rows = Array.from({ length: 3000 }, (_, i) => `${TIMES[0]},Rule ${'abcd'[Math.floor(i / 750)]},ws-1\n`);
  expect((await importText(`time,event_type,host\n${rows.join('')}`)).alerts.signatures).toHaveLength(4);
});

test('a count is so many alerts, however it is grouped, and a serial date is a time', async () => {
  const serials = TIMES.map((time) => 25569 + Date.parse(time) / 86_400_000);
  const hits = ['"1,200"', '1 200', '3.0', 'n/a'];
  const alerts = await importAlerts(formatTable({ Detected: serials, signature: THREATS, ...ENDS, Hits: hits }));
  expect(alerts).toMatchObject([1200, 1200, 3, 1].map((count, i) => ({ ...EXPECTED[i], count })));
});

test('an outside address beside an account is the caller, not the victim', async () => {
  const [first] = await importAlerts(
    formatTable({ time: TIMES, signature: THREATS, user: repeatCell('ana'), ip: repeatCell('203.0.113.7') }),
  );
  expect(first).toMatchObject({ source: '203.0.113.7', target: 'account ana' });
});

describe('is asked about, with a good guess', () => {
  test.each([
    ['only a constant Type', { time: TIMES, Type: repeatCell('THREAT'), xq: THREATS, ...ENDS }, { signature: 'xq' }],
    [
      'only a firewall’s rule',
      { time: TIMES, Rule: ['Web', 'Mail', 'Web', 'Plant'], 'Source Zone': repeatCell('dmz'), xq: THREATS, ...ENDS },
      { signature: 'xq' },
    ],
    [
      'two names that are as likely',
      { time: TIMES, name: THREATS, msg: THREATS.toReversed(), ...ENDS },
      { signature: 'name' },
    ],
    ['two times that say nothing', { xa: TIMES, xb: LATER, signature: THREATS, ...ENDS }, { time: 'xa' }],
    [
      'addresses beside a host',
      { time: TIMES, signature: THREATS, host: HOSTS, xa: SOURCES, xb: TARGETS },
      { source: 'xa', target: 'xb' },
    ],
    [
      'the target before the source',
      { time: TIMES, signature: THREATS, xa: TARGETS, xb: repeatCell('443'), xc: SOURCES, xd: repeatCell('50100') },
      { source: 'xc', target: 'xa' },
    ],
    [
      'an inventory under strange names',
      { xa: HOSTS, xb: TARGETS, xc: repeatCell('PLC') },
      { name: 'xa', address: 'xb' },
    ],
  ])('%s', async (_, columns, guess) => {
    const { doubt, holds, preview } = await catchQuestion(formatTable(columns));
    expect({ doubt, ...preview.columns }).toMatchObject({ doubt: 'columns', ...guess });
    const { summary } = await importText(formatTable(columns), { columns: preview.columns });
    expect(summary).toMatchObject({ holds, imported: 4 });
  });
});

test.each([
  [
    'alerts',
    'event times and rule names, beside an OS',
    { created: TIMES, name: THREATS, hostname: HOSTS, os: repeatCell('Linux') },
  ],
  [
    'inventory',
    'devices with the time when they were seen',
    { name: HOSTS, ip: TARGETS, description: repeatCell('In hall two'), last_seen: TIMES },
  ],
  [
    'inventory',
    'vulnerabilities',
    { detected: TIMES, name: THREATS, host: HOSTS, cvss: repeatCell('9.8'), severity: repeatCell('High') },
  ],
  [
    'inventory',
    'devices with the name of a protection',
    {
      name: HOSTS,
      os: repeatCell('Linux'),
      type: repeatCell('PLC'),
      purdue: repeatCell('1'),
      protection_name: repeatCell('Basic'),
      created: TIMES,
    },
  ],
  [
    'telemetry',
    'flows without a label',
    { time: TIMES, ...ENDS, type: repeatCell('tcp'), bytes: [1, 2, 3, 4], packets: [1, 1, 2, 2] },
  ],
])('%s: %s', async (holds, _, columns) => {
  expect((await importText(formatTable(columns))).summary).toMatchObject({ holds, imported: 4 });
});

test('an inventory’s nested names and addresses are found, and other addresses are named', async () => {
  const assets = HOSTS.map((hostName, i) => ({
    asset: { hostName, label: 'x' },
    label: 'Production',
    interfaces: [{ name: 'eth0', ipv4: TARGETS[i], gateway: '10.0.0.1', netmask: '255.255.255.0' }],
  }));
  const { inventory, summary } = await importText(JSON.stringify({ generated: TIMES[0], machines: assets }));
  expect(inventory.devices).toMatchObject(HOSTS.map((name, i) => ({ names: [name], addresses: [TARGETS[i]] })));
  expect(summary.assumed).toContain('The addresses in “interfaces.gateway” are not used.');
});

test('any list of findings gives each of a device’s names, and only some of its ports', async () => {
  const text =
    'Asset IP Address,Asset Names,Service Port,Vulnerability Title\n10.0.0.2,"ws-2,ws-2.corp.example",445,Old\n';
  expect((await importText(text)).inventory.devices).toMatchObject([
    { names: ['ws-2', 'ws-2.corp.example'], ports: [445], portsIncomplete: true },
  ]);
});

describe('no file reads as nothing in silence', () => {
  const wide = (count, name) => Array.from({ length: count }, (_, i) => `${name}${i}`).join();
  test.each([
    [`${wide(LIMITS.columns + 1, 'c')}\n${wide(LIMITS.columns + 1, '')}\n`, 'over 16,384 columns'],
    [`${wide(50_000, 'column')}\n${wide(50_000, '')}\n`, 'over 16,384 columns'],
    [`${wide(2000, 'long'.repeat(50))}\n${wide(2000, '')}\n`, 'its header is over the limit'],
  ])('a header that is too wide is refused (%#)', (text, cause) => expect(importText(text)).rejects.toThrow(cause));

  test('records far below the header are read', async () => {
    expect(await importAlerts(`time,signature,host${'\n'.repeat(300_000)}${TIMES[0]},Odd,ws-1\n`)).toHaveLength(1);
  });

  test.each([
    ['time,signature,host\n', 'Nothing was read: it has no records.'],
    [
      JSON.stringify({ timestamp: TIMES[0], flow_id: 1, event_type: 'dns' }),
      'Nothing was read: none of its 1 record is an alert.',
    ],
  ])('%j says so', async (text, sentence) => expect((await importText(text)).summary.assumed).toContain(sentence));
});

describe('an earlier answer', () => {
  const headerless = (columns) => formatTable(columns).replace(/.*\n/, '');
  const answer = {
    header: 'column1,column2,column3',
    columns: { time: 'column 1', signature: 'column 2', host: 'column 3' },
    zone: 'Europe/Berlin',
  };

  test('brings its zone', async () => {
    const text = headerless({ a: ['2026-03-17 10:00:00'], b: THREATS, c: HOSTS });
    const { alerts, options } = await importText(text, {}, [answer]);
    expect([listAlerts(alerts)[0].time, options.zone]).toEqual([TIMES[0], 'Europe/Berlin']);
  });

  test('is not used for another file that merely has as many columns', async () => {
    await expect(importText(headerless({ a: TIMES, b: TARGETS, c: THREATS }), {}, [answer])).rejects.toThrow(
      'no header',
    );
  });
});

describe('under meaningless names, a file reads the same or is asked about', () => {
  const name = fc.stringMatching(/^[xzq][xzqjkw]{2,4}$/);
  const summarise = ({ summary, alerts, inventory }) => ({
    holds: summary.holds,
    alerts:
      alerts && listAlerts(alerts).map(({ time, signature, source, target }) => ({ time, signature, source, target })),
    devices: inventory?.devices.map(({ names, addresses }) => ({ names, addresses })),
  });
  async function expectSameOrQuestion(text, renamed) {
    const original = summarise(await importText(text));
    const outcome = await importText(renamed).then(summarise, (error) => error);
    if (!(outcome instanceof AmbiguousInputError)) expect(outcome, renamed).toEqual(original);
  }

  const TABLES = {
    network: {
      timestamp: TIMES,
      signature: THREATS,
      severity: repeatCell('high'),
      ...ENDS,
      src_port: repeatCell('50100'),
      dest_port: [443, 445, 80, 502],
    },
    mixed: {
      time: TIMES,
      signature: THREATS,
      src_ip: SOURCES.with(1, ''),
      dest_ip: TARGETS.with(1, ''),
      host: ['', 'ws-2', '', ''],
    },
    endpoint: {
      timestamp: TIMES,
      rule_name: THREATS,
      hostname: HOSTS,
      user: repeatCell('ana'),
      command_line: repeatCell('cmd /c dir'),
    },
    named: { time: TIMES, threat: THREATS, source: HOSTS, target: HOSTS.toReversed() },
    inventory: { name: HOSTS, ip: TARGETS, type: ['PC', 'PC', 'PLC', 'PLC'], os: repeatCell('Linux') },
  };
  test.each(Object.entries(TABLES))('any of the columns of a %s table', (_, columns) => {
    const fields = Object.keys(columns);
    const renamings = fc.tuple(
      fc.subarray(fields, { minLength: 1 }),
      fc.uniqueArray(name, { minLength: fields.length }),
    );
    return fc.assert(
      fc.asyncProperty(renamings, ([some, others]) => {
        const renamed = fields.map((field, i) => [some.includes(field) ? others[i] : field, columns[field]]);
        return expectSameOrQuestion(formatTable(columns), formatTable(Object.fromEntries(renamed)));
      }),
      { seed: 16, numRuns: 80 },
    );
  });

  const hasNames = ([, , text]) => /^["[{A-Za-z_]/.test(text) && !/^(?:[CL]EE?F|Mar )/.test(text);
  test.each(FORMAT_SAMPLES.filter(hasNames).map(([title, , text]) => [title, text]))('every field of %s', (_, text) =>
    fc.assert(
      fc.asyncProperty(name, (stem) => {
        const seen = [];
        const rename = (field) => `${stem}${seen.includes(field) ? seen.indexOf(field) : seen.push(field) - 1}`;
        const renamed = /^[[{]/.test(text)
          ? text.replace(/(?<!\\)"([^"\\]+)":/g, (_, field) => `"${rename(field)}":`)
          : text.replace(/.*/, (header) => header.replace(/[^,\t]+/g, rename));
        return expectSameOrQuestion(text, renamed);
      }),
      { seed: 16, numRuns: 2 },
    ),
  );
});
