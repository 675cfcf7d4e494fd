import { expect, test } from 'vitest';
import { exportReport } from '../../../testing/engine';
import { createIncidentCase, createJudgedCase, exportJson } from '../../../testing/export-cases';

test('only a dismissal closes the incident', async () => {
  expect(await exportJson(await createJudgedCase(), 'ocsf')).toMatchObject({
    verdict_id: 2,
    status_id: 2,
    severity_id: 5,
    type_uid: 200501,
  });
  const open = await createIncidentCase();
  const items = [(await exportReport(open)).chains[0].id];
  await open.recordCommand(
    { type: 'verdict', verdict: 'authorised', subjects: { items } },
    { by: '', note: '', at: 1 },
  );
  expect(await exportJson(open, 'ocsf')).toMatchObject({
    verdict_id: 5,
    status_id: 5,
    severity_id: 2,
    type_uid: 200503,
  });
});
