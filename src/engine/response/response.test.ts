import { createHash } from 'node:crypto';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { HOUR } from '../../model/time';
import { noCheckpoint } from '../../model/task';
import { generateSamplePlant } from '../../sample';
import { formatAlertCsv, createTestCase, exportAsText, exportReport, tools, toUploads } from '../../testing/engine';
import { createIncidentCase } from '../../testing/export-cases';
import { HASH, createIncidentFiles, INCIDENT_ROWS, START, writeAlerts } from '../../testing/incident-files';
import { findMeasure, getTopChainId, listTitles, queryResponse, tick } from '../../testing/response';
import { recordCommand, recordVerdict, findNodeId, queryInboxRows } from '../../testing/triage';
import { Case } from '../case';
import { restoreCaseFile, writeCaseFile } from '../saving/case-files';
import { QUERIES } from '../queries';

describe('Contain first', () => {
  test('starts with the process, then the way to it, then the attacker’s channel', async () => {
    const all = listTitles(await createIncidentCase());
    expect(all.slice(0, 2).sort()).toEqual([
      'Call the process owner of dugong-sis',
      'Call the process owner of galah-plc',
    ]);
    expect(all.slice(2, 6).sort()).toEqual([
      'Block 203.0.113.66',
      'Block the domain quokka-ws.bad-cdn.example',
      'Isolate potoroo-eng',
      'Isolate quokka-ws.wombatworks.example',
    ]);
    expect(all[2]).toBe('Isolate potoroo-eng');
    // Not SYSTEM, PowerShell's hash, or the site's own domain.
    expect(all.slice(6).sort()).toEqual([
      'Block 203.0.113.9',
      `Block the hash ${HASH}`,
      'Reset the account svc-mulgara',
      'Reset the account toddfellow',
    ]);
  });

  test.each([
    ['SQL injection', '203.0.113.9'],
    ['Credential dumping', ''],
  ])(
    'treats a victim of %s that the inventory lacks as a host of the site, and not as an attacker',
    async (signature, source) => {
      const open = await createIncidentCase([
        [0, signature, source, '172.19.0.4'],
        [3, 'SMB exploit', '172.19.0.4', '10.71.1.10'],
        [6, 'Credential dumping', '', '10.71.1.10'],
      ]);
      expect(listTitles(open)).toContain('Isolate 172.19.0.4');
      expect(await exportAsText(open, 'ticket')).toContain('172.19.0.4: used by the attacker');
    },
  );

  test('isolates what attacks a controller before another part of the control system', async () => {
    const rows = [
      [0, 'SMB exploit', 'historian', 'office-1'],
      [1, 'SMB exploit', 'historian', 'station'],
      [5, 'S7 program download', 'station', 'press'],
    ];
    const inventory = 'name,type\nhistorian,historian\noffice-1,laptop\nstation,engineering workstation\npress,PLC\n';
    const titles = listTitles(await createTestCase(formatAlertCsv(rows), inventory));
    expect(titles.slice(1, 3)).toEqual(['Isolate station', 'Isolate historian']);
  });

  test('says why, and what would be cut off from the controllers', async () => {
    const open = await createIncidentCase();
    const station = findMeasure(open, 'Isolate potoroo-eng');
    expect(station.reason).toMatch(/acted against .*galah-plc.*\(.*program download/);
    expect(station.cutOff).toMatch(
      /cuts its link to jabiru-plc.*shares a zone with brolga-plc, dugong-sis and galah-plc/,
    );
    expect(station.needsOwner).toBe(true);
    expect(findMeasure(open, 'Isolate quokka-ws.wombatworks.example')).toMatchObject({
      needsOwner: false,
      cutOff: 'Neither the inventory nor another alert links it to a controller.',
    });
    expect(findMeasure(open, 'Call the process owner of dugong-sis').cutOff).toContain('safety system');
    expect(findMeasure(open, 'Reset the account svc-mulgara').cutOff).toContain('used on potoroo-eng');
  });

  test('never isolates or blocks what is or may be a controller, whatever it does and however that is known', async () => {
    const known = {
      'by its type': ['x-1', 'name,type\nx-1,RTU\n'],
      'by its level': ['x-1', 'name,type,purdue_level\nx-1,computer,1\n'],
      'by its port': ['x-1', 'name,type,open_ports\nx-1,server,502\n'],
      'by its zone': ['x-1', 'name,type,zone\nx-1,workstation,safety\n'],
      'by its name': ['plc07', 'name,type\nother,server\n'],
      'by its traffic': ['10.9.9.9', 'name,ip\nother,10.1.1.1\n', [[-5, 'Modbus write coil', 'other', '10.9.9.9']]],
    };
    const signatures = ['SMB exploit', 'Malware beacon', 'Ransomware', 'Credential dumping', 'Port scan', 'Odd thing'];
    const step = fc.tuple(fc.constantFrom(...signatures), fc.constantFrom('acts', 'suffers', 'alone'));
    const property = fc.asyncProperty(
      fc.constantFrom(...Object.values(known)),
      fc.array(step, { minLength: 1, maxLength: 4 }),
      async ([name, inventory, earlier = []], steps) => {
        const ends = { acts: [name, 'desk'], suffers: ['desk', name], alone: ['', name] };
        const rows = steps.map(([signature, way], i) => [i, signature, ...ends[way]]);
        const open = await createTestCase(formatAlertCsv([...earlier, ...rows]), {
          text: inventory,
          options: { holds: 'inventory' },
        });
        for (const { id } of (await exportReport(open)).nodes) {
          const onIt = queryResponse(open, `c${id}`).measures.filter(({ title }) => title.endsWith(name));
          expect(onIt.filter(({ type, needsOwner }) => type !== 'consult' || !needsOwner)).toEqual([]);
          const redacted = await exportAsText(open, 'ticket', [`c${id}`], { redact: true });
          expect(redacted.includes('- Call the process owner')).toBe(onIt.length > 0);
        }
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 30 });
  });

  describe('beside a victim', () => {
    const createCase = (...rows) =>
      createIncidentCase([
        [0, 'Phishing attachment', '203.0.113.9', '10.71.1.10'],
        [4, 'Encoded PowerShell', '', '10.71.1.10'],
        [9, 'Credential dumping', '', '10.71.1.10'],
        ...rows,
      ]);

    test.each([
      ['Malware beacon to command and control', '8.8.8.8'],
      ['ET MALWARE DNS Query to Cobalt Strike command and control domain', '203.0.113.53'],
    ])('the name server in “%s” is neither blocked nor an indicator', async (signature, server) => {
      const open = await createCase([6, signature, '10.71.1.10', server, '', '', '', 'https://bad.example/']);
      const ticket = await exportAsText(open, 'ticket');
      expect(ticket).toContain(`to ${server}`);
      expect(ticket).toContain('Block the domain bad[.]example');
      expect(ticket).not.toContain(`Block ${server}`);
      expect(ticket).not.toContain(`address ${server}`);
    });

    test('what relays its call-out is not reported as attacked, but a controller is', async () => {
      const callOut = (target) => [6, 'Malware beacon to command and control', '10.71.1.10', target];
      const open = await createCase(callOut('10.71.1.80'));
      expect(await exportAsText(open, 'nis2')).toContain('used or attacked 1 device (');
      expect(findMeasure(open, 'Examine 10.71.1.80').cutOff).toContain('its log has the real destination');
      expect(listTitles(await createCase(callOut('10.71.4.30')))[0]).toBe('Call the process owner of galah-plc');
    });

    test('an address that guesses passwords elsewhere is not said to be in use', async () => {
      const open = await createCase([-3000, 'SSH brute force', '203.0.113.9', '198.51.100.20']);
      expect(findMeasure(open, 'Block 203.0.113.9').cutOff).toBe('No other alert shows the site using it.');
    });

    test('the hash of an empty file is not blocked', async () => {
      const listFor = async (hash) => listTitles(await createCase([2, 'Ransomware', '', '10.71.1.10', '', '', hash]));
      expect(await listFor(HASH)).toContain(`Block the hash ${HASH}`);
      expect((await listFor(createHash('sha256').digest('hex'))).join()).not.toContain('hash');
    });

    test('the block of a private address warns that it may be the site’s own', async () => {
      const open = await createCase([6, 'Malware beacon to command and control', '10.71.1.10', '172.16.0.1']);
      expect(findMeasure(open, 'Block 172.16.0.1').cutOff).toContain('not a router, a proxy');
    });

    test('hosts that a sweep only passes need no measure and are not at risk, unlike a single one', async () => {
      const sweep = (count) =>
        Array.from({ length: count }, (_, i) => [10, 'GPL SNMP public access udp', '10.71.1.10', `10.71.1.8${i}`]);
      const open = await createCase(...sweep(6));
      expect((await exportReport(open)).chains[0].nodes).toHaveLength(9);
      expect(listTitles(open).join()).not.toContain('10.71.1.8');
      expect(QUERIES.shift(open.snapshot, '').deviceCount).toBe(1);
      expect(listTitles(await createCase(...sweep(1)))).toContain('Examine 10.71.1.80');
    });
  });

  test('leaves out what only a step that was judged false calls for', async () => {
    const open = await createIncidentCase();
    await recordVerdict(open, 'false-positive', { nodes: [await findNodeId(open, 'S7 PLC stop')] });
    expect(listTitles(open).join()).not.toContain('dugong-sis');
    await recordVerdict(open, 'authorised', { items: [getTopChainId(open)] });
    expect(queryResponse(open)).toMatchObject({ isDismissed: true, measures: [] });
  });

  test('blocks what an indicator list holds, and names the list', async () => {
    const rows = [
      ...INCIDENT_ROWS,
      [7, 'Encoded PowerShell', '', '10.71.1.10', '', '', '', 'http://a.listed.example/x'],
    ];
    const list = { name: 'cert.txt', text: 'listed.example\n', options: { holds: 'indicators' } };
    expect(listTitles(await createIncidentCase(rows)).join()).not.toContain('listed.example');
    const open = await createTestCase(...createIncidentFiles(rows), list);
    expect(findMeasure(open, 'Block the domain a.listed.example').reason).toContain('indicator list “cert.txt”');
  });
});

describe('a tick', () => {
  test('goes into the journal once, is kept in the case file, and can be undone', async () => {
    const open = await createIncidentCase();
    await tick(open, 'Isolate potoroo-eng');
    await tick(open, 'Reset the account toddfellow');
    await expect(tick(open, 'Isolate potoroo-eng')).rejects.toThrow('already');
    expect(QUERIES.history(open.snapshot).at(-1).summary).toBe('Done: Isolate potoroo-eng');

    const { document, sources } = await restoreCaseFile(
      await writeCaseFile(open.snapshot, 0, noCheckpoint),
      noCheckpoint,
    );
    const again = await Case.open(tools, document, sources);
    expect(queryResponse(again).done).toBe(2);
    await recordCommand(again, { type: 'undo', entry: findMeasure(again, 'Isolate potoroo-eng').done.entry });
    expect(queryResponse(again).measures.flatMap(({ title, done }) => (done ? title : []))).toEqual([
      'Reset the account toddfellow',
    ]);
  });

  test('outlasts a new name for its device and late alerts, but lapses when the device acts again', async () => {
    const [alerts, inventory] = createIncidentFiles();
    const open = await createTestCase(alerts);
    const add = (minute) => {
      const text = writeAlerts([[minute, 'SMB exploit', '10.71.1.10', '10.71.3.20']]);
      return open.add(toUploads([{ ...alerts, name: `${minute}.csv`, text }]));
    };
    await tick(open, 'Isolate 10.71.1.10');
    await open.add(toUploads([inventory]));
    await add(50);
    const title = 'Isolate quokka-ws.wombatworks.example';
    expect(findMeasure(open, title).done).toMatchObject({ by: 'ana' });
    await add(70);
    expect(findMeasure(open, title).lapsed).toMatchObject({ by: 'ana' });
    expect(findMeasure(open, title).done).toBeUndefined();
    await tick(open, title, START + 2 * HOUR);
    expect(findMeasure(open, title).done.at).toBe(START + 2 * HOUR);
  });
});

describe('a row of lone alerts', () => {
  const INVENTORY = 'name,ip,type\n' + [1, 2, 3].map((n) => `pc${n},10.0.1.${n},workstation`).join('\n');
  const onEachHost = (signature) => formatAlertCsv([1, 2, 3].map((n) => [n * 3000, signature, '', `pc${n}`]));
  const listAdvice = (open) =>
    queryInboxRows(open)
      .flatMap(({ id }) => listTitles(open, id))
      .sort();

  test('has its hosts examined, and isolated only as their alerts are confirmed', async () => {
    const open = await createTestCase(onEachHost('Windows event log cleared'), INVENTORY);
    expect(listAdvice(open)).toEqual(['Examine pc1', 'Examine pc2', 'Examine pc3']);
    expect(queryResponse(open, queryInboxRows(open)[0].id)).toMatchObject({
      awaitsVerdict: true,
      measures: [{ cutOff: 'Nothing is cut off. If the alerts prove real, isolate it.', needsOwner: false }],
    });
    await recordVerdict(open, 'escalated', { nodes: [await findNodeId(open, 'Windows event log cleared >pc2')] });
    expect(listAdvice(open)).toEqual(['Examine pc1', 'Examine pc3', 'Isolate pc2']);
  });

  test('is still contained when a confirmed burst gains alerts', async () => {
    const guessAt = (minute) => formatAlertCsv([[minute, 'SSH brute force', '203.0.113.7', 'pc1']]);
    const open = await createTestCase(guessAt(0), INVENTORY);
    await recordVerdict(open, 'true-positive', { items: [queryInboxRows(open)[0].id] });
    await open.add(toUploads([{ name: 'later', text: guessAt(1) }]));
    expect(queryInboxRows(open, 'open')).toHaveLength(1);
    expect(listAdvice(open)).toEqual(['Block 203.0.113.7']);
  });

  test('keeps a measure that was taken when its verdict is undone', async () => {
    const open = await createTestCase(onEachHost('Windows event log cleared'), INVENTORY);
    const item = queryInboxRows(open)[0].id;
    await recordVerdict(open, 'escalated', { items: [item] });
    const [verdict] = open.snapshot.document.journal;
    const [{ id, title }] = queryResponse(open, item).measures;
    await recordCommand(open, { type: 'contain', item, measure: id });
    await recordCommand(open, { type: 'undo', entry: verdict.id });
    expect(title).toMatch(/^Isolate/);
    expect(queryResponse(open, item).measures).toMatchObject([{ title, done: { by: 'analyst' } }]);
  });

  test('needs no verdict for named malware or an indicator’s match', async () => {
    const malware = await createTestCase(onEachHost('Cobalt Strike beacon'), INVENTORY);
    expect(listAdvice(malware)).toEqual(['Isolate pc1', 'Isolate pc2', 'Isolate pc3']);
    const guessing = formatAlertCsv([[0, 'SSH brute force', '203.0.113.7', 'pc1']]);
    expect(listAdvice(await createTestCase(guessing, INVENTORY))).toEqual(['Look up 203.0.113.7']);
    const list = { text: '203.0.113.7\n', options: { holds: 'indicators' } };
    expect(listAdvice(await createTestCase(guessing, INVENTORY, list))).toEqual(['Block 203.0.113.7']);
  });
});

test('each device at risk has a reason of its own, and those that share one are named together', async () => {
  const [{ atRisk }] = (await exportReport(await createTestCase(...generateSamplePlant()))).chains;
  expect(atRisk.length).toBeGreaterThan(1);
  expect(new Set(atRisk.map(({ reason }) => reason.replace(/ The same goes.*/, ''))).size).toBe(atRisk.length);
  expect(atRisk[0]).toEqual({ device: expect.stringContaining('-plc-'), reason: expect.stringContaining('eng-02') });
  expect(atRisk.map(({ reason }) => reason).join()).toMatch(/The same goes for \S+-plc-/);
});

test('a device at risk is not said to be in another zone if no zone is known', async () => {
  const open = await createTestCase(`time,signature,src,dst,severity
2026-03-02T08:00:00Z,Credential dumping,,ws1.corp.example,high
2026-03-02T08:03:00Z,SMB exploit,ws1.corp.example,ws2.corp.example,high
2026-03-02T08:06:00Z,Credential dumping,,ws2.corp.example,high
2026-02-20T08:00:00Z,Windows update installed,,ws3.corp.example,low
2026-02-20T09:00:00Z,Windows update installed,,fe80::1:2,low
`);
  const [{ atRisk }] = (await exportReport(open)).chains;
  expect(atRisk).toEqual([
    { device: 'ws3.corp.example', reason: expect.stringMatching(/^Nothing shows whether[^:]*$/) },
  ]);
});

test('a step that is judged false stops naming its chain and the devices at risk, in the page as in a ticket', async () => {
  const open = await createIncidentCase(INCIDENT_ROWS.filter(([, signature]) => !String(signature).includes('stop')));
  const describeTop = () => {
    const { title, account } = QUERIES.inboxItem(open.snapshot, getTopChainId(open));
    return { title, account, atRisk: JSON.stringify(QUERIES.devicesAtRisk(open.snapshot, getTopChainId(open))) };
  };
  for (const text of Object.values(describeTop())) expect(text).toContain('program download');
  await recordVerdict(open, 'false-positive', { nodes: [await findNodeId(open, 'S7 program download')] });
  for (const text of Object.values(describeTop())) expect(text).not.toContain('program download');
  expect(await exportAsText(open, 'ticket')).toContain(describeTop().title);
});

test('a short list of measures goes on past those that are done', async () => {
  const open = await createTestCase(...createIncidentFiles());
  const item = open.snapshot.getItemId(open.snapshot.analysis.chains[0]);
  const listShown = () => QUERIES.response(open.snapshot, item, 2).measures;
  for (const { id } of listShown()) await recordCommand(open, { type: 'contain', item, measure: id });
  expect(listShown().map(({ done }) => done !== undefined)).toEqual([true, true, false, false]);
});

test('an account that is sent phishing and is then named in an action is used by the attacker', async () => {
  const open = await createIncidentCase([
    [0, 'Phishing link clicked', '', '', 'toddfellow'],
    [4, 'Encoded PowerShell', '', '10.71.1.10', 'toddfellow'],
    [9, 'Credential dumping', '', '10.71.1.10', 'toddfellow'],
  ]);
  const ticket = await exportAsText(open, 'ticket');
  expect(ticket).toContain('with phishing on toddfellow');
  expect(ticket).toContain('toddfellow (account): used by the attacker');
});
