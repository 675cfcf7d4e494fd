import { expect, test } from 'vitest';
import { createInlinePool } from '../detectors/thread-pool';
import { createUnreadableError } from '../model/blobs';
import { PAPER_EXAMPLE } from '../sample';
import { exportReport, listStepLines, tools, toUploads } from '../testing/engine';
import { DetectorRunner } from './detection/detector-runner';
import { supplyBlobSha256 } from './sources';
import { SAMPLES } from './sources/samples';
import { NO_STORAGE, Workspace } from './workspace';

const createWorkspace = (warn?) =>
  new Workspace({ tools, storage: NO_STORAGE, warn, runOnThreads: (work) => work(createInlinePool()) });

test('a twin that is run in a workspace knows the chains, and its case file gives the same report in another', async () => {
  // With this rule the twin takes everything for a fault, unless a chain holds the controller.
  const excuse = (text) =>
    text.replace('"rules":[', '"rules":[{"name":"Anything","text":"always[0, 1h] 1 > 0"},').replace(',]', ']');
  const files = SAMPLES.plant
    .files()
    .map((file) => (/twin/.test(file.name) ? { ...file, text: excuse(file.text) } : file));
  const first = createWorkspace();
  await first.add(toUploads(files));
  const runs = new DetectorRunner(first);
  const last = (await runs.listRuns()).at(-1);
  expect(last.detector).toBe('sample-twin');
  await runs.raiseAlerts('sample-twin', 'sample-process.csv');
  const report = await exportReport(await first.getOpenCase());
  expect(listStepLines(report).at(-1)).toBe('Process fault on a compromised controller >pasteur-plc-02');

  const second = createWorkspace();
  await second.add([{ name: 'case', blob: await first.writeFile(), modified: 0 }]);
  expect(await exportReport(await second.getOpenCase())).toEqual(report);
}, 60_000);

test('a case file that must be whole is refused, with the cause, if a source has been lost', async () => {
  const uploads = toUploads(PAPER_EXAMPLE);
  supplyBlobSha256(uploads[0].blob, Promise.reject(createUnreadableError('gone')));
  const workspace = createWorkspace();
  await workspace.add(uploads);
  await expect(workspace.writeFile(undefined, { mustBeWhole: true })).rejects.toMatchObject({
    name: 'InputError',
    message: expect.stringContaining(`not saved, since ${uploads[0].name} was rewritten`),
  });
});

const AUTHOR = { by: '', note: '', at: 0 };
const UNSTORABLE_EDIT = { type: 'device', device: { site: '', names: ['plc'], addresses: [], level: NaN } };

test('an edit that could not be saved is refused as it is made', async () => {
  const open = await createWorkspace().getOpenCase();
  await expect(open.recordCommand(UNSTORABLE_EDIT, AUTHOR)).rejects.toThrow('nothing has changed (action.device.level');
  expect(open.snapshot.document.journal).toEqual([]);
});

test('values that cannot be stored are named, and the case file opens with all the rest', async () => {
  const warnings = [];
  const workspace = createWorkspace((text) => warnings.push(text));
  const [alerts, ...others] = PAPER_EXAMPLE;
  await workspace.add(toUploads([{ ...alerts, options: { year: 1970, site: 'north' } }, ...others]));
  const open = await workspace.getOpenCase();
  const nodes = [(await exportReport(open)).nodes[0].id];
  await open.recordCommand({ type: 'verdict', verdict: 'escalated', subjects: { nodes } }, AUTHOR);
  const { journal } = open.snapshot.document;
  await open.change({
    journal: [{ id: 'bad', summary: 'Edited plc', ...AUTHOR, action: UNSTORABLE_EDIT }, ...journal],
  });
  const blob = await workspace.writeFile();
  expect(warnings).toEqual([
    expect.stringContaining('the entry “Edited plc” cannot be stored'),
    expect.stringContaining('an option of “paper-alerts.csv” cannot be stored (year'),
  ]);

  const other = createWorkspace();
  expect((await other.add([{ name: 'case', blob, modified: 0 }])).failures).toEqual([]);
  const { document, sources } = (await other.getOpenCase()).snapshot;
  expect(document.journal).toEqual(journal);
  expect(sources.map(({ options }) => options)).toEqual([{ site: 'north' }, {}, {}]);
});
