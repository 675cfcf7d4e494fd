// A live source in no known format keeps its first reading.
import { expect, test } from 'vitest';
import { sourceOptionsSchema } from '../../storage/schema';
import { listAlerts } from '../../testing/import';
import { createPartReader } from './parts';

const TIME = '2026-03-17T09:00:00Z';
const FEED = { name: 'feed', options: {} };

/** Reads each list of records as a part, with a new reader each time, as after the case was saved and opened. */
async function readParts(...lists) {
  const parts = [];
  for (const records of lists) {
    const text = records.map((record) => `${JSON.stringify({ time: TIME, ...record })}\n`).join('');
    const part = await createPartReader(FEED, [], () => undefined, parts)(`part ${parts.length}`, new Blob([text]));
    parts.push({ ...part, options: sourceOptionsSchema.parse(JSON.parse(JSON.stringify(part.options))) });
  }
  return parts;
}

const FIRST = [{ msg: 'Port scan', summary: 'Seen on line 4', dest_ip: '10.0.0.3' }];

test('later values do not change which field is the signature', async () => {
  const later = ['SQL injection', 'Port scan', 'Password guessing'].map((summary) => ({
    msg: 'Odd frame',
    summary,
    dest_ip: '10.0.0.3',
  }));
  expect(listAlerts((await readParts(later))[0].alerts)[0].signature).toBe('SQL injection');
  const [, part] = await readParts(FIRST, later);
  expect(listAlerts(part.alerts)[0].signature).toBe('Odd frame');
  expect(part.summary.assumed).toContain('“msg” is taken for the signature.');
});

test('a new field fills an open role or a gap, and one that raises a doubt is named and not asked about', async () => {
  const [, doubtful, plain] = await readParts(
    FIRST,
    [{ ...FIRST[0], peer: '10.0.0.8' }],
    [
      { ...FIRST[0], attacker: { address: '10.0.0.2' } },
      { msg: 'Port scan', dst: '10.0.0.4' },
    ],
  );
  expect(listAlerts(doubtful.alerts)).toMatchObject([{ source: undefined, target: '10.0.0.3' }]);
  expect(doubtful.summary.assumed).toContain('The addresses in “peer” are not used.');
  expect(listAlerts(plain.alerts)).toMatchObject([{ source: '10.0.0.2' }, { target: '10.0.0.4' }]);
});

test.each(['greychain-memory', 'greychain-detector'])('a record that claims to be a %s is an alert', async (format) => {
  const text = `${JSON.stringify({ format, time: TIME, ...FIRST[0] })}\n`;
  const part = await createPartReader(FEED, [], () => undefined, [])('part', new Blob([text]));
  expect(listAlerts(part.alerts)).toMatchObject([{ signature: 'Port scan' }]);
});
