import type { Case } from '../engine/case';
import { BrowserWorkspace } from '../engine/browser-workspace';
import { DetectorRuns } from '../engine/detection/runs';
import type { Picture } from '../engine/picture';
import { overview } from '../engine/queries/overview';
import { toolsWith } from '../engine/tools';
import type { Checkpoint } from '../model/task';
import type { Engine, Page, Sample, Status } from './api';
import { casesOn } from './cases';
import { detectorsOn } from './detectors';
import { filesOn } from './files';
import { grader, stopBusyGrader } from './grader';
import { liveOn } from './live';
import { memoriesOn } from './memories';
import { Tasks } from './tasks';
import { onThreads } from './threads';

type Query = (picture: Picture, ...rest: unknown[]) => unknown;

let page: Page | undefined;
const report = (status: Partial<Status>): void => page?.report(status);

const tasks = new Tasks((progress) => report({ progress }), stopBusyGrader);
const workspace = new BrowserWorkspace(
  {
    tools: toolsWith((input) => grader().grade(input)),
    onThreads,
    warn: (text) => page?.warn(text),
    offerMerge: async (offer) => (await page?.offerMerge(offer)) ?? 'cancel',
  },
  // Pages on file:// have no origin of their own, and may all have one storage.
  !/^https?:/.test(origin),
  {
    report: (save) => report({ save }),
    confirm: async (question) => (await page?.confirm(question)) ?? false,
  },
);
const runs = new DetectorRuns(workspace, tasks);
const ready = tasks.inTurn(() => workspace.current());
/** What the page's last answer came from, and so what the analyst has before them. */
let shown: Picture | undefined;
const sampleOf = async (sample: Sample) => (await import('../engine/samples')).SAMPLES[sample];

/** Changes the open case, then saves it. */
function edit<T>(work: (open: Case, checkpoint: Checkpoint) => Promise<T>, isEdit = true): Promise<T> {
  const editing = tasks.inTurn(async (checkpoint) => {
    const result = await work(await workspace.current(), checkpoint);
    await workspace.keep(isEdit);
    return result;
  });
  return isEdit ? workspace.autosaver.expect(editing) : editing;
}

export const engine: Engine = {
  connect(to) {
    page = to;
    workspace.tellOfUnsaved();
  },
  prepare(): void {
    void grader().rehearse();
    // A failure is reported when the same code is needed. Real work ends this, since it compiles the same.
    import('../engine/warm-up').then(({ warmUpEngine }) => warmUpEngine(() => tasks.giveWay())).catch(() => undefined);
  },
  cancel: () => tasks.cancel(),
  async query(name, args) {
    await ready;
    // The first screen asks for the overview alone, and is not to wait for the code of the others.
    const query = (name === 'overview' ? overview : (await import('../engine/queries')).QUERIES[name]) as Query;
    const { picture } = await workspace.current();
    shown = picture;
    // Only a search of the original fields takes long enough to be watched.
    return name === 'alerts'
      ? tasks.atOnce((checkpoint) => query(picture, ...args, checkpoint))
      : query(picture, ...args);
  },

  ...filesOn(workspace, tasks),
  withdraw: async (name) => (await workspace.current()).withdraw(name),
  remove: (name) => edit((open, checkpoint) => open.remove(name, checkpoint)),
  async record(command, by, note) {
    const seen = shown;
    const before = await edit(async (open, checkpoint) => {
      const { picture } = open;
      await open.record(command, { by, note, at: Date.now() }, checkpoint, seen);
      return picture;
    });
    await runs.refresh(before);
  },
  setSettings: (settings) => edit((open, checkpoint) => open.change({ settings }, undefined, checkpoint)),
  rename: (name) => edit((open) => open.change({ name })),
  markSeen: (story, by) => edit((open) => open.markSeen(story, by), false),

  ...detectorsOn(workspace, runs, tasks, report),
  ...liveOn(workspace, tasks, report),

  formats: async () => (await import('../engine/export')).EXPORT_FORMATS,
  export: (format, options) =>
    tasks.atOnce(async (checkpoint) => {
      await checkpoint({ doing: 'Exporting' });
      const { EXPORT_FORMATS, exportCase } = await import('../engine/export');
      const parts: Blob[] = [];
      for (const piece of await exportCase((await workspace.current()).picture, format, options)) {
        parts.push(new Blob([piece]));
        await checkpoint({ doing: `Exporting: ${parts.length} MB` });
      }
      return new Blob(parts, { type: EXPORT_FORMATS.find(({ id }) => id === format)?.type });
    }),
  async redactionKey() {
    const { exportRedactionKey } = await import('../engine/export');
    return new Blob([...exportRedactionKey((await workspace.current()).picture)], { type: 'text/csv' });
  },
  sampleFiles: async (sample) => (await sampleOf(sample)).files(),
  async loadSample(sample) {
    grader();
    const { name, files, run } = await sampleOf(sample);
    await tasks.afterAll(async (checkpoint) => {
      // A sample is of no site, and must teach none.
      await (await workspace.start(false, checkpoint)).change({ name, memoryChoice: 'none' });
      await workspace.add(
        files().map((file) => ({ name: file.name, blob: new Blob([file.text]), modified: 0 })),
        [],
        checkpoint,
      );
    });
    if (run) await engine.detect(...run);
  },

  ...casesOn(workspace, tasks),
  ...memoriesOn(workspace, tasks),
};
