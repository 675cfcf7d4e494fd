import { stemOf } from '../engine/detection/raised';
import { DetectorRuns, freeNameIn } from '../engine/detection/runs';
import { plainBlob } from '../engine/dropped-file';
import type { Workspace } from '../engine/workspace';
import { InputError } from '../model/errors';
import type { Engine, Status } from './api';
import { Tasks } from './tasks';
import { onThreads } from './threads';

type Part = Pick<Engine, 'train' | 'cancelTraining' | 'detect' | 'predictions' | 'monitor' | 'teach' | 'fileOf'>;

export function detectorsOn(workspace: Workspace, tasks: Tasks, report: (status: Partial<Status>) => void): Part {
  // Training has a queue of its own, so that triage goes on meanwhile.
  const trainings = new Tasks((training) => report({ training }));
  const runs = new DetectorRuns(workspace, tasks);
  const current = async () => (await workspace.current()).picture;
  const sources = async () => (await current()).sources;

  return {
    async train(names, settings) {
      const began = await current();
      const { file } = await trainings.inTurn(async (watch, signal) => {
        await watch({ doing: 'Starting' });
        const { trainOn } = await import('../engine/detection');
        return onThreads((pool) => trainOn(began.sources, names, settings, { pool, watch }), signal);
      });
      const wanted = `${stemOf(names[0])}-${settings.kind}`;
      const name = await runs.keep(began, (now) => ({ name: freeNameIn(now, wanted), blob: file }));
      return name === undefined ? { name: wanted, homeless: file } : { name };
    },
    cancelTraining: () => trainings.cancel(),
    detect: (detector, telemetry) => runs.raise(detector, telemetry),
    monitor: (twin, telemetry) =>
      tasks.atOnce(async (checkpoint, signal) => {
        const [{ monitor }, all] = [await import('../engine/detection'), await sources()];
        await onThreads((pool) => monitor(all, twin, telemetry, pool, checkpoint), signal);
      }),
    teach: (twin, knowledge) => runs.teach(twin, knowledge),
    predictions: (detector, telemetry) => runs.predictions(detector, telemetry),
    async fileOf(name) {
      const source = (await sources()).find(({ file }) => file.name === name);
      if (!source) throw new InputError(`${name} is no longer in the case.`);
      return plainBlob(source.file.blob);
    },
  };
}
