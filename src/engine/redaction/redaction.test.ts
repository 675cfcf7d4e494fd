import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { csvParse } from 'd3';
import { beforeAll, describe, expect, test } from 'vitest';
import { NO_DEVICE } from '../../model/alerts';
import { isBuiltInAccount } from '../../model/entity';
import { generateSamplePlant } from '../../sample';
import { createTestCase, corpus, exportAsText, exportReport, toUploads } from '../../testing/engine';
import { createIncidentCase } from '../../testing/export-cases';
import { HASH, createIncidentFiles, INCIDENT_ROWS, SHELL_HASH, START, writeAlerts } from '../../testing/incident-files';
import { queryInboxRows, findNodeId } from '../../testing/triage';
import { EXPORT_FORMATS, exportRedactionKey } from '../export';
import { learnCase, writeMemory } from '../memory';
import { QUERIES } from '../queries';
import { redactAnalysis } from './analysis';
import { listDisclosureOffers } from './disclosure';
import { Pseudonyms } from './pseudonyms';

const FORMATS = EXPORT_FORMATS.map(({ id }) => id);
const exportRedacted = (open, format, items = [], disclose = []) =>
  exportAsText(open, format, items, { redact: true, disclose });
const listOffers = ({ snapshot }) => listDisclosureOffers(snapshot, snapshot.analysis.chains);
const exportRedactedReport = async (open) => JSON.parse(await exportRedacted(open, 'json'));
const readKey = (open) =>
  Object.fromEntries(
    csvParse([...exportRedactionKey(open.snapshot)].join('')).map((row) => [row.pseudonym, row.original]),
  );

/** Every part of every name, address, path, note and file name in the case below. */
const SECRETS =
  /quokka|wombat|bilby|numbat|dunnart|potoroo|kowari|galah|brolga|jabiru|emuwren|dugong|cuscus|tasmin|oddfellow|bettong|mulgara|woolloomooloo|antechinus|phascogale|planigale|10\.71\.|198\.51\.100\.|192\.0\.2\.|172\.19\.|2001:db8|203\.0\.113|bad-cdn/gi;

