import type { Case } from '../engine/case';
import { BrowserWorkspace } from '../engine/browser-workspace';
import { DetectorRunner } from '../engine/detection/detector-runner';
import type { CaseSnapshot } from '../engine/case-snapshot';
import { queryOverview } from '../engine/queries/overview';
import { createAnalysisTools } from '../engine/runtime/analysis-tools';
import { supplyReadingThreads } from '../engine/runtime/reading-threads';
import { collectBlob } from '../model/blobs';
import { formatBytes } from '../model/format';
import { holdBackgroundWork, type Checkpoint } from '../model/task';
import type { Engine, PageCallbacks, SampleId, EngineStatus } from './api';
import { createCasesApi } from './cases';
import { createDetectorsApi } from './detectors';
import { createFilesApi } from './files';
import { ensureGrader, stopBusyGrader } from './grader';
import { createLiveApi } from './live';
import { createMemoriesApi } from './memories';
import { browserReadingThreads } from './reading-threads';
import { TaskRunner } from './task-runner';
import { withBrowserThreadPool } from './threads';
import { warmUp } from './warm-up';

type Query = (snapshot: CaseSnapshot, ...rest: unknown[]) => unknown;

supplyReadingThreads(browserReadingThreads);

let page: PageCallbacks | undefined;
const report = (status: Partial<EngineStatus>): void => page?.report(status);

const tasks = new TaskRunner((progress) => report({ progress }), stopBusyGrader);
const workspace = new BrowserWorkspace(
  {
    tools: createAnalysisTools((input) => ensureGrader().grade(input)),
    runOnThreads: withBrowserThreadPool,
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
const detectorRunner = new DetectorRunner(workspace, tasks);
const firstCaseOpened = tasks.queueChange(() => workspace.getOpenCase());
/** The snapshot that answered the page's last query. It is the case as the analyst sees it. */
let shownSnapshot: CaseSnapshot | undefined;
/** Kept, since even a repeated `import()` waits behind a turn of background work. */
let queries: typeof import('../engine/queries') | undefined;
const importSample = async (sample: SampleId) => (await import('../engine/sources/samples')).SAMPLES[sample];

/** Changes the open case, then saves it. */
function editCase<T>(work: (open: Case, checkpoint: Checkpoint) => Promise<T>, isEdit = true): Promise<T> {
  const editing = tasks.queueChange(async (checkpoint) => {
    const result = await work(await workspace.getOpenCase(), checkpoint);
    await workspace.save(isEdit);
    return result;
  });
  return isEdit ? workspace.autosaver.trackPendingChange(editing) : editing;
}

export const engine: Engine = {
  connect(callbacks) {
    page = callbacks;
    workspace.warnAboutUnsavedWork();
  },
  prepare(): void {
    // A failure is reported when that code is needed.
    warmUp(() => tasks.throwIfBusy()).catch(() => undefined);
  },
  holdBackgroundWork,
  cancel: () => tasks.cancel(),
  async query(name, args) {
    holdBackgroundWork();
    await firstCaseOpened;
    // The first screen asks only for the overview, so it does not wait for the other queries' code.
    const query = (
      name === 'overview' ? queryOverview : (queries ??= await import('../engine/queries')).QUERIES[name]
    ) as Query;
    const open = await workspace.getOpenCase();
    shownSnapshot = open.snapshot;
    const snapshot = queries?.chooseQuerySnapshot(open, name) ?? open.snapshot;
    // Only a search of the original fields takes long enough to need a progress bar.
    return name === 'alerts'
      ? tasks.runNow((checkpoint) => query(snapshot, ...args, checkpoint))
      : query(snapshot, ...args);
  },

  ...createFilesApi(workspace, tasks, async (file) => page?.copyBlob(file)),
  dismissQuestion: async (name) => (await workspace.getOpenCase()).dismissQuestion(name),
  remove: (name) => editCase((open, checkpoint) => open.remove(name, checkpoint)),
  async record(command, by, note) {
    holdBackgroundWork();
    workspace.autosaver.typingPause.noteSubmission();
    const shown = shownSnapshot;
    const before = await editCase(async (open, checkpoint) => {
      const { snapshot } = open;
      await open.recordCommand(command, { by, note, at: Date.now() }, checkpoint, shown);
      return snapshot;
    });
    await detectorRunner.rerunEditedTwins(before);
  },
  setSettings: (settings) => editCase((open, checkpoint) => open.change({ settings }, undefined, checkpoint)),
  rename: (name) => editCase((open) => open.change({ name })),
  markSeen: (itemId, by) => editCase((open) => open.markSeen(itemId, by), false),
  async getDrafts() {
    await firstCaseOpened;
    const { id, drafts } = (await workspace.getOpenCase()).snapshot.document;
    return { caseId: id, drafts };
  },
  setDraft(caseId, key, text) {
    if (text !== undefined) workspace.autosaver.typingPause.noteKeystroke();
    return editCase((open) => open.setDraft(caseId, key, text));
  },

  ...createDetectorsApi(workspace, detectorRunner, tasks, report),
  ...createLiveApi(workspace, tasks, report),

  listExportFormats: async () => (await import('../engine/export')).EXPORT_FORMATS,
  export: (format, options) =>
    tasks.runNow(async (checkpoint) => {
      await checkpoint({ doing: 'Exporting' });
      const { EXPORT_FORMATS, exportCase } = await import('../engine/export');
      const snapshot = await (await workspace.getOpenCase()).analyseForExport(options.items ?? [], checkpoint);
      const chunks = await exportCase(snapshot, format, options);
      return collectBlob(EXPORT_FORMATS.find(({ id }) => id === format)?.type, async (write) => {
        let count = 0;
        let bytes = 0;
        for (const chunk of chunks) {
          await write(chunk);
          bytes += chunk.length;
          // Each checkpoint waits for a timer, which adds up over hundreds of megabytes.
          if (++count % 24 === 0) await checkpoint({ doing: `Exporting: ${formatBytes(bytes)}` });
        }
      });
    }),
  async exportRedactionKey() {
    const { exportRedactionKey } = await import('../engine/export');
    return new Blob([...exportRedactionKey(await (await workspace.getOpenCase()).analyseWhole())], {
      type: 'text/csv',
    });
  },
  getSampleFiles: async (sample) => (await importSample(sample)).files(),
  async loadSample(sample) {
    ensureGrader();
    const { name, files, run } = await importSample(sample);
    await tasks.queueExclusive(async (checkpoint) => {
      // A sample is synthetic, so no site's memory may learn from it.
      const open = await workspace.startNewCase(false, checkpoint);
      await open.change({ name, memoryChoice: 'none' });
      await workspace.add(
        files().map((file) => ({ name: file.name, blob: new Blob([file.text]), modified: 0 })),
        [],
        checkpoint,
      );
    });
    if (run) await engine.detect(...run);
  },

  ...createCasesApi(workspace, tasks),
  ...createMemoriesApi(workspace, tasks),
};
