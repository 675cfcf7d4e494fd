// Small files with invented content, each in the shape of an export that is easy to read wrongly.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { getDeviceClass } from '../catalog/device-classes';
import { proposeColumnUses } from '../detectors/inputs/survey';
import { listTags } from '../detectors/twin/readings';
import { analyseFiles } from '../testing/engine';
import { importText } from '../testing/import';

const readFixture = (name) => readFileSync(new URL(`../testing/misread/${name}`, import.meta.url), 'utf8');
const EXPECTED = JSON.parse(readFixture('expected.json'));
const fits = (pattern) => (node) =>
  Object.entries(pattern).every(([key, text]) => new RegExp(`^(?:${text})$`, 'i').test(node[key] ?? null));

test.each(Object.keys(EXPECTED))('%s', async (name) => {
  const { with: other, options, imported, some = [], none = [] } = EXPECTED[name];
  const { sources, nodes } = await analyseFiles(
    { name, text: readFixture(name), options },
    ...(other ? [readFixture(other)] : []),
  );
  const source = sources.find((one) => one.name === name);
  expect(source.rejected).toEqual([]);
  if (imported !== undefined) expect(source.imported).toBe(imported);
  expect(some.filter((pattern) => !nodes.some(fits(pattern)))).toEqual([]);
  expect(none.filter((pattern) => nodes.some(fits(pattern)))).toEqual([]);
});

test('a port is known to be closed only if the scan tried them all', async () => {
  const devices = async (text) => (await importText(text)).inventory.devices;
  const partial = readFixture('nmap-partial-scan.xml');
  expect(await devices(partial)).toMatchObject([{ ports: [80], portsIncomplete: true }]);
  expect((await devices(partial.replace('80,502', '1-65535')))[0].portsIncomplete).toBeUndefined();
  expect((await devices(readFixture('qualys-vmdr.csv')))[0]).toMatchObject({ ports: [445], portsIncomplete: true });
  expect((await devices('name,open_ports\nplc,102;502\n'))[0].portsIncomplete).toBeUndefined();
});

test('nmap’s “terminal server” is no office server', async () => {
  const [device] = (await importText(readFixture('nmap-terminal-server.xml'))).inventory.devices;
  expect(getDeviceClass(device)).toBe('supervisory');
});

const readTelemetry = async (name) => ({ ...(await importText(readFixture(name))).telemetry, name });

test('a WinCC log is a long table of its three tags', async () => {
  expect(listTags(await readTelemetry('wincc-tag-log.csv'))).toEqual(['TankTemp', 'LinePress', 'FeedFlow']);
});

test('a column of anomaly flags is the label, and its change points are no feature', async () => {
  const table = await readTelemetry('pump-anomaly-flags.csv');
  expect(listTags(table)).toEqual(['Vibration', 'Current', 'Pressure', 'Flow']);
  expect(proposeColumnUses(table).slice(-2)).toMatchObject([{ use: 'label' }, { use: 'ignore' }]);
});

test('on a 12-hour clock without AM or PM, 1:01 follows 12:59; in a file that runs backwards it does not', async () => {
  const hours = async (text) =>
    Array.from((await importText(text)).telemetry.time, (time) => new Date(time).getUTCHours());
  const text = readFixture('cicflowmeter-12h.csv');
  expect(await hours(text)).toEqual([11, 12, 12, 13, 13]);
  const [header, ...rows] = text.trim().split('\n');
  expect(await hours([header, rows[2], rows[1], rows[4], rows[3]].join('\n'))).toEqual([12, 12, 1, 1]);
});
