// Each vendor's alerts, in the forms that the vendor writes. The content is invented.
import { describe, expect, test } from 'vitest';
import { importAlerts, listAlerts, importText } from '../testing/import';

const TIME = '2026-03-17T09:00:00.000Z';
const EPOCH = Date.parse(TIME) / 1000;
const HASH = 'ab'.repeat(32);
const PROBE = { time: TIME, signature: 'Kestrel probe', source: '203.0.113.7', target: '10.0.0.2', severity: 'high' };
const ON_HOST = { time: TIME, signature: 'Odd launch', source: undefined, target: 'ws-a', severity: 'high' };
const lines = (...records) => records.map((one) => (typeof one === 'string' ? one : JSON.stringify(one))).join('\n');
const quote = (cell) => `"${cell.replaceAll('"', '""')}"`;

function panOs(type, subtype, changes = {}) {
  const cells = Object.assign(Array(72).fill(''), {
    ...{ 0: 1, 1: '2026/03/17 10:00:05', 2: '0042', 3: type, 4: subtype, 6: '2026/03/17 10:00:00' },
    ...{ 7: '203.0.113.7', 8: '10.0.0.2', 11: 'allow-plant', 23: 3, 24: 50100, 25: 443, 31: '"a,b.php"' },
    ...{ 32: 'Kestrel probe', 34: 'high', 35: 'client-to-server', 71: '2026-03-17T10:00:00.000+01:00' },
    ...changes,
  });
  return `<14>Mar 17 10:00:05 fw-1 ${cells.join()}`;
}
const forti = (rest) =>
  `<189>date=2026-03-17 time=10:00:00 devname="fw-1" logid="0419016384" tz="+0100" srcip=203.0.113.7 dstip=10.0.0.2 ${rest}`;
const FORTI_IPS = forti('type="utm" subtype="ips" agent="x attack=Forged" severity="high" attack="Kestrel probe"');
const FORTI_TRAFFIC = forti('type="traffic" subtype="forward" action="deny"');
const sophos = (rest) => `device="SFW" date=2026-03-17 time=10:00:00 timezone="CET" device_name="XG" ${rest}`;
const SOPHOS_IPS = sophos(
  'log_type="IDP" log_component="Signatures" priority=Warning signature_msg="Kestrel probe" rule_priority=1 src_ip=203.0.113.7 dst_ip=10.0.0.2 target="Server"',
);
const firepower = (id, rest) =>
  `${TIME} ftd %FTD-1-${id}: SrcIP: 203.0.113.7, DstIP: 10.0.0.2, User: No Authentication Required, ${rest}`;
const junos = (event, rest) =>
  `<14>1 ${TIME} srx-1 ${event} [junos@2636.1.1.1.2.129 source-address="203.0.113.7" destination-address="10.0.0.2" source-zone-name="untrust" ${rest}]`;
const cef = (header, rest) => `CEF:0|${header}|rt=${EPOCH}000 src=203.0.113.7 dst=10.0.0.2 ${rest}`;
const eve = (rest) => ({
  timestamp: TIME,
  event_type: 'alert',
  src_ip: '10.0.0.2',
  dest_ip: '203.0.113.7',
  direction: 'to_client',
  alert: { signature: 'Kestrel probe', severity: 1 },
  ...rest,
});

