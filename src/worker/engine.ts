import type { Case } from '../engine/case';
import { Desk } from '../engine/desk';
import type { Picture } from '../engine/picture';
import { QUERIES } from '../engine/queries';
import { toolsWith } from '../engine/tools';
import type { Checkpoint } from '../model/task';
import type { Engine, Sample, Status } from './api';
import { detectorsOn } from './detectors';
import { grader } from './grader';
import { liveOn } from './live';
import { Tasks } from './tasks';

let listener: (status: Partial<Status>) => void = () => undefined;

const tasks = new Tasks((progress) => listener({ progress }));
const desk = new Desk(
  toolsWith((input) => grader().grade(input)),
  (save) => listener({ save }),
);
const ready = tasks.inTurn(() => desk.current());
/** What the page's last answer came from, and so what the analyst has before them. */
let shown: Picture | undefined;
const sampleOf = async (sample: Sample) => (await import('../engine/samples')).SAMPLES[sample];

/** Changes the open case, then saves it. */
function edit<T>(work: (open: Case, checkpoint: Checkpoint) => Promise<T>, isEdit = true): Promise<T> {
  return tasks.inTurn(async (checkpoint) => {
    const result = await work(await desk.current(), checkpoint);
    await desk.keep(isEdit);
    return result;
  });
}

export const engine: Engine = {
  watch: (callback) => void (listener = callback),
  prepare: () => void grader().rehearse(),
  cancel: () => tasks.cancel(),
  async query(name, args) {
    await ready;
    const { picture } = await desk.current();
    shown = picture;
    const query = QUERIES[name] as (picture: Picture, ...rest: unknown[]) => unknown;
    // Only a search of the original fields takes long enough to be watched.
    return name === 'alerts'
      ? tasks.atOnce((checkpoint) => query(picture, ...args, checkpoint))
      : query(picture, ...args);
  },

  add(files, answers) {
    grader();
    const uploads = files.map(({ name, file }) => ({ name, blob: file, modified: file.lastModified }));
    return tasks.inTurn((checkpoint) => desk.add(uploads, answers, checkpoint));
  },
  configure: (name, options) => edit((open, checkpoint) => open.configure(name, options, checkpoint)),
  withdraw: async (name) => (await desk.current()).withdraw(name),
  remove: (name) => edit((open, checkpoint) => open.remove(name, checkpoint)),
  record(deed, by, note) {
    const seen = shown;
    return edit((open, checkpoint) => open.record(deed, { by, note, at: Date.now() }, checkpoint, seen));
  },
  setSettings: (settings) => edit((open, checkpoint) => open.change({ settings }, undefined, checkpoint)),
  rename: (name) => edit((open) => open.change({ name })),
  markSeen: (story, by) => edit((open) => open.markSeen(story, by), false),

  ...detectorsOn(desk, tasks, (status) => listener(status)),
  ...liveOn(desk, tasks, (status) => listener(status)),

  formats: async () => (await import('../engine/export')).EXPORT_FORMATS,
  export: (format, stories) =>
    tasks.atOnce(async (checkpoint) => {
      await checkpoint({ doing: 'Exporting' });
      const { EXPORT_FORMATS, exportCase } = await import('../engine/export');
      const parts: Blob[] = [];
      for (const piece of await exportCase((await desk.current()).picture, format, stories)) {
        parts.push(new Blob([piece]));
        await checkpoint({ doing: `Exporting: ${parts.length} MB` });
      }
      return new Blob(parts, { type: EXPORT_FORMATS.find(({ id }) => id === format)?.type });
    }),
  sampleFiles: async (sample) => (await sampleOf(sample)).files(),
  async loadSample(sample) {
    grader();
    const { name, files, run } = await sampleOf(sample);
    await tasks.inTurn(async (checkpoint) => {
      await (await desk.start()).change({ name });
      await desk.add(
        files().map((file) => ({ name: file.name, blob: new Blob([file.text]), modified: 0 })),
        [],
        checkpoint,
      );
    });
    if (run) await engine.detect(...run);
  },

  cases: () => desk.shelf.list(),
  startCase: (carryOver) => tasks.inTurn(async () => void (await desk.start(carryOver))),
  openCase(id, asCopy) {
    grader();
    return tasks.inTurn((checkpoint) => desk.open(id, asCopy, checkpoint));
  },
  deleteCase: (id) => tasks.inTurn(() => desk.delete(id)),
  writeCaseFile: () => tasks.inTurn((checkpoint) => desk.writeFile(checkpoint)),
  saveAgain: () => tasks.inTurn(() => desk.keep(false)),
};
