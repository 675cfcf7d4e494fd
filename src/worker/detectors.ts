import type { Workspace } from '../engine/workspace';
import { findRaised, keepJudgedRows, raisedName, stemOf } from '../engine/detection/raised';
import { plainBlob } from '../engine/dropped-file';
import type { Picture } from '../engine/picture';
import { freeName, type Upload } from '../engine/sources';
import { InputError } from '../model/errors';
import type { Engine, Status } from './api';
import { Tasks } from './tasks';
import { onThreads } from './threads';

type Part = Pick<Engine, 'train' | 'cancelTraining' | 'detect' | 'predictions' | 'monitor' | 'teach' | 'fileOf'>;

const SWITCHED = 'another case was opened meanwhile';

const nameIn = ({ sources }: Picture, wanted: string): string =>
  freeName(wanted, new Set(sources.map(({ file }) => file.name)));
const keyOf = ({ sources }: Picture, name: string) => sources.find(({ file }) => file.name === name)?.key;

export function detectorsOn(workspace: Workspace, tasks: Tasks, report: (status: Partial<Status>) => void): Part {
  // Training has a queue of its own, so that triage goes on meanwhile.
  const trainings = new Tasks((training) => report({ training }));
  const current = async () => (await workspace.current()).picture;
  const sources = async () => (await current()).sources;

  /** Adds a file to the case in which its work began, and gives its name. Nothing, if another case is open by now. */
  const keep = (
    began: Picture,
    fileFor: (now: Picture) => Promise<Omit<Upload, 'modified'>> | Omit<Upload, 'modified'>,
  ) =>
    tasks.inTurn(async (checkpoint) => {
      const open = await workspace.current();
      if (open.picture.document.id !== began.document.id) return undefined;
      const file = await fileFor(open.picture);
      await open.put({ ...file, modified: Date.now() }, checkpoint);
      await workspace.keep();
      return file.name;
    });

  const detect = (picture: Picture, detector: string, telemetry: string, onlyAlerts: boolean) =>
    tasks.atOnce(async (checkpoint, signal) => {
      await checkpoint({ doing: 'Scoring records' });
      const detection = await import('../engine/detection');
      detection.informTwins(picture);
      const { csv, ...found } = await onThreads(
        (pool) => detection.detect(picture.sources, detector, telemetry, pool, checkpoint),
        signal,
      );
      const site = picture.sources.find(({ file }) => file.name === telemetry)?.options.site;
      const pieces = onlyAlerts && found.hindrance ? [] : Array.from(csv(onlyAlerts), (piece) => new Blob([piece]));
      return { ...found, site, blob: new Blob(pieces, { type: 'text/csv' }) };
    });

  async function raise(began: Picture, detector: string, telemetry: string): ReturnType<Engine['detect']> {
    const { blob, site, ...found } = await detect(began, detector, telemetry, true);
    if (found.hindrance) return found;
    const kept = await keep(began, async (now) => {
      const gone = [detector, telemetry].find((name) => keyOf(now, name) !== keyOf(began, name));
      if (gone !== undefined) throw new InputError(`${gone} was changed or removed meanwhile`);
      const old = findRaised(now.sources, detector, telemetry);
      if (!old) return { name: nameIn(now, raisedName(detector, telemetry)), blob, options: { site } };
      return { name: old.file.name, blob: await keepJudgedRows(now, old, blob), options: { site } };
    });
    if (kept === undefined) throw new InputError(SWITCHED);
    return found;
  }

  return {
    async train(names, settings) {
      const began = await current();
      const { file } = await trainings.inTurn(async (watch, signal) => {
        await watch({ doing: 'Starting' });
        const { trainOn } = await import('../engine/detection');
        return onThreads((pool) => trainOn(began.sources, names, settings, { pool, watch }), signal);
      });
      const wanted = `${stemOf(names[0])}-${settings.kind}`;
      const name = await keep(began, (now) => ({ name: nameIn(now, wanted), blob: file }));
      return name === undefined ? { name: wanted, homeless: file } : { name };
    },
    cancelTraining: () => trainings.cancel(),
    detect: async (detector, telemetry) => raise(await current(), detector, telemetry),
    monitor: (twin, telemetry) =>
      tasks.atOnce(async (checkpoint, signal) => {
        const [{ monitor }, all] = [await import('../engine/detection'), await sources()];
        await onThreads((pool) => monitor(all, twin, telemetry, pool, checkpoint), signal);
      }),
    async teach(twin, knowledge) {
      const began = await current();
      const { taught } = await import('../engine/detection');
      const kept = await keep(began, (now) => ({ name: twin, blob: taught(now.sources, twin, knowledge) }));
      if (kept === undefined) throw new InputError(SWITCHED);
      const picture = await current();
      for (const { file, telemetry } of picture.sources)
        if (telemetry && findRaised(picture.sources, twin, file.name)) await raise(picture, twin, file.name);
    },
    predictions: async (detector, telemetry) => (await detect(await current(), detector, telemetry, false)).blob,
    async fileOf(name) {
      const source = (await sources()).find(({ file }) => file.name === name);
      if (!source) throw new InputError(`${name} is no longer in the case.`);
      return plainBlob(source.file.blob);
    },
  };
}
