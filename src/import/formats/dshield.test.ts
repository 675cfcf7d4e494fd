import { expect, test } from 'vitest';
import { importAlerts, importText } from '../../testing/import';

const formatLog = (...endings: string[]) =>
  endings
    .map((ending, i) => `2026-03-02 10:0${i}:00 +01:00\t123456\t1\t203.0.113.${i}\t4431${i}\t198.51.100.7\t${ending}\n`)
    .join('');
const LOG = formatLog('22\tTCP\tS', '161\tUDP\t', '0\tICMP\t', '445\t6\tSA');

test.each([
  ['with flags', LOG],
  ['without flags', formatLog('22\tTCP', '161\tUDP')],
  ['as it is mailed', `To: reports@example.org\nSubject: FORMAT DSHIELD USERID 123456 TZ +01:00\n\n${LOG}`],
])('DShield’s log of connections is refused by name, %s', async (_, text) => {
  await expect(importText(text)).rejects.toThrow('connections in DShield’s format');
});

test('a case whose analyst has named its columns still reads it', async () => {
  expect(
    await importAlerts(LOG, {
      columns: { time: 'column 1', signature: 'column 8', source: 'column 4', target: 'column 6' },
    }),
  ).toHaveLength(4);
});

test('a table that has signatures in those places is asked about', async () => {
  await expect(importText(formatLog('22\tTCP\tPort scan', '22\tTCP\tBrute force'))).rejects.toThrow('no header');
});
