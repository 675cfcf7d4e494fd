// What the page asks about detectors and telemetry.
import { threatKey } from '../../analysis/fold';
import { labelsOf, UNLABELLED, type Labels } from '../../detectors/inputs/labels';
import { survey as surveyColumns } from '../../detectors/inputs/survey';
import { describeDetector, findMethod } from '../../detectors/methods';
import { poolHere } from '../../detectors/pool';
import { countsOf } from '../../learn/data';
import { InputError } from '../../model/errors';
import { signatureFor } from '../../model/telemetry';
import { lowerBound, NONE } from '../../table/columns';
import { oncePer } from '../../table/groups';
import type { Picture } from '../picture';
import { rowOf, type Finding } from '../queries/rows';
import { informPair } from './holds';
import { detectorsIn, pairOf, pairsIn, tableOf, telemetryIn, type TelemetrySource } from './pairs';
import { editDetector } from './twin-edits';

export * from './twin-answers';

export function workshop({ sources }: Picture) {
  return {
    tables: telemetryIn(sources).map(({ file, telemetry }) => ({
      name: file.name,
      records: telemetry.count,
      isLabelled: !!telemetry.roles.label,
    })),
    detectors: detectorsIn(sources).map(({ file, detector: { learned } }) => ({
      name: file.name,
      kind: learned.kind,
    })),
  };
}

const surveyOf = oncePer((source: TelemetrySource) => {
  const table = tableOf(source);
  let [labels, problem]: [Labels?, string?] = [];
  try {
    labels = labelsOf(table);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    problem = error.message;
  }
  const counts = labels ? countsOf(labels.y, UNLABELLED + 1) : [];
  const { fields, rows } = source.preview;
  return {
    records: table.count,
    problem,
    options: source.options,
    classes: labels?.classes.map((name, label) => ({ name, count: counts[label] })) ?? [],
    columns: surveyColumns(table, labels).map((column) => ({
      ...column,
      examples: [...new Set(rows.map((row) => row[fields.indexOf(column.name)]))].filter(Boolean).slice(0, 3),
    })),
  };
});

export function survey({ sources }: Picture, name: string) {
  const source = telemetryIn(sources).find(({ file }) => file.name === name);
  return source ? { name, ...surveyOf(source) } : null;
}

/** All of a detector but what it computes with, and the tables that it can or cannot score. */
export function detector(picture: Picture, name: string) {
  const source = detectorsIn(picture.sources).find(({ file }) => file.name === name);
  if (!source) return null;
  const found = editDetector(picture, source);
  return {
    name,
    classes: found.classes,
    training: found.training,
    account: describeDetector(found),
    ...findMethod(found).present(found),
    tables: pairsIn(picture.sources).flatMap((pair) =>
      pair.detector.file.name === name ? { name: pair.source.file.name, lack: pair.applied.lack } : [],
    ),
  };
}

/** Why a detector gave a record its label, with the record. Nothing if either file has left the case, also if another has its name. */
export async function why(
  picture: Picture,
  detectorName: string,
  telemetryName: string,
  record: number,
  expected?: Finding['expected'],
) {
  const pair = pairOf(picture.sources, detectorName, telemetryName);
  if (!pair || pair.applied.lack) return null;
  const { telemetry } = pair.source;
  const row = lowerBound(telemetry.count, (at) => telemetry.record[at], record);
  if (telemetry.record[row] !== record) return null;
  if (expected && Math.floor(telemetry.time?.[row] ?? NaN) !== expected.time) return null;
  const { attention, ...explanation } = await informPair(picture, pair).applied.explain(row, poolHere());
  if (expected && (explanation.label !== expected.label || Math.abs(explanation.score - expected.score) > 0.01))
    return null;
  return {
    ...explanation,
    attention: attention?.map((step) => ({
      weight: step.weight,
      record: step.row < 0 ? undefined : telemetry.record[step.row],
    })),
    row: await rowOf(pair.source, telemetry, row),
  };
}

/** Eq. 3: the importance of features for a chain's threats together, as the sum of that for each. */
export function chainImportance(picture: Picture, story: string) {
  const steps = picture.storyCalled(story)?.steps ?? [];
  const names = new Set(
    [
      ...steps.flatMap(({ threat }) => (threat === NONE ? [] : picture.analysis.threats[threat].name)),
      ...steps
        .flatMap((step) => picture.supportFor(step) ?? [])
        .flatMap(({ flagged }) => flagged.map(({ label }) => signatureFor(label))),
    ].map(threatKey),
  );
  return detectorsIn(picture.sources).flatMap(({ file, detector: found }) => {
    const { classes, threatModel } = found;
    if (!threatModel) return [];
    const attacks = classes.slice(1);
    const own = [...attacks.keys()].filter((attack) => names.has(threatKey(signatureFor(attacks[attack]))));
    const features = threatModel.clusters
      .map(({ features: [feature], importance }) => ({
        feature,
        share: own.reduce((sum, attack) => sum + importance[attack], 0) / own.length,
      }))
      .sort((a, b) => b.share - a.share);
    return own.length
      ? { detector: file.name, threats: own.map((attack) => attacks[attack]), features: features.slice(0, 5) }
      : [];
  });
}
