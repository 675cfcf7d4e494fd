import { keepPreviousData, QueryClient, useQuery, type UseQueryResult } from '@tanstack/react-query';
import { proxy, wrap } from 'comlink';
import { create } from 'zustand';
import type { Engine, QueryArguments, QueryName, QueryResult, Status } from '../../worker/api';

export const engine = wrap<Engine>(new Worker(new URL('../../worker/engine.ts', import.meta.url), { type: 'module' }));

// An answer holds until the case changes, and none of them needs a network.
export const queryClient = new QueryClient({
  defaultOptions: {
    queries: { staleTime: Infinity, gcTime: 30_000, retry: false, networkMode: 'always', structuralSharing: false },
  },
});

export const useStatus = create<Status>(() => ({
  progress: null,
  training: null,
  feeds: {},
  revision: 0,
  save: { state: 'empty' },
}));
void engine.watch(proxy((status) => useStatus.setState(status)));

const optionsOf = <N extends QueryName>(name: N, args: QueryArguments<N>) => ({
  queryKey: [name, ...args],
  queryFn: () => engine.query(name, args) as Promise<QueryResult<N>>,
});

/** Asks the engine. The last answer stays on screen until the next is there. Without arguments it asks nothing. */
export function useAnswer<N extends QueryName>(
  name: N,
  args: QueryArguments<N> | undefined,
): UseQueryResult<QueryResult<N>> {
  return useQuery({
    ...optionsOf(name, args ?? ([] as unknown as QueryArguments<N>)),
    enabled: args !== undefined,
    placeholderData: args && keepPreviousData,
  });
}

export const ask = <N extends QueryName>(name: N, ...args: QueryArguments<N>): Promise<QueryResult<N>> =>
  queryClient.fetchQuery(optionsOf(name, args));
