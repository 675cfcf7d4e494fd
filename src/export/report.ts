import { isoTime } from '../model/time';
import type { Dossier, Exporter } from './exporter';

/** A JSON list with one item a line, so that a million need never be one string. */
function* list<T>(items: Iterable<T>, toValue: (item: T) => unknown): Generator<string> {
  let separator = '[\n';
  for (const item of items) {
    yield `${separator}${JSON.stringify(toValue(item))}`;
    separator = ',\n';
  }
  yield separator === '[\n' ? '[]' : '\n]';
}

function* write({ audit, sources, isWhole, warnings, matrix, ...dossier }: Dossier): Generator<string> {
  yield `{"format":"greychain-report","version":1,${isWhole ? '' : '"selection":true,'}\n"sources":`;
  yield* list(sources, ({ period, ...summary }) => ({
    ...summary,
    start: period && isoTime(period.start),
    end: period && isoTime(period.end),
  }));
  yield `,\n"warnings":${JSON.stringify(warnings)}`;
  yield `,\n"matrix":{"threats":${JSON.stringify(matrix.threats)},\n"devices":${JSON.stringify(matrix.devices)},\n"grades":`;
  yield* list(matrix.threats.keys(), (row) => matrix.grades(row));
  yield ',\n"levels":';
  yield* list(matrix.threats.keys(), (row) => matrix.levels(row));
  yield '},\n"nodes":';
  yield* list(dossier.nodes(), (node) => ({
    id: node.id,
    threat: node.threat,
    kind: node.kind,
    tactic: node.tactic,
    technique: node.technique,
    source: node.source,
    target: node.target,
    start: isoTime(node.start),
    end: isoTime(node.end),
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
  yield* list(dossier.stories(), (story) => ({
    ...story,
    start: isoTime(story.start),
    end: isoTime(story.end),
    nodes: story.nodes.map(({ id }) => id),
    earlier: story.earlier?.map((step) => ({ ...step, start: isoTime(step.start) })),
  }));
  yield `,\n"audit":${JSON.stringify(audit)}}\n`;
}

export const report: Exporter = {
  id: 'json',
  label: 'JSON report',
  extension: 'json',
  type: 'application/json',
  takes: 'everything',
  write,
};
