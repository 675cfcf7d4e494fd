import { DEFAULT_RETENTION, type Access, type FeedPlan } from '../../model/feed';
import type { SourceOptions } from '../../model/source';
import type { QueryResult } from '../../worker/api';
import { change, loadSample, tell } from './actions';
import { ask, engine, queryClient, useStatus } from './engine';
import { holdTrigger } from './once';
import { usePreferences } from './preferences';
import { currentStory } from './reading';
import { select, useSelection } from './selection';

export type FeedView = QueryResult<'overview'>['feeds'][number];

const KEY = 'greychain follow key';

export const addFeed = (plan: FeedPlan, access: Access): Promise<string> =>
  engine.addFeed(plan, access, usePreferences.getState().answers);
export const pauseFeed = (name: string) => change(() => engine.pauseFeed(name));
export const removeFeed = (name: string) => change(() => engine.removeFeed(name));
export const resumeFeed = (name: string, access?: Access) => change(() => engine.resumeFeed(name, access));

/** Gives the reason if its lines cannot be read that way. */
export async function configureFeed(name: string, options: SourceOptions): Promise<string | undefined> {
  let problem: string | undefined;
  await change(() => engine.configureFeed(name, options).catch((error: Error) => (problem = error.message)));
  return problem;
}

const planFor = (kind: FeedPlan['kind'], name: string): FeedPlan => ({
  name,
  kind,
  address: name,
  retention: DEFAULT_RETENTION,
  options: {},
});

async function startReplay(): Promise<void> {
  if (await loadSample('replay')) await change(() => addFeed(planFor('sample', 'sample-stream'), {}));
}

export const replaySample = (): Promise<void> => holdTrigger(startReplay());

/** The address that `greychain --follow` prints carries its key, which moves from there into this tab alone. */
export function commandAccess(): Access {
  const key = /^#follow=([\w-]+)$/.exec(location.hash)?.[1];
  if (key) sessionStorage.setItem(KEY, key);
  if (key) history.replaceState(null, '', location.pathname);
  const kept = sessionStorage.getItem(KEY);
  return kept ? { authorization: `Bearer ${kept}` } : {};
}

/** Starts the command's files when its address is opened, and again in the case that a reload comes back to. */
export async function followCommand(): Promise<void> {
  const isAsked = location.hash.startsWith('#follow=');
  const access = commandAccess();
  const { feeds } = await ask('overview');
  const own = feeds.filter(({ kind }) => kind === 'command');
  if (!access.authorization || !(isAsked || own.length)) return;
  await change(async () => {
    for (const { name } of own) await engine.resumeFeed(name, access);
    for (const file of isAsked ? await engine.servedFiles(access.authorization ?? '') : [])
      if (!own.some(({ address }) => address === file)) await addFeed(planFor('command', file), access);
  }, 'The command’s files cannot be followed');
}

/** Brings every view up to date, and keeps what is selected selected. */
async function refresh(): Promise<void> {
  const before = useSelection.getState();
  const row = before.alert === undefined ? undefined : await ask('sourceRow', before.alert);
  // Else a new chain that outranks the one on screen would take its place. The replayed sample is there to show that.
  const isReplay = (await ask('overview')).feeds.every(({ kind }) => kind === 'sample');
  const shown = !isReplay && before.view === 'Triage' && before.story === undefined ? await currentStory() : undefined;
  // Set directly, here and below: the analyst has not moved, so nothing is let go.
  if (shown && useSelection.getState().story === undefined) useSelection.setState({ story: shown.id });
  await queryClient.invalidateQueries({ predicate: ({ queryKey }) => queryKey[0] !== 'remote' });

  const { node, alert } = useSelection.getState();
  // A late alert moves its step's start, and so its id. An alert's number moves when older ones expire.
  const [step, rowNow] = await Promise.all([node && ask('node', node), alert !== undefined && ask('sourceRow', alert)]);
  if (node && useSelection.getState().node === node) useSelection.setState({ node: step ? step.id : undefined });
  if (row && alert === before.alert && String(rowNow && rowNow.fields) !== String(row.fields))
    select({ alert: undefined });
}

let refreshing: Promise<void> | undefined;
let shownRevision = 0;

/** One refresh at a time, so that quick news cannot keep cancelling the answers to the last. */
function catchUp(): void {
  const { revision } = useStatus.getState();
  if (refreshing || revision === shownRevision) return;
  shownRevision = revision;
  refreshing = refresh()
    .catch(tell)
    .finally(() => ((refreshing = undefined), catchUp()));
}

useStatus.subscribe(catchUp);
