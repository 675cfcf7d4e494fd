// A row for each node. Timesketch needs the first three columns.
import { formatEnds, formatEntities } from '../model/chain';
import { formatStepName } from '../model/response';
import { formatCsvCell, formatCsvCells, formatCsvLine } from './csv-line';
import { formatAuditLines, INFERRED_LABEL, writeEnd, writeIdStart, writeStart } from './exporter';
import type { ExportInput, Exporter, ExportPiece, NodeTemplate, OccurrenceField } from './exporter';

const HEADER = [
  ['datetime'],
  ['timestamp_desc', 'message'],
  ['end'],
  ['threat', 'source', 'target', 'severity', 'state', 'alerts', 'tactic', 'technique', 'confidence', 'chain'],
  ['node'],
  ['verdict', 'verdict_by', 'verdict_note', 'reasons'],
  ['entities', 'audit'],
].flat();

const writeEntities: OccurrenceField = (out, occurrence) => {
  const entities = occurrence.listEntities();
  if (entities.length) out.writeText(formatCsvCell(formatEntities({ entities })));
};

/** All but the last cell, in the groups that `HEADER` shows. */
const createRowTemplate: NodeTemplate = (traits) => {
  const { threat, source, target, severity, state, alerts, tactic, technique, hypothesis, judgement } = traits;
  const description = formatCsvCells([
    state === 'recovered' ? `${INFERRED_LABEL}: start of its window` : 'First alert',
    `${formatStepName(traits)} ${formatEnds(traits)}`,
  ]);
  const facts = formatCsvCells([
    threat,
    source,
    target,
    severity,
    state,
    alerts,
    tactic,
    technique,
    hypothesis?.confidence,
    traits.chain,
  ]);
  const assessment = formatCsvCells([judgement?.verdict, judgement?.by, judgement?.note, traits.reasons.join(' ')]);
  return [
    writeStart,
    `,${description},`,
    writeEnd,
    `,${facts},`,
    writeIdStart,
    `${traits.idEnding},${assessment},`,
    writeEntities,
  ];
};

function* writeCsv(input: ExportInput): Generator<ExportPiece> {
  yield formatCsvLine(HEADER);
  // A table has no place for metadata, so the first row carries it.
  let lineEnd = formatCsvLine(['', formatAuditLines(input.audit).join(' | ')]);
  const writeLineEnd: OccurrenceField = (out) => {
    out.writeText(lineEnd);
    lineEnd = ',\r\n';
  };
  yield* input.formatNodes((traits) => [...createRowTemplate(traits), writeLineEnd]);
}

export const csvExporter: Exporter = {
  id: 'csv',
  label: 'CSV',
  extension: 'csv',
  type: 'text/csv',
  takes: 'everything',
  write: writeCsv,
};
