// One small file for each format, written for these tests. All tell the same two alerts.
const T1 = '2026-03-04T10:00:00.000Z';
const T2 = '2026-03-04T10:30:00.000Z';
const ALERTS = [
  { time: T1, name: 'Odd café traffic', from: '10.0.0.1', to: '10.0.0.2', isHigh: true },
  { time: T2, name: 'Second "rule"', from: '10.0.0.2', to: '10.0.0.3', isHigh: false },
];
export const EXPECTED_ALERTS = ALERTS.map(({ time, name, from, to }) => ({
  start: time,
  threat: name,
  source: from,
  target: to,
}));

const toLines = (write) => `${ALERTS.map(write).join('\n')}\n`;
const toJsonLines = (write) => toLines((alert) => JSON.stringify(write(alert)));
const quoteCsv = (text) => `"${text.replaceAll('"', '""')}"`;
const formatSnortTime = ({ time }) => `03/04-${time.slice(11, 19)}.000000`;
const toEpochSeconds = ({ time }) => Date.parse(time) / 1000;
const toSeverityWord = ({ isHigh }) => (isHigh ? 'High' : 'Low');
const toPriority = ({ isHigh }) => (isHigh ? 1 : 3);
const toRisk = ({ isHigh }) => (isHigh ? 8 : 2);

const toEve = (a) => ({
  timestamp: a.time.replace('Z', '+0000'),
  flow_id: 1,
  event_type: 'alert',
  src_ip: a.from,
  dest_ip: a.to,
  alert: { signature: a.name, severity: toPriority(a) },
});
const toEcs = (a) => ({
  '@timestamp': a.time,
  rule: { name: a.name },
  source: { ip: a.from },
  destination: { ip: a.to },
  host: { name: 'sensor' },
  event: { severity_label: toSeverityWord(a) },
});
const toWazuh = (a) => ({
  timestamp: a.time,
  rule: { level: a.isHigh ? 12 : 5, description: a.name },
  agent: { name: 'agent', ip: a.to },
  data: { srcip: a.from },
});
const toSentinelEntities = (a) =>
  JSON.stringify(
    [
      { $id: '2', Type: 'ip', Address: a.from },
      { $id: '3', Type: 'ip', Address: a.to },
    ],
    undefined,
    1,
  );
const toCef = (a) =>
  `CEF:0|Vendor|Product|1|7|${a.name}|${toRisk(a)}|rt=${Date.parse(a.time)} src=${a.from} msg=a b\\=c dst=${a.to} dvchost=sensor`;

