import { describe, expect, test } from 'vitest';
import { HOUR } from '../../model/time';
import { noCheckpoint } from '../../model/task';
import { exportAsText, tools, toUploads } from '../../testing/engine';
import { createIncidentCase } from '../../testing/export-cases';
import { createIncidentFiles, INCIDENT_ROWS, START, writeAlerts } from '../../testing/incident-files';
import { exportMemoryText } from '../../testing/memory';
import { findMeasure, getTopChainId, queryResponse, tick } from '../../testing/response';
import { recordCommand } from '../../testing/triage';
import { Case } from '../case';
import { mergeCopies } from '../merge';
import { areCopiesOfSameCase } from '../merge/copy';
import { NO_STORAGE, Workspace } from '../workspace';

test('the NIS2 clocks run from the first confirmation, or from when the analyst says', async () => {
  const open = await createIncidentCase();
  const item = getTopChainId(open);
  const draft = () => exportAsText(open, 'nis2', [], { zone: 'Europe/Berlin' });
  expect(await draft()).toContain('Became aware: [to fill in]');

  const confirm = { type: 'verdict', verdict: 'true-positive', subjects: { items: [item] } };
  await open.recordCommand(confirm, { by: 'ana', note: '', at: Date.UTC(2026, 2, 27, 9) });
  await open.recordCommand(confirm, { by: 'ana', note: 'More', at: Date.UTC(2026, 2, 27, 15) });
  // The clocks go forward in between.
  expect(await draft()).toMatch(/24 hours of becoming aware: by 2026-03-28 10:00[^]*aware: by 2026-03-30 11:00/);
  expect(await draft()).toContain('cross-border impact? [to fill in]');

  await recordCommand(open, { type: 'notice', item, answers: { aware: Date.UTC(2026, 2, 3), crossBorder: 'No' } });
  await open.add(toUploads([{ ...createIncidentFiles([[-9, ...INCIDENT_ROWS[0].slice(1)]])[0], name: 'earlier.csv' }]));
  expect(await draft()).toMatch(/by 2026-03-04 01:00[^]*cross-border impact\? No/);
});

describe('NIS2 answers', () => {
  const answer = (open, answers) => {
    const { notice } = queryResponse(open);
    return recordCommand(open, { type: 'notice', item: getTopChainId(open), answers: { ...notice, ...answers } });
  };

  test('of two copies are united, and one that was cleared stays so', async () => {
    const day = await createIncidentCase();
    await answer(day, { contact: 'Ana', severity: 'Low' });
    const night = await Case.open(tools, day.snapshot.document, day.snapshot.sources);
    await answer(day, { crossBorder: 'No', severity: undefined });
    await answer(night, { warned: START });
    const { document, sources } = await mergeCopies(day.snapshot, night.snapshot, noCheckpoint);
    const merged = await Case.open(tools, document, sources);
    expect(queryResponse(merged).notice).toEqual({ contact: 'Ana', crossBorder: 'No', warned: START });
  });

  test('and ticks go on with their incident from case to case, until it is cleared', async () => {
    const workspace = new Workspace({ tools, storage: NO_STORAGE });
    const [alerts] = createIncidentFiles();
    async function startDay(day) {
      const memory = await exportMemoryText(await workspace.getOpenCase());
      const open = await workspace.startNewCase(true);
      const text = writeAlerts([[day * 24 * 60, 'Credential dumping', '', '10.71.1.10']]);
      await open.putGeneratedFile(toUploads([{ name: 'memory', text: memory }])[0]);
      await workspace.add(toUploads([{ ...alerts, text }]));
      return open;
    }
    await workspace.add(toUploads(createIncidentFiles()));
    const first = await workspace.getOpenCase();
    const escalate = { type: 'verdict', verdict: 'escalated', subjects: { items: [getTopChainId(first)] } };
    await first.recordCommand(escalate, { by: 'ana', note: '', at: START + HOUR });
    await answer(first, { warned: START + 2 * HOUR, contact: 'Ana' });
    await tick(first, 'Isolate quokka-ws.wombatworks.example');

    const second = await startDay(1);
    expect(await areCopiesOfSameCase(first.snapshot, second.snapshot)).toBe(false);
    await answer(second, { crossBorder: 'No' });
    const third = await startDay(2);
    const times = { aware: START + HOUR, warned: START + 2 * HOUR };
    expect(queryResponse(third).notice).toEqual({ ...times, contact: 'Ana', crossBorder: 'No' });
    expect(findMeasure(third, 'Isolate quokka-ws.wombatworks.example').lapsed).toMatchObject({ by: 'ana' });
    const redacted = await exportAsText(third, 'nis2', [], { redact: true });
    expect(redacted).toMatch(/Sent: 2026-03-02 10:00[^]*Became aware: 2026-03-02 09:00/);
    expect(redacted).not.toContain('Ana');

    await recordCommand(third, {
      type: 'clear',
      assets: third.snapshot.feedback.compromised.map(({ asset }) => asset),
    });
    expect((await workspace.startNewCase(true)).snapshot.document.journal).toEqual([]);
  });
});
