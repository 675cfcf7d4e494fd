import fc from 'fast-check';
import { expect, test } from 'vitest';
import { getEntity } from '../model/entity';
import { importAlerts, importText } from '../testing/import';

const TIME = '2026-03-04T10:00:00Z';
const quote = (cell) => `"${cell.replaceAll('"', '""')}"`;
const formatTable = (column, ...cells) =>
  `time,signature,host,${column}\n${cells.map((cell) => `${TIME},Odd,ws-a,${quote(cell)}\n`).join('')}`;
const MD5 = '0a'.repeat(16);
const SHA256 = 'b1'.repeat(32);

test.each([
  ['user', 'CORP\\Ana', ['account ana']],
  ['User Name', 'Ana@corp.example', ['account ana']],
  ['user', 'CN=Ana Quill,OU=Staff,DC=corp', ['account ana quill']],
  ['user', 'CORP\\ana; bo, ana@corp.example', ['account ana', 'account bo']],
  ['user', 'ÅSA', ['account åsa']],
  ['user', 'A\u030asa', ['account åsa']],
  ['user', 'ａｎａ', ['account ana']],
  ['user', 'Ana\u00a0Quill', ['account ana quill']],
  ['image', 'ｊob.exe', ['file ｊob.exe']],
  ['user', 'Ana Quill (aquill)', ['account aquill']],
  ['user', 'Quill, Ana (CORP\\AQuill)', ['account aquill']],
  ['user', 'Quill, Ana (IT)', ['account quill, ana (it)']],
  ['user', 'Ana Quill (contractor)', ['account ana quill (contractor)']],
  ['user', 'Ana Quill (manager)', ['account ana quill (manager)']],
  ['user', 'Bob Lee (admin)', ['account bob lee (admin)']],
  ['user', 'Bob Lee (u4711)', ['account u4711']],
  ['user', 'Ana Quill; Bob Lee (blee)', ['account ana quill', 'account blee']],
  ['user', 'Ana Quill (ana), Bob Lee (bob.lee)', ['account ana', 'account bob.lee']],
  ['file', 'Amazon.com - Order 112.pdf.exe', ['file amazon.com - order 112.pdf.exe']],
  ['file', 'C:\\Users\\a\\booking.com - invoice.js', ['file booking.com - invoice.js']],
  ['file', 'setup.exe - Shortcut.lnk', ['file setup.exe - shortcut.lnk']],
  ['url', 'hxxp[s]://evil[.]example/a', ['url https://evil.example/a', 'domain evil.example']],
  ['user', 'root(uid=0)', ['account root']],
  ['sender', 'bo[at]bad[.]example', ['mailbox bo@bad.example']],
  ['process', '"C:\\Program Files\\A b.exe" -k x/y', ['file a b.exe']],
  ['process', 'C:\\Windows\\cmd.exe /c dir C:\\Temp', ['file cmd.exe']],
  ['process', '/usr/bin/curl -o /tmp/x', ['file curl']],
  ['file', '/srv/Report - copy.pdf', ['file report - copy.pdf']],
  ['file', 'invoice\u202efdp.exe', ['file invoicefdp.exe']],
  ['domain', '*.bad.example evil.example', ['domain bad.example', 'domain evil.example']],
  ['domain', 'https://Bad.example/a', ['domain bad.example']],
  ['domain', '(3)bad(7)example(0)', ['domain bad.example']],
  ['url', 'http://10.0.0.1/a,b http://10.0.0.2/c', ['url http://10.0.0.1/a,b', 'url http://10.0.0.2/c']],
  ['user', 'N/A', []],
  ['user', '-\\-', []],
  ['recipient', 'Ana <Ana@Corp.example>, bo@corp.example', ['mailbox ana@corp.example', 'mailbox bo@corp.example']],
  ['image', 'C:\\Program Files\\A,b\\Job.EXE', ['file job.exe']],
  ['file_path', '["/tmp/a.sh", "/tmp/b.sh"]', ['file a.sh', 'file b.sh']],
  ['sha256', SHA256.toUpperCase(), [`hash ${SHA256}`]],
  ['Hashes', `MD5=${MD5},SHA256=${SHA256},IMPHASH=${'c'.repeat(32)}`, [`hash ${MD5}`, `hash ${SHA256}`]],
  ['md5', '0'.repeat(32), []],
  ['domain', 'Bad[.]Example.', ['domain bad.example']],
  ['domain', 'WORKGROUP', []],
  ['url', 'hxxps://Bad.example:8443/A?b=1,2#top', ['url https://bad.example:8443/A?b=1,2', 'domain bad.example']],
])('%s %j names %j', async (column, cell, entities) => {
  expect(await importAlerts(formatTable(column, cell))).toMatchObject([{ entities }]);
});

