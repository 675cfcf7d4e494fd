import { beforeAll, describe, expect, test } from 'vitest';
import { noCheckpoint } from '../../model/task';
import { getCsvColumn, predictAsCsv } from '../../testing/detectors';
import { createTestCase, exportReport, tools } from '../../testing/engine';
import { listConfirmedSteps, collectJudgedRecords, readReleasedFile } from '../../testing/released';
import { Case } from '../case';
import { restoreCaseFile } from './case-files';
import { queryHistory } from '../queries/journal';
import { queryRules } from '../queries/rules';

describe('a case file of version 0.1.0', () => {
  const then = JSON.parse(readReleasedFile('case-report.json.gz'));
  let open;
  let now;
  beforeAll(async () => {
    const { document, sources } = await restoreCaseFile(new Blob([readReleasedFile('case.greychain')]), noCheckpoint);
    open = await Case.open(tools, document, sources);
    now = await exportReport(open);
  }, 60_000);

  test('has all of its records, under the checksums that they had', () => {
    const counts = ({ sources }) => sources.map(({ name, imported, skipped }) => [name, imported, skipped]);
    const checksums = ({ audit }) => audit.sources.map(({ name, sha256 }) => [name, sha256]);
    expect(counts(now)).toEqual(counts(then));
    expect(checksums(now)).toEqual(checksums(then));
  });

  test('has each verdict and note on the records that had it, and on no others', () => {
    const notes = new Set(Object.values(collectJudgedRecords(then)).map(({ note }) => note));
    expect(notes).toEqual(new Set(['Called the control room', 'Mail filter test']));
    expect(collectJudgedRecords(now)).toEqual(collectJudgedRecords(then));
  });

  test('has its history, its rule and its confirmed step', () => {
    const pickShownFields = ({ id, at, by, note, summary }) => ({ id, at, by, note, summary });
    expect(queryHistory(open.snapshot).map(pickShownFields).reverse()).toEqual(then.audit.inForce.map(pickShownFields));
    const [rule, ...others] = queryRules(open.snapshot);
    expect(others).toEqual([]);
    expect(rule).toMatchObject({ note: 'Change 1001', end: Date.UTC(2027, 1, 2) });
    expect(new Set(rule.matches.nodes.map(({ threat, source, target }) => `${threat} ${source}>${target}`))).toEqual(
      new Set(['S7 program download eng-03>pasteur-plc-02']),
    );
    expect(listConfirmedSteps(now)).toEqual(['jump>eng-02']);
  });

  test('gives a report with every field that its report had', () => {
    const listFields = (items) => [...new Set([items].flat().flatMap(Object.keys))];
    expect(now).toMatchObject({ format: then.format, version: then.version });
    for (const part of ['sources', 'matrix', 'nodes', 'chains', 'audit'])
      expect(listFields(now[part]), part).toEqual(expect.arrayContaining(listFields(then[part])));
  });
});

test.each([
  ['automl', 'flows'],
  ['sequence', 'flows'],
  ['drl-gan', 'flows'],
  ['twin', 'process'],
])('the %s detector of version 0.1.0 gives the labels and scores that it gave', async (kind, table) => {
  const open = await createTestCase(
    { name: 'model', text: readReleasedFile(`${kind}.model.json.gz`) },
    { name: table, text: readReleasedFile(`${table}.csv.gz`) },
  );
  const now = await predictAsCsv(open, table);
  const then = readReleasedFile(`${kind}.labels.csv.gz`).toString();
  expect(getCsvColumn(now, 1)).toEqual(getCsvColumn(then, 1));
  const scores = getCsvColumn(then, 2);
  expect(Math.max(...getCsvColumn(now, 2).map((score, i) => Math.abs(score - scores[i])))).toBeLessThan(0.001);
});
