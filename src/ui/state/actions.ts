// Everything that changes the case goes through here, so that every view is refreshed and every failure is shown.
import type { QueryFilters } from '@tanstack/react-query';
import type { MatrixSettings } from '../../model/matrix';
import type { SourceOptions } from '../../model/source';
import { isCancelled } from '../../model/task';
import { capitalise, formatCount } from '../../model/format';
import type { AddFilesResult, Command, DroppedFileInput, SampleId } from '../../worker/api';
import { queryEngine, engine, queryClient } from './engine';
import { notifyIndicatorMatches } from './indicators';
import { showCaseInUrl } from './navigation';
import { notify } from './notices';
import { blockControlUntilDone } from './double-click-guard';
import { loadDrafts } from './drafts';
import { drawTogether } from './draw-together';
import { usePreferences } from './preferences';
import { fetchInbox } from './selection-queries';
import { clearSelection, select, showFile, useSelection } from './selection';
import { warnUntilAnswered } from './unsaved-work';

export type MoveOn = () => Promise<void>;

export function notifyError(error: unknown, about?: string): void {
  const { name, message } = error as Error;
  if (isCancelled(error)) notify({ text: 'Cancelled. Nothing has changed.' });
  else if (name === 'Unchanged') notify({ text: message });
  else notify({ text: about ? `${about}: ${message}.` : capitalise(message), isProblem: true });
}

/** Says whether it worked. */
export const changeCase = (work: () => Promise<unknown>, about?: string): Promise<boolean> =>
  blockControlUntilDone(changeAndRefresh(work, about));

const refetchShown = (predicate: QueryFilters['predicate']): Promise<void> =>
  queryClient.refetchQueries({ type: 'active', stale: true, predicate }, { cancelRefetch: false });

/** `moveOn` changes the selection before the views are refreshed, so that what it leaves is not drawn once more. */
async function changeAndRefresh(work: () => Promise<unknown>, about?: string, moveOn?: MoveOn): Promise<boolean> {
  const before = await queryEngine('overview');
  let isDone = false;
  try {
    await work();
    isDone = true;
  } catch (error) {
    notifyError(error, about);
  }
  void loadDrafts();
  // Answers still on their way are from before the change.
  await queryClient.cancelQueries({ predicate: ({ queryKey }) => queryKey[0] !== 'code' });
  await queryClient.invalidateQueries({ refetchType: 'none' });
  if (isDone) await moveOn?.().catch(notifyError);
  // The list of memories comes only after the save, so the views do not wait for it.
  void drawTogether(refetchShown(({ queryKey }) => queryKey[0] !== 'memories'));
  void refetchShown(({ queryKey }) => queryKey[0] === 'memories');
  const after = queryEngine('overview');
  // The engine works out the inbox while the page builds the workbench that will ask for it.
  if (!before.sources.length) fetchInbox().catch(() => undefined);
  const { id, changed } = await after;
  if (id !== before.id && before.changed) clearSelection();
  showCaseInUrl(changed ? id : undefined);
  return isDone;
}

function reportAddedFiles({ failures, questions }: AddFilesResult, answered?: string): void {
  for (const { name, message } of failures) notifyError({ message }, `${name} was not added`);
  select({ questions: [...questions, ...useSelection.getState().questions.filter(({ name }) => name !== answered)] });
}

export async function addFiles(files: DroppedFileInput[]): Promise<void> {
  const known = (await queryEngine('overview')).sources.map(({ name }) => name);
  // Without this, a browser that runs short of space may delete saved cases.
  if ('storage' in navigator) void navigator.storage.persist();
  await changeCase(async () => reportAddedFiles(await engine.add(files, usePreferences.getState().answers)));
  const added = (await queryEngine('overview')).sources.filter(({ name }) => !known.includes(name));
  const forDetectors = added.filter(({ holds }) => holds === 'telemetry' || holds === 'detector');
  if (forDetectors.length && !added.some(({ holds }) => holds === 'alerts')) showFile(forDetectors[0].name);
  const rejected = added.reduce((sum, source) => sum + source.rejectedCount, 0);
  const offer = { label: 'Show', run: () => select({ view: 'Sources' }) };
  const withAssumption = added.find(({ holds, assumed }) => holds !== 'indicators' && assumed.length);
  if (rejected)
    notify({ text: `${formatCount(rejected, 'row')} could not be read. The rest was added.`, isProblem: true, offer });
  else if (withAssumption) notify({ text: `${withAssumption.name}: ${withAssumption.assumed[0]}`, offer });
  for (const { name, holds } of added) if (holds === 'indicators') await notifyIndicatorMatches(name);
}

/** Gives the reason if the file cannot be read that way. A different question counts as progress. */
export async function configureSource(
  name: string,
  options: SourceOptions,
  asked = useSelection.getState().questions.find((question) => question.name === name)?.doubt,
): Promise<string | undefined> {
  let problem: string | undefined;
  await changeCase(async () => {
    const added = await engine.configure(name, options);
    problem = added.failures.at(0)?.message ?? added.questions.find(({ doubt }) => !asked || doubt === asked)?.message;
    if (problem === undefined) reportAddedFiles(added, name);
  });
  if (problem === undefined && options.holds === 'indicators') await notifyIndicatorMatches(name);
  return problem;
}

export const removeSource = (name: string) => changeCase(() => engine.remove(name));
export const setMatrixSettings = (settings: MatrixSettings) => changeCase(() => engine.setSettings(settings));
export const loadSample = (sample: SampleId) => changeCase(() => engine.loadSample(sample));
export const startCase = (carryOver: boolean) => changeCase(() => engine.startCase(carryOver));

export async function openCase(id: string, asCopy = false): Promise<void> {
  await changeCase(async () => {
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
export const submitCommand = (command: Command, note = '', moveOn?: MoveOn): Promise<boolean> =>
  blockControlUntilDone(submitAndNotify(command, note, moveOn));

async function submitAndNotify(command: Command, note: string, moveOn?: MoveOn): Promise<boolean> {
  async function record(): Promise<void> {
    await warnUntilAnswered(engine.record(command, usePreferences.getState().name, note));
    select({ justJudged: undefined });
  }
  const done = await changeAndRefresh(record, undefined, moveOn);
  if (done) {
    const [{ id, summary }] = await queryEngine('history');
    notify({
      text: summary,
      offer: {
        label: command.type === 'undo' ? 'Redo' : 'Undo',
        run: () => void submitCommand({ type: 'undo', entry: id }),
      },
    });
  }
  return done;
}

export function downloadBlob(name: string, blob: Blob): void {
  const link = Object.assign(document.createElement('a'), { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** The case's name as the start of a file name. */
export async function getCaseFileStem(): Promise<string> {
  const { name } = await queryEngine('overview');
  return (
    name
      .replace(/(\.\w{2,5})+$/, '')
      .replace(/[^\p{L}\p{N}]+/gu, '-')
      .replace(/^-|-$/g, '')
      .toLowerCase() || 'case'
  );
}

export const saveCaseFile = () =>
  changeCase(
    async () => downloadBlob(`${await getCaseFileStem()}.greychain`, await engine.writeCaseFile()),
    'The case file was not written',
  );
