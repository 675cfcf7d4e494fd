import { beforeAll, expect, test } from 'vitest';
import { generateSamplePlant } from '../../../sample';
import { createConsumerChecks } from '../../../testing/consumers';
import { corpus, createTestCase } from '../../../testing/engine';
import { createIncidentCase, createJudgedCase, exportJson } from '../../../testing/export-cases';

/** Values that a strict reader might refuse. */
const createAwkwardCase = () =>
  createIncidentCase([
    [
      0,
      'Phishing link',
      '2001:db8::9',
      '10.71.1.10',
      "o'neil",
      'a b.exe',
      'a'.repeat(128),
      "https://bücher.example/it's a|b",
    ],
    [2, 'Malware beacon', '10.71.1.10', 'c2_host.example', '', '', 'b'.repeat(32), '/only/a/path'],
    [3, 'SMB exploit', '02:00:00:00:00:09', '10.71.1.10'],
    [4, 'Credential dumping', '', '10.71.1.10', 'root@localhost'],
  ]);

let cases;
beforeAll(async () => {
  cases = [await createTestCase(...generateSamplePlant()), await createJudgedCase(), await createAwkwardCase()];
});

test.each(Object.entries(createConsumerChecks(corpus)))('its consumer accepts %s', async (format, check) => {
  for (const open of cases) {
    for (const redact of [false, true]) {
      const value = await exportJson(open, format, [], { redact });
      expect(() => check(value)).not.toThrow();
    }
  }
});
