import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { formatDayCsv } from '../testing/memory';
import '../testing/engine';
import { analyzeCommand } from './analyze';

vi.mock('./wasm', () => ({}));
// The report's audit would notice the loss before the saving does.
vi.mock('../engine/export', async (importOriginal) => ({ ...(await importOriginal<object>()), exportCase: () => [] }));
// Each file is lost between being read and being hashed.
vi.mock('./compute-worker', async () => {
  const { gradeMatrix } = await import('../engine/runtime/grader');
  const { supplyBlobSha256 } = await import('../engine/sources');
  const { createUnreadableError } = await import('../model/blobs');
  return {
    ComputeWorker: class {
      grade = gradeMatrix;
      hashAhead = (blob) => supplyBlobSha256(blob, Promise.reject(createUnreadableError('gone')));
      stop = vi.fn();
    },
  };
});

test('--save fails with the cause, and leaves the old file, when the case would lack a source', async () => {
  vi.spyOn(console, 'error').mockImplementation(() => undefined);
  const folder = mkdtempSync(join(tmpdir(), 'greychain-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const [alerts, saved] = ['alerts.csv', 'case.greychain'].map((name) => join(folder, name));
  writeFileSync(alerts, formatDayCsv(0));
  writeFileSync(saved, 'the old case');
  await expect(analyzeCommand.parseAsync([alerts, '--save', saved], { from: 'user' })).rejects.toMatchObject({
    name: 'InputError',
    message: expect.stringMatching(/not saved, since alerts.csv was rewritten/),
  });
  expect(readFileSync(saved, 'utf8')).toBe('the old case');
});
