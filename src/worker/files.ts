import type { Desk } from '../engine/desk';
import { DroppedFile } from '../engine/dropped-file';
import type { Scheduler } from '../model/task';
import type { Engine } from './api';
import { grader } from './grader';
import type { Tasks } from './tasks';

/** Files are read beside the analyst's other work, and join the case in their turn. */
export function filesOn(desk: Desk, tasks: Tasks): Pick<Engine, 'add' | 'configure'> {
  const inTurn: Scheduler = (change) => tasks.inTurn(change);
  return {
    async add(files, answers) {
      grader();
      const uploads = files.map((dropped) => ({
        name: dropped.name,
        blob: DroppedFile.from(dropped),
        modified: dropped.file.lastModified,
      }));
      const adding = tasks.afterReading((checkpoint) => desk.add(uploads, answers, checkpoint, inTurn));
      const names = files.map(({ name }) => name);
      try {
        return await desk.keeper.expect(adding, names);
      } finally {
        const open = await desk.current();
        for (const { blob } of uploads) if (!open.uses(blob)) blob.origin.release();
      }
    },
    configure: (name, options) =>
      desk.keeper.expect(
        tasks.afterReading(async (checkpoint) =>
          (await desk.current()).configure(name, options, checkpoint, desk.keeping(inTurn)),
        ),
      ),
  };
}