describe('one alert is read, and the other records are skipped', () => {
  test.each<[string, string, object, number?]>([
    [
      'PAN-OS syslog',
      lines(panOs('TRAFFIC', 'end'), panOs('THREAT', 'url'), panOs('THREAT', 'spyware')),
      { ...PROBE, count: 3 },
      2,
    ],
    [
      'PAN-OS syslog with an answer’s own addresses',
      panOs('THREAT', 'virus', { 7: '10.0.0.2', 8: '203.0.113.7', 24: 443, 25: 50100, 35: 'server-to-client' }),
      { ...PROBE, sourcePort: 50100, port: 443 },
    ],
    ['PAN-OS syslog with the session’s addresses', panOs('THREAT', 'virus', { 35: 'server-to-client' }), PROBE],
    [
      'PAN-OS CEF',
      lines(
        cef('Palo Alto Networks|PAN-OS|10|end|TRAFFIC|1', 'cat=from-policy'),
        cef('Palo Alto Networks|PAN-OS|10|url|THREAT|1', 'cat=(9999)'),
        cef('Palo Alto Networks|PAN-OS|10|vulnerability|THREAT|4', 'cat=Kestrel probe'),
      ),
      PROBE,
      2,
    ],
    [
      'Palo Alto’s logging service as JSON',
      lines({
        ...{ TimeReceived: '2026-03-17T09:05:00Z', DeviceSN: '42', LogType: 'THREAT', Subtype: 'spyware', Rule: 'any' },
        ...{ TimeGenerated: TIME, SourceAddress: '203.0.113.7', DestinationAddress: '10.0.0.2' },
        ...{ ThreatID: 'Kestrel probe', VendorSeverity: 'High' },
      }),
      PROBE,
    ],
    ['FortiGate', lines(FORTI_TRAFFIC, FORTI_IPS), PROBE, 1],
    [
      'FortiAnalyzer’s CSV',
      FORTI_IPS.slice(5)
        .match(/\w+=(?:"[^"]*"|\S+)/g)
        .map(quote)
        .join(),
      PROBE,
    ],
    [
      'Sophos Firewall',
      lines(sophos('log_type="Firewall" log_component="Rule" src_ip=10.0.0.9'), SOPHOS_IPS),
      PROBE,
      1,
    ],
    [
      'Sophos Central',
      lines({
        items: ['UpdateSuccess', 'Threat::Detected'].map((type) => ({
          ...{ customer_id: 'c', type: `Event::Endpoint::${type}`, when: TIME, created_at: '2026-03-17T09:05:00Z' },
          ...{ name: 'Odd launch', severity: 'high', location: 'ws-a', source: 'WS-A\\Ana' },
        })),
      }),
      { ...ON_HOST, entities: ['account ana'] },
      1,
    ],
    [
      'Firepower',
      lines(
        `${TIME} ftd %FTD-6-302013: Built inbound TCP connection`,
        firepower(430003, 'AccessControlRuleAction: Allow'),
        firepower(430005, 'FileAction: Malware Cloud Lookup, SHA_Disposition: Unknown, ThreatName: Invalid ID'),
        firepower(430001, 'Priority: 1, Message: "Kestrel probe, again", Classification: Misc'),
      ),
      { ...PROBE, signature: 'Kestrel probe, again', entities: [] },
      3,
    ],
    [
      'Firepower’s export',
      `Time,Priority,Impact,Inline Result,Source IP,Destination IP,Destination Port / ICMP Code,Message\n${TIME},high,2,,203.0.113.7,plc (10.0.0.2),502 (modbus) / tcp,Kestrel probe\n`,
      { ...PROBE, port: 502 },
    ],
    [
      'Falcon’s stream',
      lines(
        { metadata: { eventType: 'AuthActivityAuditEvent', eventCreationTime: 1 }, event: { UserId: 'bo' } },
        {
          metadata: { eventType: 'EppDetectionSummaryEvent', eventCreationTime: 1000 * EPOCH },
          event: {
            ProcessStartTime: EPOCH - 9000,
            Name: 'Odd launch',
            Hostname: 'ws-a',
            SeverityName: 'High',
            SHA256String: HASH,
          },
        },
      ),
      { ...ON_HOST, entities: [`hash ${HASH}`] },
      1,
    ],
    [
      'Falcon’s API',
      lines({
        meta: { query_time: 0.1 },
        resources: [
          {
            cid: 'c',
            composite_id: 'x',
            timestamp: TIME,
            display_name: 'Odd launch',
            severity: 70,
            device: { hostname: 'ws-a' },
          },
        ],
      }),
      ON_HOST,
    ],
    [
      'Juniper SRX',
      lines(
        junos('RT_FLOW - RT_FLOW_SESSION_CREATE', 'policy-name="plant" session-id-32="7"'),
        junos('RT_FLOW - RT_FLOW_SESSION_DENY', 'policy-name="default" reason="policy deny"'),
        junos(
          'RT_IDP - IDP_ATTACK_LOG_EVENT',
          'rule-name="3" repeat-count="0" threat-severity="HIGH" attack-name="Kestrel probe"',
        ),
      ),
      { ...PROBE, count: 1 },
      2,
    ],
    [
      'Juniper’s antivirus',
      junos('RT_UTM - AV_VIRUS_DETECTED_MT', 'filename="a.exe" name="Kestrel"'),
      { signature: 'Kestrel', entities: ['file a.exe'] },
    ],
    [
      'Entra’s risk detections',
      lines({
        value: [
          {
            ...{
              riskEventType: 'unlikelyTravel',
              riskLevel: 'high',
              riskState: 'atRisk',
              activity: 'signin',
              source: 'IdentityProtection',
            },
            ...{ detectedDateTime: '2026-03-18T09:00:00Z', activityDateTime: TIME, ipAddress: '203.0.113.7' },
            ...{ userDisplayName: 'Ana Quill', userPrincipalName: 'ana@corp.example' },
          },
        ],
      }),
      { ...PROBE, signature: 'unlikelyTravel', target: 'account ana' },
    ],
    [
      'Vision One',
      lines({
        items: [
          {
            ...{
              alertProvider: 'SAE',
              model: 'Odd launch',
              description: 'A user ran a tool.',
              score: 64,
              severity: 'high',
            },
            createdDateTime: '2026-03-17T09:05:00Z',
            impactScope: {
              entities: [
                { entityType: 'account', entityValue: 'CORP\\Ana' },
                { entityType: 'host', entityValue: { name: 'ws-a', ips: ['fe80::1', '10.0.0.2'] } },
              ],
            },
            matchedRules: [{ name: 'Rule', matchedFilters: [{ matchedDateTime: TIME, mitreTechniqueIds: ['T1003'] }] }],
            indicators: [
              { type: 'file_sha256', value: HASH },
              { type: 'command_line', value: 'job.exe -x' },
            ],
          },
        ],
      }),
      { ...ON_HOST, target: '10.0.0.2', attack: ['T1003'], entities: ['account ana', `hash ${HASH}`] },
    ],
    [
      'Vision One, on hosts without names',
      lines({
        ...{ alertProvider: 'SAE', model: 'Odd launch', severity: 'high', createdDateTime: TIME },
        impactScope: {
          entities: ['10.0.0.2', '10.0.0.3'].map((ip) => ({
            entityType: 'host',
            entityValue: { name: '', ips: [ip] },
          })),
        },
      }),
      { ...ON_HOST, target: '10.0.0.2' },
    ],
    [
      'Darktrace',
      lines({
        ...{ pbid: 1, time: 1000 * EPOCH, creationTime: 1000 * EPOCH + 5000, score: 0.8, device: { hostname: 'ws-a' } },
        model: { then: { name: 'Odd launch', priority: 4 }, now: { name: 'Renamed', priority: 1 } },
      }),
      ON_HOST,
    ],
    [
      'Hayabusa',
      `"Timestamp","RuleTitle","Level","Computer","Channel","Details"\n"2026-03-17 10:00:00.000 +01:00","Odd launch","high","ws-a","Sec","Type: 3 ¦ TgtUser: Ana ¦ SrcIP: 203.0.113.7"\n`,
      { ...ON_HOST, source: '203.0.113.7', entities: ['account ana'] },
    ],
    [
      'Chainsaw’s JSON',
      JSON.stringify([
        {
          ...{ name: 'Odd launch', timestamp: TIME, level: 'high' },
          document: {
            kind: 'evtx',
            data: { Event: { System: { Computer: 'ws-a' }, EventData: { IpAddress: '::1', Image: 'C:\\Job.exe' } } },
          },
        },
      ]),
      { ...ON_HOST, entities: ['file job.exe'] },
    ],
    [
      'FortiGate in CommonSecurityLog',
      'TimeGenerated,DeviceVendor,DeviceProduct,Activity,LogSeverity,SourceIP,DestinationIP,AdditionalExtensions,Type\n' +
        ['forward', 'ips;FTNTFGTattack=Kestrel probe']
          .map(
            (rest) =>
              `${TIME},Fortinet,Fortigate,utm,7,203.0.113.7,10.0.0.2,FTNTFGTsubtype=${rest},CommonSecurityLog\n`,
          )
          .join(''),
      PROBE,
      1,
    ],
    [
      'FortiGate in Splunk',
      `_time,host,_raw\n${[FORTI_TRAFFIC, FORTI_IPS].map((raw) => `${TIME},relay,${quote(raw)}\n`).join('')}`,
      PROBE,
      1,
    ],
    ['an unknown vendor’s CEF', cef('Acme|Gate|1|7|IPS event|8', 'cs1=Kestrel probe cs1Label=Attack Name'), PROBE],
    ['Suricata’s answer, and the packet that it dropped', lines(eve({}), eve({ event_type: 'drop' })), PROBE, 1],
    ...[undefined, 'NaN', 'suricata_ids_attack'].map((event_type): [string, string, object, number] => [
      `Suricata’s alert with the event type ${event_type}`,
      `timestamp,event_type,src_ip,dest_ip,alert.signature,alert.severity\n${TIME},dns,10.0.0.2,10.0.0.3,,\n` +
        [TIME, event_type, '203.0.113.7', '10.0.0.2', 'Kestrel probe', 1].join(),
      PROBE,
      1,
    ]),
    [
      'Suricata’s alert that has only a number',
      lines(
        eve({ alert: { signature: '', signature_id: 4711, severity: 1 } }),
        eve({ event_type: 'dns', alert: undefined }),
      ),
      { ...PROBE, signature: '4711' },
      1,
    ],
    ...['_time,Rule,urgency', 'Time,Search Name,Urgency', 'Detected,Rule Title,Urgency'].map(
      (header): [string, string, object] => [
        `a Splunk notable under ${header}`,
        `${header},src,dest,dvc,host\n${TIME},Odd launch,high,,,ws-a,search-head\n`,
        ON_HOST,
      ],
    ),
    [
      'Suricata’s answer to a client that is the rule’s target',
      lines(
        eve({ src_ip: '203.0.113.7', dest_ip: '10.0.0.2', alert: { ...eve({}).alert, target: { ip: '10.0.0.2' } } }),
      ),
      PROBE,
    ],
    [
      'Suricata’s answer in Wazuh',
      lines({
        timestamp: TIME,
        rule: { level: 3, description: 'Kestrel probe' },
        agent: { name: 'ids' },
        data: eve({}),
      }),
      PROBE,
    ],
    [
      'Snort’s answer',
      lines({
        seconds: EPOCH,
        msg: 'Kestrel probe',
        dir: 'S2C',
        src_ap: '10.0.0.2:22',
        dst_ap: '203.0.113.7:50100',
        priority: 1,
      }),
      { ...PROBE, sourcePort: 50100, port: 22 },
    ],
    [
      'an OCSF finding whose closing comes first',
      lines(
        ...[3, 2, 1].map((activity_id) => ({
          ...{
            class_uid: 2004,
            activity_id,
            time: 1000 * (EPOCH + activity_id),
            start_time: 1000 * EPOCH,
            severity_id: 4,
          },
          ...{ finding_info: { uid: 'f', title: 'Odd launch' }, device: { hostname: 'ws-a' } },
        })),
      ),
      ON_HOST,
      2,
    ],
    [
      'an ECS alert without a rule’s name',
      lines({
        '@timestamp': TIME,
        event: { kind: 'Alert', severity_label: 'high' },
        message: 'Odd launch',
        host: { name: 'ws-a' },
      }),
      ON_HOST,
    ],
  ])('%s', async (_, text, alert, skipped = 0) => {
    const { alerts, summary } = await importText(text);
    expect(listAlerts(alerts)).toMatchObject([alert]);
    expect(summary).toMatchObject({ skipped, rejected: [] });
  });
});

test('a vendor’s table reads the same with its header in capitals', async () => {
  const header = 'StartTime,AlertName,AlertSeverity,CompromisedEntity,Entities';
  const row = `${TIME},Odd launch,High,ws-a,${quote('[{"Type":"account","Name":"Ana"}]')}`;
  expect(await importAlerts(lines(header.toUpperCase(), row))).toMatchObject([
    { ...ON_HOST, entities: ['account ana'] },
  ]);
});

test('one syslog file may hold several vendors, also one that first shows late', async () => {
  expect(await importAlerts(lines(...Array(300).fill(FORTI_TRAFFIC), FORTI_IPS, SOPHOS_IPS))).toMatchObject([
    PROBE,
    PROBE,
  ]);
});

test.each([
  ['time,signature,source,dest,host,urgency', '203.0.113.7,10.0.0.2,sensor,high', PROBE],
  ['time,signature,source,dest,index,severity', '203.0.113.7,10.0.0.2,risk,high', PROBE],
  ['time,search_name,source,dest,host,urgency', '203.0.113.7,10.0.0.2,search-head,high', PROBE],
  ['_time,signature,host,urgency', 'ws-a,high', ON_HOST],
  ['_time,signature,host,index,severity', 'ws-a,risk,high', ON_HOST],
  ['time,search_name,host,severity', 'ws-a,high', ON_HOST],
])('a table under %s loses no end for looking like Splunk’s notables', async (header, cells, alert) => {
  expect(await importAlerts(lines(header, `${TIME},${alert.signature},${cells}`))).toMatchObject([alert]);
});
