import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { csvParse } from 'd3';
import { generateSamplePlant } from '../../src/sample';
import { add, expect, downloadExport, steps } from '../fixtures';
import { serve } from '../server';
import { describeCluster } from './connect';
import { skipWithoutOpenSearch, test } from './fixtures';

skipWithoutOpenSearch();

const corpus = process.env.GREYCHAIN_CORPUS;
const [alerts, inventory] = generateSamplePlant();
const rows = csvParse(alerts.text);
const emptyToUndefined = (text) => text || undefined;
const asEcs = ({ time, signature, severity, source_ip, target_ip, target_port, host }) => ({
  '@timestamp': time,
  rule: { name: signature },
  event: { severity_label: severity },
  host: { name: emptyToUndefined(host) },
  source: { ip: emptyToUndefined(source_ip) },
  destination: { ip: emptyToUndefined(target_ip), port: emptyToUndefined(+target_port) },
});

let cluster;
let site;
test.beforeAll(async ({ cluster: started }) => {
  cluster = started;
  site = await serve();
  await cluster.create('ecs', { 'source.ip': { type: 'ip' }, 'destination.ip': { type: 'ip' } });
  await cluster.insert('ecs', [...rows.map(asEcs), { '@timestamp': rows[0].time, message: 'no alert' }]);
});
test.afterAll(() => site.stop());

const expectAlertCount = (page, count) =>
  expect(page.getByRole('button', { name: new RegExp(`^${count.toLocaleString('en')} alerts in`) })).toBeVisible({
    timeout: 40_000,
  });

async function connectToCluster(page, ...query) {
  await page.goto(site.url);
  await describeCluster(page, cluster.url, ...query);
  await page.getByRole('button', { name: 'Connect' }).click();
}

async function downloadChains(page) {
  await page.keyboard.press('1');
  const { chains, nodes } = JSON.parse(await downloadExport(page, /^JSON/));
  const plain = new Map(nodes.map(({ evidence: _, ...node }) => [node.id, node]));
  return chains.map((chain) => ({ ...chain, nodes: chain.nodes.map((id) => plain.get(id)) }));
}

async function expectChainsAsInFiles(page, files, count) {
  await expectAlertCount(page, count);
  await add(page, files[1]);
  await expect(page.getByRole('region', { name: files[1].name })).toBeVisible();
  const fromCluster = await downloadChains(page);
  const other = await page.context().newPage();
  await other.goto(site.url);
  await add(other, ...files);
  await expectAlertCount(other, count);
  expect(fromCluster.length).toBeGreaterThan(0);
  expect(fromCluster).toEqual(await downloadChains(other));
}

test('an ECS index gives the chains that its file does, with few buckets allowed, and a step shows its document', async ({
  page,
}) => {
  await cluster.call('PUT', '_cluster/settings', { transient: { 'search.max_buckets': 500 } });
  await connectToCluster(page, 'ecs', 'ecs');
  await expectChainsAsInFiles(page, [alerts, inventory], rows.length);
  await cluster.call('PUT', '_cluster/settings', { transient: { 'search.max_buckets': null } });
  await steps(page).filter({ hasText: 'S7 CPU stop' }).click();
  await page.getByRole('button', { name: 'Next row' }).click();
  await expect(page.getByRole('region', { name: 'Source row' })).toContainText(/ecs\/.*rule\.nameS7 CPU stop/);
});

test('ait-fox in a Wazuh index gives the chains that its file does', async ({ page }) => {
  test.skip(!corpus, 'It needs GREYCHAIN_CORPUS.');
  const read = (name) => readFileSync(`${corpus}/scorecard/cases/ait-fox/${name}`);
  const text = gunzipSync(read('alerts.csv.gz')).toString();
  const fox = csvParse(text);
  const keyword = { type: 'keyword' };
  await cluster.create('wazuh-alerts-4', {
    timestamp: { type: 'date' },
    'rule.description': keyword,
    'agent.ip': keyword,
    'agent.name': keyword,
  });
  await cluster.insert(
    'wazuh-alerts-4',
    fox.map(({ time, name, ip, host }) => ({
      timestamp: 1000 * time,
      rule: { description: name },
      agent: { ip: emptyToUndefined(ip), name: emptyToUndefined(host) },
    })),
  );
  await connectToCluster(page, 'wazuh-alerts-*', 'wazuh');
  await expectChainsAsInFiles(
    page,
    [
      { name: 'alerts.csv', text },
      { name: 'inventory.csv', text: read('inventory.csv') },
    ],
    fox.length,
  );
});

test('new and late alerts are followed through a filter', async ({ page }) => {
  const eve = (timestamp, signature = 'ET SCAN Nmap') => ({
    timestamp,
    src_ip: '10.0.0.1',
    dest_ip: '10.0.0.2',
    dest_port: 22,
    alert: { signature, severity: 2, category: 'Attempted Information Leak' },
  });
  await cluster.create('suricata');
  await cluster.insert('suricata', [
    eve('2026-03-02T08:00:00Z'),
    eve('2026-03-02T12:00:00Z'),
    eve('2026-03-02T12:00:01Z', 'other'),
  ]);
  await connectToCluster(page, 'suricata', 'suricata', { filter: 'alert.signature:nmap', end: '' });
  await expectAlertCount(page, 2);
  await cluster.insert('suricata', [
    eve('2026-03-02T08:01:00Z'),
    eve('2026-03-01T01:00:00Z'),
    eve('2026-03-02T15:00:00Z'),
  ]);
  await expect(page.getByRole('button', { name: '5 alerts in 4 bursts' })).toBeVisible({ timeout: 20_000 });
});

test('a wrong index, preset or filter is named', async ({ page }) => {
  for (const [query, words] of [
    [['absent', 'ecs'], 'no such index'],
    [['ecs', 'wazuh'], 'choose another preset'],
    [['ecs', 'ecs', { filter: 'rule.name:(' }], 'Failed to parse query'],
  ]) {
    await connectToCluster(page, ...query);
    await expect(page.getByText(words)).toBeVisible();
  }
});

test('a shard that is missing gives no answer, not a part of one', async ({ page }) => {
  await cluster.call('PUT', 'ecs-lost?wait_for_active_shards=0', {
    settings: { 'routing.allocation.require._name': 'no such node' },
  });
  await connectToCluster(page, 'ecs*', 'ecs');
  await expect(page.getByRole('region', { name: 'ecs*' }).getByRole('status')).toContainText('status 503', {
    timeout: 30_000,
  });
  await expectAlertCount(page, 0);
  await cluster.call('DELETE', 'ecs-lost');
  await expectAlertCount(page, rows.length);
});
