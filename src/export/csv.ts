import { endsOf, listEntities } from '../model/chain';
import { isoTime } from '../model/time';
import { csvLine } from './csv-line';
import { auditLines, INFERRED, markedName, type Dossier, type Exporter, type FiledNode } from './exporter';

// Timesketch needs the first three.
const COLUMNS: Record<string, (node: FiledNode) => unknown> = {
  datetime: ({ start }) => isoTime(start),
  timestamp_desc: ({ state }) => (state === 'recovered' ? `${INFERRED}: start of its window` : 'First alert'),
  message: (node) => `${markedName(node)} ${endsOf(node)}`,
  end: ({ end }) => isoTime(end),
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
  entities: listEntities,
};

function* write(dossier: Dossier): Generator<string> {
  yield csvLine([...Object.keys(COLUMNS), 'audit']);
  // A table has no place for metadata, so the first row carries it.
  let audit = auditLines(dossier.audit).join(' | ');
  for (const node of dossier.nodes()) {
    yield csvLine([...Object.values(COLUMNS).map((cellOf) => cellOf(node)), audit]);
    audit = '';
  }
}

export const csv: Exporter = {
  id: 'csv',
  label: 'CSV',
  extension: 'csv',
  type: 'text/csv',
  takes: 'everything',
  write,
};
