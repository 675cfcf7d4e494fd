import { stemOf } from '../engine/detection/raised';
import { freeNameIn, type DetectorRuns } from '../engine/detection/runs';
import type { Workspace } from '../engine/workspace';
import type { Engine, Status } from './api';
import { Tasks } from './tasks';
import { onThreads } from './threads';

type Part = Pick<Engine, 'train' | 'cancelTraining' | 'detect' | 'predictions' | 'monitor' | 'exportDetector'>;

export function detectorsOn(
  workspace: Workspace,
  runs: DetectorRuns,
  tasks: Tasks,
  report: (status: Partial<Status>) => void,
): Part {
  // Training has a queue of its own, so that triage goes on meanwhile.
  const trainings = new Tasks((training) => report({ training }));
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
    predictions: (detector, telemetry) => runs.predictions(detector, telemetry),
    exportDetector: async (name) => (await import('../engine/detection')).exportDetector(await current(), name),
  };
}
