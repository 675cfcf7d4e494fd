import fc from 'fast-check';
import { beforeAll, expect, test } from 'vitest';
import { InputError } from '../../model/errors';
import { createTestCase } from '../../testing/engine';
import { QUERIES } from '../queries';
import { parseSearch } from './parse';

const HASH = '9f'.repeat(32);
const ALERTS = String.raw`time,signature,src_ip,src_port,dst_ip,dst_port,severity,user,sha256,domain,comment
2026-03-02T00:00:00Z,Phishing attachment,203.0.113.13,44,10.0.1.1,25,medium,CORP\Ana,${HASH},,from 203.0.113.139:80
2026-03-02T00:05:00Z,Encoded PowerShell,,,10.0.1.1,,high,ana@corp.example,,,ran sudo(8)
2026-03-02T00:12:00Z,SMB exploit,10.0.1.1,4444,10.0.2.1,445,high,diana,,,
2026-03-02T00:20:00Z,Beacon,10.0.2.1,14444,203.0.113.139,443,high,Jürgen,,bad.example,seen at 203.0.113.13.
2026-03-02T00:25:00Z,Scan,203.0.113.130,1,10.0.2.10,22,low,,,,
`;

let snapshot;
beforeAll(async () => void ({ snapshot } = await createTestCase(ALERTS)));

/** The first letters of the signatures that are found, in order of time. */
const found = async (text, zone?) =>
  (await QUERIES.alerts(snapshot, text, { from: 0, count: 9, zone })).rows
    .map(({ node }) => node.threat.slice(0, 2))
    .join(' ');

test.each([
  ['', 'Ph En SM Be Sc'],
  ['powershell', 'En'],
  ['-powershell', 'Ph SM Be Sc'],
  ['nothing-like-it', ''],
  ['src:203.0.113.0/24', 'Ph Sc'],
  ['device:10.0.2.1', 'SM Be'],
  ['dst:10.0.1.0/24 signature:"encoded power"', 'En'],
  ['after:2026-03-02T00:10 before:2026-03-02T00:15', 'SM'],
  ['port:400-500', 'SM Be'],
  // Entities
  ['ana', 'Ph En SM'],
  ['account:=ana', 'Ph En'],
  ['CORP\\ANA', 'Ph En'],
  ['JÜRGEN', 'Be'],
  [HASH.toUpperCase(), 'Ph'],
  ['bad[.]example', 'Be'],
  ['domain:ana', ''],
  ['https://bad.example/', ''],
  // Alternatives
  ['scan OR beacon', 'Be Sc'],
  ['severity:high scan OR beacon', 'Be'],
  ['(severity:high beacon) OR port:22', 'Be Sc'],
  ['NOT (ana OR signature:"scan") AND port:443', 'Be'],
  ['(comment:sudo(8))', 'En'],
  ['port:22 or port:443', 'Be Sc'],
  ['severity:high and not port:443', 'En SM'],
  ['beacon not scan', ''],
  ['"*"', ''],
  // Whole addresses and numbers
  ['src_ip:203.0.113.13', 'Ph'],
  ['src_ip:203.000.113.013', 'Ph'],
  ['src_ip:203.0.113.', 'Ph Sc'],
  ['comment:203.0.113.13', 'Be'],
  ['comment:203.0.113.128/25', 'Ph'],
  ['raw:203.0.113.13', 'Ph Be'],
  ['203.0.113[.]13', 'Ph'],
  ['dst:203[.]0[.]113[.]0/24', 'Be'],
  ['comment:203.0.113[.]13', 'Be'],
  ['src_port:44', 'Ph'],
  ['src_port:4444', 'SM'],
])('the search %s finds %s', async (text, alerts) => expect(await found(text)).toBe(alerts));

test('a time is site time, unless it names its zone', async () => {
  expect(await found('after:2026-03-02T01:15', 'Europe/Berlin')).toBe('Be Sc');
  expect(await found('after:2026-03-02T01:15', 'UTC')).toBe('');
  expect(await found('after:2026-03-02T00:15Z', 'Europe/Berlin')).toBe('Be Sc');
});

test.each([
  ['port:abc', 'needs a port'],
  ['port:70000', 'needs a port'],
  ['port:9-1', 'needs a port'],
  ['src: 10.0.1.1', 'needs a value'],
  ['src:10.0.1.300', 'needs an address'],
  ['10.0.0.0/33', 'needs a range'],
  ['203.0.113.139:443', 'the port apart'],
  ['src:10.0.1.*', 'needs no *'],
  ['hash:xyz', 'hexadecimal'],
  ['severity:dire', 'one of'],
  ['after:soon', 'needs a time'],
  ['chain:nope', 'no chain'],
  ['colour:red', 'No file has a field'],
  ['scan OR', 'missing at the end'],
  ['OR scan', 'missing before OR'],
  ['(scan', 'not closed'],
  ['scan)', 'not opened'],
  ['"scan', 'not closed'],
  ['port:(22 OR 23)', 'before each value'],
  ['('.repeat(9999), 'too deeply'],
])('the search %s is an error', (text, message) => expect(found(text)).rejects.toThrow(message));

test('any text is a search or an error that names its cause', () => {
  const pieces = fc.constantFrom('a', 'src:', ' ', ' OR ', ' AND ', '(', ')', '-', '"', ':', '=', '\\', '\n');
  fc.assert(
    fc.property(fc.array(pieces, { maxLength: 12 }), (parts) => {
      try {
        expect(parseSearch(parts.join(''))).toBeTypeOf('object');
      } catch (error) {
        expect(error).toBeInstanceOf(InputError);
      }
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('a plain word offers the pages of what it names, the exact one first', () =>
  expect(QUERIES.matchingPivots(snapshot, 'ana OR 10.0.2.1 -bad')).toEqual([
    { type: 'account', value: 'ana' },
    { type: 'device', value: '10.0.2.1' },
    { type: 'account', value: 'diana' },
  ]));

test('an entity’s page has its alerts, its chain and its company', async () => {
  const page = await QUERIES.entity(snapshot, { type: 'account', value: 'ana' });
  expect(page).toMatchObject({ alerts: 2, chains: [{ title: expect.stringContaining('Phishing') }] });
  expect(page.related.map(({ pivot }) => pivot.value)).toEqual(['10.0.1.1', '203.0.113.13', HASH]);
  expect(page.bins.reduce((sum, { greyed, other }) => sum + greyed + other, 0)).toBe(2);
  expect(await found(page.search)).toBe('Ph En');
});
