import { QUERIES } from '../engine/queries';
import { formatNodeLine, exportReport } from './engine';

export const ATTACK_ROWS = [
  [0, 'Phishing attachment', '203.0.113.1', '10.0.1.1'],
  [5, 'Encoded PowerShell', '', '10.0.1.1'],
  [12, 'SMB exploit', '10.0.1.1', '10.0.2.1'],
  [20, 'Credential dumping', '', '10.0.2.1'],
];

export const recordCommand = (open, command, note = '') =>
  open.recordCommand(command, { by: 'analyst', note, at: open.snapshot.document.journal.length });
export const recordVerdict = (open, verdict, subjects, note?) =>
  recordCommand(open, { type: 'verdict', verdict, subjects }, note);

export function queryInboxRows(open, show = 'all') {
  const { chains, lone } = QUERIES.inbox(open.snapshot, { show, by: 'analyst', limit: 10_000 });
  return [...chains, ...lone];
}

export const listAlertRows = async (open) => (await QUERIES.alerts(open.snapshot, '', { from: 0, count: 1e6 })).rows;

/** The verdict of each alert in order of time, or a dash. */
export const listAlertVerdicts = async (open) =>
  (await listAlertRows(open)).map(({ judgement }) => judgement?.verdict ?? '-');

/** The id of the first node whose line starts like this. */
export const findNodeId = async (open, start) =>
  (await exportReport(open)).nodes.find((node) => formatNodeLine(node).startsWith(start)).id;
