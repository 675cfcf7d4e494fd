import { getFileStem } from '../engine/detection/raised-alerts';
import { findUniqueSourceName, type DetectorRunner } from '../engine/detection/detector-runner';
import type { Workspace } from '../engine/workspace';
import type { Engine, EngineStatus } from './api';
import { TaskRunner } from './task-runner';
import { withBrowserThreadPool } from './threads';

type DetectorsApi = Pick<
  Engine,
  'train' | 'cancelTraining' | 'detect' | 'exportPredictions' | 'monitor' | 'exportDetector'
>;

export function createDetectorsApi(
  workspace: Workspace,
  runner: DetectorRunner,
  tasks: TaskRunner,
  report: (status: Partial<EngineStatus>) => void,
): DetectorsApi {
  // Training has a queue of its own, so that triage goes on meanwhile.
  const trainingTasks = new TaskRunner((training) => report({ training }));
  const getSnapshot = async () => (await workspace.getOpenCase()).snapshot;
  const getSources = async () => (await getSnapshot()).sources;

  return {
    async train(names, settings) {
      const startSnapshot = await getSnapshot();
      const { file } = await trainingTasks.queueChange(async (watch, signal) => {
        await watch({ doing: 'Starting' });
        const { trainOnSources } = await import('../engine/detection');
        return withBrowserThreadPool(
          (pool) => trainOnSources(startSnapshot.sources, names, settings, { pool, watch }),
          signal,
        );
      });
      const wantedName = `${getFileStem(names[0])}-${settings.kind}`;
      const name = await runner.addFileToCase(startSnapshot, (snapshot) => ({
        name: findUniqueSourceName(snapshot, wantedName),
        blob: file,
      }));
      return name === undefined ? { name: wantedName, unsavedFile: file } : { name };
    },
    cancelTraining: () => trainingTasks.cancel(),
    detect: (detector, telemetry) => runner.raiseAlerts(detector, telemetry),
    monitor: (twin, telemetry) =>
      tasks.runNow(async (checkpoint, signal) => {
        const { prepareDetectorRun } = await import('../engine/detection');
        const sources = await getSources();
        await withBrowserThreadPool((pool) => prepareDetectorRun(sources, twin, telemetry, pool, checkpoint), signal);
      }),
    exportPredictions: (detector, telemetry) => runner.exportPredictions(detector, telemetry),
    exportDetector: async (name) => (await import('../engine/detection')).exportDetector(await getSnapshot(), name),
  };
}
