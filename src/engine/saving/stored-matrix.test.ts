import { expect, test } from 'vitest';
import { noCheckpoint } from '../../model/task';
import { exportReport, formatAlertCsv, tools, toUploads } from '../../testing/engine';
import { ATTACK_ROWS } from '../../testing/triage';
import { NO_STORAGE, Workspace } from '../workspace';
import { writeCaseFile } from './case-files';
import { withStoredMatrix, writeStoredMatrix } from './stored-matrix';

/** On a back end whose grades are off by this much. */
async function openWithError(error, uploads) {
  async function grade(input) {
    const result = await tools.grade(input);
    return { ...result, grades: result.grades.map((value) => value - error) };
  }
  const workspace = new Workspace({ tools: { ...tools, grade }, storage: NO_STORAGE, warn() {} });
  await workspace.add(uploads);
  return workspace.getOpenCase();
}

test('a case file settles the last decimal of a grade, and nothing larger', async () => {
  const alerts = toUploads([formatAlertCsv(ATTACK_ROWS)]);
  const reopen = async ({ snapshot }) =>
    openWithError(0, [{ name: 'case', blob: await writeCaseFile(snapshot, 1, noCheckpoint), modified: 0 }]);
  const exact = await exportReport(await openWithError(0, alerts));
  const slightlyOff = await openWithError(1e-4, alerts);
  expect((await exportReport(slightlyOff)).matrix).not.toEqual(exact.matrix);
  expect(await exportReport(await reopen(slightlyOff))).toEqual(await exportReport(slightlyOff));
  expect((await exportReport(await reopen(await openWithError(0.01, alerts)))).matrix).toEqual(exact.matrix);
});

test('a case that has changed since it was opened keeps none of its file’s grades', async () => {
  const grades = [Float32Array.of(0.5, 0.7), Float32Array.of(0.5, 0.7), Float32Array.of(0.5, 0.8)];
  const toResult = (values) => ({ distances: values, normalised: values, grades: values, neutralGrade: 0.5 });
  const stored = Float32Array.of(0.5001, 0.7);
  const { grade } = withStoredMatrix(
    { grade: async () => toResult(grades.shift()) },
    writeStoredMatrix(toResult(stored)),
  );
  for (const expected of [stored, stored, grades[2]]) expect((await grade()).grades).toEqual(expected);
});
