// What the selection points at, for components and for commands.
import { useShallow } from 'zustand/shallow';
import type { InboxFilter, InboxItem, QueryResult, StoryView } from '../../worker/api';
import { ask, useAnswer } from './engine';
import { usePreferences } from './preferences';
import { useSelection, type Selection } from './selection';

const filterOf = ({ show, period, limit }: Selection): Omit<InboxFilter, 'by'> => ({ show, period, limit });
const itemsOf = (inbox?: QueryResult<'inbox'>): InboxItem[] => (inbox ? [...inbox.chains, ...inbox.lone] : []);

export function useInbox(): QueryResult<'inbox'> | undefined {
  const by = usePreferences(({ name }) => name);
  return useAnswer('inbox', [{ ...useSelection(useShallow(filterOf)), by }]).data;
}

/** The selected chain or lone alert, or the first in the inbox if there is none or it has gone. */
export function useStory(): StoryView | undefined {
  const first = itemsOf(useInbox()).at(0)?.id;
  const chosenId = useSelection(({ story }) => story);
  const chosen = useAnswer('story', chosenId === undefined ? undefined : [chosenId]).data;
  const fallback = useAnswer('story', first === undefined || chosen ? undefined : [first]).data;
  return chosen ?? fallback ?? undefined;
}

export const currentInbox = (): Promise<QueryResult<'inbox'>> =>
  ask('inbox', { ...filterOf(useSelection.getState()), by: usePreferences.getState().name });

export const currentItems = async (): Promise<InboxItem[]> => itemsOf(await currentInbox());

export async function currentStory(): Promise<StoryView | undefined> {
  const { story } = useSelection.getState();
  const chosen = story === undefined ? null : await ask('story', story);
  const first = chosen ? undefined : (await currentItems()).at(0);
  return chosen ?? (first && (await ask('story', first.id))) ?? undefined;
}

/** The entity whose page is shown. */
export function useEntity(): QueryResult<'entity'> | undefined {
  const pivot = useSelection((selection) => (selection.view === 'Entity' ? selection.pivot : undefined));
  return useAnswer('entity', pivot && [pivot]).data;
}
