// A log server's export, in which a cell holds each line whole.
import { expect, test } from 'vitest';
import { importAlerts, importText, listAlerts } from '../testing/import';

const TIME = '2026-03-17T09:00:00.000Z';
const NEXT_DAY = '2026-03-18T09:00:00.000Z';
const STOP = { time: TIME, signature: 'Kestrel stop', source: '10.0.0.1', target: '10.0.0.2' };
const FAST = '[1:7:1] Kestrel stop [Classification: Other] [Priority: 1] {TCP} 10.0.0.1:50000 -> 10.0.0.2:502';
const CEF = `CEF:0|Acme|IDS|1|7|Kestrel stop|8|rt=${Date.parse(TIME)} src=10.0.0.1 dst=10.0.0.2`;
const EVE = { timestamp: TIME, flow_id: 1, src_ip: '10.0.0.1', dest_ip: '10.0.0.2' };

test.each([
  ['Graylog', 'timestamp,source,message', TIME],
  ['Sentinel', 'TimeGenerated [UTC],Computer,SyslogMessage', '2026-03-17 09:00:00'],
  ['a table with the date apart', 'Date,Time,Hostname,Message', '2026-03-17,18:00:00'],
  ['a table with a name of its own for it', 'Received At,host,message', TIME],
])('a line without a time has that of its row in %s', async (_, header, time) => {
  const alerts = await importAlerts(`${header}\n${time},ids-1,${FAST}\n`, { zone: 'Asia/Tokyo' });
  expect(alerts).toMatchObject([{ ...STOP, port: 502, severity: 'high' }]);
});

test('a row’s zone holds for its time', async () => {
  const alerts = await importAlerts(`timestamp,timezone,host,message\n2026-03-17 18:00:00,Asia/Tokyo,ids-1,${FAST}\n`);
  expect(alerts).toMatchObject([STOP]);
});

test('each line is read as its tool wrote it, and any other is an alert about its sender', async () => {
  const records = [
    CEF,
    JSON.stringify({ ...EVE, event_type: 'alert', alert: { signature: 'Kestrel stop' } }),
    JSON.stringify({ ...EVE, event_type: 'flow' }),
    `eventtime=${Date.parse(TIME)} logid=1 subtype=ips srcip=10.0.0.1 dstip=10.0.0.2 attack="Kestrel stop"`,
    'Failed password for root',
  ].map((message) => JSON.stringify({ _source: { '@timestamp': NEXT_DAY, host: { name: 'hist-1' }, message } }));
  const { alerts, summary } = await importText(records.join('\n'));
  const other = { time: NEXT_DAY, signature: 'Failed password for root', target: 'hist-1' };
  expect(listAlerts(alerts)).toMatchObject([STOP, STOP, STOP, other]);
  expect(summary).toMatchObject({ skipped: 1, rejected: [] });
});

test.each([
  ['alert_name,host,message', 'hist-1'],
  ['title,hostname,raw_log', 'hist-1'],
  ['rule,src_host,dest_host,payload', 'ews-1,hist-1'],
  ['description,attacker,victim,raw', 'ews-1,hist-1'],
])('a table that has columns of its own for an alert is read by those: %s', async (header, ends) => {
  const rows = ['Brute force', 'Port scan'].map((name) => `${TIME},${name},${ends},${CEF}`);
  expect(await importAlerts([`time,${header}`, ...rows].join('\n'))).toMatchObject([
    { signature: 'Brute force', target: 'hist-1' },
    { signature: 'Port scan', target: 'hist-1' },
  ]);
});

test('a shipper’s name on every row is no such column', async () => {
  const rows = Array(20).fill(`${TIME},filebeat,${CEF}`);
  expect(await importAlerts(['time,name,message', ...rows].join('\n'))).toMatchObject(rows.map(() => STOP));
});

test('a table whose columns the analyst has chosen is read by those', async () => {
  const columns = { time: 'timestamp', signature: 'message', hostName: 'source' };
  const alerts = await importAlerts(`timestamp,source,message\n${TIME},ids-1,${FAST}\n`, { columns });
  expect(alerts).toMatchObject([{ time: TIME, signature: FAST, target: 'ids-1' }]);
});

test('Sentinel’s table of other messages holds alerts about their senders', async () => {
  const rows = ['hist-1', 'hist-2'].map((host) => `${TIME},${host},auth,warning,Failed password for root`);
  const alerts = await importAlerts(
    ['TimeGenerated,Computer,Facility,SeverityLevel,SyslogMessage', ...rows].join('\n'),
  );
  expect(alerts).toMatchObject(
    ['hist-1', 'hist-2'].map((target) => ({ signature: 'Failed password for root', target })),
  );
});
