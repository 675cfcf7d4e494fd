// Everything that changes the case goes through here, so that every view is refreshed and every failure is told.
import type { MatrixSettings } from '../../model/matrix';
import type { SourceOptions } from '../../model/source';
import { capitalised, counted } from '../../model/words';
import type { Added, Command, Dropped, Sample } from '../../worker/api';
import { ask, engine, queryClient } from './engine';
import { tellOfMatches } from './indicators';
import { showCaseInAddress } from './navigation';
import { notify } from './notices';
import { holdTrigger } from './once';
import { usePreferences } from './preferences';
import { clearSelection, select, showFile, useSelection } from './selection';

export function tell(error: unknown, about?: string): void {
  const { name, message } = error as Error;
  if (name === 'Cancelled') notify({ text: 'Cancelled. Nothing has changed.' });
  else if (name === 'Unchanged') notify({ text: message });
  else notify({ text: about ? `${about}: ${message}.` : capitalised(message), isProblem: true });
}

/** Says whether it worked. */
export const change = (work: () => Promise<unknown>, about?: string): Promise<boolean> =>
  holdTrigger(changeAndRefresh(work, about));

async function changeAndRefresh(work: () => Promise<unknown>, about?: string): Promise<boolean> {
  const before = await ask('overview');
  try {
    await work();
    return true;
  } catch (error) {
    tell(error, about);
    return false;
  } finally {
    // Answers still on their way are from before the change.
    await queryClient.cancelQueries({ predicate: ({ queryKey }) => queryKey[0] !== 'code' });
    void queryClient.invalidateQueries();
    const { id, changed } = await ask('overview');
    if (id !== before.id && before.changed) clearSelection();
    showCaseInAddress(changed ? id : undefined);
  }
}

function report({ failures, questions }: Added, answered?: string): void {
  for (const { name, message } of failures) tell({ message }, `${name} was not added`);
  select({ questions: [...questions, ...useSelection.getState().questions.filter(({ name }) => name !== answered)] });
}

export async function addFiles(files: Dropped[]): Promise<void> {
  const known = (await ask('overview')).sources.map(({ name }) => name);
  // Without this, a browser that runs short of space may delete saved cases.
  if ('storage' in navigator) void navigator.storage.persist();
  await change(async () => report(await engine.add(files, usePreferences.getState().answers)));
  const added = (await ask('overview')).sources.filter(({ name }) => !known.includes(name));
  const forDetectors = added.filter(({ holds }) => holds === 'telemetry' || holds === 'detector');
  if (forDetectors.length && !added.some(({ holds }) => holds === 'alerts')) showFile(forDetectors[0].name);
  const rejected = added.reduce((sum, source) => sum + source.rejectedCount, 0);
  const offer = { label: 'Show', run: () => select({ view: 'Sources' }) };
  const assumption = added.flatMap(({ holds, assumed }) => (holds === 'indicators' ? [] : assumed)).at(0);
  if (rejected)
    notify({ text: `${counted(rejected, 'row')} could not be read. The rest was added.`, isProblem: true, offer });
  else if (assumption) notify({ text: assumption, offer });
  for (const { name, holds } of added) if (holds === 'indicators') await tellOfMatches(name);
}

/** Gives the reason if the file cannot be read that way. A different question counts as progress. */
export async function configureSource(
  name: string,
  options: SourceOptions,
  asked = useSelection.getState().questions.find((question) => question.name === name)?.doubt,
): Promise<string | undefined> {
  let problem: string | undefined;
  await change(async () => {
    const added = await engine.configure(name, options);
    problem = added.failures.at(0)?.message ?? added.questions.find(({ doubt }) => !asked || doubt === asked)?.message;
    if (problem === undefined) report(added, name);
  });
  if (problem === undefined && options.holds === 'indicators') await tellOfMatches(name);
  return problem;
}

export const removeSource = (name: string) => change(() => engine.remove(name));
export const setSettings = (settings: MatrixSettings) => change(() => engine.setSettings(settings));
export const loadSample = (sample: Sample) => change(() => engine.loadSample(sample));
export const startCase = (carryOver: boolean) => change(() => engine.startCase(carryOver));

export async function openCase(id: string, asCopy = false): Promise<void> {
  await change(async () => {
    try {
      await engine.openCase(id, asCopy);
    } catch (error) {
      if ((error as Error).name !== 'OpenElsewhere') throw error;
      const offer = { label: 'Open a copy', run: () => void openCase(id, true) };
      notify({
        text: 'That case is open in another tab. Close it there, or work on a copy here.',
        isProblem: true,
        offer,
      });
    }
  }, 'The case cannot be opened');
}

/** Adds a command to the case's history, signed with the analyst's name. */
export const record = (command: Command, note = ''): Promise<boolean> => holdTrigger(recordAndTell(command, note));

async function recordAndTell(command: Command, note: string): Promise<boolean> {
  const done = await change(() => engine.record(command, usePreferences.getState().name, note));
  if (done) {
    select({ justJudged: undefined });
    const [{ id, summary }] = await ask('history');
    notify({
      text: summary,
      offer: { label: command.type === 'undo' ? 'Redo' : 'Undo', run: () => void record({ type: 'undo', entry: id }) },
    });
  }
  return done;
}

export function download(name: string, blob: Blob): void {
  const link = Object.assign(document.createElement('a'), { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** The case's name as the start of a file name. */
export async function fileStem(): Promise<string> {
  const { name } = await ask('overview');
  return (
    name
      .replace(/(\.\w{2,5})+$/, '')
      .replace(/[^\p{L}\p{N}]+/gu, '-')
      .replace(/^-|-$/g, '')
      .toLowerCase() || 'case'
  );
}

export const saveCaseFile = () =>
  change(
    async () => download(`${await fileStem()}.greychain`, await engine.writeCaseFile()),
    'The case file was not written',
  );
