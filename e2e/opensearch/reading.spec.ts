// A cluster's documents must give the alerts that they give as a file. No browser is needed to see that.
import { readFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { fetchDocument } from '../../src/connect/cluster';
import { MAX_VARIANTS } from '../../src/connect/cluster/lines';
import { createOneOffConnection } from '../../src/connect/transport';
import { createTestFeed, runFeed, startRelay } from '../../src/testing/feed';
import { importAlerts } from '../../src/testing/import';
import { skipWithoutOpenSearch, test } from './fixtures';

skipWithoutOpenSearch();

const START = Date.UTC(2026, 2, 2, 8);
const at = (seconds) => new Date(START + 1000 * seconds).toISOString();
const [KEYWORD, TEXT, IP, DATE] = ['keyword', 'text', 'ip', 'date'].map((type) => ({ type }));
const asLines = (documents) => documents.map((document) => `${JSON.stringify(document)}\n`).join('');
const ecs = (seconds, name, more = {}) => ({
  '@timestamp': at(seconds),
  rule: { name },
  source: { ip: '10.0.0.1' },
  destination: { ip: '10.0.0.2', port: 502 },
  ...more,
});

const createClusterConfig = (address, index, preset, more = {}) => ({
  kind: 'cluster',
  address,
  query: { index, preset, filter: '', start: 0, end: Date.UTC(2099, 0), ...more },
});

async function readFeedText({ runner }) {
  const latest = new Map(runner.waiting.flatMap(({ parts }) => parts.map(({ label, text }) => [label, text])));
  return new Blob([...latest.values()]).text();
}

async function fold(config) {
  const feed = runFeed(config);
  await expect
    .poll(() => feed.runner.health, { timeout: 60_000, intervals: [20] })
    .toMatchObject({ state: expect.stringMatching(/complete|failed|retrying/) });
  const result = { text: await readFeedText(feed), gaps: feed.gaps(), health: feed.runner.health };
  feed.runner.stop();
  return result;
}

/** For each kind of alert: how many there are, and when the first was. */
async function summarise(text) {
  const kinds = {};
  for (const { time, count, signature, source, target, severity, entities, attack } of await importAlerts(text)) {
    const key = [signature, source, target, severity, entities.sort(), [...new Set(attack)].sort()].join(' | ');
    const kind = (kinds[key] ??= { count: 0, time });
    kind.count += count;
    if (time < kind.time) kind.time = time;
  }
  return kinds;
}

/** Each index is its mapping and its documents. The first document of every line must be found again, too. */
async function expectAsInFile(cluster, name, preset, ...indexes) {
  for (const [i, [mapping, documents]] of indexes.entries()) {
    await cluster.create(`${name}-${i}`, mapping, 1);
    await cluster.insert(`${name}-${i}`, documents);
  }
  const config = createClusterConfig(cluster.url, `${name}-*`, preset);
  const { text, gaps, health } = await fold(config);
  expect([health.state, health.detail, gaps]).toEqual(['complete', undefined, []]);
  expect(await summarise(text)).toEqual(await summarise(asLines(indexes.flatMap(([, documents]) => documents))));
  const lines = text.trimEnd().split('\n');
  for (const line of lines.slice(0, 12)) {
    const { alerts, match } = JSON.parse(line);
    const { fields } = await fetchDocument(createTestFeed(config), createOneOffConnection({}), line, alerts - 1);
    expect(fields.join()).toContain(match.signature);
  }
  return lines.map((line) => JSON.parse(line));
}

test('a field is keyword in one index, text in another, and text with a twin in a third', async ({ cluster }) => {
  const documents = (hour) =>
    [0, 1, 2].map((i) => ecs(3600 * hour + i, i ? 'Modbus write' : `Odd ${'long '.repeat(60)}name`));
  await expectAsInFile(
    cluster,
    'mixed',
    'ecs',
    [{ 'rule.name': KEYWORD, 'source.ip': IP, 'destination.port': KEYWORD }, documents(0)],
    [{ 'rule.name': TEXT, 'source.ip': KEYWORD }, documents(1)],
    [{}, documents(2)],
  );
});

test('a field has several values, in more documents than fit on a page', async ({ cluster }) => {
  const listed = (i) => ecs(i / 10, 'Port scan', { destination: { ip: ['10.0.0.9', '10.0.0.3'] } });
  const onHost = {
    '@timestamp': at(9),
    rule: { name: ['Dump', 'Another'] },
    host: { name: 'a', ip: ['127.0.0.1', '10.0.0.7', '10.0.0.5'] },
  };
  const lines = await expectAsInFile(cluster, 'lists', 'ecs', [
    { 'destination.ip': IP, 'host.ip': IP },
    [...Array.from({ length: 2100 }, (_, i) => listed(i)), ecs(1, 'Port scan'), onHost],
  ]);
  expect(lines).toHaveLength(3);
});

test('an Elastic alert has the time of its event, and counts once when it is updated', async ({ cluster }) => {
  const alert = (updated) => ({
    '@timestamp': at(updated),
    'kibana.alert.original_time': at(0),
    'kibana.alert.rule.name': 'Credential dump',
    'kibana.alert.severity': 'high',
    'kibana.alert.rule.threat': [{ tactic: { id: 'TA0006' }, technique: [{ id: 'T1003' }] }],
    event: { kind: 'signal' },
    host: { name: 'eng-02' },
    user: { name: 'CORP\\ana' },
    process: { name: 'dump.exe', hash: { md5: '44d88612fea8a8f36de82e1278abb02f' } },
  });
  const traffic = ecs(5, 'allow-rdp', { event: { kind: 'event' } });
  const unnamed = { '@timestamp': at(6), event: { kind: 'alert' }, message: 'Memory threat', host: { name: 'hmi' } };
  await expectAsInFile(cluster, 'elastic', 'ecs', [{}, [alert(300), ecs(60, 'Port scan'), traffic, unnamed]]);

  await cluster.call('PUT', 'elastic-0/_doc/updated?refresh', alert(400));
  const feed = runFeed(createClusterConfig(cluster.url, 'elastic-0', 'ecs', { end: undefined }));
  const count = async () =>
    (await readFeedText(feed)).match(/(?<="alerts":)\d+/g)?.reduce((sum, text) => sum + +text, 0);
  await expect.poll(count).toBe(4);
  await cluster.call('PUT', 'elastic-0/_doc/updated?refresh', alert(90_000));
  await cluster.insert('elastic-0', [ecs(90_001, 'Last')]);
  await expect.poll(() => readFeedText(feed)).toContain('Last');
  expect(await count()).toBe(5);
  feed.runner.stop();
});

const sample = (name) =>
  readFileSync(new URL(`../../src/testing/misread/${name}.json`, import.meta.url), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

test('Security Onion’s Suricata alerts, notices and Sigma alerts', async ({ cluster }) => {
  const [suricata, notice] = sample('securityonion-notice');
  const sigma = sample('securityonion-sigma')[1];
  const tagged = { ...suricata, rule: { name: 'ET tagged', metadata: { mitre_technique_id: ['T1190'] } } };
  const lines = await expectAsInFile(
    cluster,
    'onion',
    'security-onion',
    [{}, [suricata, tagged]],
    [{}, [notice, sigma]],
  );
  expect(lines.map(({ technique }) => technique)).toContain('T1190');
  await expectAsInFile(cluster, 'flat', 'security-onion', [{ event_data: { type: 'flat_object' } }, [suricata, sigma]]);
});

test('Malcolm’s alerts among its sessions', async ({ cluster }) => {
  const session = { '@timestamp': at(0), event: { kind: 'event' }, source: { ip: '10.0.0.1' } };
  const mapping = { timestamp: DATE, 'rule.name': KEYWORD, 'event.kind': KEYWORD, 'source.ip': IP };
  await expectAsInFile(cluster, 'arkime', 'malcolm', [mapping, [...sample('malcolm-severity'), session]]);
});

test('Wazuh’s Windows events, whose own time is mapped as text, and its Suricata alerts', async ({ cluster }) => {
  const logon = (seconds, targetUserName) => ({
    timestamp: at(seconds + 40),
    rule: { description: 'Logon failure', level: 10, mitre: { id: ['T1110'] }, groups: ['windows', 'failed'] },
    agent: { name: 'dc', ip: '10.0.0.4' },
    data: { win: { system: { systemTime: at(seconds) }, eventdata: { targetUserName, ipAddress: '10.0.0.8' } } },
  });
  await expectAsInFile(cluster, 'windows', 'wazuh', [
    { 'data.win.system.systemTime': KEYWORD },
    [logon(0, 'ana'), logon(1, 'ana'), logon(2, 'bo'), ...sample('wazuh-suricata')],
  ]);
});

test('Suricata’s answers run from the client, and its other records are no alerts', async ({ cluster }) => {
  const eve = (i, more) => ({
    timestamp: at(i),
    '@timestamp': at(i + 500),
    event_type: 'alert',
    host: 'sensor',
    src_ip: '10.0.0.2',
    src_port: 22,
    dest_ip: '10.0.0.1',
    dest_port: 50_000 + i,
    alert: { signature: 'Login failed', signature_id: 7, severity: 1 },
    ...more,
  });
  const answer = {
    direction: 'to_client',
    alert: { signature: 'Admin page', severity: 2 },
    http: { hostname: 'a.example' },
  };
  const lines = await expectAsInFile(cluster, 'eve', 'suricata', [
    {},
    [eve(0), eve(1), eve(2, { event_type: 'drop' }), eve(3, answer), eve(4, answer)],
  ]);
  expect(lines.map(({ sourcePort, port }) => [sourcePort, port]).sort()).toEqual([
    [undefined, 22],
    [22, 50_000],
  ]);
});

test('a scan with another URL in every alert stays a few lines, and all are counted', async ({ cluster }) => {
  await cluster.create('scan', {}, 1);
  await cluster.insert(
    'scan',
    Array.from({ length: 500 }, (_, i) => ecs(i, 'Web scan', { url: { full: `http://a.example/${i}` } })),
  );
  const alerts = await importAlerts((await fold(createClusterConfig(cluster.url, 'scan', 'ecs'))).text);
  expect(alerts.length).toBeLessThan(2 * MAX_VARIANTS);
  expect(alerts.reduce((sum, { count }) => sum + count, 0)).toBe(500);
});

test('documents without a date are a gap, and a time that is no date in some index is named', async ({ cluster }) => {
  await cluster.create('undated-0', {}, 1);
  await cluster.insert('undated-0', [ecs(0, 'Port scan'), ecs(1, 'Port scan', { '@timestamp': undefined })]);
  expect((await fold(createClusterConfig(cluster.url, 'undated-*', 'ecs'))).gaps).toEqual([
    expect.stringContaining('no date'),
  ]);
  await cluster.create('undated-1', { '@timestamp': KEYWORD }, 1);
  expect((await fold(createClusterConfig(cluster.url, 'undated-*', 'ecs'))).health.detail).toContain(
    'not mapped as a date',
  );
});

test('stalled answers and half-open connections are retried, and nothing is missed', async ({ cluster }) => {
  await cluster.create('stalled', {}, 1);
  await cluster.insert('stalled', [ecs(0, 'First')]);
  const relay = await startRelay(cluster.url);
  const feed = runFeed(createClusterConfig(relay.url, 'stalled', 'ecs', { end: undefined }), {
    stallMs: 200,
    searchMs: 1000,
  });
  await expect.poll(() => readFeedText(feed)).toContain('First');

  relay.stallAnswers(true);
  await expect.poll(() => feed.troubles().join()).toContain('stalled');
  await cluster.insert('stalled', [ecs(1, 'Second')]);
  relay.stallAnswers(false);
  await expect.poll(() => readFeedText(feed)).toContain('Second');

  const troubles = feed.troubles().length;
  relay.freeze();
  await cluster.insert('stalled', [ecs(2, 'Third')]);
  await expect.poll(() => readFeedText(feed), { timeout: 20_000 }).toContain('Third');
  expect([feed.troubles().length > troubles, (await importAlerts(await readFeedText(feed))).length]).toEqual([true, 3]);
  feed.runner.stop();
  relay.close();
});
