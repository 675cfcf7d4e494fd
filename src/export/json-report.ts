import type { InboxItem } from '../model/chain';
import type { SourceSummary } from '../model/source';
import { formatIsoTime } from '../model/time';
import { ByteWriter } from './byte-writer';
import { writeEnd, writeIdStart, writeStart } from './exporter';
import type { ExportInput, Exporter, ExportPiece, NodeTemplate, OccurrenceField } from './exporter';

/** A JSON array with one element a line, so that a large one need never be one string. */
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

const writeEntities: OccurrenceField = (out, occurrence) => {
  const entities = occurrence.listEntities();
  out.writeText(entities.length ? JSON.stringify(entities) : '[]');
};

/** The records of each source, as `JSON.stringify` would write them. That is slow to start for so small a value. */
function createEvidenceField(sources: SourceSummary[]): OccurrenceField {
  const openings = new Map(sources.map(({ name }) => [name, new ByteWriter()]));
  for (const [name, opening] of openings) opening.writeText(`{"source":${JSON.stringify(name)},"records":[`);
  return (out, occurrence) => {
    let previous: ByteWriter | undefined;
    occurrence.forEachRecord((source, record) => {
      const opening = openings.get(source);
      if (previous) out.writeText(opening === previous ? ',' : ']},');
      if (opening && opening !== previous) out.copyFrom(opening, 0, opening.length);
      out.writeCount(record);
      previous = opening;
    });
    if (previous) out.writeText(']}');
  };
}

function createNodeTemplate(sources: SourceSummary[]): NodeTemplate {
  const writeEvidence = createEvidenceField(sources);
  let separator = '';
  const writeSeparator: OccurrenceField = (out) => {
    out.writeText(separator);
    separator = ',';
  };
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
    return [
      writeSeparator,
      '\n{"id":"',
      writeIdStart,
      `${traits.idEnding}",${identity},"start":"`,
      writeStart,
      '","end":"',
      writeEnd,
      `","state":"${state}","entities":`,
      writeEntities,
      `,${assessment},"evidence":[`,
      writeEvidence,
      ']}',
    ];
  };
}

function* writeJsonReport(input: ExportInput): Generator<ExportPiece> {
  const { audit, sources, isWhole, warnings, matrix } = input;
  yield `{"format":"greychain-report","version":1,${isWhole ? '' : '"selection":true,'}\n"sources":`;
  yield* joinJsonArray(stringifyEach(sources, toSourceJson));
  yield `,\n"warnings":${JSON.stringify(warnings)}`;
  yield `,\n"matrix":{"threats":${JSON.stringify(matrix.threats)},\n"devices":${JSON.stringify(matrix.devices)},\n"grades":`;
  yield* joinJsonArray(stringifyEach(matrix.threats.keys(), (row) => matrix.grades(row)));
  yield ',\n"levels":';
  yield* joinJsonArray(stringifyEach(matrix.threats.keys(), (row) => matrix.levels(row)));
  yield '},\n"nodes":[';
  yield* input.formatNodes(createNodeTemplate(sources));
  yield '\n],\n"chains":';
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
