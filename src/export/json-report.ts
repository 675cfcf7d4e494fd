import type { InboxItem } from '../model/chain';
import type { SourceSummary } from '../model/source';
import { formatIsoTime } from '../model/time';
import type { ExportedEvidence, ExportInput, Exporter, NodeTemplate } from './exporter';

/** A JSON array with one element a line, so that a million need never be one string. */
function* joinJsonArray(elements: Iterable<string>): Generator<string> {
  let isEmpty = true;
  for (const element of elements) {
    yield (isEmpty ? '[\n' : ',\n') + element;
    isEmpty = false;
  }
  yield isEmpty ? '[]' : '\n]';
}

function* stringifyEach<T>(items: Iterable<T>, toValue: (item: T) => unknown): Generator<string> {
  for (const item of items) yield JSON.stringify(toValue(item));
}

/** An object's JSON without its braces. */
const stringifyMembers = (object: object): string => JSON.stringify(object).slice(1, -1);

const toSourceJson = ({ period, ...summary }: SourceSummary) => ({
  ...summary,
  start: period && formatIsoTime(period.start),
  end: period && formatIsoTime(period.end),
});

/** A report of chosen chains has only their steps, so it cannot refer to the nodes nearby. */
const toChainJson = (item: InboxItem, isWhole: boolean) => ({
  ...item,
  start: formatIsoTime(item.start),
  end: formatIsoTime(item.end),
  nodes: item.nodes.map(({ id }) => id),
  nearby: isWhole ? item.nearby : undefined,
  earlier: item.earlier?.map((step) => ({ ...step, start: formatIsoTime(step.start) })),
});

/** The same text as `JSON.stringify` gives, which is slow to start for so small a value. */
function createEvidenceFormatter(sources: SourceSummary[]): (evidence: ExportedEvidence[]) => string {
  const openings = new Map(sources.map(({ name }) => [name, `{"source":${JSON.stringify(name)},"records":[`]));
  return (evidence) => {
    if (evidence.length !== 1 || evidence[0].records.length !== 1) return JSON.stringify(evidence);
    return `[${openings.get(evidence[0].source)}${evidence[0].records[0]}]}]`;
  };
}

function createNodeTemplate(sources: SourceSummary[]): NodeTemplate {
  const formatEvidence = createEvidenceFormatter(sources);
  return (traits) => {
    const { threat, kind, tactic, technique, source, target, state } = traits;
    const identity = stringifyMembers({ threat, kind, tactic, technique, source, target });
    const assessment = stringifyMembers({
      indicators: traits.indicators,
      alerts: traits.alerts,
      severity: traits.severity,
      level: traits.level,
      judgement: traits.judgement,
      partlyJudged: traits.partlyJudged,
      disputed: traits.isDisputed,
      hypothesis: traits.hypothesis,
      reasons: traits.reasons,
      chain: traits.chain,
    });
    // Ids and times hold nothing that JSON escapes.
    return (node) => {
      const start = formatIsoTime(node.start);
      const end = node.end === node.start ? start : formatIsoTime(node.end);
      const entities = node.entities.length ? JSON.stringify(node.entities) : '[]';
      return `{"id":"${node.id}",${identity},"start":"${start}","end":"${end}","state":"${state}","entities":${entities},${assessment},"evidence":${formatEvidence(node.evidence)}}`;
    };
  };
}

function* writeJsonReport(input: ExportInput): Generator<string> {
  const { audit, sources, isWhole, warnings, matrix } = input;
  yield `{"format":"greychain-report","version":1,${isWhole ? '' : '"selection":true,'}\n"sources":`;
  yield* joinJsonArray(stringifyEach(sources, toSourceJson));
  yield `,\n"warnings":${JSON.stringify(warnings)}`;
  yield `,\n"matrix":{"threats":${JSON.stringify(matrix.threats)},\n"devices":${JSON.stringify(matrix.devices)},\n"grades":`;
  yield* joinJsonArray(stringifyEach(matrix.threats.keys(), (row) => matrix.grades(row)));
  yield ',\n"levels":';
  yield* joinJsonArray(stringifyEach(matrix.threats.keys(), (row) => matrix.levels(row)));
  yield '},\n"nodes":';
  yield* joinJsonArray(input.formatNodes(createNodeTemplate(sources)));
  yield ',\n"chains":';
  yield* joinJsonArray(stringifyEach(input.items(), (item) => toChainJson(item, input.isWhole)));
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
