// What the page asks about detectors and telemetry.
import { toThreatKey } from '../../analysis/fold';
import { readClassLabels, UNLABELLED, type ClassLabels } from '../../detectors/inputs/labels';
import { proposeColumnUses } from '../../detectors/inputs/survey';
import { describeDetector, findDetectorMethod } from '../../detectors/methods';
import { createInlinePool } from '../../detectors/thread-pool';
import { countByClass } from '../../learn/data';
import { InputError } from '../../model/errors';
import { formatDetectorSignature } from '../../model/telemetry';
import { lowerBound, NONE } from '../../table/columns';
import { memoize } from '../../table/groups';
import type { CaseSnapshot } from '../case-snapshot';
import { readSourceRow, type DetectorFindingRef } from '../queries/rows';
import { applyCaseContext } from './case-context';
import {
  listDetectorSources,
  findDetectorPair,
  listDetectorPairs,
  toTelemetryTable,
  listTelemetrySources,
  type TelemetrySource,
} from './pairs';
import { getEditedDetector } from './twin-edits';

export * from './twin-queries';

const MAX_CHAIN_FEATURES = 5;

export function queryDetectorsAndTables({ sources }: CaseSnapshot) {
  return {
    tables: listTelemetrySources(sources).map(({ file, telemetry }) => ({
      name: file.name,
      records: telemetry.count,
      isLabelled: !!telemetry.roles.label,
    })),
    detectors: listDetectorSources(sources).map(({ file, detector: { learned } }) => ({
      name: file.name,
      kind: learned.kind,
    })),
  };
}

const surveyTelemetry = memoize((source: TelemetrySource) => {
  const table = toTelemetryTable(source);
  let labels: ClassLabels | undefined;
  let problem: string | undefined;
  try {
    labels = readClassLabels(table);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    problem = error.message;
  }
  const counts = labels ? countByClass(labels.y, UNLABELLED + 1) : [];
  const { fields, rows } = source.preview;
  return {
    records: table.count,
    problem,
    options: source.options,
    classes: labels?.classes.map((name, label) => ({ name, count: counts[label] })) ?? [],
    columns: proposeColumnUses(table, labels).map((column) => ({
      ...column,
      examples: [...new Set(rows.map((row) => row[fields.indexOf(column.name)]))].filter(Boolean).slice(0, 3),
    })),
  };
});

export function queryTelemetrySurvey({ sources }: CaseSnapshot, name: string) {
  const source = listTelemetrySources(sources).find(({ file }) => file.name === name);
  return source ? { name, ...surveyTelemetry(source) } : null;
}

/** All of a detector but what it computes with, and the tables that it can or cannot score. */
export function queryDetector(snapshot: CaseSnapshot, name: string) {
  const source = listDetectorSources(snapshot.sources).find(({ file }) => file.name === name);
  if (!source) return null;
  const detector = getEditedDetector(snapshot, source);
  return {
    name,
    classes: detector.classes,
    training: detector.training,
    description: describeDetector(detector),
    ...findDetectorMethod(detector).present(detector),
    tables: listDetectorPairs(snapshot.sources).flatMap((pair) =>
      pair.detector.file.name === name
        ? { name: pair.source.file.name, missingInputs: pair.applied.missingInputs }
        : [],
    ),
  };
}

/** Why a detector gave a record its label, with the record. Nothing if either file has left the case, also if another has its name. */
export async function queryPredictionExplanation(
  snapshot: CaseSnapshot,
  detectorName: string,
  telemetryName: string,
  record: number,
  expected?: DetectorFindingRef['expected'],
) {
  const pair = findDetectorPair(snapshot.sources, detectorName, telemetryName);
  if (!pair || pair.applied.missingInputs) return null;
  const { telemetry } = pair.source;
  const row = lowerBound(telemetry.count, (at) => telemetry.record[at], record);
  if (telemetry.record[row] !== record) return null;
  if (expected && Math.floor(telemetry.time?.[row] ?? NaN) !== expected.time) return null;
  const { attention, ...explanation } = await applyCaseContext(snapshot, pair).applied.explain(row, createInlinePool());
  if (expected && (explanation.label !== expected.label || Math.abs(explanation.score - expected.score) > 0.01))
    return null;
  return {
    ...explanation,
    attention: attention?.map((step) => ({
      weight: step.weight,
      record: step.row < 0 ? undefined : telemetry.record[step.row],
    })),
    row: await readSourceRow(pair.source, telemetry, row),
  };
}

/** Eq. 3: the importance of features for a chain's threats together, as the sum of that for each. */
export function queryChainImportance(snapshot: CaseSnapshot, itemId: string) {
  const steps = snapshot.findItemById(itemId)?.steps ?? [];
  const names = new Set(
    [
      ...steps.flatMap(({ threat }) => (threat === NONE ? [] : snapshot.analysis.threats[threat].name)),
      ...steps
        .flatMap((step) => snapshot.getTelemetrySupport(step) ?? [])
        .flatMap(({ flagged }) => flagged.map(({ label }) => formatDetectorSignature(label))),
    ].map(toThreatKey),
  );
  return listDetectorSources(snapshot.sources).flatMap(({ file, detector }) => {
    const { classes, threatModel } = detector;
    if (!threatModel) return [];
    const attacks = classes.slice(1);
    const chainAttacks = [...attacks.keys()].filter((attack) =>
      names.has(toThreatKey(formatDetectorSignature(attacks[attack]))),
    );
    const features = threatModel.clusters
      .map(({ features: [feature], importance }) => ({
        feature,
        share: chainAttacks.reduce((sum, attack) => sum + importance[attack], 0) / chainAttacks.length,
      }))
      .sort((a, b) => b.share - a.share);
    return chainAttacks.length
      ? {
          detector: file.name,
          threats: chainAttacks.map((attack) => attacks[attack]),
          features: features.slice(0, MAX_CHAIN_FEATURES),
        }
      : [];
  });
}
