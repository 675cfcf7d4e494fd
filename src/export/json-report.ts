import { formatIsoTime } from '../model/time';
import type { ExportInput, Exporter } from './exporter';

/** A JSON list with one item a line, so that a million need never be one string. */
function* streamJsonArray<T>(items: Iterable<T>, toValue: (item: T) => unknown): Generator<string> {
  let separator = '[\n';
  for (const item of items) {
    yield `${separator}${JSON.stringify(toValue(item))}`;
    separator = ',\n';
  }
  yield separator === '[\n' ? '[]' : '\n]';
}

function* writeJsonReport({ audit, sources, isWhole, warnings, matrix, ...input }: ExportInput): Generator<string> {
  yield `{"format":"greychain-report","version":1,${isWhole ? '' : '"selection":true,'}\n"sources":`;
  yield* streamJsonArray(sources, ({ period, ...summary }) => ({
    ...summary,
    start: period && formatIsoTime(period.start),
    end: period && formatIsoTime(period.end),
  }));
  yield `,\n"warnings":${JSON.stringify(warnings)}`;
  yield `,\n"matrix":{"threats":${JSON.stringify(matrix.threats)},\n"devices":${JSON.stringify(matrix.devices)},\n"grades":`;
  yield* streamJsonArray(matrix.threats.keys(), (row) => matrix.grades(row));
  yield ',\n"levels":';
  yield* streamJsonArray(matrix.threats.keys(), (row) => matrix.levels(row));
  yield '},\n"nodes":';
  yield* streamJsonArray(input.nodes(), (node) => ({
    id: node.id,
    threat: node.threat,
    kind: node.kind,
    tactic: node.tactic,
    technique: node.technique,
    source: node.source,
    target: node.target,
    start: formatIsoTime(node.start),
    end: formatIsoTime(node.end),
    state: node.state,
    entities: node.entities,
    indicators: node.indicators,
    alerts: node.alerts,
    severity: node.severity,
    level: node.level,
    judgement: node.judgement,
    partlyJudged: node.partlyJudged,
    disputed: node.isDisputed,
    hypothesis: node.hypothesis,
    reasons: node.reasons,
    chain: node.chain,
    evidence: node.evidence,
  }));
  yield ',\n"chains":';
  yield* streamJsonArray(input.items(), (item) => ({
    ...item,
    start: formatIsoTime(item.start),
    end: formatIsoTime(item.end),
    nodes: item.nodes.map(({ id }) => id),
    earlier: item.earlier?.map((step) => ({ ...step, start: formatIsoTime(step.start) })),
  }));
  yield `,\n"audit":${JSON.stringify(audit)}}\n`;
}

export const jsonReportExporter: Exporter = {
  id: 'json',
  label: 'JSON report',
  extension: 'json',
  type: 'application/json',
  takes: 'everything',
  write: writeJsonReport,
};
