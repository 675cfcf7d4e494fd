// The tools of an industrial SOC. The shapes follow their makers' documents and sample records; the content is invented.
import { describe, expect, test } from 'vitest';
import { importAlerts, importText, listAlerts } from '../testing/import';

const TIME = '2026-03-17T09:00:00.000Z';
const MILLISECONDS = Date.parse(TIME);
const LATER = MILLISECONDS + 3_600_000;
const STOP = { time: TIME, signature: 'Kestrel stop', source: '10.0.0.1', target: '10.0.0.2', entities: [] };
const lines = (...records) => records.map((one) => (typeof one === 'string' ? one : JSON.stringify(one))).join('\n');
const cef = (header, rest) => `CEF:0|${header}|rt=${MILLISECONDS} ${rest}`;

const breach = (filters: Record<string, string>, changes = {}) => ({
  ...{ pbid: 7, time: MILLISECONDS, creationTime: LATER, score: 0.7 },
  model: { name: 'Kestrel stop', priority: 4, tags: [], modified: '2025-01-01 08:00:00' },
  device: { did: 3, ip: '10.0.0.1', hostname: 'ws-a', ips: [{ ip: '10.0.0.9', timems: LATER }] },
  triggeredComponents: [
    {
      triggeredFilters: Object.entries(filters).map(([filterType, value]) => ({
        ...{ filterType, arguments: { value: '10.9.9.9' }, trigger: { value } },
      })),
    },
  ],
  ...changes,
});
const OUTGOING = { Direction: 'out', 'Destination IP': '10.0.0.2', 'Destination port': '502' };
const party = (ip, did = null, hostname = null) => ({ identifier: hostname, hostname, ip, mac: null, did });
const analystEvent = (...contents) => ({
  ...{ summariser: 'KestrelSummary', title: 'Kestrel stop', category: 'suspicious', aiaScore: 60, createdAt: LATER },
  periods: [{ start: MILLISECONDS, end: LATER }],
  breachDevices: [party('10.0.0.1', 3)],
  relatedBreaches: [{ modelName: 'Other', pbid: 7, timestamp: LATER }],
  details: [[{ header: 'Activity', contents: contents.map(([key, type, ...values]) => ({ key, type, values })) }]],
});
const asset = (direction, ip) => ({
  directionalities: [direction].flat(),
  attributes: { 'host.name': 'Asset 4', 'host.ip': [ip], 'host.mac': [], 'host.hostname': [] },
});
const notification = (...assets) => ({
  summary: 'Kestrel stop',
  detectorId: 'd',
  severity: 4,
  occurredAt: TIME,
  assets,
});
const offense = (offense_type, offense_source) => ({
  ...{ offense_type, offense_source, description: 'Kestrel stop\n', start_time: MILLISECONDS, severity: 5 },
  ...{ last_updated_time: LATER, event_count: 900, source_network: 'other', domain_name: 'Tenant' },
});

