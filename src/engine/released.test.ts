import { beforeAll, describe, expect, test } from 'vitest';
import { unwatched } from '../model/task';
import { column, predictions } from '../testing/detectors';
import { caseOf, reportOf, tools } from '../testing/engine';
import { confirmedSteps, judgedRecords, releasedFile } from '../testing/released';
import { Case } from './case';
import { restoreCaseFile } from './case-files';
import { history } from './queries/journal';
import { rules } from './queries/rules';

describe('a case file of version 0.1.0', () => {
  const then = JSON.parse(releasedFile('case-report.json.gz'));
  let open;
  let now;
  beforeAll(async () => {
    const { document, sources } = await restoreCaseFile(new Blob([releasedFile('case.greychain')]), unwatched);
    open = await Case.open(tools, document, sources);
    now = await reportOf(open);
  }, 60_000);

  test('has all of its records, under the checksums that they had', () => {
    const counts = ({ sources }) => sources.map(({ name, imported, skipped }) => [name, imported, skipped]);
    const checksums = ({ audit }) => audit.sources.map(({ name, sha256 }) => [name, sha256]);
    expect(counts(now)).toEqual(counts(then));
    expect(checksums(now)).toEqual(checksums(then));
  });

  test('has each verdict and note on the records that had it, and on no others', () => {
    const notes = new Set(Object.values(judgedRecords(then)).map(({ note }) => note));
    expect(notes).toEqual(new Set(['Called the control room', 'Mail filter test']));
    expect(judgedRecords(now)).toEqual(judgedRecords(then));
  });

  test('has its history, its rule and its confirmed step', () => {
    const told = ({ id, at, by, note, summary }) => ({ id, at, by, note, summary });
    expect(history(open.picture).map(told).reverse()).toEqual(then.audit.inForce.map(told));
    const [rule, ...others] = rules(open.picture);
    expect(others).toEqual([]);
    expect(rule).toMatchObject({ note: 'Change 1001', end: Date.UTC(2027, 1, 2) });
    expect(new Set(rule.matches.nodes.map(({ threat, source, target }) => `${threat} ${source}>${target}`))).toEqual(
      new Set(['S7 program download eng-03>pasteur-plc-02']),
    );
    expect(confirmedSteps(now)).toEqual(['jump>eng-02']);
  });

  test('gives a report with every field that its report had', () => {
    const fieldsOf = (items) => [...new Set([items].flat().flatMap(Object.keys))];
    expect(now).toMatchObject({ format: then.format, version: then.version });
    for (const part of ['sources', 'matrix', 'nodes', 'chains', 'audit'])
      expect(fieldsOf(now[part]), part).toEqual(expect.arrayContaining(fieldsOf(then[part])));
  });
});

test.each([
  ['automl', 'flows'],
  ['sequence', 'flows'],
  ['drl-gan', 'flows'],
  ['twin', 'process'],
])('the %s detector of version 0.1.0 gives the labels and scores that it gave', async (kind, table) => {
  const open = await caseOf(
    { name: 'model', text: releasedFile(`${kind}.model.json.gz`) },
    { name: table, text: releasedFile(`${table}.csv.gz`) },
  );
  const now = await predictions(open, table);
  const then = releasedFile(`${kind}.labels.csv.gz`).toString();
  expect(column(now, 1)).toEqual(column(then, 1));
  const scores = column(then, 2);
  expect(Math.max(...column(now, 2).map((score, i) => Math.abs(score - scores[i])))).toBeLessThan(0.001);
});
