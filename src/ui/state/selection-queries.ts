// What the selection points at, for components and for commands.
import { useShallow } from 'zustand/shallow';
import type { InboxFilter, InboxItemSummary, QueryResult, InboxItemView } from '../../worker/api';
import { queryEngine, useEngineQuery } from './engine';
import { usePreferences } from './preferences';
import { useSelection, type Selection } from './selection';

const getInboxFilter = ({ show, period, limit }: Selection): Omit<InboxFilter, 'by'> => ({ show, period, limit });
export const listInboxRows = (inbox?: QueryResult<'inbox'>): InboxItemSummary[] =>
  inbox ? [...inbox.chains, ...inbox.lone] : [];

export function useInbox(): QueryResult<'inbox'> | undefined {
  const by = usePreferences(({ name }) => name);
  return useEngineQuery('inbox', [{ ...useSelection(useShallow(getInboxFilter)), by }]).data;
}

/** The selected chain or lone alert, or the first in the inbox if there is none or it has gone. */
export function useSelectedItem(): InboxItemView | undefined {
  const first = listInboxRows(useInbox()).at(0)?.id;
  const chosenId = useSelection(({ itemId }) => itemId);
  const chosen = useEngineQuery('inboxItem', chosenId === undefined ? undefined : [chosenId]).data;
  const fallback = useEngineQuery('inboxItem', first === undefined || chosen ? undefined : [first]).data;
  return chosen ?? fallback ?? undefined;
}

export const fetchInbox = (): Promise<QueryResult<'inbox'>> =>
  queryEngine('inbox', { ...getInboxFilter(useSelection.getState()), by: usePreferences.getState().name });

export const fetchInboxRows = async (): Promise<InboxItemSummary[]> => listInboxRows(await fetchInbox());

export async function fetchSelectedItem(): Promise<InboxItemView | undefined> {
  const { itemId } = useSelection.getState();
  const chosen = itemId === undefined ? null : await queryEngine('inboxItem', itemId);
  const first = chosen ? undefined : (await fetchInboxRows()).at(0);
  return chosen ?? (first && (await queryEngine('inboxItem', first.id))) ?? undefined;
}

/** The entity whose page is shown. */
export function useEntity(): QueryResult<'entity'> | undefined {
  const pivot = useSelection((selection) => (selection.view === 'Entity' ? selection.pivot : undefined));
  return useEngineQuery('entity', pivot && [pivot]).data;
}
