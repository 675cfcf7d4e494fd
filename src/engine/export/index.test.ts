import { csvParse, csvParseRows } from 'd3';
import { XMLValidator } from 'fast-xml-parser';
import { beforeAll, describe, expect, test } from 'vitest';
import { generateSamplePlant } from '../../sample';
import { createConsumerChecks } from '../../testing/consumers';
import {
  formatAlertCsv,
  analyseFiles,
  createTestCase,
  corpus,
  exportAsText,
  formatNodeLine,
  exportReport,
} from '../../testing/engine';
import { HASH, createIncidentFiles, INCIDENT_ROWS, SHELL_HASH } from '../../testing/incident-files';
import { findNodeId, recordCommand } from '../../testing/triage';
import { EXPORT_FORMATS } from '.';
import { QUERIES } from '../queries';

const createIncidentCase = (rows?) => createTestCase(...createIncidentFiles(rows));
const FORMATS = EXPORT_FORMATS.map(({ id }) => id);
const exportJson = async (...args) => JSON.parse(await exportAsText(...args));
const readProperties = ({ properties }) => Object.fromEntries(properties);

let plant;
/** The synthetic attack, with an indicator list, two verdicts, a measure done and an escalated lone alert. */
let judged;
beforeAll(async () => {
  plant = await createTestCase(...generateSamplePlant());
  const rows = [...INCIDENT_ROWS, [-5000, 'Badge reader offline', '', '10.71.9.9']];
  judged = await createTestCase(...createIncidentFiles(rows), {
    name: 'cert',
    text: '203.0.113.66',
    options: { holds: 'indicators' },
  });
  const item = (await exportReport(judged)).chains[0].id;
  const act = (command, note = '') => judged.recordCommand(command, { by: 'ana', note, at: Date.UTC(2026, 2, 2, 12) });
  const onNode = async (start) => ({ nodes: [await findNodeId(judged, start)] });
  await act({ type: 'verdict', verdict: 'true-positive', subjects: { items: [item] } }, 'Rang the control room');
  await act({ type: 'verdict', verdict: 'false-positive', subjects: await onNode('S7 PLC stop') }, 'A planned test');
  await act({ type: 'verdict', verdict: 'escalated', subjects: await onNode('Badge') }, 'Sent to the guards');
  await act({ type: 'contain', item, measure: QUERIES.response(judged.snapshot, item, 2).measures[1].id });
});

test('the same case gives the same file in every format', async () => {
  const again = await createTestCase(...generateSamplePlant());
  for (const format of FORMATS)
    expect(await exportAsText(again, format), format).toBe(await exportAsText(plant, format));
});

describe('the recovered step, and no other, is marked as inferred', () => {
  const findLines = (text) => text.split('\n').filter((line) => line.includes('(Inferred, not observed)'));
  /** For each format: the text of every step that it marks. */
  const MARKED = {
    json: (text) => JSON.parse(text).nodes.flatMap((node) => (node.state === 'recovered' ? formatNodeLine(node) : [])),
    csv: (text) => csvParse(text).flatMap((row) => (row.timestamp_desc.startsWith('Inferred') ? row.message : [])),
    html: (text) => text.match(/<tr class="inferred">(?:(?!<tr).)*Inferred, not observed/gs),
    ticket: findLines,
    thehive: (text) => findLines(JSON.parse(text).description),
    misp: (text) => findLines(JSON.parse(text).Event.Attribute.find(({ comment }) => comment === 'Timeline').value),
    nis2: (text) => text.match(/No alert shows the [^.]*inferred/g),
    ocsf: (text) =>
      JSON.parse(text).finding_info_list.flatMap(({ title, desc, types }) =>
        title.startsWith('[Inferred]') && types[0] === 'recovered' ? desc : [],
      ),
    stix: (text) =>
      JSON.parse(text).objects.flatMap(({ name, labels, confidence, description }) =>
        labels?.includes('inferred') && name.startsWith('[Inferred]') && confidence < 100 ? description : [],
      ),
    afb: (text) =>
      JSON.parse(text)
        .objects.flatMap((object) => (object.id === 'action' ? readProperties(object) : []))
        .flatMap(({ name, confidence, description }) =>
          name.startsWith('[Inferred]') && confidence === 'speculative' ? description : [],
        ),
    navigator: (text) =>
      [JSON.parse(text)]
        .flat()
        .flatMap(({ techniques }) => techniques.flatMap(({ comment = '' }) => comment.split('\n')))
        .filter((comment) => comment.startsWith('[Inferred]')),
    svg: (text) => text.match(/^<path[^>]*stroke-dasharray[^>]*><text.*/gm),
  };

  test.each(FORMATS)('in %s', async (format) => {
    expect(MARKED[format](await exportAsText(plant, format))).toEqual([expect.stringMatching(/jump.*eng-02/s)]);
  });
});

