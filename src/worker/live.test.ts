import { expect, onTestFinished, test, vi } from 'vitest';
import { TRANSPORTS } from '../connect';
import { encodeLines } from '../connect/transport';
import { MIN_SETTLED_ALERTS } from '../engine/live/provisional';
import { learnCase, writeMemory } from '../engine/memory';
import { createAnalysisTools } from '../engine/runtime/analysis-tools';
import { gradeEvenly } from '../engine/runtime/warm-up';
import { NO_STORAGE, Workspace } from '../engine/workspace';
import { createCancelledError } from '../model/task';
import { createAlertLine, createAlertLines, waitUntil } from '../testing/live';
import { createLiveApi } from './live';
import { createMemoriesApi } from './memories';
import { TaskRunner } from './task-runner';

/** A workspace whose live source has just brought a signature that no analysis of the whole case has seen. */
async function openProvisionalCase() {
  const workspace = new Workspace({ tools: createAnalysisTools(gradeEvenly), storage: NO_STORAGE, warn: vi.fn() });
  const tasks = new TaskRunner(() => undefined);
  const api = { ...createLiveApi(workspace, tasks, () => undefined), ...createMemoriesApi(workspace, tasks) };
  const open = await workspace.getOpenCase();
  vi.spyOn(TRANSPORTS, 'events').mockImplementation(async function* () {
    yield { cursor: {}, lines: encodeLines(createAlertLines(0, MIN_SETTLED_ALERTS)) };
    await waitUntil(() => open.snapshot.sources.length);
    yield { cursor: {}, lines: encodeLines([createAlertLine(MIN_SETTLED_ALERTS, { signature: 'new' })]) };
  });
  onTestFinished(async () => {
    await workspace.startNewCase();
    vi.restoreAllMocks();
  });
  await api.addFeed(
    { name: 'feed', kind: 'events', address: 'http://127.0.0.1/', retention: 1e6, options: {} },
    {},
    [],
  );
  await waitUntil(() => open.snapshot.isProvisional);
  return { workspace, api, open };
}

test('a provisional case stays open if leaving it is cancelled during its analysis', async () => {
  const { workspace, open } = await openProvisionalCase();
  const leaving = new AbortController();
  const classify = open.tools.classify;
  open.tools.classify = (threats, ...rest) => {
    // The next case has no signatures.
    if (threats.length) leaving.abort(createCancelledError());
    return classify(threats, ...rest);
  };
  await expect(workspace.startNewCase(false, () => leaving.signal.throwIfAborted())).rejects.toThrow('Cancelled');
  expect((await workspace.getOpenCase()) === open).toBe(true);
});

test('the exported memory of a provisional case is that of the whole case', async () => {
  const { api, open } = await openProvisionalCase();
  const analyseWhole = vi.spyOn(open, 'analyseWhole');
  const exported = await api.exportMemory();
  const whole = await analyseWhole.mock.results[0].value;
  expect(await exported.text()).toBe(await writeMemory(learnCase(whole)).text());
});