describe('one alert is read, and the other records are skipped', () => {
  test.each<[string, string, object, number?]>([
    [
      'Darktrace’s breach on a connection out',
      lines(
        breach({}, { model: { name: 'System::System' }, device: { did: -1 } }),
        breach({ ...OUTGOING, 'Connection hostname': 'bad.example' }, { mitreTechniques: [{ techniqueID: 'T0858' }] }),
      ),
      { ...STOP, port: 502, severity: 'high', attack: ['T0858'], entities: ['domain bad.example'] },
      1,
    ],
    [
      'Darktrace’s breach on a connection in',
      lines(breach({ Direction: 'in', 'Source IP': '10.0.0.2', 'Destination IP': '10.0.0.1' })),
      { ...STOP, source: '10.0.0.2', target: '10.0.0.1' },
    ],
    ['Darktrace’s breach on a device', lines(breach({})), { ...STOP, source: undefined, target: '10.0.0.1' }],
    [
      'Darktrace’s breach on a cloud account',
      lines(breach({}, { device: { did: 4, hostname: 'SaaS::Mail: ana@corp.example' } })),
      { source: undefined, target: 'account ana' },
    ],
    [
      'Darktrace’s breach in Splunk',
      lines({ result: { _time: TIME, host: 'forwarder', _raw: JSON.stringify(breach(OUTGOING)) } }),
      STOP,
    ],
    [
      'Darktrace’s breach with components in both directions',
      lines(
        breach(
          {},
          {
            triggeredComponents: [{ Direction: 'in', 'Destination port': '3389' }, OUTGOING].flatMap(
              (filters) => breach(filters).triggeredComponents,
            ),
          },
        ),
      ),
      { ...STOP, port: 502 },
    ],
    [
      'Darktrace’s breach in a table',
      lines(
        'pbid,time,model.name,device.ip,destination_ip,destination_port',
        `7,${TIME},Kestrel stop,10.0.0.1,10.0.0.2,502`,
      ),
      { ...STOP, port: 502 },
    ],
    [
      'Darktrace’s CEF about a cloud account',
      cef('Darktrace|DCIP|6|12|Kestrel stop|8', 'dvchost=SaaS::Mail: ana@corp.example'),
      { source: undefined, target: 'account ana' },
    ],
    [
      'Dragos’s assets that have both directions',
      lines(notification(asset(['source', 'destination'], '10.0.0.1'), asset(['source', 'destination'], '10.0.0.2'))),
      STOP,
    ],
    [
      'Dragos’s asset without an address',
      lines(notification({ directionalities: ['other'], attributes: { 'host.ip': [], 'host.hostname': ['plc-1'] } })),
      { source: undefined, target: 'plc-1' },
    ],
    [
      'Darktrace’s CEF',
      cef('Darktrace|DCIP|6|12|Kestrel stop|8', 'dvc=10.0.0.1 dvchost=ws-a dst=10.0.0.2'),
      { ...STOP, severity: 'high' },
    ],
    [
      'AI Analyst’s event',
      lines(
        analystEvent(
          ['Source device', 'device', party('10.0.0.1', 3)],
          ['Hostname', 'externalHost', { hostname: 'bad.example', ip: null }],
          ['Targeted device', 'device', party('10.0.0.2')],
          ['Destination port', 'integer', 502],
        ),
      ),
      { ...STOP, port: 502, severity: 'high', entities: ['domain bad.example'] },
    ],
    [
      'AI Analyst’s event about a victim',
      lines(analystEvent(['Source device', 'device', party('10.0.0.2', 8)])),
      { ...STOP, source: '10.0.0.2', target: '10.0.0.1' },
    ],
    [
      'Dragos’s API',
      JSON.stringify({
        content: [
          {
            ...{ summary: 'Kestrel stop', source: 'c0ffee', detectorId: 'd', severity: 4, occurredAt: TIME },
            assets: [asset('destination', '10.0.0.2'), asset('source', '10.0.0.1')],
          },
        ],
      }),
      { ...STOP, severity: 'high' },
    ],
    [
      'Dragos’s CEF',
      cef(
        'Dragos|Platform|2|notification|Kestrel stop|5',
        `src=10.0.0.1 sproc=Asset 4 dst=10.0.0.2,FE80::1:2 dproc=Asset 5 deviceCustomDate1=${TIME} deviceCustomDate1Label=occurredAt`,
      ),
      { ...STOP, severity: 'critical' },
    ],
    [
      'Claroty CTD',
      lines(
        ...['HealthCheck', 'ActivityLog', 'Insight', 'Baseline'].map((kind) =>
          cef(`Claroty|CTD|4|${kind}|Other|0`, ''),
        ),
        cef(
          'Claroty|CTD|4|Alert/Known Threat Alert|Known Threat Alert|7',
          'CtdSourceIp=10.0.0.1 CtdDestinationIp=10.0.0.2 CtdSignatureName=Kestrel stop CtdMitreAttackTechniqueIds=T0858, T0816',
        ),
      ),
      { ...STOP, attack: ['T0858', 'T0816'] },
      4,
    ],
    [
      'Nozomi’s CEF',
      lines(
        cef('Nozomi Networks|N2OS|24|HEALTH|Health problem|0', 'dvchost=sensor'),
        cef('Nozomi Networks|N2OS|24|AUDIT:SESSIONS:CREATE|User signed in|0', 'src=10.0.0.7 suser=admin'),
        cef('Nozomi Networks|N2OS|24|SIGN:KESTREL|Kestrel stop|9', 'dvc=10.0.0.250 src=10.0.0.1 dst=10.0.0.2'),
      ),
      STOP,
      2,
    ],
    [
      'Cyber Vision behind a relay',
      lines(
        ...['alert_cleared', 'alert_raised'].map(
          (kind) =>
            `Mar 17 05:00:02 10.0.0.250 2026-03-17T09:00:00.000000+00:00 Center cybervision[1]: CEF:0|Cisco|Cyber Vision|2.0|${kind}|Kestrel stop|3|src=10.0.0.1 dst=10.0.0.2`,
        ),
      ),
      { ...STOP, severity: 'critical' },
      1,
    ],
    [
      'Cyber Vision’s line whose name is only a heading',
      cef('Cisco|Cyber Vision|5|ids|Intrusion detected|2', 'src=10.0.0.1 dst=10.0.0.2 signatureName=Kestrel stop'),
      STOP,
    ],
    [
      'Defender for IoT’s LEEF',
      'LEEF:1.0|CyberX|CyberX platform|2|CyberX platform Alert|devTime=Mar 17 2026 09:00:00 sev=8 cat=XSense Alerts title=Kestrel stop reporter=10.0.0.250 src=10.0.0.1 dst=10.0.0.2',
      STOP,
    ],
    [
      'Defender for IoT’s API',
      lines({
        ...{ engine: 'Anomaly', severity: 'Warning', title: 'Kestrel stop', time: MILLISECONDS, sourceDevice: 3 },
        ...{ sourceDeviceAddress: '10.0.0.1', destinationDeviceAddress: '10.0.0.2' },
      }),
      { ...STOP, severity: 'low' },
    ],
    [
      'Tenable OT’s CEF, whose users are devices',
      cef('Tenable|Tenable\u00a0OT Security|3|9|Kestrel stop|7', 'duser=plc-1 suser=Station #3 src=10.0.0.1'),
      { ...STOP, target: 'plc-1', severity: 'medium' },
    ],
    [
      'Tenable OT in Sentinel',
      lines({
        ...{ TimeGenerated: TIME, DeviceVendor: 'Tenable', DeviceProduct: 'Tenable.ot', Activity: 'Kestrel stop' },
        ...{ LogSeverity: '9', SourceIP: '10.0.0.1', DestinationIP: '10.0.0.2', DestinationUserName: 'plc-1' },
      }),
      { ...STOP, severity: 'high' },
    ],
    [
      'Tenable OT’s API',
      lines({
        ...{ hitId: 'a', time: TIME, srcIP: '10.0.0.1', dstIP: '10.0.0.2', severity: 'High', resolvedUser: 'ana' },
        ...{ eventType: { type: 'KestrelStop', description: 'Kestrel stop' }, policy: { title: 'Line 2' } },
      }),
      { ...STOP, severity: 'high' },
    ],
    [
      'Falcon’s CEF, which is about one machine',
      lines(
        cef('CrowdStrike|FalconHost|1.0|AuthActivityAuditEvent|userAuthenticate|1', 'duser=ana'),
        cef(
          'CrowdStrike|FalconHost|1.0|DetectionSummaryEvent|Detection Summary Event|4',
          'dhost=ws-a src=10.0.0.1 act=Kestrel stop fname=job.exe filePath=/opt/tools',
        ),
      ),
      { ...STOP, target: '10.0.0.1', severity: 'high', entities: ['file job.exe'] },
      1,
    ],
    [
      'Falcon’s CEF with a sign-in and a line of techniques',
      lines(
        cef('CrowdStrike|FalconHost|1.0|userAuthenticate|userAuthenticate|1', 'cat=AuthActivityAuditEvent duser=ana'),
        cef(
          'CrowdStrike|FalconHost|1.0|EppDetectionSummaryEvent|EppDetectionSummaryEvent|70',
          'dhost=ws-a msg=Kestrel stop',
        ),
        cef('CrowdStrike|FalconHost|1.0|EppDetectionSummaryEvent|MitreAttack|30112', 'techniqueId=T1020'),
      ),
      { signature: 'Kestrel stop', target: 'ws-a', severity: 'high' },
      2,
    ],
    [
      'Claroty’s header with two spaces',
      `<134>1  ${TIME} site app - - - CEF:0|Claroty|CTD|5|Alert|Kestrel stop|7|src=10.0.0.1 dst=10.0.0.2`,
      STOP,
    ],
    [
      'Cortex XDR’s CEF, which is about one machine',
      lines(
        cef('Palo Alto Networks|Cortex XDR|3|Management Audit Logs|AUTH|0', 'suser=ana'),
        cef('Palo Alto Networks|Cortex XDR Agent|7|Agent Audit Logs|Agent Service|9', 'dvchost=WORKGROUP shost=ws-b'),
        cef(
          'Palo Alto Networks|Cortex XDR|3|XDR Agent|Kestrel stop|8',
          'shost=ws-a suser=ana request=https://xdr.example/1',
        ),
      ),
      { ...STOP, source: 'ws-a', target: 'ws-a', entities: ['account ana'] },
      2,
    ],
    [
      'FortiGate’s virtual patching',
      `eventtime=${MILLISECONDS} logid="2400064600" subtype="ot-vpatch" srcip=10.0.0.1 dstip=10.0.0.2 attack="Kestrel stop"`,
      STOP,
    ],
    [
      'QRadar’s offense by source',
      JSON.stringify([offense(0, '10.0.0.1')]),
      { ...STOP, target: '(no device)', severity: 'medium', count: 1 },
    ],
    ['QRadar’s offense by destination', lines(offense(1, '10.0.0.2')), { ...STOP, source: undefined }],
    ['QRadar’s offense by user', lines(offense('Username', 'ana')), { source: undefined, target: 'account ana' }],
    ['QRadar’s offense by port', lines(offense(9, '502')), { source: undefined, target: '(no device)' }],
    [
      'QRadar’s events',
      lines({
        ...{ starttime: MILLISECONDS, qidname_qid: 'Kestrel stop', magnitude: 5 },
        ...{ sourceip: '10.0.0.1', destinationip: '10.0.0.2' },
      }),
      { ...STOP, severity: 'medium' },
    ],
  ])('%s', async (_, text, alert, skipped = 0) => {
    const { alerts, summary } = await importText(text);
    expect(listAlerts(alerts)).toMatchObject([alert]);
    expect(summary).toMatchObject({ skipped, rejected: [] });
  });
});

