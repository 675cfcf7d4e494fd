import { expect, test } from 'vitest';
import { createInlinePool } from '../detectors/thread-pool';
import { exportReport, listStepLines, tools, toUploads } from '../testing/engine';
import { DetectorRunner } from './detection/detector-runner';
import { SAMPLES } from './sources/samples';
import { NO_STORAGE, Workspace } from './workspace';

const createWorkspace = () =>
  new Workspace({ tools, storage: NO_STORAGE, runOnThreads: (work) => work(createInlinePool()) });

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

test('a case file that could not be opened again is not written', async () => {
  const workspace = createWorkspace();
  const device = { site: '', names: ['plc'], addresses: [], level: NaN };
  await (await workspace.getOpenCase()).recordCommand({ type: 'device', device }, { by: '', note: '', at: 0 });
  await expect(workspace.writeFile()).rejects.toThrow('could not be opened again');
});
