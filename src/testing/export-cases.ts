// The synthetic cases that the tests of the export formats share.
import { QUERIES } from '../engine/queries';
import { createTestCase, exportAsText, exportReport, formatAlertCsv } from './engine';
import { createIncidentFiles, INCIDENT_ROWS } from './incident-files';
import { findNodeId } from './triage';

export const createIncidentCase = (rows?) => createTestCase(...createIncidentFiles(rows));

/** The synthetic attack, with an indicator list, two verdicts, a measure done and an escalated lone alert. */
export async function createJudgedCase() {
  const rows = [...INCIDENT_ROWS, [-5000, 'Badge reader offline', '', '10.71.9.9']];
  const list = { name: 'cert', text: '203.0.113.66', options: { holds: 'indicators' } };
  const open = await createTestCase(...createIncidentFiles(rows), list);
  const item = (await exportReport(open)).chains[0].id;
  const act = (command, note = '') => open.recordCommand(command, { by: 'ana', note, at: Date.UTC(2026, 2, 2, 12) });
  const onNode = async (start) => ({ nodes: [await findNodeId(open, start)] });
  await act({ type: 'verdict', verdict: 'true-positive', subjects: { items: [item] } }, 'Rang the control room');
  await act({ type: 'verdict', verdict: 'false-positive', subjects: await onNode('S7 PLC stop') }, 'A planned test');
  await act({ type: 'verdict', verdict: 'escalated', subjects: await onNode('Badge') }, 'Sent to the guards');
  await act({ type: 'contain', item, measure: QUERIES.response(open.snapshot, item, 2).measures[1].id });
  return open;
}

export const HOSTILE_TEXTS = [
  '<img src=x onerror=alert(1)>',
  '=cmd|calc!A0',
  '@SUM(1)',
  '</style><script>alert(1)</script>',
];

export const createHostileCase = () =>
  createTestCase(formatAlertCsv(HOSTILE_TEXTS.map((text, i) => [i, text, `-h${i}<u>`, `-h${i + 1}<u>`])));

export const exportJson = async (...args) => JSON.parse(await exportAsText(...args));
