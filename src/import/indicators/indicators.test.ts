import { readdirSync, readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { loadSources } from '../../engine/sources';
import { noCheckpoint } from '../../model/task';
import { corpus, toUploads } from '../../testing/engine';
import { isIndicatorList } from '.';
import { findIndicators } from './parse';

const MD5 = '9e107d9d372bb6826bd81d3542a419d6';
const SHA1 = '2fd4e1c67a2d28fced849ee1bb76e7391b93eb12';

async function load(text, options?) {
  const { sources, failures, questions } = await loadSources(toUploads([{ text, options }]), [], [], noCheckpoint);
  const [{ summary, indicators } = {}] = sources;
  const values = indicators && [
    ...indicators.values,
    ...indicators.urls.values(),
    ...indicators.ranges.map(({ value }) => value),
  ];
  return { ...summary, indicators, values, failure: failures[0]?.message, doubt: questions[0]?.doubt };
}

describe('a line', () => {
  test.each([
    ['203.0.113[.]7', '203.0.113.7'],
    ['203(.)000(.)113(.)007:8080', '203.0.113.7'],
    ['203.0.113 [.] 7', '203.0.113.7'],
    ['203\\.0\\.113\\.7', '203.0.113.7'],
    ['\x1b[31m203.0.113.7\x1b[0m', '203.0.113.7'],
    ['http[s]://bad[.]example/a', 'https://bad.example/a'],
    ['203.0.113.7/32', '203.0.113.7'],
    ['198.51.100.9/24', '198.51.100.0/24'],
    ['198.51.100.0/255.255.255.128', '198.51.100.0/25'],
    ['198.51.100.1 - 198.51.100.9', '198.51.100.1-198.51.100.9'],
    ['[2001:DB8:0::1]:443', '2001:db8::1'],
    ['2001:db8::/32', '2001:db8::/32'],
    ['Bad[dot]Example.', 'bad.example'],
    ['*.bad.example', 'bad.example'],
    ['||bad.example^', 'bad.example'],
    ['0.0.0.0 bad.example', 'bad.example'],
    ['bücher.example', 'xn--bcher-kva.example'],
    ['hXXps[://]Bad[.]example/A,b?c=1#d', 'https://bad.example/A,b?c=1'],
    ['bad.example/gate.php', 'bad.example/gate.php'],
    ['Ana[@]bad.example', 'ana@bad.example'],
    [`MD5:${MD5.toUpperCase()}`, MD5],
    [`${SHA1}  payload.zip`, SHA1],
    ['- C2: "203.0.113.7", 203.0.113.8', '203.0.113.7 203.0.113.8'],
    ['\u200b２０３.0.113.7\u00a0', '203.0.113.7'],
    ...['203.0.113', '203.0.113.256', '203.0.113.0/33', 'evil.exe', MD5.slice(1), '00:11:22:33:44:55', '1.5'].map(
      (text) => [text, ''],
    ),
  ])('%s', (line, expected) =>
    expect(findIndicators(line).map(({ value }) => value)).toEqual(expected.split(' ').filter(Boolean)),
  );

  test('is either read, or rejected with its number', () =>
    fc.assert(
      fc.asyncProperty(
        fc.array(fc.oneof(fc.ipV4(), fc.ipV6(), fc.domain(), fc.webUrl(), fc.stringMatching(/^[a-z][ -~]{0,30}$/))),
        async (more) => {
          const lines = ['203.0.113.7', ...more];
          const { imported, rejected } = await load(lines.join('\n'), { holds: 'indicators' });
          expect(imported + rejected.length).toBe(lines.length);
        },
      ),
      { seed: 1, numRuns: 60 },
    ));
});

const stix = (id, pattern, more?) => ({ type: 'indicator', id: `indicator--${id}`, pattern, ...more });
const attribute = (type, value, more?) => ({ type, value, to_ids: true, ...more });
const EVENT = {
  info: 'A campaign',
  Tag: [{ name: 'tlp:clear' }],
  Attribute: [
    attribute('ip-dst|port', '203.0.113.7|443'),
    attribute('filename|md5', `a.zip|${MD5}`),
    attribute('ip-src', '203.0.113.8', { to_ids: false }),
    attribute('domain', 'gone.example', { deleted: true }),
    attribute('link', 'https://blog.example/post'),
  ],
  Object: [{ name: 'domain-ip', Attribute: [attribute('domain|ip', 'bad.example|203.0.113.9')] }],
};
const IN_EVENT = ['203.0.113.7', MD5, 'bad.example', '203.0.113.9'];

describe('a list is recognised and read:', () => {
  test.each([
    ['one address', '203.0.113.7', ['203.0.113.7']],
    ['domains', 'bad.example\r\nworse.example\r\n', ['bad.example', 'worse.example']],
    [
      'remarks',
      '; A list, of ranges\n198.51.100.0/24 ; SBL1\n# x\n203.0.113.7\t5\n',
      ['203.0.113.7', '198.51.100.0/24'],
    ],
    ['notes without a header', `203.0.113.7,C2 server\n${MD5},dropper\n`, ['203.0.113.7', MD5]],
    ['one private address among others', `10.0.0.5\n203.0.113.7\n${MD5}\n`, ['10.0.0.5', '203.0.113.7', MD5]],
    ['a JSON list of strings', '[\n "203.0.113.7",\n "bad.example"\n]', ['203.0.113.7', 'bad.example']],
    ['a hosts file that blocks', '0.0.0.0 bad.example\n0.0.0.0 worse.example\n', ['bad.example', 'worse.example']],
    ['a remark under a header', 'domain\n# see feed.example\nbad.example\n', ['bad.example']],
    [
      'hashes with a feed’s columns',
      `first_seen_utc,sha1_hash,md5_hash,reporter,file_name,signature\n2026-03-02 10:00:00,${SHA1},${MD5},x,a1.exe,Foo\n`,
      [SHA1, MD5],
    ],
    ['a named column', 'indicator;note\n10.0.0.5;see other.example\n', ['10.0.0.5']],
    [
      'types and values',
      'timestamp,type,value\n2026-03-02 10:00,domain,bad.example\n,filename,a.zip\n',
      ['bad.example'],
    ],
    ['a column for each kind', `sha1,domain,comment\n${SHA1},,x\n,bad.example,y\n`, [SHA1, 'bad.example']],
    ['addresses with a threat', 'ip,malware,first_seen\n203.0.113.7,Foo,2026-03-02 10:00:00\n', ['203.0.113.7']],
    [
      'a header in a remark',
      '####\n# A feed\n# id,dateadded,url,threat,link\n"1","2026-03-02 10:00:00","http://bad.example/a","x","https://feed.example/1"\n',
      ['http://bad.example/a'],
    ],
    [
      'spaces between quoted cells',
      '# "first_seen_utc", "ioc_value", "ioc_type"\n"2026-03-02 10:00:00", "203.0.113.7:80", "ip:port"\n# Entries: 1\n',
      ['203.0.113.7'],
    ],
    [
      'Defender’s list',
      'IndicatorType,IndicatorValue,Action,Severity,Title\nIpAddress,203.0.113.7,Block,High,x\nDomainName,ok.example,Allowed,Low,y\n',
      ['203.0.113.7'],
    ],
    [
      'Zeek’s list',
      '#fields\tindicator\tindicator_type\tmeta.source\nbad.example\tIntel::DOMAIN\tx\n',
      ['bad.example'],
    ],
    [
      'MISP’s table',
      'uuid,event_id,category,type,value,to_ids,date\na,1,Network activity,ip-dst,203.0.113.7,1,1773482400\nb,1,x,ip-dst,203.0.113.8,0,1773482400\n',
      ['203.0.113.7'],
    ],
    ['JSON records', '[{"indicator":"bad.example","type":"hostname"}]', ['bad.example']],
    ['a MISP event', JSON.stringify({ Event: EVENT }, null, 1), IN_EVENT],
    ['a bare MISP event', JSON.stringify(EVENT), IN_EVENT],
    ['MISP’s search for events', JSON.stringify({ response: [{ Event: EVENT }, { Event: EVENT }] }), IN_EVENT],
    [
      'MISP’s search for attributes',
      JSON.stringify({ response: { Attribute: EVENT.Attribute } }),
      IN_EVENT.slice(0, 2),
    ],
    ['one STIX object', JSON.stringify(stix(1, "[domain-name:value='bad.example']")), ['bad.example']],
    [
      'STIX observables alone',
      JSON.stringify({ objects: [{ type: 'file', id: 'file--1', spec_version: '2.1', hashes: { MD5 } }] }),
      [MD5],
    ],
  ])('%s', async (_, text, values) => expect(await load(text)).toMatchObject({ holds: 'indicators', values }));

  test('a STIX bundle, with what is left out and why', async () => {
    const objects = [
      { type: 'ipv4-addr', id: 'ipv4-addr--1', value: '192.0.2.1' },
      stix(1, `[ipv4-addr:value ISSUBSET '198.51.100.0/24'] OR [file:hashes.'SHA-1' = '${SHA1}']`),
      stix(2, "[domain-name:value IN ('a.example', 'b.example') AND domain-name:value != 'c.example']"),
      stix(3, "[network-traffic:dst_ref.value = '203.0.113.7']", { valid_until: '2026-03-02T00:00:00Z' }),
      stix(4, "[url:value = 'http://bad.example/it\\'s']"),
      stix(5, "[domain-name:value = 'revoked.example']", { revoked: true }),
      stix(6, 'rule x {}', { pattern_type: 'yara' }),
      stix(7, "[file:name = 'url:value = \\'d.example\\'' OR domain-name:value NOT = 'e.example']"),
    ];
    const list = await load(JSON.stringify({ type: 'bundle', id: 'bundle--1', objects }, null, 1));
    expect(list).toMatchObject({
      format: 'stix',
      values: [SHA1, 'a.example', 'b.example', '203.0.113.7', "http://bad.example/it's", '198.51.100.0/24'],
      imported: 4,
      skipped: 3,
      rejected: [{ line: 43, reason: expect.stringContaining('names no address') }],
    });
    expect(list.assumed[1]).toBe('Skipped: 1 of the type “ipv4-addr”, 1 revoked and 1 written in “yara”.');
    expect([...list.indicators.expiries]).toEqual([['203.0.113.7', Date.UTC(2026, 2, 2)]]);
  });

  test('with each line that it cannot use', async () => {
    const { rejected } = await load('Bad hosts\n203.0.113.7\n\n203.0.113.\n192.168.0.0/16\nbad.example\nb.example\n');
    expect(rejected.map(({ line, reason }) => `${line} ${reason.slice(0, 26)}`)).toEqual([
      '1 “Bad hosts” is no address,',
      '4 “203.0.113.” is no address',
      '5 192.168.0.0/16 is reserved',
    ]);
  });

  test('and told of if it is cut off', async () => {
    const { rejected } = await load(JSON.stringify({ Event: EVENT }).slice(0, 160));
    expect(rejected.at(-1).reason).toBe('the file is cut off here');
  });
});

describe('no list', () => {
  const ALERTS = 'time,signature,src,dst\n2026-03-02 10:00,Port scan,203.0.113.7,10.0.0.1\n';
  const DEVICES = 'name,ip,os\nplc-1,10.0.0.1,VxWorks\n';

  test.each([
    ['alerts', ALERTS],
    ['alerts', 'time,signature,host,indicator,type\n2026-03-02 10:00,Intel hit,ws-1,bad.example,domain\n'],
    ['alerts', `time,rule,computer,sha1\n2026-03-02 10:00,Malware found,ws-1,${SHA1}\n`],
    ['inventory', DEVICES],
    ['inventory', 'name,domain\nws-1,plant.example\nws-2,plant.example\n'],
    ['inventory', 'ip\n10.0.0.1\n10.0.0.2\n'],
    ['inventory', 'hostname,ip\nweb.plant.example,203.0.113.7\n'],
    ['inventory', 'ip,name,type\n203.0.113.7,vpn,firewall\n'],
    ['inventory', 'subnet,zone\n203.0.113.0/24,DMZ\n'],
  ])('is made of %s', async (holds, text) => expect((await load(text)).holds).toBe(holds));

  test.each([
    '10.0.0.1 plc-1\n10.0.0.2 plc-2\n',
    `date,threat,pc,sha1\n2026-03-02 10:00,Trojan.Foo,ws-1,${SHA1}\n`,
    'Export of the night shift\nContact: soc@plant.example\n',
    '203.0.113.7,1390,198.51.100.1,53,udp,132,164\n',
    'url,label\nhttp://a.example/,benign\nhttp://b.example/,phishing\n',
    '203.0.113.7,198.51.100.1,Port scan,2026-03-02 10:00:00\n',
    '203.0.113.7 - - [02/Mar/2026:10:00:00 +0000] "GET / HTTP/1.1" 200 1\n',
  ])('is made of %j', async (text) => expect(await isIndicatorList(new Blob([text]))).toBe(false));

  test.each([
    '10.0.0.1\n10.0.0.2\n',
    'ip\n203.0.113.7\n',
    'indicator,owner\n203.0.113.7,ana\n',
    'date,threat,ip\n2026-03-02 10:00,Scan,203.0.113.7\n',
    '203.0.113.7,web-1\n203.0.113.8,web-2\n',
    'a.plant.example\nb.plant.example\nc.plant.example\n',
  ])('is guessed at in %j', async (text) => {
    expect((await load(text)).doubt).toBe('content');
    expect((await load(text, { holds: 'indicators' })).rejectedCount).toBe(0);
  });

  test.each([
    [ALERTS, 'it holds alerts'],
    [DEVICES, 'it describes devices'],
    ['just\nwords\n', 'on line 1, “just” is no address'],
    [JSON.stringify({ Event: { Attribute: [EVENT.Attribute[2]] } }), '“to_ids” is off'],
  ])('is forced from %j', async (text, cause) =>
    expect((await load(text, { holds: 'indicators' })).failure).toContain(cause),
  );

  test('is seen in any sample of another kind', async () => {
    const folders = [
      'src/testing/misread',
      ...(corpus ? [`${corpus}/data/formats`, `${corpus}/data/inventories`] : []),
    ];
    for (const path of folders.flatMap((folder) => readdirSync(folder).map((name) => `${folder}/${name}`)))
      expect(await isIndicatorList(new Blob([readFileSync(path)])), path).toBe(false);
  });
});

test.each([
  [
    'JSON lines that end in a record about the feed',
    '{"cidr":"198.51.100.0/24","sblid":"SBL1","rir":"arin"}\n{"type":"metadata","timestamp":1773738000,"records":1}\n',
    ['198.51.100.0/24'],
  ],
  [
    'Sentinel’s table, which has a time and a source',
    'TimeGenerated,ExpirationDateTime,ThreatType,DomainName,NetworkSourceIP\n' +
      '2026-03-17T09:00:00Z,2027-01-01,Phishing,bad.example,\n2026-03-17T09:00:00Z,2027-01-01,Botnet,,203.0.113.7\n',
    ['bad.example', '203.0.113.7'],
  ],
  [
    'Zeek’s file, with links to its reports',
    '#fields\tindicator\tindicator_type\tmeta.url\n203.0.113.7\tIntel::ADDR\thttps://cert.example/1\n',
    ['203.0.113.7'],
  ],
])('%s: a list, and only its indicators', async (_, text, values) => {
  expect(await load(text)).toMatchObject({ holds: 'indicators', values });
});

test.each([
  ['Start\tEnd\tAttacks\n198.51.100.0\t198.51.100.255\t100\n', ['198.51.100.0-198.51.100.255']],
  [
    'Type,Value\nIP,203.0.113.7\nC2,203.0.113.9\nSender,bo@bad.example\nFile name,a.zip\n',
    ['203.0.113.7', '203.0.113.9', 'bo@bad.example'],
  ],
])('the list %j is read whole', async (text, values) => {
  expect(await load(text, { holds: 'indicators' })).toMatchObject({ values });
});

describe('OTX', () => {
  const pulse = (...indicators) => ({
    ...{ id: 'a', name: 'Kestrel', author_name: 'someone', tags: ['kestrel', 'node.js'] },
    references: ['https://blog.example/report'],
    attack_ids: [{ id: 'T1071', name: 'Application Layer Protocol' }],
    indicators: indicators.map(([type, indicator, expiration = null]) => ({ indicator, type, expiration })),
  });
  const first = pulse(['IPv4', '203.0.113.7', '2026-03-01T00:00:00'], ['CVE', 'CVE-2026-0001']);
  const second = pulse(['hostname', 'bad.example'], ['FileHash-MD5', MD5]);
  const both = { ...first, indicators: [...first.indicators, ...second.indicators] };

  test.each([
    ['a pulse', JSON.stringify(both, null, 2)],
    ['a page of pulses', JSON.stringify({ results: [first, second], count: 2, next: null })],
    ['a list of pulses', JSON.stringify([first, second])],
    ['a pulse on each line', [first, second].map((one) => JSON.stringify(one)).join('\n')],
  ])('%s gives its indicators, and neither its tags nor its references', async (_, text) => {
    const list = await load(text);
    expect(list).toMatchObject({ format: 'otx', imported: 3, skipped: 1, rejected: [] });
    expect(list.values).toEqual(['203.0.113.7', 'bad.example', MD5]);
    expect(list.indicators.expiries.get('203.0.113.7')).toBe(Date.UTC(2026, 2, 1));
  });

  test('an alert that holds a pulse is no list', async () => {
    const alert = { time: '2026-03-01T08:00:00Z', signature: 'Listed host', src_ip: '10.0.0.1', otx: first };
    expect(await isIndicatorList(new Blob([JSON.stringify(alert)]))).toBe(false);
  });
});

test.each(['', 'Start\tEnd\tNetblock\tAttacks\tName\tCountry\temail\n'])(
  'DShield’s block list gives ranges and not their providers’ mailboxes, under the header %j',
  async (header) => {
    const row = '198.51.100.0\t198.51.100.255\t24\t100\tKESTREL-AS\tZZ\tabuse@kestrel.example\n';
    const list = await load(`#\n#   DShield.org Recommended Block List\n#\n${header}${row}`);
    expect(list).toMatchObject({ values: ['198.51.100.0-198.51.100.255'] });
  },
);
