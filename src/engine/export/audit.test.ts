import { beforeAll, expect, test } from 'vitest';
import { PAPER_EXAMPLE } from '../../sample';
import { formatAlertCsv, createTestCase, exportAsText, exportReport } from '../../testing/engine';
import { ATTACK_ROWS, recordVerdict } from '../../testing/triage';
import { EXPORT_FORMATS } from '.';

const ELSEWHERE = formatAlertCsv([
  [0, 'Ransomware on the payroll share', '10.7.0.1', '10.7.0.2'],
  [600, 'Login to the mail of the director', '10.7.1.1', '10.7.1.2'],
  [900, 'Threat2', '10.7.2.1', '10.7.2.2'],
]);
const OTHER_ITEMS = /private|payroll|director|on 10\.7\.|"target":\s*"10\.7\./;

let open;
let chain;
beforeAll(async () => {
  open = await createTestCase(...PAPER_EXAMPLE, ELSEWHERE);
  const { nodes, chains } = await exportReport(open);
  chain = nodes.find(({ target }) => target === 'D5').chain;
  expect(chains.map(({ id }) => id)).toContain(chain);
  const on = (address) => nodes.find(({ target, state }) => target === address && state !== 'recovered').id;
  const record = (command, note) => open.recordCommand(command, { by: 'Day shift', note, at: 1 });
  const judge = (subjects, note) => record({ type: 'verdict', verdict: 'escalated', subjects }, note);
  await judge({ nodes: [on('10.7.0.2')] }, 'A private note on another item');
  await judge({ items: [chain], nodes: [on('10.7.1.2')] }, 'A note on both');
  await record({ type: 'assign', owner: 'Night shift', subjects: { items: [chain], nodes: [on('10.7.0.2')] } }, '');
  const keeps = { threat: true, source: true, target: true };
  for (const target of ['10.7.2.2', 'D3'])
    await record({ type: 'rule', draft: { node: on(target), keeps, start: 0, end: 2e12 } }, 'A private reason');
}, 60_000);

test.each(EXPORT_FORMATS.map(({ id }) => id))('one chain as %s tells of no other item', async (format) => {
  expect(await exportAsText(open, format, [chain])).not.toMatch(OTHER_ITEMS);
});

test('it keeps its own verdict as judged, and the rules on its devices', async () => {
  const { audit, matrix } = JSON.parse(await exportAsText(open, 'json', [chain]));
  expect(audit.inForce).toMatchObject([
    { note: 'A note on both', action: { verdict: 'escalated', chains: [{ title: expect.stringContaining('D5') }] } },
    { action: { owner: 'Night shift' } },
    { summary: expect.stringContaining('on D3'), note: '' },
  ]);
  expect(matrix).toMatchObject({ threats: ['Threat2', 'Threat3'], devices: ['D3', 'D4', 'D5'] });
  expect(matrix.levels[0]).toEqual(['High', 'High', 'Low']);
});

test('a verdict that spared a step of the chain is about no other item', async () => {
  const spared = await createTestCase(formatAlertCsv(ATTACK_ROWS));
  const [{ id, nodes }] = (await exportReport(spared)).chains;
  await recordVerdict(spared, 'false-positive', { nodes: [nodes.at(-1)] });
  await recordVerdict(spared, 'true-positive', { items: [id] });
  const { audit } = JSON.parse(await exportAsText(spared, 'json', [id]));
  expect(audit.inForce.at(-1).summary).toMatch(/, except 1 step judged false or authorised$/);
});

test.each(['json', 'html'])('the whole case as %s has every note', async (format) => {
  const text = await exportAsText(open, format);
  for (const note of ['A private note on another item', 'A note on both', 'A private reason'])
    expect(text).toContain(note);
  expect(text).not.toContain('"prints"');
});
