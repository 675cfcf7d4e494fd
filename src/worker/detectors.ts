import type { Desk } from '../engine/desk';
import { freeName } from '../engine/sources';
import { InputError } from '../model/errors';
import type { Engine, Status } from './api';
import { Tasks } from './tasks';
import { onThreads } from './threads';

type Part = Pick<Engine, 'train' | 'cancelTraining' | 'detect' | 'predictions' | 'monitor' | 'teach' | 'fileOf'>;

const stemOf = (name: string): string => name.replace(/^.*\//, '').replace(/(\.[a-z]\w{1,4})+$/i, '');
const alertsName = (detector: string, telemetry: string): string => `${stemOf(detector)} on ${telemetry}`;

export function detectorsOn(desk: Desk, tasks: Tasks, report: (status: Partial<Status>) => void): Part {
  // Training has a queue of its own, so that triage goes on meanwhile.
  const trainings = new Tasks((training) => report({ training }));
  const sources = async () => (await desk.current()).picture.sources;

  const keep = (name: (taken: Set<string>) => string, blob: Blob, site?: string) =>
    tasks.inTurn(async (checkpoint) => {
      const chosen = name(new Set((await sources()).map(({ file }) => file.name)));
      await (await desk.current()).put({ name: chosen, blob, modified: Date.now(), options: { site } }, checkpoint);
      await desk.keep();
      return chosen;
    });

  const detect = (detector: string, telemetry: string, onlyAlerts: boolean) =>
    tasks.atOnce(async (checkpoint, signal) => {
      await checkpoint({ doing: 'Scoring records' });
      const [detection, all] = [await import('../engine/detection'), await sources()];
      detection.informTwins((await desk.current()).picture);
      const { csv, ...found } = await onThreads(
        (pool) => detection.detect(all, detector, telemetry, pool, checkpoint),
        signal,
      );
      const site = all.find(({ file }) => file.name === telemetry)?.options.site;
      const pieces = onlyAlerts && found.hindrance ? [] : Array.from(csv(onlyAlerts), (piece) => new Blob([piece]));
      return { ...found, site, blob: new Blob(pieces, { type: 'text/csv' }) };
    });

  async function raise(detector: string, telemetry: string): ReturnType<Engine['detect']> {
    const { blob, site, ...found } = await detect(detector, telemetry, true);
    if (!found.hindrance) await keep(() => alertsName(detector, telemetry), blob, site);
    return found;
  }

  return {
    async train(names, settings) {
      const { file } = await trainings.inTurn(async (watch, signal) => {
        await watch({ doing: 'Starting' });
        const [{ trainOn }, all] = [await import('../engine/detection'), await sources()];
        return onThreads((pool) => trainOn(all, names, settings, { pool, watch }), signal);
      });
      return keep((taken) => freeName(`${stemOf(names[0])}-${settings.kind}`, taken), file);
    },
    cancelTraining: () => trainings.cancel(),
    detect: raise,
    monitor: (twin, telemetry) =>
      tasks.atOnce(async (checkpoint, signal) => {
        const [{ monitor }, all] = [await import('../engine/detection'), await sources()];
        await onThreads((pool) => monitor(all, twin, telemetry, pool, checkpoint), signal);
      }),
    async teach(twin, knowledge) {
      await keep(() => twin, (await import('../engine/detection')).taught(await sources(), twin, knowledge));
      const names = (await sources()).map(({ file }) => file.name);
      for (const name of names) if (names.includes(alertsName(twin, name))) await raise(twin, name);
    },
    predictions: async (detector, telemetry) => (await detect(detector, telemetry, false)).blob,
    async fileOf(name) {
      const source = (await sources()).find(({ file }) => file.name === name);
      if (!source) throw new InputError(`${name} is no longer in the case.`);
      return source.file.blob;
    },
  };
}