describe('a case with names in every place that can hold one', () => {
  let open;
  beforeAll(async () => {
    const rows = [
      ...INCIDENT_ROWS,
      // The site's own addresses that its inventory lacks: public ones, a private range, and an account as an end.
      [10, 'SMB exploit', '10.71.1.10', '198.51.100.21'],
      [11, 'SMB exploit', '10.71.1.10', '172.19.0.4'],
      [12, 'Web shell', '203.0.113.200', '192.0.2.80'],
      [13, 'Web shell', '', '2001:db8::5'],
      [14, 'SMB exploit', '10.71.1.10', 'planigale.wombatworks.example'],
      [16, 'Impossible travel', '203.0.113.9', '', 'toddfellow@wombatworks.example'],
      [17, 'Antechinus rule 9', '', '10.71.3.20', 'POTOROO-ENG$'],
    ];
    const [alerts, inventory] = createIncidentFiles(rows);
    const list = 'bad-cdn.example\n203.0.113.66\nwombatworks.example\n10.71.0.0/16\n192.0.2.80\n';
    open = await createTestCase({ ...alerts, text: `${alerts.text}never,Quokka,10.71.1.10\n` }, inventory, {
      name: 'phascogale-list.txt',
      text: list,
      options: { holds: 'indicators' },
    });
    const item = (await exportReport(open)).chains[0].id;
    const act = (command) =>
      open.recordCommand(command, { by: 'Phascogale', note: 'Rang Antechinus', at: Date.UTC(2026, 2, 3) });
    const node = await findNodeId(open, 'Antechinus');
    await act({ type: 'cell', cell: { threat: 'SMB exploit', device: 'potoroo-eng', level: 'High' } });
    await act({
      type: 'rule',
      draft: { node: await findNodeId(open, 'S7 read'), keeps: { source: true }, start: 0, end: Date.UTC(2026, 2, 2) },
    });
    await act({ type: 'assign', owner: 'Phascogale', subjects: { items: [item] } });
    await act({ type: 'verdict', verdict: 'true-positive', subjects: { items: [item] } });
    await act({
      type: 'verdict',
      verdict: 'escalated',
      subjects: { nodes: [node, await findNodeId(open, 'Web shell')] },
    });
    await act({ type: 'notice', item, answers: { organisation: 'Wombat Works', warned: Date.UTC(2026, 2, 4) } });
    for (const { id } of QUERIES.response(open.snapshot, item, Infinity).measures)
      await act({ type: 'contain', item, measure: id });
  });

  test.each(FORMATS)('gives none of them away in %s', async (format) => {
    const { nodes, chains, audit } = await exportReport(open);
    expect(await exportAsText(open, format)).toMatch(SECRETS);
    // An id or a checksum would let a recipient test a guess.
    const hashes = [
      ...[...nodes, ...chains].map(({ id }) => id.split('-')[1]),
      ...audit.sources.map(({ sha256 }) => sha256),
    ];
    for (const items of [[], [chains[0].id], [`c${await findNodeId(open, 'Web shell')}`]]) {
      const text = await exportRedacted(open, format, items);
      expect(text.match(SECRETS)).toBeNull();
      expect(hashes.filter((hash) => text.includes(hash))).toEqual([]);
    }
  });

  test('keeps what a CERT needs: the chain, its verdicts, what was done, and the indicators that are disclosed', async () => {
    const shape = ({ nodes, chains }) => ({
      nodes: nodes
        .map((n) => [n.start, n.state, n.technique, n.judgement?.verdict, n.evidence[0]?.records].join())
        .sort(),
      chains: chains.map(({ score, nodes, edges, status }) => [score, nodes.length, edges.length, status]),
    });
    const disclosed = ['203.0.113.66', '203.0.113.9', 'Bad-CDN.example'];
    const report = JSON.parse(await exportRedacted(open, 'json', [], disclosed));
    expect(shape(report)).toEqual(shape(await exportReport(open)));
    expect(report.nodes.flatMap(({ indicators = [] }) => indicators)).toEqual(
      expect.arrayContaining(['203.0.113.66', 'bad-cdn.example']),
    );
    const { Attribute } = JSON.parse(await exportRedacted(open, 'misp', [], disclosed)).Event;
    expect(Attribute.flatMap(({ to_ids, value }) => (to_ids ? value : [])).sort()).toEqual(
      ['203.0.113.66', '203.0.113.9', HASH, 'bad-cdn.example'].sort(),
    );
    const [progress] = /Containment: (\d+) of \1 measures done/.exec(await exportAsText(open, 'ticket'));
    expect(await exportRedacted(open, 'ticket')).toContain(progress);
    expect(await exportRedacted(open, 'ticket')).toMatch(/Block outside#\d.*\d indicators withheld/s);
    expect(await exportRedacted(open, 'nis2')).toContain('Sent: 2026-03-04 00:00');
  });

  test.each(['198.51.100.20', '172.19.0.4', 'intranet.wombatworks.example', 'potoroo-eng', '192.0.2.254'])(
    'refuses to disclose %s',
    (name) => expect(exportRedacted(open, 'json', [], [name])).rejects.toThrow('cannot be disclosed'),
  );

  test('has a key that leads back, and takes the ids of a redacted report', async () => {
    const key = readKey(open);
    const { nodes, chains } = await exportRedactedReport(open);
    const { source, target, threat } = nodes.find(({ kind }) => kind === 'Program download');
    expect([key[source], key[target], key[/signature \d+/.exec(threat)[0]]]).toEqual([
      'potoroo-eng',
      'galah-plc',
      'S7 program download',
    ]);
    expect(await exportRedacted(open, 'stix', [chains[0].id])).toBe(await exportRedacted(open, 'stix'));
  });
});

test('other names and addresses give the same bytes, so a guess at one cannot be checked', async () => {
  const renamed = createIncidentFiles().map((file) => ({
    ...file,
    text: file.text
      .replaceAll('10.71.', '10.93.')
      .replaceAll('203.0.113.', '192.0.2.')
      .replaceAll('bad-cdn', 'bad-dns')
      .replaceAll('potoroo', 'numbfish')
      .replaceAll('mulgara', 'zebu'),
  }));
  const one = await createIncidentCase();
  const other = await createTestCase(...renamed);
  for (const format of FORMATS)
    expect(await exportRedacted(other, format), format).toBe(await exportRedacted(one, format));
});

test('pseudonyms do not depend on the order of rows, and stay when earlier and later alerts are added', async () => {
  const open = await createIncidentCase();
  const before = readKey(open);
  expect(readKey(await createIncidentCase(INCIDENT_ROWS.toReversed()))).toEqual(before);
  const text = writeAlerts([
    [-2000, 'A new rule', '10.71.1.77', '10.71.1.78', 'aaron'],
    [90, 'SMB exploit', '10.71.1.10', '10.71.4.31'],
  ]);
  await open.add(toUploads([{ ...createIncidentFiles()[0], name: 'more.csv', text }]));
  expect(readKey(open)).toMatchObject(before);
});

test('names and addresses as real sites have them stay hidden', async () => {
  const inventory = `name,ip,type,zone
Presse Größe 2 (Süd),2001:db8:0:7::20,SPS,Halle Müller
=A1+K3-ÖLPUMPE,10.71.4.30,PLC,炉前
"ws, Wombat Works.wombatworks.co.uk",10.71.1.10,workstation,O'Bilby & Söhne
`;
  const habit = [1, 2, 3, 4, 5, 6].map((day) => [-1440 * day, 'Policy violation', '198.18.7.7', '10.71.1.10']);
  const rows = [
    ...habit,
    [
      0,
      'Phishing link',
      '203.0.113.9',
      '10.71.1.10',
      'WOMBAT\\Zoë Ångström',
      '',
      '',
      'https://wombatworks-login.example/',
    ],
    [2, 'Malware beacon to command and control', '10.71.1.10', '203.0.113.66', 'S-1-5-21-7171-1104'],
    [3, 'Remote login over SSH', '10.71.1.10', '203.0.113.9'],
    // A control network that uses a public range, a neighbour in a compressed IPv6 prefix, and a public host of the site.
    [5, 'S7 program download', '10.71.1.10', '90.0.0.5'],
    [6, 'Modbus write coil', '90.0.0.6', '10.71.4.30'],
    [7, 'SMB exploit', '2001:db8::21', '10.71.1.10'],
    [8, 'SQL injection', '10.71.1.10', '192.0.2.81'],
    // Addresses with the site's own inside them.
    [9, 'SMB exploit', '64:ff9b::10.71.1.11', '10.71.1.10'],
    [9, 'SMB exploit', '::ffff:10.71.1.12', '10.71.1.10'],
    [9, 'SMB exploit', '00-1B-1B-71-71-71', '10.71.1.10'],
    [9, 'SMB exploit', '100.71.1.13', '10.71.1.10'],
    [10, 'Credential dumping', '', 'Presse Größe 2 (Süd)', 'device#1'],
  ];
  const list = { text: 'wombatworks-login.example\n', options: { holds: 'indicators' } };
  const open = await createTestCase(writeAlerts(rows), inventory, list);
  const secrets =
    /wombat|größe|süd|müller|ölpumpe|炉前|bilby|ångström|7171|71:71|10\.71\.|100\.71|90\.0\.0|2001:db8|192\.0\.2|198\.18|a47:1/gi;
  for (const format of FORMATS) expect((await exportRedacted(open, format)).match(secrets), format).toBeNull();
  const undoubted = listOffers(open).flatMap(({ value, mayBeOurs }) => (mayBeOurs ? [] : value));
  expect(undoubted.sort()).toEqual(['203.0.113.66', '203.0.113.9']);
});

describe('a public host of the site that no inventory has, and that attacks inward,', () => {
  const OWN = '198.51.7.7';
  const attack = [40, 'SQL injection', OWN, '10.71.1.10'];
  const openWith = (rows, ...files) => createTestCase(writeAlerts([...INCIDENT_ROWS, ...rows]), ...files);
  const everyDay = (...row) => [1, 2, 3, 4, 5, 6, 7].map((day) => [-1440 * day, ...row]);

  test.each([
    ['near an address of the inventory', [attack], 'name,ip\nweb,198.51.100.20\nws,10.71.1.10\n'],
    ['near a host that reports on itself', [attack, [1, 'Web shell', '', '198.51.200.1']]],
    ['near a host that outsiders attack', [attack, [1, 'Web shell', '192.0.2.5', '198.51.200.1']]],
    ['after it was attacked from inside', [attack, [1, 'SQL injection', '10.71.1.10', OWN]]],
    ['with routine traffic', [attack, ...everyDay('Policy violation', '10.71.1.10', OWN)]],
    ['with Windows’ file sharing', [[40, 'SMB exploit', OWN, '10.71.1.10']]],
    ['with a control command', [[40, 'Modbus write coil', OWN, '10.71.4.30']]],
    ['against a controller', [[40, 'SSH brute force', OWN, '10.71.4.30']]],
  ])('is not offered without a warning %s', async (_, rows, ...files) => {
    const undoubted = listOffers(await openWith(rows, ...files)).flatMap((offer) =>
      offer.mayBeOurs ? [] : offer.value,
    );
    expect(undoubted).not.toContain(OWN);
    expect(undoubted).toContain('203.0.113.9');
  });

  test.each([
    ['SMB exploit', '10.71.1.10', 'scada.acme-water.com'],
    ['S7 CPU stop', '10.71.4.30', 'scada.acme-water.com'],
    ['Modbus write coil', '10.71.4.30', 'portal.acme-water.com'],
  ])('has the warning by name too: after %s on %s, %s', async (signature, target, value) => {
    const rows = [
      [1, signature, 'scada.acme-water.com', target],
      [7, 'Malware beacon to command and control', '10.71.1.10', value],
    ];
    const offers = listOffers(await openWith(rows, createIncidentFiles()[1]));
    expect(offers).toContainEqual({ value, mayBeOurs: true });
    expect(offers).toContainEqual({ value: '203.0.113.66', mayBeOurs: false });
  });

  test('stays hidden without any such sign, even if an indicator list has it', async () => {
    const open = await openWith([[1, 'SQL injection', OWN, '10.71.1.10']], {
      text: OWN,
      options: { holds: 'indicators' },
    });
    expect(listOffers(open)).toContainEqual({ value: OWN, mayBeOurs: false });
    for (const format of FORMATS)
      expect(await exportRedacted(open, format, [], ['203.0.113.9']), format).not.toContain(OWN);
  });
});

test('a system program’s hash does not become an indicator when its file’s name is hidden', async () => {
  const row = [5, 'Malware detected', '', '10.71.1.10', '', 'powershell.exe', SHELL_HASH];
  const { Attribute } = JSON.parse(
    await exportRedacted(await createIncidentCase([...INCIDENT_ROWS, row]), 'misp'),
  ).Event;
  expect(Attribute.flatMap(({ to_ids, value }) => (to_ids ? value : []))).toEqual([HASH]);
});

test('a row of lone alerts is exported whole', async () => {
  const rows = [1, 2, 3].map((month) => [30 * 1440 * month, 'S7 program download', '10.71.3.20', '10.71.4.30']);
  const open = await createTestCase(writeAlerts(rows));
  const [{ id }] = queryInboxRows(open);
  const countNodes = async (options) => JSON.parse(await exportAsText(open, 'json', [id], options)).nodes.length;
  expect([id[0], await countNodes({}), await countNodes({ redact: true })]).toEqual(['g', 3, 3]);
});

test('whoever confirmed a recovered step is not named', async () => {
  const open = await createTestCase(...generateSamplePlant());
  const { id } = (await exportReport(open)).nodes.find(({ state }) => state === 'recovered');
  await open.recordCommand({ type: 'confirm', subjects: { nodes: [id] } }, { by: 'Phascogale', note: '', at: 1 });
  expect(await exportAsText(open, 'html')).toContain('Confirmed by Phascogale');
  expect(await exportRedacted(open, 'html')).toContain('Confirmed by an analyst');
  expect(await exportRedacted(open, 'json')).not.toContain('Phascogale');
});

test.skipIf(!corpus).each(['field/field-secrl-a', 'field/field-qut'])(
  '%s gives none of its names away',
  async (path) => {
    const files = ['alerts.csv.gz', 'inventory.csv']
      .map((name) => join(corpus, 'scorecard', path, name))
      .filter(existsSync);
    const open = await createTestCase(...files.map((file) => ({ text: readFileSync(file) })));
    const { nodes } = await exportReport(open);
    const names = nodes.flatMap(({ source, target, entities }) => [
      ...[source, target].filter((end) => end && end !== NO_DEVICE),
      ...entities.flatMap(({ type, value }) => (type === 'hash' ? [] : value)),
    ]);
    // Short names such as `system` and `hmi` are words of our own sentences too.
    const secrets = [...new Set(names.map((name) => name.toLowerCase()))].filter(
      (name) => /[\d._-]/.test(name) || (name.length > 6 && !isBuiltInAccount(name)),
    );
    expect(secrets.length).toBeGreaterThan(1);
    for (const format of FORMATS) {
      const text = (await exportRedacted(open, format)).toLowerCase();
      expect(
        secrets.filter((name) => text.includes(name)),
        format,
      ).toEqual([]);
    }
  },
);

test('what the site’s memory brings from an earlier case is redacted too', async () => {
  const yesterday = await createIncidentCase(INCIDENT_ROWS.slice(0, 5));
  const items = [(await exportReport(yesterday)).chains[0].id];
  const authorship = { by: 'Phascogale', note: 'Rang Antechinus', at: START };
  await yesterday.recordCommand({ type: 'verdict', verdict: 'true-positive', subjects: { items } }, authorship);
  const today = INCIDENT_ROWS.slice(5, 8).map(([minute, ...rest]) => [minute + 1500, ...rest]);
  const open = await createTestCase(...createIncidentFiles(today), {
    name: 'wombat.memory',
    text: writeMemory(learnCase(yesterday.snapshot)),
  });
  expect(await exportAsText(open, 'ticket')).toMatch(/It continues.*quokka/);
  const key = readKey(open);
  for (const format of FORMATS) {
    const text = await exportRedacted(open, format);
    expect(text.match(SECRETS), format).toBeNull();
    expect(text.match(/(?:account|file)#\d+/g)?.filter((name) => !key[name]) ?? [], format).toEqual([]);
  }
  expect(Object.values(key)).toContain('svc-mulgara');
});

test('the sites at which a threat was often dismissed are redacted', async () => {
  const { analysis, folded } = (await createIncidentCase()).snapshot;
  const oftenDismissed = new Map([[0, ['Woolloomooloo', '']]]);
  const past = { bursts: analysis.bursts, stepsFrom: analysis.bursts.count, days: [], oftenDismissed };
  const redacted = redactAnalysis({ ...analysis, past }, new Pseudonyms(analysis, folded, new Set()));
  expect(redacted.past.oftenDismissed).toEqual(new Map([[0, ['site#1', '']]]));
  expect(redacted.directory.sites).toContain('site#1');
});
