import type { BrowserWorkspace } from '../engine/browser-workspace';
import { DroppedFile, type DiskCopier } from '../engine/sources/dropped-file';
import { createSmallFileReader } from '../engine/sources/small-files';
import type { Scheduler } from '../model/task';
import type { Engine } from './api';
import { ensureGrader } from './grader';
import type { TaskRunner } from './task-runner';

/** Files are read beside the analyst's other work, and join the case in their turn. */
export function createFilesApi(
  workspace: BrowserWorkspace,
  tasks: TaskRunner,
  copyFromDisk: DiskCopier,
): Pick<Engine, 'add' | 'configure'> {
  const schedule: Scheduler = (change) => tasks.queueChange(change);
  return {
    async add(files, answers) {
      ensureGrader().stopWarmingUp();
      const readIfSmall = createSmallFileReader();
      const uploads = files.map((dropped) => ({
        name: dropped.name,
        blob: DroppedFile.from(dropped, copyFromDisk, readIfSmall),
        modified: dropped.file.lastModified,
      }));
      const adding = tasks.queueRead((checkpoint) => workspace.add(uploads, answers, checkpoint, schedule));
      const names = files.map(({ name }) => name);
      try {
        return await workspace.autosaver.trackPendingChange(adding, names);
      } finally {
        const open = await workspace.getOpenCase();
        for (const { blob } of uploads) if (!open.usesDroppedFile(blob)) blob.backing.release();
        // Its chains are shown only now, so no work is done on a file that can still be lost.
        for (const { blob } of uploads) await blob.backing.secure();
      }
    },
    configure: (name, options) =>
      workspace.autosaver.trackPendingChange(
        tasks.queueRead(async (checkpoint) =>
          (await workspace.getOpenCase()).configure(name, options, checkpoint, workspace.withSaving(schedule)),
        ),
      ),
  };
}