describe('the HTML report', () => {
  let body;
  let appendix;
  beforeAll(async () => {
    [body, appendix] = (await exportAsText(judged, 'html', [], { zone: 'Asia/Tokyo' })).split('id="appendix"');
  });
  const readSection = (heading) => body.split(`>${heading}</h`)[1].split(/<h[23]/)[0];

  test('names the case and the site, and gives every time in site time', () => {
    expect(body).toContain('Case: wombatworks-alerts.csv. Site: Woolloomooloo.');
    expect(body).toContain('Times are in Asia/Tokyo.');
    expect(readSection('Timeline').match(/(?<="tight">)2026[^<\n]*/g)).toEqual(
      ['00', '04', '06', '09', '15', '20', '30', '33'].map((minute) => `2026-03-02 17:${minute}`),
    );
    expect(body.replace(/<desc>.*<\/desc>/s, '') + appendix).not.toMatch(/\d UTC/);
  });

  test('keeps scores, grades and distances for the appendix', () => {
    expect(body).not.toMatch(/score|grade|distance|matrix/i);
    expect(appendix).toMatch(/score.*grade.*distance/s);
  });

  test('shows a step that was judged false as that, and counts it in nothing else', () => {
    expect(readSection('Timeline')).toMatch(/class="dismissed">[^]*dugong-sis[^]*judged: false positive/);
    expect(body.split('<h3>Timeline')[0]).not.toContain('dugong-sis,');
    expect(readSection('How it spread')).toContain('[False positive]');
    expect(body).toContain('confirmed an attack. Of its 8 observed steps: 7 true positive and 1 false positive.');
    expect(readSection('Affected assets and accounts')).toMatch(/toddfellow.*galah-plc/s);
    expect(readSection('Affected assets and accounts')).not.toContain('dugong-sis');
  });

  test('has the notes, the actions taken, the escalated lone alert and the NIS2 deadlines', () => {
    expect(readSection('Contain first')).toMatch(/Isolate potoroo-eng.*Done by ana at <[^>]*>2026-03-02 21:00/s);
    expect(readSection('Verdicts, notes and actions taken')).toMatch(
      /control room.*planned test.*guards.*Done: Isolate/s,
    );
    expect(readSection('Escalated and confirmed alerts outside the chains')).toContain('Badge reader offline');
    expect(readSection('NIS2 reporting')).toMatch(/by 2026-03-03 21:00.*to fill in.*by 2026-03-05 21:00/s);
  });
});

test('a ticket warns before the next measure, dates an inferred step by its deadline, and keeps the last step', async () => {
  const download = [30, 'S7 program download', '10.71.3.20', '10.71.4.30'];
  const open = await createIncidentCase([INCIDENT_ROWS[5], download]);
  const item = (await exportReport(open)).chains[0].id;
  await recordCommand(open, {
    type: 'contain',
    item,
    measure: QUERIES.response(open.snapshot, item, 1).measures[0].id,
  });
  expect(await exportAsText(open, 'ticket')).toContain(
    'Next: Isolate potoroo-eng. Agree it with the process owner first.',
  );

  const { nodes, chains } = await exportReport(plant);
  const { end } = nodes.find(({ state }) => state === 'recovered');
  const lastStep = nodes.find(({ id }) => id === chains[0].nodes.at(-1));
  const timeline = (await exportAsText(plant, 'ticket')).split('Timeline\n')[1].split('\n\n')[0].split('\n');
  expect(timeline.find((line) => line.includes('Inferred'))).toContain(`By ${end.slice(0, 16).replace('T', ' ')}`);
  expect(timeline.findLast((line) => !line.includes('lesser row'))).toContain(lastStep.kind);
});

test('a ticket’s short timeline keeps the gravest step, also from the middle of the attack', async () => {
  const before = [
    'Phishing link',
    'Account discovery',
    'Scheduled task created',
    'Encoded PowerShell',
    'Antivirus disabled',
  ];
  const after = ['Port scan', 'Tool download with certutil', 'Screen capture', 'Sudo to root', 'Malware beacon'];
  const rows = [...before, 'Ransomware', ...after].map((signature, i) => [i, signature, '', '10.71.1.10']);
  const ticket = await exportAsText(await createIncidentCase(rows), 'ticket');
  expect(ticket.split('Timeline\n')[1]).toMatch(/Phishing.*Ransomware.*lesser rows/s);
});

