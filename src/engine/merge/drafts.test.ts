import { expect, test } from 'vitest';
import { noCheckpoint } from '../../model/task';
import { createTestCase, formatAlertCsv, tools } from '../../testing/engine';
import { ATTACK_ROWS, queryInboxRows, recordVerdict } from '../../testing/triage';
import { Case } from '../case';
import { restoreCaseFile, writeCaseFile } from '../saving/case-files';
import { mergeCopies } from '.';
import { compareCopies } from './offer';

const type = (open, key, text?) => open.setDraft(open.snapshot.document.id, key, text);
const merge = (one, other) => mergeCopies(one, other, noCheckpoint);

async function handOver(open) {
  const file = await writeCaseFile(open.snapshot, 1, noCheckpoint);
  const { document, sources } = await restoreCaseFile(file, noCheckpoint);
  return Case.open(tools, document, sources);
}

test('drafts go along in the case file, and a merge loses none and brings back none that was submitted', async () => {
  const day = await createTestCase(formatAlertCsv(ATTACK_ROWS));
  await type(day, 'sent', 'Seen on the proxy');
  await type(day, 'continued', 'Ask');
  const night = await handOver(day);
  expect(night.snapshot.document.drafts).toEqual({ sent: 'Seen on the proxy', continued: 'Ask' });

  await type(night, 'continued', 'Ask the owner');
  expect(compareCopies(day.snapshot, night.snapshot)).toMatchObject({ drafts: 1, isAlike: false });
  await type(day, 'both', 'Day');
  await type(night, 'both', 'Night');
  await recordVerdict(night, 'escalated', { items: [queryInboxRows(night)[0].id] }, 'Seen on the proxy');
  await type(night, 'sent');

  const merged = await merge(day.snapshot, night.snapshot);
  expect(merged.document.drafts).toEqual({ continued: 'Ask the owner', both: 'Day / Night' });
  expect((await merge(night.snapshot, day.snapshot)).document.drafts).toEqual(merged.document.drafts);
  for (const copy of [day, night]) expect(compareCopies(merged, copy.snapshot).isAlike).toBe(true);
});

test('what was typed in one case never enters another', async () => {
  const open = await createTestCase(formatAlertCsv(ATTACK_ROWS));
  await expect(open.setDraft('another', 'note', 'Secret')).rejects.toThrow('Another case');
});
