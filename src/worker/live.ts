import type { Workspace } from '../engine/workspace';
import type { Live } from '../engine/live';
import type { Engine, Status } from './api';
import type { Tasks } from './tasks';

type Part = Pick<
  Engine,
  'addFeed' | 'resumeFeed' | 'pauseFeed' | 'removeFeed' | 'configureFeed' | 'indexesAt' | 'servedFiles' | 'document'
>;

/** The rest between two updates, in which the page's questions and the analyst's verdicts get their turn. */
const REST = 120;
const SAVE_EVERY = 5000;

export function liveOn(workspace: Workspace, tasks: Tasks, report: (status: Partial<Status>) => void): Part {
  const module = () => import('../engine/live');
  let live: Live | undefined;
  let [isDue, isTelling, isSaveDue, revision, saved] = [false, false, false, 0, 0];

  function saveSoon(): void {
    if (isSaveDue) return;
    isSaveDue = true;
    const save = (): Promise<void> => {
      [isSaveDue, saved] = [false, Date.now()];
      return workspace.keep(false);
    };
    setTimeout(() => void tasks.inTurn(save), Math.max(0, saved + SAVE_EVERY - Date.now()));
  }

  async function update(): Promise<void> {
    const before = live?.open.picture;
    await live?.takeNews();
    if (live?.open.picture === before) return;
    report({ revision: ++revision });
    saveSoon();
  }

  function onChange(): void {
    if (!isTelling) setTimeout(() => ((isTelling = false), report({ feeds: live?.health ?? {} })), REST);
    isTelling = true;
    if (isDue || !live?.hasNews) return;
    isDue = true;
    setTimeout(() => void tasks.inTurn(update).finally(() => ((isDue = false), onChange())), REST);
  }

  async function current(): Promise<Live> {
    const [{ Live }, open] = [await module(), await workspace.current()];
    return live?.open === open ? live : (live = new Live(open, onChange));
  }

  workspace.beforeLeaving = async () => {
    live?.close();
    if (live && isSaveDue) await workspace.keep(false);
    live = undefined;
  };

  const edit = <T>(work: (own: Live) => Promise<T>): Promise<T> =>
    tasks.inTurn(async () => {
      const result = await work(await current());
      await workspace.keep();
      return result;
    });

  return {
    addFeed: (plan, access, answers) => edit((own) => Object.assign(own, { answers }).add(plan, access)),
    resumeFeed: (name, access) => tasks.inTurn(async () => (await current()).resume(name, access)),
    pauseFeed: (name) => edit((own) => Promise.resolve(own.pause(name))),
    removeFeed: (name) => edit((own) => own.remove(name)),
    configureFeed: (name, options) => edit((own) => own.configure(name, options)),
    indexesAt: async (address, access) => (await module()).indexesOf(address, access),
    servedFiles: async (authorization) => (await module()).servedFiles(authorization),
    document: async (name, line, place) => (await current()).document(name, line, place),
  };
}
