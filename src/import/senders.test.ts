// Who sent or forwarded a record, apart from the devices that it is about.
import { describe, expect, test } from 'vitest';
import { importAlerts, importText } from '../testing/import';

const TIME = '2026-03-17T09:00:00.000Z';
const viaSyslog = (message) =>
  `<14>1 ${TIME} console app ${typeof message === 'string' ? message : JSON.stringify(message)}`;
const viaSplunk = (record) =>
  JSON.stringify({ result: { _time: TIME, host: 'console', _raw: JSON.stringify(record) } });

describe.each([
  ['vendor', 'Nozomi Networks'],
  ['vendor', 'Dragos'],
  ['vendor', 'Darktrace'],
  ['vendor', 'Claroty'],
  ['product', 'FortiGate 60F'],
  ['product', 'Cyber Vision'],
])('a column %s that holds %s', (column, value) => {
  test('leaves an inventory an inventory', async () => {
    const { inventory } = await importText(`name,ip,type,${column}\nsensor,10.0.0.250,Appliance,${value}\n`);
    expect(inventory.devices).toMatchObject([{ names: ['sensor'], addresses: ['10.0.0.250'] }]);
  });

  test.each(['time', '_time'])('does not decide how other tools’ rows are read, beside %s', async (time) => {
    const rows = ['Other', value].map((tool) => `${TIME},${tool},Kestrel stop,10.0.0.1,10.0.0.2`);
    const alerts = await importAlerts([`${time},${column},alert_name,source_ip,destination_ip`, ...rows].join('\n'));
    const alert = { signature: 'Kestrel stop', source: '10.0.0.1', target: '10.0.0.2' };
    expect(alerts).toMatchObject([alert, alert]);
  });
});

describe('the sender’s name is not given to the device', () => {
  const breach = { pbid: 7, time: TIME, model: { name: 'Kestrel stop' }, device: { ip: '10.0.0.2' } };
  const threat = {
    threatInfo: { threatName: 'a.exe', createdAt: TIME },
    agentDetectionInfo: { agentIpV4: '10.0.0.2' },
  };
  test.each([
    ['of an unknown tool', viaSyslog('threat="Trojan.Kestrel" severity=high device_ip=10.0.0.2')],
    ['of Darktrace behind a syslog header', viaSyslog(breach)],
    ['of Darktrace in Splunk', viaSplunk(breach)],
    ['of SentinelOne in Splunk', viaSplunk(threat)],
    ['of Darktrace’s CEF', viaSyslog('CEF:0|Darktrace|DCIP|6|12|Kestrel stop|8|dvc=10.0.0.2')],
    ['of Dragos’s CEF', viaSyslog('CEF:0|Dragos|Platform|2|n|Kestrel stop|4|dvchost=console asset_ip=10.0.0.2')],
  ])('%s', async (_, text) => {
    expect(await importAlerts(text)).toMatchObject([{ target: '10.0.0.2' }]);
    expect((await importText(text)).alerts.ends.labelled).toEqual(new Map());
  });
});

test('the sender stands in for a record that names no device', async () => {
  const alerts = await importAlerts(viaSyslog('threat="Trojan.Kestrel" severity=high device_ip=127.0.0.1'));
  expect(alerts).toMatchObject([{ target: 'console' }]);
});

test('an agent’s machine is the target of an attack on it, also in Splunk', async () => {
  const alert = {
    ...{ rule: { level: 10, description: 'Kestrel guessing' }, agent: { name: 'hist-1', ip: '10.0.0.2' } },
    data: { srcip: '10.0.0.1', dstuser: 'root' },
  };
  expect(await importAlerts(viaSplunk(alert))).toMatchObject([{ source: '10.0.0.1', target: '10.0.0.2' }]);
});

test('an antivirus’s kind of scan and its console are no ends', async () => {
  const alerts = await importAlerts(
    [
      'Event Time,Risk Name,Computer Name,Source,Server',
      `${TIME},Trojan.Kestrel,ews-1,Auto-Protect,console01`,
      `${TIME},Hacktool.Kestrel,ews-2,Scheduled scan,console01`,
    ].join('\n'),
  );
  expect(alerts.map(({ source, target }) => [source, target])).toEqual([
    [undefined, 'ews-1'],
    [undefined, 'ews-2'],
  ]);
});

test.each([
  ['source,target', 'Engineering', 'Boiler'],
  ['attacker,victim', 'eng-ws', 'boiler-plc'],
  ['from,to', 'eng-ws', 'boiler-plc'],
  ['client,server', 'ews1', 'plc1'],
  ['source,server', 'ews1', 'plc1'],
])('beside a sensor’s name, %s are still the ends', async (ends, source, target) => {
  const alerts = await importAlerts(`time,hostname,${ends},signature\n${TIME},ids,${source},${target},Kestrel stop\n`);
  expect(alerts).toMatchObject([{ source, target }]);
});

test('a firewall’s service is the port, if it is a number', async () => {
  const alerts = await importAlerts(
    viaSyslog('[attack:"Kestrel stop"; src:"10.0.0.1"; dst:"10.0.0.2"; service:"502"]'),
  );
  expect(alerts).toMatchObject([{ port: 502 }]);
});

test('a target of 0.0.0.0 is none, so the alert is about its host', async () => {
  const rows = ['0.0.0.0', '10.0.0.1'].map((source) => `${TIME},Kestrel stop,${source},0.0.0.0,ews-1`);
  expect(await importAlerts(['time,signature,src_ip,dest_ip,hostname', ...rows].join('\n'))).toMatchObject([
    { source: undefined, target: 'ews-1' },
    { source: '10.0.0.1', target: 'ews-1' },
  ]);
});
