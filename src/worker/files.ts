import type { BrowserWorkspace } from '../engine/browser-workspace';
import { DroppedFile } from '../engine/dropped-file';
import type { Scheduler } from '../model/task';
import type { Engine } from './api';
import { grader } from './grader';
import type { Tasks } from './tasks';

/** Files are read beside the analyst's other work, and join the case in their turn. */
export function filesOn(workspace: BrowserWorkspace, tasks: Tasks): Pick<Engine, 'add' | 'configure'> {
  const inTurn: Scheduler = (change) => tasks.inTurn(change);
  return {
    async add(files, answers) {
      grader();
      const uploads = files.map((dropped) => ({
        name: dropped.name,
        blob: DroppedFile.from(dropped),
        modified: dropped.file.lastModified,
      }));
      const adding = tasks.afterReading((checkpoint) => workspace.add(uploads, answers, checkpoint, inTurn));
      const names = files.map(({ name }) => name);
      try {
        return await workspace.autosaver.expect(adding, names);
      } finally {
        const open = await workspace.current();
        for (const { blob } of uploads) if (!open.uses(blob)) blob.origin.release();
      }
    },
    configure: (name, options) =>
      workspace.autosaver.expect(
        tasks.afterReading(async (checkpoint) =>
          (await workspace.current()).configure(name, options, checkpoint, workspace.keeping(inTurn)),
        ),
      ),
  };
}
