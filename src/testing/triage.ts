import { QUERIES } from '../engine/queries';
import { line, reportOf } from './engine';

export const ATTACK = [
  [0, 'Phishing attachment', '203.0.113.1', '10.0.1.1'],
  [5, 'Encoded PowerShell', '', '10.0.1.1'],
  [12, 'SMB exploit', '10.0.1.1', '10.0.2.1'],
  [20, 'Credential dumping', '', '10.0.2.1'],
];

export const act = (open, command, note = '') =>
  open.record(command, { by: 'analyst', note, at: open.picture.document.journal.length });
export const judge = (open, verdict, subjects, note?) => act(open, { type: 'verdict', verdict, subjects }, note);

export function itemsIn(open, show = 'all') {
  const { chains, lone } = QUERIES.inbox(open.picture, { show, by: 'analyst', limit: 10_000 });
  return [...chains, ...lone];
}

export const rowsIn = async (open) => (await QUERIES.alerts(open.picture, '', { from: 0, count: 1e6 })).rows;

/** The verdict of each alert in order of time, or a dash. */
export const verdictsIn = async (open) => (await rowsIn(open)).map(({ judgement }) => judgement?.verdict ?? '-');

/** The id of the first node whose line starts like this. */
export const nodeId = async (open, start) =>
  (await reportOf(open)).nodes.find((node) => line(node).startsWith(start)).id;
