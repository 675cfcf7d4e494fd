import {
  DEFAULT_RETENTION,
  matchesServedFile,
  type FeedAccess,
  type FeedConfig,
  type ServedFile,
} from '../../model/feed';
import type { SourceOptions } from '../../model/source';
import type { QueryResult } from '../../worker/api';
import { changeCase, loadSample, openCase, startCase, notifyError } from './actions';
import { queryEngine, engine, queryClient, useEngineStatus } from './engine';
import { blockControlUntilDone } from './double-click-guard';
import { usePreferences } from './preferences';
import { fetchSelectedItem } from './selection-queries';
import { select, useSelection } from './selection';

export type FeedView = QueryResult<'overview'>['feeds'][number];

const FOLLOW_KEY_STORAGE_NAME = 'greychain follow key';

export const addFeed = (plan: FeedConfig, access: FeedAccess): Promise<string> =>
  engine.addFeed(plan, access, usePreferences.getState().answers);
export const pauseFeed = (name: string) => changeCase(() => engine.pauseFeed(name));
export const removeFeed = (name: string) => changeCase(() => engine.removeFeed(name));
export const resumeFeed = (name: string, access?: FeedAccess) => changeCase(() => engine.resumeFeed(name, access));

/** Gives the reason if its lines cannot be read that way. */
export async function configureFeed(name: string, options: SourceOptions): Promise<string | undefined> {
  let problem: string | undefined;
  await changeCase(() => engine.configureFeed(name, options).catch((error: Error) => (problem = error.message)));
  return problem;
}

const createPlan = (kind: FeedConfig['kind'], name: string): FeedConfig => ({
  name,
  kind,
  address: name,
  retention: DEFAULT_RETENTION,
  options: {},
});

async function startReplay(): Promise<void> {
  if (await loadSample('replay')) await changeCase(() => addFeed(createPlan('sample', 'sample-stream'), {}));
}

export const replaySample = (): Promise<void> => blockControlUntilDone(startReplay());

const findFollowKey = (): string | undefined => /^#follow=([\w-]+)$/.exec(location.hash)?.[1];

/** The address that `greychain --follow` prints carries its key, which moves from there into this tab alone. */
export function readCommandAccess(): FeedAccess {
  const key = findFollowKey();
  if (key) {
    sessionStorage.setItem(FOLLOW_KEY_STORAGE_NAME, key);
    history.replaceState(null, '', location.pathname);
  }
  const kept = sessionStorage.getItem(FOLLOW_KEY_STORAGE_NAME);
  return kept ? { authorization: `Bearer ${kept}` } : {};
}

const listCommandFeeds = async (): Promise<FeedView[]> =>
  (await queryEngine('overview')).feeds.filter(({ kind }) => kind === 'command');

/** Goes to the case that last followed any of these files, or to a new one. Says whether it got there. */
async function openFollowingCase(files: ServedFile[]): Promise<boolean> {
  const isServed = (address: string): boolean => files.some((file) => matchesServedFile(address, file));
  if ((await listCommandFeeds()).some(({ address }) => isServed(address))) return true;
  const saved = (await engine.listCases()).find(({ followed }) => followed.some(isServed));
  if (!saved) return !(await queryEngine('overview')).changed || startCase(false);
  await openCase(saved.id);
  return (await queryEngine('overview')).id === saved.id;
}

/** Starts the command's files when its address is opened, and again in the case that a reload comes back to. */
export async function followServedFiles(): Promise<void> {
  const isAsked = findFollowKey() !== undefined;
  const access = readCommandAccess();
  if (!access.authorization || !(isAsked || (await listCommandFeeds()).length)) return;
  await changeCase(async () => {
    const files = isAsked ? await engine.listServedFiles(access) : [];
    if (isAsked && !(await openFollowingCase(files))) return;
    const feeds = await listCommandFeeds();
    for (const { name } of feeds) await engine.resumeFeed(name, access);
    for (const file of files)
      if (!feeds.some(({ address }) => matchesServedFile(address, file)))
        await addFeed({ ...createPlan('command', file.name), address: file.path }, access);
  }, 'The command’s files cannot be followed');
}

// Opening the address in a tab that already shows the page does not load it again.
addEventListener('hashchange', () => {
  if (findFollowKey()) void followServedFiles();
});

/** Brings every view up to date, and keeps what is selected selected. */
async function refreshViews(): Promise<void> {
  const before = useSelection.getState();
  const row = before.alert === undefined ? undefined : await queryEngine('sourceRow', before.alert);
  // Else a new chain that outranks the one on screen would take its place. The replayed sample is there to show that.
  const isReplay = (await queryEngine('overview')).feeds.every(({ kind }) => kind === 'sample');
  const shown =
    !isReplay && before.view === 'Triage' && before.itemId === undefined ? await fetchSelectedItem() : undefined;
  // Set directly, here and below: the analyst has not moved, so nothing is let go.
  if (shown && useSelection.getState().itemId === undefined) useSelection.setState({ itemId: shown.id });
  await queryClient.invalidateQueries({ predicate: ({ queryKey }) => queryKey[0] !== 'remote' });

  const { nodeId, alert } = useSelection.getState();
  // A late alert moves its step's start, and so its id. An alert's number moves when older ones expire.
  const [step, rowNow] = await Promise.all([
    nodeId && queryEngine('node', nodeId),
    alert !== undefined && queryEngine('sourceRow', alert),
  ]);
  if (nodeId && useSelection.getState().nodeId === nodeId)
    useSelection.setState({ nodeId: step ? step.id : undefined });
  if (row && alert === before.alert && String(rowNow && rowNow.fields) !== String(row.fields))
    select({ alert: undefined });
}

let refreshing: Promise<void> | undefined;
let shownRevision = 0;

/** One refresh at a time, so that quick news cannot keep cancelling the answers to the last. */
function refreshIfStale(): void {
  const { revision } = useEngineStatus.getState();
  if (refreshing || revision === shownRevision) return;
  shownRevision = revision;
  refreshing = refreshViews()
    .catch(notifyError)
    .finally(() => {
      refreshing = undefined;
      refreshIfStale();
    });
}

useEngineStatus.subscribe(refreshIfStale);