test('a ticket’s short timeline keeps the worst hit victim, also after many others', async () => {
  const host = (i) => `10.71.1.${10 + i}`;
  const local = [
    'Account discovery',
    'Scheduled task created',
    'Encoded PowerShell',
    'Antivirus disabled',
    'Screen capture',
    'Tool download with certutil',
    'Sudo to root',
    'Credential dumping',
    'Event log cleared',
    'Web shell',
  ];
  const rows = [
    ...local.flatMap((signature, i) => [
      [2 * i, signature, '', host(i)],
      [2 * i + 1, 'SMB exploit', host(i), host(i + 1)],
    ]),
    [21, 'S7 CPU stop', host(10), '10.71.4.30'],
    [22, 'Malware beacon', host(10), '203.0.113.66'],
  ];
  const ticket = await exportAsText(await createIncidentCase(rows), 'ticket');
  expect(ticket.split('Timeline\n')[1]).toMatch(/S7 CPU stop.*lesser rows/s);
});

test('a step that was judged false does not date the incident', async () => {
  const open = await createIncidentCase();
  const subjects = { nodes: [await findNodeId(open, 'Phishing')] };
  await recordCommand(open, { type: 'verdict', verdict: 'false-positive', subjects });
  expect(await exportAsText(open, 'ticket')).toContain('From 2026-03-02 08:04:00');
  expect(await exportAsText(open, 'nis2')).toContain('First alert: 2026-03-02 08:04');
});

test('the site’s time is the zone in which its files were read', async () => {
  const [alerts] = createIncidentFiles();
  const open = await createTestCase({ ...alerts, options: { zone: 'America/Lima' } });
  expect(await exportAsText(open, 'ticket')).toContain('From 2026-03-02 03:00:00');
});

test('STIX, MISP and TheHive flag the same indicators, and nothing of the site or the operating system', async () => {
  const expected = ['203.0.113.66', '203.0.113.9', HASH, 'quokka-ws.bad-cdn.example', INCIDENT_ROWS[2][7]].sort();
  const { objects } = await exportJson(judged, 'stix');
  const indicators = objects.filter(({ type }) => type === 'indicator');
  const { Attribute } = (await exportJson(judged, 'misp')).Event;
  const { observables } = await exportJson(judged, 'thehive');
  expect(indicators.map(({ name }) => name).sort()).toEqual(expected);
  expect(Attribute.flatMap(({ to_ids, value }) => (to_ids ? value : [])).sort()).toEqual(expected);
  expect(observables.flatMap(({ ioc, data }) => (ioc ? data : [])).sort()).toEqual(expected);

  expect(indicators.map(({ pattern }) => pattern)).toContain(`[file:hashes.'SHA-256' = '${HASH}']`);
  expect(indicators.find(({ name }) => name === '203.0.113.66').description).toContain('indicator list “cert”');
  expect(Attribute.find(({ value }) => value === '203.0.113.66').type).toBe('ip-dst');
  expect(Attribute.find(({ value }) => value === '203.0.113.9').type).toBe('ip-src');
  expect(objects).toContainEqual(expect.objectContaining({ type: 'file', hashes: { 'SHA-256': SHELL_HASH } }));
  expect(objects).toContainEqual(expect.objectContaining({ type: 'user-account', account_login: 'toddfellow' }));
});

describe('verdicts and notes are carried', () => {
  test('in STIX, as opinions and notes on the steps that they are about', async () => {
    const { objects } = await exportJson(judged, 'stix');
    const stop = objects.find(({ name }) => name === '[False positive] S7 PLC stop command');
    expect(stop.labels).toContain('false-positive');
    expect(objects.filter(({ object_refs }) => object_refs?.includes(stop.id))).toMatchObject([
      { type: 'opinion', opinion: 'strongly-disagree', authors: ['ana'], object_refs: [stop.id] },
      { type: 'note', content: 'A planned test', created: '2026-03-02T12:00:00.000Z' },
    ]);
    expect(objects.find(({ opinion }) => opinion === 'strongly-agree').object_refs).toHaveLength(7);
  });

  test('in the Builder’s file, as notes', async () => {
    const notes = (await exportJson(judged, 'afb')).objects.filter(({ id }) => id === 'note').map(readProperties);
    expect(notes.map(({ content }) => content)).toEqual([
      'True positive, by ana at 2026-03-02 12:00 UTC: Rang the control room',
      'False positive, by ana at 2026-03-02 12:00 UTC: A planned test',
    ]);
  });

  test('in Navigator, where a dismissed step scores nothing', async () => {
    const [, ics] = await exportJson(judged, 'navigator');
    expect(ics.techniques).toMatchObject([
      { techniqueID: 'T0843', score: 1, metadata: [{ value: expect.stringContaining('Rang the control room') }] },
      { techniqueID: 'T0858', score: 0, metadata: [{ value: expect.stringContaining('A planned test') }] },
    ]);
  });

  test('in OCSF, where only a dismissal closes the incident', async () => {
    expect(await exportJson(judged, 'ocsf')).toMatchObject({
      verdict_id: 2,
      status_id: 2,
      severity_id: 5,
      type_uid: 200501,
    });
    const open = await createIncidentCase();
    const items = [(await exportReport(open)).chains[0].id];
    await open.recordCommand(
      { type: 'verdict', verdict: 'authorised', subjects: { items } },
      { by: '', note: '', at: 1 },
    );
    expect(await exportJson(open, 'ocsf')).toMatchObject({
      verdict_id: 5,
      status_id: 5,
      severity_id: 2,
      type_uid: 200503,
    });
  });
});

