import { expect, test } from 'vitest';
import { formatAlertCsv, tools, toUploads } from '../testing/engine';
import { exportMemoryText, shiftToDay } from '../testing/memory';
import { queryInboxRows, recordCommand, recordVerdict } from '../testing/triage';
import { QUERIES } from './queries';
import { NO_STORAGE, Workspace } from './workspace';

/** One attack in a network of its own. */
const createAttackRows = (net) =>
  shiftToDay(4 * net, [
    [0, 'Phishing attachment', `203.0.113.${net}`, `10.${net}.1.1`],
    [5, 'Encoded PowerShell', '', `10.${net}.1.1`],
    [12, 'SMB exploit', `10.${net}.1.1`, `10.${net}.2.1`],
    [20, 'Credential dumping', '', `10.${net}.2.1`],
  ]);

const findItem = (open, net) => queryInboxRows(open).find(({ title }) => title.includes(`10.${net}.`)).id;
const queryNotice = (open, net) => QUERIES.response(open.snapshot, findItem(open, net), 1).notice;

/** A case with an attack in each network, and a way to the next, in which each goes on. */
async function startSite(...nets) {
  const workspace = new Workspace({ tools, storage: NO_STORAGE });
  await workspace.add(toUploads([formatAlertCsv(nets.flatMap(createAttackRows))]));
  const first = await workspace.getOpenCase();
  async function startNext() {
    const memory = await exportMemoryText(first);
    const open = await workspace.startNewCase(true);
    const rows = nets.flatMap((net) => shiftToDay(10 + 4 * net, [[0, 'Event log cleared', '', `10.${net}.1.1`]]));
    await workspace.add(toUploads([formatAlertCsv(rows), memory]));
    return open;
  }
  return { first, startNext };
}

test('the NIS2 clocks still start at an escalation that has since become a true positive', async () => {
  const { first, startNext } = await startSite(1);
  const subjects = { items: [findItem(first, 1)] };
  await first.recordCommand({ type: 'verdict', verdict: 'escalated', subjects }, { by: '', note: '', at: 1000 });
  await first.recordCommand({ type: 'verdict', verdict: 'true-positive', subjects }, { by: '', note: '', at: 9000 });
  expect(queryNotice(first, 1).aware).toBe(1000);
  expect(queryNotice(await startNext(), 1).aware).toBe(1000);
});

test('two incidents that one verdict confirmed keep their own NIS2 answers', async () => {
  const { first, startNext } = await startSite(1, 2);
  await recordVerdict(first, 'true-positive', { items: [findItem(first, 1), findItem(first, 2)] });
  await recordCommand(first, { type: 'notice', item: findItem(first, 1), answers: { warned: 5000 } });
  const next = await startNext();
  expect([1, 2].map((net) => queryNotice(next, net).warned)).toEqual([5000, undefined]);
});
