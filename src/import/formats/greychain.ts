// Our own CSV files: the export, with a row for each node, and a detector's predictions.
import { unguardFormulas } from '../../model/spreadsheet';
import type { AlertFormat } from '../alerts/format';
import { names, type Fields } from '../fields';
import { showing } from '../shape';

export const unguarded = (row: Fields): Record<string, string> =>
  Object.fromEntries(Object.entries(row).map(([key, cell]) => [key, unguardFormulas(String(cell))]));
const keys = {
  signature: names('threat'),
  source: names('source'),
  target: names('target'),
  technique: [],
  tactic: [],
};

export const greychainCsv: AlertFormat = {
  id: 'greychain-csv',
  matches: showing('datetime timestamp_desc threat state chain'),
  keys,
  // A recovered step is a hypothesis. Read back as an alert, it would become its own evidence.
  reshaper: () => (row) => (row.state === 'recovered' ? undefined : unguarded(row)),
};

export const greychainPredictions: AlertFormat = {
  id: 'greychain-predictions',
  matches: showing('record label score threat detector telemetry'),
  keys,
  reshaper: () => (row) => (row.threat ? unguarded(row) : undefined),
};
