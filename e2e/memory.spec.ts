import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { add, chains, downloaded, expect, saveState, test } from './fixtures';
import { CLI } from './server';

const ROUTINE = [
  'TLS invalid record,10.0.1.1,10.0.3.1,low',
  'Outdated user agent,10.0.1.2,10.0.3.1,low',
  'Large outbound data transfer,10.0.2.1,198.51.100.7,medium',
];
const ATTACK = [
  'Encoded PowerShell,,10.0.1.1,high',
  'SMB exploit,10.0.1.1,10.0.2.1,high',
  'Credential dumping,,10.0.2.1,high',
];

/** The routine every four hours, with the attack just after the first midnight. */
function exportOfDays(name, from, days, attack = []) {
  const at = (minutes) => new Date(Date.UTC(2026, 2, from, 0, minutes)).toISOString();
  const routine = Array.from({ length: 6 * days }, (_, i) => ROUTINE.map((row) => `${at(240 * i + 120)},${row}`));
  const rows = [...routine.flat(), ...attack.map((row, i) => `${at(5 * i)},${row}`)];
  return { name, text: `time,signature,source,target,severity\n${rows.join('\n')}\n` };
}

const show = (page, view) => page.getByRole('navigation').getByRole('button', { name: view }).click();

test('a site’s next case, in another tab, starts with its memory and its incident', async ({ page, url }) => {
  await add(page, exportOfDays('week.csv', 1, 5), exportOfDays('attack.csv', 6, 1, ATTACK));
  await expect(chains(page)).toHaveCount(1);
  await page.keyboard.press('e');
  await expect(chains(page)).toHaveCount(0);
  await show(page, 'Memory');
  await expect(page.getByRole('list', { name: 'Compromised' }).getByRole('listitem')).toHaveCount(2);
  await expect(saveState(page)).toHaveText('Saved');
  await expect(page.getByLabel('This case uses').locator(':checked')).toHaveText('Site of week.csv');

  const next = await page.context().newPage();
  next.on('dialog', (dialog) => dialog.accept());
  await next.goto(url);
  await add(next, exportOfDays('later.csv', 8, 1));
  await expect(next.getByText('It continues the confirmed incident')).toBeVisible();
  await next.getByRole('button', { name: 'Clear all' }).click();
  await expect(chains(next)).toHaveCount(0);

  await show(next, 'Memory');
  const forget = next.getByRole('button', { name: 'Forget Large outbound data transfer on 10.0.2.1' });
  await forget.click();
  await expect(forget).toHaveCount(0);
  const file = await downloaded(next, () => next.getByRole('button', { name: 'Save the memory as a file' }).click());
  expect(JSON.parse(file.toString()).days).toHaveLength(7);

  await next.getByTitle('Cases').click();
  await next.getByRole('button', { name: 'Delete the memory Site of week.csv' }).click();
  await next.keyboard.press('Escape');
  await expect(next.getByText('This browser no longer keeps that memory.')).toBeVisible();
});

/** Ends the process as a kill does, once half of a memory has been written. */
const KILL_IN_MID_WRITE = `
const fs = require('node:fs');
const { write } = fs;
fs.write = (file, data, ...rest) => {
  if (!String(data).startsWith('{"format":"greychain-memory"')) return write(file, data, ...rest);
  fs.writeSync(file, data.subarray(0, data.length >> 1));
  process.kill(process.pid, 'SIGKILL');
};`;

test('a kill while the command writes the memory leaves the old one whole', () => {
  const folder = mkdtempSync(join(tmpdir(), 'greychain-'));
  function feed({ name, text }, ...options) {
    writeFileSync(join(folder, name), text);
    return spawnSync(process.execPath, [...options, CLI, 'analyze', name, '--memory', 'memory'], { cwd: folder });
  }
  try {
    feed(exportOfDays('first.csv', 1, 1));
    const old = readFileSync(join(folder, 'memory'));
    writeFileSync(join(folder, 'kill.cjs'), KILL_IN_MID_WRITE);
    expect(feed(exportOfDays('second.csv', 2, 1), '--require', './kill.cjs').signal).toBe('SIGKILL');
    expect(readFileSync(join(folder, 'memory'))).toEqual(old);
  } finally {
    rmSync(folder, { recursive: true });
  }
});
