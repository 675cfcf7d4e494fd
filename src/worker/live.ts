import type { LiveSources } from '../engine/live';
import type { Workspace } from '../engine/workspace';
import type { Engine, Status } from './api';
import type { Tasks } from './tasks';

/** The rest between two updates, in which the page's questions and the analyst's verdicts get their turn. */
const REST_MS = 120;
const SAVE_EVERY_MS = 5000;

export function liveOn(workspace: Workspace, tasks: Tasks, report: (status: Partial<Status>) => void) {
  const loadModule = () => import('../engine/live');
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
      return workspace.keep(false);
    };
    setTimeout(() => void tasks.inTurn(save), Math.max(0, savedAt + SAVE_EVERY_MS - Date.now()));
  }

  function reportSoon(): void {
    if (isReportDue) return;
    isReportDue = true;
    setTimeout(() => {
      isReportDue = false;
      report({ feeds: live?.health ?? {} });
    }, REST_MS);
  }

  async function update(): Promise<void> {
    const before = live?.open.picture;
    await live?.takeNews();
    if (live?.open.picture === before) return;
    report({ revision: ++revision });
    saveSoon();
  }

  function onChange(): void {
    reportSoon();
    if (isUpdateDue || !live?.hasNews) return;
    isUpdateDue = true;
    const onUpdated = (): void => {
      isUpdateDue = false;
      onChange();
    };
    setTimeout(() => void tasks.inTurn(update).finally(onUpdated), REST_MS);
  }

  async function current(): Promise<LiveSources> {
    const { LiveSources } = await loadModule();
    const open = await workspace.current();
    if (live?.open !== open) live = new LiveSources(open, onChange);
    return live;
  }

  workspace.beforeLeaving = async () => {
    live?.close();
    if (live && isSaveDue) await workspace.keep(false);
    live = undefined;
  };

  const edit = <T>(work: (sources: LiveSources) => Promise<T> | T): Promise<T> =>
    tasks.inTurn(async () => {
      const result = await work(await current());
      await workspace.keep();
      return result;
    });

  return {
    addFeed: (plan, access, answers) => edit((sources) => Object.assign(sources, { answers }).add(plan, access)),
    resumeFeed: (name, access) => tasks.inTurn(async () => (await current()).resume(name, access)),
    pauseFeed: (name) => edit((sources) => sources.pause(name)),
    removeFeed: (name) => edit((sources) => sources.remove(name)),
    configureFeed: (name, options) => edit((sources) => sources.configure(name, options)),
    listIndexes: async (address, access) => (await loadModule()).listClusterIndexes(address, access),
    listServedFiles: async (access) => (await loadModule()).listServedFiles(access),
    fetchDocument: async (name, line, place) => (await current()).fetchDocument(name, line, place),
  } satisfies Partial<Engine>;
}
