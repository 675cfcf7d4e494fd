import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { listConfirmedSteps, collectJudgedRecords, readReleasedFile, getReleasedPath } from '../src/testing/released';
import { expect, downloadExport, history, saveState, test } from './fixtures';
import { fillStorage, releasedStorage } from './released-storage';
import { CLI } from './server';

test('a case that version 0.1.0 left in the browser opens whole, and is read again', async ({ page, url }) => {
  const storage = releasedStorage();
  // As if that version had misread the files.
  for (const [, { value }] of storage.indexedDB.stores.parsed)
    for (const signature of value.alerts?.signatures ?? []) signature.name = 'Misread';
  await page.goto(`${url}notice.txt`);
  await fillStorage(page, storage);
  await page.goto(url);
  await page.getByRole('button', { name: 'paper-alerts.csv', exact: true }).click();

  async function expectWhole() {
    await expect(saveState(page)).toHaveText('Saved');
    await expect(await history(page)).toContainText([/Known activity.*Change 1001/s, /Escalated/, /Confirmed/]);
    const report = JSON.parse(await downloadExport(page, /^JSON/));
    const escalated = { verdict: 'escalated', note: 'Called the control room', by: 'Night shift' };
    expect(collectJudgedRecords(report)).toEqual({
      'paper-alerts.csv:3': expect.objectContaining(escalated),
      'paper-alerts.csv:4': expect.objectContaining(escalated),
    });
    expect(listConfirmedSteps(report)).toEqual(['D3>D4']);
    expect(report.sources.map(({ imported }) => imported)).toEqual([4, 5, 3, 2]);
    expect(JSON.stringify(report)).not.toContain('Misread');
    expect(report.nodes.find(({ target }) => target === '10.9.0.20')).toMatchObject({
      threat: 'Port scan',
      start: '2026-04-03T10:00:00.000Z',
      state: 'greyed',
    });
  }
  await expectWhole();
  await page.reload();
  await expectWhole();
  await page.getByRole('button', { name: 'Settings' }).click();
  await expect(page.getByLabel('Your name')).toHaveValue('Night shift');
  await expect(page.getByRole('button', { name: 'Forget 1 remembered mapping' })).toBeVisible();
});

test('a mapping file of version 1 gives its answers', ({ browserName: _ }, info) => {
  const files = [info.outputPath('ids.txt'), info.outputPath('other.csv')];
  writeFileSync(files[0], '03/04/2026 10:01:30,10.0.0.2,10.0.0.1,Rule 4711,1\n'.repeat(2));
  writeFileSync(files[1], 'a,b,c,d\n03/04/2026 10:00:00,Rule 12,10.0.0.4,10.0.0.3\n');
  const command = [CLI, 'analyze', ...files, '--mapping', getReleasedPath('mapping.json')];
  const { nodes } = JSON.parse(execFileSync(process.execPath, command, { stdio: 'pipe' }));
  expect(nodes.filter(({ state }) => state !== 'recovered')).toMatchObject([
    { threat: 'Rule 12', source: '10.0.0.3', target: '10.0.0.4', start: '2026-03-04T09:00:00.000Z' },
    {
      threat: 'Rule 4711',
      tactic: 'lateral-movement',
      source: expect.stringContaining('10.0.0.1'),
      target: expect.stringMatching(/north.*10\.0\.0\.2|10\.0\.0\.2.*north/),
      start: '2026-04-03T08:00:00.000Z',
      severity: 'high',
    },
  ]);
});

test('the command analyses a case file with its verdicts', () => {
  const command = [CLI, 'analyze', getReleasedPath('case.greychain')];
  const report = JSON.parse(execFileSync(process.execPath, command, { stdio: 'pipe', maxBuffer: Infinity }));
  expect(collectJudgedRecords(report)).toEqual(
    collectJudgedRecords(JSON.parse(readReleasedFile('case-report.json.gz'))),
  );
});
