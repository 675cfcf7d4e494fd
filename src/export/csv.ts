// A row for each node. Timesketch needs the first three columns.
import { formatEnds, formatEntities } from '../model/chain';
import { formatIsoTime } from '../model/time';
import { formatCsvCell, formatCsvCells, formatCsvLine } from './csv-line';
import { formatAuditLines, INFERRED_LABEL, formatStepName } from './exporter';
import type { ExportInput, Exporter, NodeTemplate } from './exporter';

const HEADER = [
  ['datetime'],
  ['timestamp_desc', 'message'],
  ['end'],
  ['threat', 'source', 'target', 'severity', 'state', 'alerts', 'tactic', 'technique', 'confidence', 'chain'],
  ['node'],
  ['verdict', 'verdict_by', 'verdict_note', 'reasons'],
  ['entities', 'audit'],
].flat();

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
  return (node) => {
    const start = formatIsoTime(node.start);
    const end = node.end === node.start ? start : formatIsoTime(node.end);
    const entities = node.entities.length ? formatCsvCell(formatEntities(node)) : '';
    return `${start},${description},${end},${facts},${formatCsvCell(node.id)},${assessment},${entities}`;
  };
};

function* writeCsv(input: ExportInput): Generator<string> {
  yield formatCsvLine(HEADER);
  // A table has no place for metadata, so the first row carries it.
  let lineEnd = formatCsvLine(['', formatAuditLines(input.audit).join(' | ')]);
  for (const row of input.formatNodes(createRowTemplate)) {
    yield row + lineEnd;
    lineEnd = ',\r\n';
  }
}

export const csvExporter: Exporter = {
  id: 'csv',
  label: 'CSV',
  extension: 'csv',
  type: 'text/csv',
  takes: 'everything',
  write: writeCsv,
};
