import { expect, test } from 'vitest';
import { poolHere } from '../detectors/pool';
import { reportOf, stepsOf, tools, uploadsOf } from '../testing/engine';
import { DetectorRuns } from './detection/runs';
import { SAMPLES } from './samples';
import { NO_STORAGE, Workspace } from './workspace';

const createWorkspace = () => new Workspace({ tools, storage: NO_STORAGE, onThreads: (work) => work(poolHere()) });

test('a twin that is run in a workspace knows the chains, and its case file gives the same report in another', async () => {
  // With this rule the twin takes everything for a fault, unless a chain holds the controller.
  const excuse = (text) =>
    text.replace('"rules":[', '"rules":[{"name":"Anything","text":"always[0, 1h] 1 > 0"},').replace(',]', ']');
  const files = SAMPLES.plant
    .files()
    .map((file) => (/twin/.test(file.name) ? { ...file, text: excuse(file.text) } : file));
  const first = createWorkspace();
  await first.add(uploadsOf(files));
  const runs = new DetectorRuns(first);
  const last = (await runs.listRuns()).at(-1);
  expect(last.detector).toBe('sample-twin');
  await runs.raise('sample-twin', 'sample-process.csv');
  const report = await reportOf(await first.current());
  expect(stepsOf(report).at(-1)).toBe('Process fault on a compromised controller >pasteur-plc-02');

  const second = createWorkspace();
  await second.add([{ name: 'case', blob: await first.writeFile(), modified: 0 }]);
  expect(await reportOf(await second.current())).toEqual(report);
}, 60_000);