test.each([
  ['bare', ''],
  ['behind a syslog header', '<14>Mar 17 09:00:05 sensor darktrace '],
])('breaches of one shape, %s, each have their own ends', async (_, header) => {
  const targets = Array.from({ length: 40 }, (_, i) => `10.0.1.${10 + i}`);
  const records = targets.map((ip) => header + JSON.stringify(breach({ ...OUTGOING, 'Destination IP': ip })));
  expect((await importAlerts(lines(...records))).map(({ target }) => target)).toEqual(targets);
});

test.each([
  [
    'Dragos',
    notification(asset('source', '10.0.0.1'), asset('destination', '10.0.0.2'), asset('destination', '10.0.0.3')),
  ],
  [
    'Darktrace',
    breach(
      {},
      {
        triggeredComponents: ['10.0.0.2', '10.0.0.3'].flatMap(
          (ip) => breach({ 'Destination IP': ip }).triggeredComponents,
        ),
      },
    ),
  ],
])('it is said when %s names several targets', async (_, record) => {
  const { alerts, summary } = await importText(lines(record));
  expect(listAlerts(alerts)).toMatchObject([STOP]);
  expect(summary.assumed).toEqual(['Of the several sources or targets in 1 record, the first is used.']);
});

test('relayed lines of one shape each have their sender’s time', async () => {
  const times = Array.from({ length: 40 }, (_, i) => new Date(MILLISECONDS + 61_000 * i).toISOString());
  const records = times.map(
    (time) => `Mar 17 05:00:02 relay 1 ${time} ids - CEF:0|A|B|1|2|Kestrel stop|3|dst=10.0.0.2`,
  );
  expect((await importAlerts(lines(...records))).map(({ time }) => time)).toEqual(times);
});