test('each alert has exactly the entities of its row, with the same keys in any file', () => {
  const users = fc.array(fc.subarray(['ana', 'bo', 'cy', 'dag']), { minLength: 1, maxLength: 20 });
  const keys = new Map();
  return fc.assert(
    fc.asyncProperty(users, async (rows) => {
      const text = formatTable('user', ...rows.map((row) => row.join(';'))) + 'soon,Odd,ws-a,eve\n';
      const alerts = await importAlerts(text);
      expect(alerts.map(({ entities }) => entities)).toEqual(rows.map((row) => row.map((user) => `account ${user}`)));
      const { entities } = (await importText(text)).alerts;
      for (let entity = 0; entity < (entities?.count ?? 0); entity++) {
        const { value } = getEntity(entities, entity);
        const key = entities.key.slice(2 * entity, 2 * entity + 2).join();
        expect(keys.get(value) ?? key).toBe(key);
        keys.set(value, key);
      }
      expect(new Set(keys.values()).size).toBe(keys.size);
    }),
    { seed: 1, numRuns: 40 },
  );
});

test('a new value in every row is still found again later', async () => {
  const names = Array.from({ length: 60_000 }, (_, i) => `user${i}`);
  const { entities } = (await importText(formatTable('user', ...names, 'USER0'))).alerts;
  expect([entities.count, entities.mentions.at(-1)]).toEqual([60_000, 0]);
});

test('an alert without a target keeps its source, and is about its account or about nobody', async () => {
  const rows = ['203.0.113.7:50100,CORP\\Ana,', '203.0.113.7,,bo@corp.example', '203.0.113.7,,', ',ana,'];
  const text = `time,signature,src_ip,user,recipient\n${rows.map((row) => `${TIME},Odd,${row}\n`).join('')}`;
  expect(await importAlerts(text)).toMatchObject([
    { source: '203.0.113.7', sourcePort: 50100, target: 'account ana' },
    { source: '203.0.113.7', sourcePort: 0, target: 'account bo@corp.example' },
    { source: '203.0.113.7', target: '(no device)' },
    { source: undefined, target: 'account ana' },
  ]);
});

test('a mapping that leaves the entities out still reads them, unless it turns them off', async () => {
  const columns = { time: 'time', signature: 'signature', host: 'host' };
  expect(await importAlerts(formatTable('user', 'ana'), { columns })).toMatchObject([{ entities: ['account ana'] }]);
  expect(await importAlerts(formatTable('user', 'ana'), { columns: { ...columns, account: '' } })).toMatchObject([
    { entities: [] },
  ]);
  expect(await importAlerts(formatTable('wer', 'ana'), { columns: { ...columns, account: 'wer' } })).toMatchObject([
    { entities: ['account ana'] },
  ]);
});

test('Sentinel’s entities give the ends: by role, by tactic, and by an address that another alert ties to a name', async () => {
  const host = (HostName, rest = {}) => ({ Type: 'host', HostName, ...rest });
  const ip = (Address) => ({ Type: 'ip', Address });
  const ana = { Type: 'account', Name: 'Ana Quill', UserPrincipalName: 'ana@corp.example' };
  const program = { Type: 'file', Name: 'Job.exe', FileHashes: [{ Type: 'filehash', Value: MD5 }] };
  const alerts = [
    ['CommandAndControl', host('ws-a', { LastIpAddress: '10.0.0.1' }), ip('203.0.113.7')],
    ['LateralMovement, CommandAndControl', host('ws-b'), ip('10.0.0.1')],
    ['', host('dc', { Roles: ['Destination'] }), host('ws-b', { Roles: ['Source'] })],
    ['InitialAccess', ana, ip('203.0.113.7')],
    ['', ip('203.0.113.7')],
    ['', host('ws-a'), ana, { Type: 'process', ImageFile: program }],
  ];
  const lines = alerts.map(([Tactics, ...Entities]) =>
    JSON.stringify({ StartTime: TIME, AlertName: 'Odd', Tactics, Entities }),
  );
  expect(await importAlerts(lines.join('\n'))).toMatchObject([
    { source: 'ws-a', target: '203.0.113.7' },
    { source: 'ws-a', target: 'ws-b' },
    { source: 'ws-b', target: 'dc' },
    { source: '203.0.113.7', target: 'account ana' },
    { source: '203.0.113.7', target: '(no device)' },
    { source: undefined, target: 'ws-a', entities: ['account ana', 'file job.exe', `hash ${MD5}`] },
  ]);
});
