// Text that is typed but not yet submitted. Each keystroke goes into the case, and so is saved, encrypted and deleted with it.
import { create } from 'zustand';
import { withDraft, type Drafts } from '../../model/drafts';
import type { InboxItemView } from '../../worker/api';
import { backUpDraft, deleteDraftBackup, listBackedUpCases, readDraftBackup } from './draft-backup';
import { getItemDraftKey, listDeviceDraftKeys } from './draft-keys';
import { engine, useEngineStatus } from './engine';
import { notify } from './notices';
import { warnUntilAnswered } from './unsaved-work';

/** The page's copy, since a field cannot wait for the engine. */
export const useDrafts = create<{ caseId: string; drafts: Drafts }>(() => ({ caseId: '', drafts: {} }));

/** The keystrokes that still wait behind other changes of the case, oldest first. */
const queued = new Set<{ caseId: string; key: string; text?: string }>();

/** The case whose backup this page has written since the last save. */
let backedUpCase: string | undefined;

useEngineStatus.subscribe(({ save }, before) => {
  if (backedUpCase === undefined || save === before.save || save.state !== 'saved' || queued.size) return;
  deleteDraftBackup(backedUpCase);
  backedUpCase = undefined;
});

/** Without a text, the draft is removed. */
export function setDraft(key: string, text?: string): void {
  const { caseId, drafts } = useDrafts.getState();
  if (drafts[key] === text) return;
  backUpDraft(caseId, key, text ?? null);
  backedUpCase = caseId;
  useDrafts.setState({ drafts: withDraft(drafts, key, text) });
  const edit = { caseId, key, text };
  queued.add(edit);
  warnUntilAnswered(engine.setDraft(caseId, key, text))
    .catch(({ message }: Error) => notify({ text: `What you typed was not saved. ${message}`, isProblem: true }))
    .finally(() => queued.delete(edit));
}

/** For when another case may have been opened, or merged in. */
export async function loadDrafts(): Promise<void> {
  const stored = await engine.getDrafts();
  let { drafts } = stored;
  for (const { caseId, key, text } of queued) if (caseId === stored.caseId) drafts = withDraft(drafts, key, text);
  const isNewlyOpened = stored.caseId !== useDrafts.getState().caseId;
  useDrafts.setState({ ...stored, drafts });
  if (isNewlyOpened) restoreBackup(stored.caseId);
  await deleteOrphanedBackups(stored.caseId);
}

function restoreBackup(caseId: string): void {
  const edits = Object.entries(readDraftBackup(caseId));
  // What the case lacks goes into the backup again, until it is saved.
  deleteDraftBackup(caseId);
  for (const [key, text] of edits) setDraft(key, text ?? undefined);
}

/** Drafts are deleted with their case. */
async function deleteOrphanedBackups(openId: string): Promise<void> {
  const others = listBackedUpCases().filter((id) => id !== openId);
  if (!others.length) return;
  const saved = await engine.listCases();
  for (const id of others) if (!saved.some((other) => other.id === id)) deleteDraftBackup(id);
}

void loadDrafts();

/** Like `useState`, for a field that shows `initial` until something else is typed. */
export function useDraft(key: string, initial = ''): [text: string, setText: (text: string) => void] {
  const text = useDrafts(({ drafts }) => drafts[key] ?? initial);
  return [text, (typed) => setDraft(key, typed === initial ? undefined : typed)];
}

/** A chain's id changes when it gains an earlier step, so its drafts are kept by whichever step had them first. */
export function findItemDraftKey(drafts: Drafts, field: string, { nodes }: InboxItemView): string {
  const keys = nodes.flatMap(({ id, state }) => (state === 'recovered' ? [] : getItemDraftKey(field, id)));
  return keys.find((key) => key in drafts) ?? keys[0];
}

export const hasDeviceDrafts = (name: string): boolean =>
  listDeviceDraftKeys(name).some((key) => key in useDrafts.getState().drafts);

export function dropDrafts(keys: string[]): void {
  for (const key of keys) setDraft(key);
}

/** The removal is not backed up: if the page is left before the submission is saved, the draft is all that remains of it. */
export function dropSubmittedDraft(key: string): void {
  const { caseId, drafts } = useDrafts.getState();
  if (!(key in drafts)) return;
  setDraft(key);
  backUpDraft(caseId, key, undefined);
}

/** Removes these drafts once their form has been taken, but for those that were typed into meanwhile. Says whether it was. */
export async function dropDraftsAfter(submission: Promise<boolean>, keys: string[]): Promise<boolean> {
  const submitted = useDrafts.getState().drafts;
  const isDone = await submission;
  if (isDone) for (const key of keys) if (useDrafts.getState().drafts[key] === submitted[key]) dropSubmittedDraft(key);
  return isDone;
}