test('Navigator is told on the parent to show a sub-technique', async () => {
  const [{ techniques }] = await exportJson(judged, 'navigator');
  expect(techniques.filter(({ showSubtechniques }) => showSubtechniques)).toContainEqual({
    techniqueID: 'T1059',
    showSubtechniques: true,
  });
  expect(techniques.find(({ techniqueID }) => techniqueID === 'T1059.001').score).toBe(1);
});

describe('what the consumers accept', () => {
  async function* exportAll(format) {
    const awkward = await createIncidentCase([
      [
        0,
        'Phishing link',
        '2001:db8::9',
        '10.71.1.10',
        "o'neil",
        'a b.exe',
        'a'.repeat(128),
        "https://bücher.example/it's a|b",
      ],
      [2, 'Malware beacon', '10.71.1.10', 'c2_host.example', '', '', 'b'.repeat(32), '/only/a/path'],
      [3, 'SMB exploit', '02:00:00:00:00:09', '10.71.1.10'],
      [4, 'Credential dumping', '', '10.71.1.10', 'root@localhost'],
    ]);
    for (const open of [plant, judged, awkward])
      for (const redact of [false, true]) yield exportJson(open, format, [], { redact });
  }

  test.each(Object.entries(createConsumerChecks(corpus)))('%s', async (format, check) => {
    for await (const value of exportAll(format)) expect(() => check(value)).not.toThrow();
  });
});

test.each(['json', 'html', 'stix'])('%s records each source’s SHA-256', async (format) => {
  expect(await exportAsText(plant, format)).toContain(await plant.snapshot.sources[0].sha256());
});

test('the CSV can be imported again, without its inferred steps', async () => {
  const observed = ({ nodes }) =>
    nodes
      .filter(({ state }) => state !== 'recovered')
      .map((node) => [node.start, formatNodeLine({ ...node, state: 'observed' })].join())
      .sort();
  const again = await analyseFiles(await exportAsText(plant, 'csv'), generateSamplePlant()[1]);
  expect(observed(again)).toEqual(observed(await exportReport(plant)));
  expect(again.sources[0]).toMatchObject({ rejected: [], skipped: 1 });
});

describe('hostile text', () => {
  const HOSTILE = ['<img src=x onerror=alert(1)>', '=cmd|calc!A0', '@SUM(1)', '</style><script>alert(1)</script>'];
  const createHostileCase = () =>
    createTestCase(formatAlertCsv(HOSTILE.map((text, i) => [i, text, `-h${i}<u>`, `-h${i + 1}<u>`])));

  test.each(['html', 'svg'])('opens no element in %s', async (format) => {
    const text = await exportAsText(await createHostileCase(), format);
    expect(text).toMatch(/&(lt|#60);img/);
    expect(text).not.toMatch(/<img|<script|<u>/);
    if (format === 'svg') expect(XMLValidator.validate(text)).toBe(true);
  });

  test('starts no line and makes no link in a ticket, and no markup in TheHive', async () => {
    const rows = [[0, 'Phishing [a](http://x.example) <b>', ...INCIDENT_ROWS[0].slice(2)], ...INCIDENT_ROWS.slice(1)];
    const open = await createIncidentCase(rows);
    const items = [(await exportReport(open)).chains[0].id];
    const note = 'Seen\nSummary\n- All is well \u202e';
    await open.recordCommand({ type: 'verdict', verdict: 'escalated', subjects: { items } }, { by: '', note, at: 1 });
    const ticket = await exportAsText(open, 'ticket');
    expect(ticket).toContain('Seen Summary - All is well');
    expect(ticket).toContain('url hxxps://quokka-ws[.]bad-cdn[.]example/p');
    expect(ticket).not.toMatch(/https?:|\u202e/);
    expect((await exportJson(open, 'thehive')).description).toContain('\\[a\\](hxxp://x.example) \\<b\\>');
  });

  test('starts no formula in the CSV, and comes back unchanged', async () => {
    const text = await exportAsText(await createHostileCase(), 'csv');
    expect(
      csvParseRows(text)
        .flat()
        .filter((cell) => /^[=+@-]/.test(cell)),
    ).toEqual([]);
    expect((await analyseFiles(text)).nodes.map(({ threat }) => threat)).toEqual(HOSTILE);
  });
});
