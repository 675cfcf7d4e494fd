import type { LiveSources } from '../engine/live';
import type { Workspace } from '../engine/workspace';
import type { Engine, EngineStatus } from './api';
import type { TaskRunner } from './task-runner';

/** The pause between two updates, in which the page's queries and the analyst's verdicts get their turn. */
const UPDATE_DELAY_MS = 120;
const SAVE_EVERY_MS = 5000;

export function createLiveApi(
  workspace: Workspace,
  tasks: TaskRunner,
  report: (status: Partial<EngineStatus>) => void,
) {
  const importLiveSources = () => import('../engine/live');
  let live: LiveSources | undefined;
  let isUpdateDue = false;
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
    }, UPDATE_DELAY_MS);
  }

  async function update(): Promise<void> {
    const before = live?.open.snapshot;
    await live?.ingestDeliveries();
    if (live?.open.snapshot === before) return;
    report({ revision: ++revision });
    saveSoon();
  }

  function onChange(): void {
    reportSoon();
    if (isUpdateDue || !live?.hasPendingDeliveries) return;
    isUpdateDue = true;
    const onUpdated = (): void => {
      isUpdateDue = false;
      onChange();
    };
    setTimeout(() => void tasks.queueChange(update).finally(onUpdated), UPDATE_DELAY_MS);
  }

  async function getLiveSources(): Promise<LiveSources> {
    const { LiveSources } = await importLiveSources();
    const open = await workspace.getOpenCase();
    if (live?.open !== open) live = new LiveSources(open, onChange);
    return live;
  }

  workspace.beforeLeaving = async () => {
    live?.close();
    if (live && isSaveDue) await workspace.save(false);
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
