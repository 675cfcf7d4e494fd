import { expect, test } from 'vitest';
import { learnCase, writeMemory } from '../engine/memory';
import { alertTable, analysed, caseOf, line, reportOf } from '../testing/engine';
import { attack, DAY, every, noise, PLANT, raised, statesOf } from '../testing/small-plant';

const onDay = (rows, day) => alertTable(rows.filter(([minute]) => Math.floor(minute / DAY) === day));

/** Each day as a case of its own, which starts with the memory of those before. */
async function feed(rows, days) {
  const reports = [];
  let files = [];
  let memory;
  for (const day of days) {
    const open = await caseOf(onDay(rows, day), PLANT, ...files);
    reports.push(await reportOf(open));
    memory = learnCase(open.picture, memory);
    files = [await writeMemory(memory).text()];
  }
  return { reports, last: reports.at(-1), memory: files[0] };
}
const upTo = (last) => Array.from({ length: last + 1 }, (_, day) => day);

const nightly = (days) => every(DAY, days, 'Encoded PowerShell', '', 'desk2');

test('a day with the memory is greyed as it would be with the earlier files in the case', async () => {
  const rows = [...noise(6), ...nightly(6), [5 * DAY + 600, 'Credential dumping', '', 'dc']];
  const { reports, last } = await feed(rows, upTo(5));
  const whole = await analysed(alertTable(rows), PLANT);
  expect(last.nodes.map(line)).toEqual(whole.nodes.slice(-last.nodes.length).map(line));
  expect(statesOf(reports[0], 'Encoded PowerShell')).toEqual(['observed']);
  expect(statesOf(last, 'Encoded PowerShell')).toEqual(['greyed']);
  expect([reports[0].warnings.length, last.warnings.length]).toEqual([1, 0]);
});

test('a campaign of one step a day, fed one day at a time, ends as one chain', async () => {
  const steps = attack(5 * DAY + 600, DAY);
  const { reports, last } = await feed([...noise(12), ...steps], upTo(11));
  const [chain, ...others] = raised(last);
  expect(others).toEqual([]);
  expect(chain.nodes.map((id) => last.nodes.find((node) => node.id === id).threat)).toEqual(['S7 CPU stop']);
  expect(chain.earlier.map(({ threat }) => threat)).toEqual(steps.slice(0, -1).map(([, threat]) => threat));
  expect(chain.account).toContain('It continues 6 steps of earlier cases');
  steps.forEach(([, threat], i) => expect(statesOf(reports[5 + i], threat)).toEqual(['observed']));
});

test('an attack that comes every day is not learned as normal', async () => {
  const days = [5, 6, 7, 8, 9, 10, 11];
  const { reports } = await feed([...noise(12), ...days.flatMap((day) => attack(day * DAY + 600, 9))], upTo(11));
  for (const day of days) {
    expect(
      reports[day].nodes.filter(({ threat, state }) => state === 'greyed' && threat !== 'TCP retransmission'),
    ).toEqual([]);
    expect(raised(reports[day]).flatMap(({ nodes }) => nodes).length).toBeGreaterThanOrEqual(7);
  }
});

test('a chain of an earlier day is not raised again by a quiet one', async () => {
  const { reports } = await feed([...noise(7), ...attack(5 * DAY + 600, 9)], upTo(6));
  expect(reports.map((report) => raised(report).length)).toEqual([0, 0, 0, 0, 0, 1, 0]);
});

test('a file that is added again is not its own history', async () => {
  const { reports } = await feed([...noise(6), ...attack(5 * DAY + 600, 9)], [...upTo(5), 5, 5]);
  const [once, , thrice] = reports.slice(-3);
  expect(thrice.nodes).toEqual(once.nodes);
  expect(thrice.chains).toEqual(once.chains);
});

test('what was learned of addresses holds for their devices once an inventory names them', async () => {
  const rows = [
    ...every(90, 6, 'TCP retransmission', '10.0.1.1', '10.0.1.3', 'low'),
    ...every(DAY, 6, 'Port scan', '10.0.1.3', '10.0.1.4'),
  ];
  const history = await caseOf(alertTable(rows.filter(([minute]) => minute < 5 * DAY)));
  const report = await analysed(onDay(rows, 5), PLANT, await writeMemory(learnCase(history.picture)).text());
  expect(report.nodes.map(line)).toContain('Port scan web>dc greyed');
});

test('the memory of one site says nothing of another', async () => {
  const rows = [...noise(6), ...nightly(6)];
  const { memory } = await feed(rows, upTo(4));
  const report = await analysed({ text: onDay(rows, 5), options: { site: 'north' } }, PLANT, memory);
  expect(statesOf(report, 'Encoded PowerShell')).toEqual(['observed']);
});
