// Random synthetic alerts whose every field holds a name, spelled as sensors, people and attackers spell them.
import { csvFormatRows } from 'd3';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createConsumerChecks } from '../../testing/consumers';
import { corpus, createTestCase, exportAsText } from '../../testing/engine';
import { queryInboxRows, recordVerdict } from '../../testing/triage';
import { EXPORT_FORMATS } from '.';

const SECRETS = /quokka|wombat|10\.0?71|203\.0\.113|2001:db8|fd00:|fe80:|02:00:00|炉|bad\.example/i;

const name = fc
  .array(fc.constantFrom('quokka', 'QUOKKA', '%zz', '..', ...' .-_\\/@:$\'"ü炉😀#?[]()*\n\t|<&1{^`\u202e'), {
    minLength: 1,
    maxLength: 5,
  })
  .map((parts) => parts.join(''));
const fillIn = (...forms) =>
  fc.tuple(fc.constantFrom(...forms), name).map(([form, text]) => form.replaceAll('NAME', () => text));

// prettier-ignore
const host = fillIn(
  '10.71.1.10', '10.071.001.011', '203.0.113.9', '2001:db8::9', '[2001:db8::7]:443', 'fe80::1%eth0', 'fd00::71',
  '02:00:00:00:00:09', 'QUOKKA-WS', 'quokka-ws.WOMBAT.example.', 'WOMBAT\\quokka$', 'quokka@wombat.example',
  'NAME', 'NAME.bad.example', 'NAME.wombat.local',
);
// prettier-ignore
const FIELDS = {
  signature: fillIn('Phishing link NAME', 'Malware beacon to NAME', 'Credential dumping NAME', 'SMB exploit', 'S7 program download', 'NAME'),
  src_ip: fc.oneof(fc.constant(''), host),
  dest_ip: host,
  user: fillIn('', 'NAME', 'WOMBAT\\NAME', 'NAME@wombat.example'),
  file_name: fillIn('', 'NAME', 'C:\\Users\\NAME\\NAME.exe', '\\\\quokka\\NAME'),
  file_hash: fc.constantFrom(0, 32, 40, 56, 64, 96, 128).map((length) => 'B'.repeat(length)),
  url: fillIn('', 'NAME', 'http://NAME', 'https://bad.example/NAME', 'http://[2001:db8::9]/NAME', 'file:///NAME', 'ldap://NAME', 'hxxp://NAME[.]example'),
  domain: fillIn('', 'NAME', 'NAME.bad.example', 'bad.NAME'),
  sender: fillIn('', 'NAME', 'NAME@bad.example', 'a@NAME.example'),
  mitre_technique: fc.constantFrom('', 'T0855', 'T1078.001', 'T1086', 'T9999'),
};
const PLAIN_ALERT = { signature: 'SMB exploit', src_ip: '10.71.1.10', dest_ip: '10.71.1.11' };

function formatAlerts(alerts) {
  const fields = Object.keys(FIELDS);
  const rows = alerts.map((alert, i) => [`2026-03-02T08:0${i}:00Z`, 'high', ...fields.map((field) => alert[field])]);
  return `${csvFormatRows([['time', 'severity', ...fields], ...rows])}\n`;
}

const checks = createConsumerChecks(corpus);

async function checkExports(alerts, note) {
  const open = await createTestCase(formatAlerts([...alerts, PLAIN_ALERT]));
  const items = [queryInboxRows(open)[0].id];
  await recordVerdict(open, 'escalated', { items }, note);
  for (const { id: format } of EXPORT_FORMATS) {
    const redacted = await exportAsText(open, format, items, { redact: true });
    expect(redacted, format).not.toMatch(SECRETS);
    for (const text of [redacted, await exportAsText(open, format, items)]) checks[format]?.(JSON.parse(text));
  }
}

test('every export is accepted, and no redacted one holds a name', async () => {
  const examples = [[[{ ...PLAIN_ALERT, sender: 'zoë@bücher.example', url: 'http://a{b.example/x' }], 'Rang Quokka']];
  await fc.assert(fc.asyncProperty(fc.array(fc.record(FIELDS), { maxLength: 5 }), name, checkExports), {
    numRuns: process.env.GREYCHAIN_ALL_CASES ? 1000 : 30,
    examples,
  });
}, 240_000);