describe('inventories', () => {
  const importDevices = async (text: string) => (await importText(text)).inventory.devices;
  const item = (name, changes = {}) => ({
    ...{ name, sys_class_name: 'cmdb_ci_ot_plc', ip_address: '10.0.0.2', install_status: '1', operational_status: '1' },
    ...{ asset: 'd'.repeat(32), location: 'b'.repeat(32), sys_updated_on: '2026-03-01 08:00:00' },
    ...changes,
  });
  const ITEMS = [
    item('plc-1'),
    item('taken-out', { install_status: '7' }),
    item('switched-off', { operational_status: '6' }),
    item('Office suite', { sys_class_name: 'cmdb_ci_spkg' }),
  ];

  test('ServiceNow’s codes retire an item, and its references are no names or zones', async () => {
    expect(await importDevices(JSON.stringify({ result: ITEMS }))).toEqual([
      { site: '', names: ['plc-1'], addresses: ['10.0.0.2'], type: 'cmdb_ci_ot_plc' },
    ]);
  });

  test('ServiceNow’s labels are read from beside their codes', async () => {
    const labels = { cmdb_ci_ot_plc: 'PLC', ['b'.repeat(32)]: 'Hall 2' };
    const result = ITEMS.map((one) =>
      Object.fromEntries(
        Object.entries(one).map(([key, value]) => [key, { display_value: labels[value] ?? value, value }]),
      ),
    );
    expect(await importDevices(JSON.stringify({ result }))).toMatchObject([
      { names: ['plc-1'], addresses: ['10.0.0.2'], type: 'PLC', zone: 'Hall 2' },
    ]);
  });

  test('ServiceNow’s list is known by its labels too', async () => {
    const list = lines(
      'Name,Class,Category,Install Status',
      'plc-1,PLC,Hardware,Installed',
      'old,PLC,Hardware,Retired',
    );
    expect(await importDevices(list)).toMatchObject([{ names: ['plc-1'], type: 'PLC' }]);
  });

  test('a site’s own column in ServiceNow gives the level', async () => {
    expect(await importDevices(lines(item('plc-1', { u_purdue_level: '1' })))).toMatchObject([{ level: 1 }]);
  });

  test.each([
    ['timestamp,name,type,os,ip,severity', '10.0.0.2'],
    ['First Activity,name,type,os,src_ip,dst_ip,severity', '10.0.0.1,10.0.0.2'],
  ])('alerts that each have another name, beside a type and a system, are no devices: %s', async (header, ends) => {
    const names = ['Kestrel stop', 'Door opened'];
    const rows = names.map((name) => `${TIME},${name},Policy,Windows 10,${ends},High`);
    expect(await importAlerts(lines(header, ...rows))).toMatchObject(
      names.map((signature) => ({ signature, target: '10.0.0.2' })),
    );
  });

  test('a monitor’s devices, with their risk and first activity, are no alerts', async () => {
    const list = lines(
      'Name,Device Type,OS,IP,Risk score,First Activity,Last Activity',
      `plc-1,Controller,,10.0.0.2,70,${TIME},${TIME}`,
      `ews,Engineering Station,Windows 10,10.0.0.1,30,${TIME},${TIME}`,
    );
    expect(await importDevices(list)).toMatchObject([{ names: ['plc-1'] }, { names: ['ews'] }]);
  });

  test('each of Kea’s leases has its own time, so that one address can pass from device to device', async () => {
    const second = MILLISECONDS / 1000;
    const leases = lines(
      'address,hwaddr,client_id,valid_lifetime,expire,subnet_id,fqdn_fwd,fqdn_rev,hostname,state,user_context,pool_id',
      `10.0.0.2,,,3600,${second + 3600},1,0,0,first,0,,0`,
      `10.0.0.2,,,0.0,${second},1,0,0,first,0,,0`,
      `10.0.0.2,,,86400,${second + 90_000},1,0,0,,1,,0`,
      `10.0.0.2,,,4294967295,${second + 3600 + 4294967295},1,0,0,second,0,,0`,
    );
    expect(await importDevices(leases)).toMatchObject([
      { names: ['first'], leases: [{ start: MILLISECONDS, end: LATER }] },
      { names: ['second'], leases: [{ start: LATER, end: Infinity }] },
    ]);
  });

  test('Claroty’s own prefix is taken from no name', async () => {
    const assets = lines({ name: 'eGate', asset_type: 1, asset_type__: 'eGateway', virtual_zone_name: 'eHouse' });
    expect(await importDevices(assets)).toMatchObject([{ names: ['eGate'], type: 'Gateway', zone: 'eHouse' }]);
  });

  test('Claroty’s assets have their types and ratings by name', async () => {
    const assets = lines({
      ...{ name: 'plc-1', ipv4: ['10.0.0.2'], default_gateway: '10.0.0.254', subnet: { name: '10.0.0.0/8' } },
      ...{ asset_type: 0, asset_type__: 'ePLC', criticality: 0, criticality__: 'eLow', purdue_level: 1 },
      ...{ virtual_zone_name: 'Line 2', timestamp: TIME },
    });
    expect(await importDevices(assets)).toEqual([
      {
        site: '',
        names: ['plc-1'],
        addresses: ['10.0.0.2'],
        type: 'PLC',
        zone: 'Line 2',
        level: 1,
        criticality: 'low',
      },
    ]);
  });
});
