import type { LiveSources } from '../engine/live';
import type { Workspace } from '../engine/workspace';
import { createCancelledError, isCancelled, type Scheduler } from '../model/task';
import type { Engine, EngineStatus } from './api';
import type { TaskRunner } from './task-runner';

/** Updates begin at least this far apart, and so do reports of the sources' health. */
const UPDATE_EVERY_MS = 100;
/** The pause after an update, in which the page's queries and the analyst's verdicts get their turn. */
const QUERY_PAUSE_MS = 20;
/** The whole case is analysed behind provisional updates. While alerts come, it rests after each turn. */
const SETTLE_AFTER_MS = 1000;
const REST_PER_WORK = 4;
const MAX_REST_MS = 1000;
const RETRY_SETTLING_MS = 30_000;
const SAVE_EVERY_MS = 5000;

const wait = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

export function createLiveApi(
  workspace: Workspace,
  tasks: TaskRunner,
  report: (status: Partial<EngineStatus>) => void,
) {
  const importLiveSources = () => import('../engine/live');
  let live: LiveSources | undefined;
  let updating: Promise<void> | undefined;
  let nextUpdateAt = 0;
  let isSettlingDue = false;
  let isReportDue = false;
  let isSaveDue = false;
  let revision = 0;
  let savedAt = 0;

  function saveSoon(): void {
    if (isSaveDue) return;
    isSaveDue = true;
    const save = (): Promise<void> => {
      isSaveDue = false;
      savedAt = Date.now();
      return workspace.save(false);
    };
    setTimeout(() => void tasks.queueChange(save), Math.max(0, savedAt + SAVE_EVERY_MS - Date.now()));
  }

  function reportSoon(): void {
    if (isReportDue) return;
    isReportDue = true;
    setTimeout(() => {
      isReportDue = false;
      report({ feeds: live?.health ?? {} });
    }, UPDATE_EVERY_MS);
  }

  async function changeCase(change: () => Promise<void> | undefined): Promise<void> {
    const before = live?.open.snapshot;
    await change();
    if (live?.open.snapshot === before) return;
    report({ revision: ++revision });
    saveSoon();
  }

  async function update(): Promise<void> {
    await wait(nextUpdateAt - performance.now());
    const start = performance.now();
    // Only a cancellation ends up here. What the update has not taken is still waiting for the next one.
    await tasks.queueChange(() => changeCase(() => live?.ingestDeliveries())).catch(() => undefined);
    nextUpdateAt = Math.max(start + UPDATE_EVERY_MS, performance.now() + QUERY_PAUSE_MS);
  }

  async function settle(sources: LiveSources): Promise<void> {
    await wait(SETTLE_AFTER_MS);
    let turnStart = performance.now();
    async function giveWay(): Promise<void> {
      const workMs = performance.now() - turnStart;
      if (workMs < QUERY_PAUSE_MS) return;
      await wait(QUERY_PAUSE_MS);
      const isStreaming = updating !== undefined || nextUpdateAt > turnStart - SETTLE_AFTER_MS;
      if (isStreaming) await wait(Math.min(MAX_REST_MS, REST_PER_WORK * workMs));
      await tasks.queueChange(() => undefined);
      if (live !== sources) throw createCancelledError();
      turnStart = performance.now();
    }
    const schedule: Scheduler = (change) => tasks.queueChange(() => changeCase(change));
    if (live === sources) await sources.settle(giveWay, schedule);
  }

  function settleSoon(): void {
    const sources = live;
    if (isSettlingDue || !sources?.open.snapshot.isProvisional) return;
    isSettlingDue = true;
    void settle(sources)
      .catch(async (error: Error) => {
        if (live !== sources || isCancelled(error)) return;
        workspace.host.warn(
          `The chains stay provisional, since the whole case could not be analysed: ${error.message}`,
        );
        await wait(RETRY_SETTLING_MS);
      })
      .finally(() => {
        isSettlingDue = false;
        settleSoon();
      });
  }

  function onChange(): void {
    reportSoon();
    settleSoon();
    if (updating || !live?.hasPendingDeliveries) return;
    updating = update().finally(() => {
      updating = undefined;
      onChange();
    });
  }

  async function getLiveSources(): Promise<LiveSources> {
    const { LiveSources } = await importLiveSources();
    const open = await workspace.getOpenCase();
    if (live?.open !== open) live = new LiveSources(open, onChange);
    return live;
  }

  workspace.beforeLeaving = async (checkpoint) => {
    live?.close();
    // The site's memory learns only from a settled case.
    const isProvisional = live?.open.snapshot.isProvisional;
    // A cancellation keeps the case open, since the checkpoint throws again. No other failure does.
    await live?.settle(checkpoint).catch(() => checkpoint({ doing: 'Saving the open case' }));
    if (live && (isSaveDue || isProvisional)) await workspace.save(false);
    live = undefined;
  };

  const edit = <T>(work: (sources: LiveSources) => Promise<T> | T): Promise<T> =>
    tasks.queueChange(async () => {
      const result = await work(await getLiveSources());
      await workspace.save();
      return result;
    });

  return {
    addFeed: (config, access, answers) => edit((sources) => sources.add(config, access, answers)),
    resumeFeed: (name, access) => tasks.queueChange(async () => (await getLiveSources()).resume(name, access)),
    pauseFeed: (name) => edit((sources) => sources.pause(name)),
    removeFeed: (name) => edit((sources) => sources.remove(name)),
    configureFeed: (name, options) => edit((sources) => sources.configure(name, options)),
    listIndexes: async (address, access) => (await importLiveSources()).listClusterIndexes(address, access),
    listServedFiles: async (access) => (await importLiveSources()).listServedFiles(access),
    fetchDocument: async (name, line, alertIndex) => (await getLiveSources()).fetchDocument(name, line, alertIndex),
  } satisfies Partial<Engine>;
}