/** A name, the format that must be recognised, the file, and whether it carries severities. */
export const FORMAT_SAMPLES = [
  [
    'CSV',
    'csv',
    `Timestamp,Alert Name,Source IP,Destination IP,Severity\n${toLines((a) => [a.time, quoteCsv(a.name), a.from, a.to, toSeverityWord(a)].join())}`,
  ],
  [
    'TSV',
    'csv',
    `when\tmsg\tsrc\tdst\tpriority\n${toLines((a) => [toEpochSeconds(a), quoteCsv(a.name), a.from, a.to, toPriority(a)].join('\t'))}`,
  ],
  [
    'JSON array',
    'json',
    JSON.stringify(
      ALERTS.map((a) => ({ time: a.time, signature: a.name, srcIp: a.from, dstIp: a.to, severity: toSeverityWord(a) })),
      undefined,
      2,
    ),
  ],
  [
    'JSON Lines',
    'jsonl',
    toJsonLines((a) => ({ time: a.time, title: a.name, source: a.from, target: a.to, severity: toSeverityWord(a) })),
  ],
  [
    'Suricata eve',
    'suricata-eve',
    `{"timestamp":"${T1}","flow_id":2,"event_type":"dns","src_ip":"10.0.0.9"}\n${toJsonLines(toEve)}`,
  ],
  [
    'Suricata fast',
    'fast',
    toLines(
      (a) =>
        `03/04/2026-${a.time.slice(11, 19)}.000000  [**] [1:5:1] ${a.name} [**] [Classification: Misc activity] [Priority: ${toPriority(a)}] {TCP} ${a.from}:1025 -> ${a.to}:502`,
    ),
  ],
  [
    'Snort 3 fast',
    'fast',
    toLines(
      (a) =>
        `${formatSnortTime(a)} [**] [1:5:1] "${a.name}" [**] [Priority: ${toPriority(a)}] [AppID: HTTP] {ICMP} ${a.from} -> ${a.to}`,
    ),
  ],
  [
    'Snort 2 csv',
    'snort',
    toLines((a) => `${formatSnortTime(a)} ,1,5,0,${quoteCsv(a.name)},TCP,${a.from},1025,${a.to},22${','.repeat(17)}`),
    false,
  ],
  [
    'Snort 3 json',
    'snort',
    toJsonLines((a) => ({
      timestamp: formatSnortTime(a),
      pkt_num: 1,
      msg: a.name,
      src_ap: `${a.from}:1025`,
      dst_ap: `${a.to}:22`,
      priority: toPriority(a),
    })),
  ],
  [
    'Zeek notice',
    'zeek-notice',
    `#separator \\x09\n#path\tnotice\n#fields\tts\tid.orig_h\tid.resp_h\tnote\tsrc\tdst\n#types\ttime\taddr\taddr\tenum\taddr\taddr\n${toLines((a) => [`${toEpochSeconds(a)}.000000`, '-', '-', a.name, a.from, a.to].join('\t'))}#close\tnow\n`,
    false,
  ],
  ['Wazuh', 'wazuh', toJsonLines(toWazuh)],
  [
    'Wazuh indexer',
    'wazuh',
    JSON.stringify({
      took: 1,
      hits: { total: { value: 2 }, hits: ALERTS.map((a) => ({ _id: 'x', _source: toWazuh(a) })) },
    }),
  ],
  ['ECS', 'ecs', toJsonLines(toEcs)],
  [
    'Kibana CSV',
    'ecs',
    `"@timestamp","rule.name","source.ip","destination.ip","host.name","kibana.alert.severity"\n${toLines((a) => [quoteCsv(`Mar 4, 2026 @ ${a.time.slice(11, 23)}`), quoteCsv(a.name), a.from, a.to, '"-"', toSeverityWord(a)].join())}`,
  ],
  [
    'Splunk CSV',
    'splunk',
    `"_time",source,host,signature,src,dest,severity\n${toLines((a) => [a.time.replace('Z', '+0000'), '/var/log/ids', 'forwarder', quoteCsv(a.name), a.from, a.to, toSeverityWord(a)].join())}`,
  ],
  [
    'Splunk JSON',
    'splunk',
    toJsonLines((a) => ({
      preview: false,
      result: {
        _time: a.time.replace('T', ' ').replace('Z', ' UTC'),
        _raw: '…',
        host: 'forwarder',
        signature: a.name,
        src: a.from,
        dest: a.to,
        severity: toSeverityWord(a),
      },
    })),
  ],
  [
    'Splunk JSON with only _raw',
    'splunk',
    toJsonLines((a) => ({
      preview: false,
      result: { _time: a.time, _raw: JSON.stringify(toEve(a)), source: 'eve.json' },
    })),
  ],
  [
    'Splunk CSV of CEF',
    'splunk',
    `_raw,_time,host\n${toLines((a) => [quoteCsv(toCef(a)), a.time, 'forwarder'].join())}`,
  ],
  [
    'Sentinel',
    'sentinel',
    `TimeGenerated [UTC],StartTime [UTC],AlertName,AlertSeverity,Tactics,CompromisedEntity,Entities\n${toLines((a) => [T2, a.time, quoteCsv(a.name), toSeverityWord(a), '', '', quoteCsv(toSentinelEntities(a))].join())}`,
  ],
  [
    'Defender',
    'defender',
    toJsonLines((a) => ({
      properties: {
        Timestamp: a.time,
        AlertId: a.name,
        Title: a.name,
        EntityType: 'Ip',
        RemoteIP: a.from,
        LocalIP: a.to,
        Severity: toSeverityWord(a),
      },
    })),
  ],
  [
    'OCSF',
    'ocsf',
    toJsonLines((a) => ({
      class_uid: 2004,
      time: Date.parse(a.time),
      severity_id: a.isHigh ? 4 : 2,
      finding_info: { title: a.name },
      evidences: [{ src_endpoint: { ip: a.from }, dst_endpoint: { ip: a.to } }],
    })),
  ],
  [
    'Nozomi',
    'nozomi',
    JSON.stringify({
      result: ALERTS.map((a) => ({
        type_id: 'SIGN:X',
        type_name: a.name,
        time: Date.parse(a.time),
        ip_src: a.from,
        ip_dst: a.to,
        severity: 10,
        risk: toRisk(a),
      })),
    }),
  ],
  ['CEF', 'cef', toLines((a) => `<134>Mar  4 11:00:00 relay ${toCef(a)}`)],
  [
    'Claroty CEF',
    'cef',
    toLines(
      (a) =>
        `CEF:0|Claroty|CTD|4|x|${a.name}|${toRisk(a)}|CtdSourceIp=${a.from} CtdDestinationIp=${a.to} CtdTimeGenerated=Mar 04 2026 ${a.time.slice(11, 19)} CtdZone=a b`,
    ),
  ],
  [
    'Radiflow CEF',
    'cef',
    toLines(
      (a) =>
        `Mar  4 ${a.time.slice(11, 19)} isid isid[1] CEF:0|radiflow|isid|7|2|${a.name}|${toSeverityWord(a)}|cat='Cyber' src=${a.from} dst=${a.to} pt=502`,
    ),
  ],
  [
    'LEEF 1',
    'leef',
    toLines(
      (a) => `LEEF:1.0|Vendor|Product|1|${a.name}|devTime=${a.time}\tsrc=${a.from}\tdst=${a.to}\tsev=${toRisk(a)}`,
    ),
  ],
  [
    'LEEF 2',
    'leef',
    toLines(
      (a) => `<13>1 ${a.time} relay LEEF:2.0|Vendor|Product|1|${a.name}|x5E|src=${a.from}^dst=${a.to}^sev=${toRisk(a)}`,
    ),
  ],
];
