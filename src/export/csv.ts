import { formatEnds, formatEntities } from '../model/chain';
import { formatIsoTime } from '../model/time';
import { formatCsvLine } from './csv-line';
import {
  formatAuditLines,
  INFERRED_LABEL,
  formatStepName,
  type ExportInput,
  type Exporter,
  type ExportedNode,
} from './exporter';

// Timesketch needs the first three.
const COLUMNS: Record<string, (node: ExportedNode) => unknown> = {
  datetime: ({ start }) => formatIsoTime(start),
  timestamp_desc: ({ state }) => (state === 'recovered' ? `${INFERRED_LABEL}: start of its window` : 'First alert'),
  message: (node) => `${formatStepName(node)} ${formatEnds(node)}`,
  end: ({ end }) => formatIsoTime(end),
  threat: ({ threat }) => threat,
  source: ({ source }) => source,
  target: ({ target }) => target,
  severity: ({ severity }) => severity,
  state: ({ state }) => state,
  alerts: ({ alerts }) => alerts,
  tactic: ({ tactic }) => tactic,
  technique: ({ technique }) => technique,
  confidence: ({ hypothesis }) => hypothesis?.confidence,
  chain: ({ chain }) => chain,
  node: ({ id }) => id,
  verdict: ({ judgement }) => judgement?.verdict,
  verdict_by: ({ judgement }) => judgement?.by,
  verdict_note: ({ judgement }) => judgement?.note,
  reasons: ({ reasons }) => reasons.join(' '),
  entities: formatEntities,
};

function* writeCsv(input: ExportInput): Generator<string> {
  yield formatCsvLine([...Object.keys(COLUMNS), 'audit']);
  // A table has no place for metadata, so the first row carries it.
  let audit = formatAuditLines(input.audit).join(' | ');
  for (const node of input.nodes()) {
    yield formatCsvLine([...Object.values(COLUMNS).map((getCell) => getCell(node)), audit]);
    audit = '';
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
