// Our own CSV files: the export, with a row for each node, and a detector's predictions.
import { unguardFormulas } from '../../model/spreadsheet';
import type { AlertFormat } from '../alerts/format';
import { toKeys, type RecordFields } from '../fields';
import { matchAnyFields } from '../shape';

export const unguardRow = (row: RecordFields): Record<string, string> =>
  Object.fromEntries(Object.entries(row).map(([key, cell]) => [key, unguardFormulas(String(cell))]));
const keys = {
  signature: toKeys('threat'),
  source: toKeys('source'),
  target: toKeys('target'),
  technique: [],
  tactic: [],
};

export const greychainCsvFormat: AlertFormat = {
  id: 'greychain-csv',
  matches: matchAnyFields('datetime timestamp_desc threat state chain'),
  keys,
  // A recovered step is a hypothesis. Read back as an alert, it would become its own evidence.
  createTransform: () => (row) => (row.state === 'recovered' ? undefined : unguardRow(row)),
};

export const greychainPredictionsFormat: AlertFormat = {
  id: 'greychain-predictions',
  matches: matchAnyFields('record label score threat detector telemetry'),
  keys,
  createTransform: () => (row) => (row.threat ? unguardRow(row) : undefined),
};
