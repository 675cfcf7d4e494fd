import { keepPreviousData, QueryClient, useQuery, type UseQueryResult } from '@tanstack/react-query';
import { proxy } from 'comlink';
import { create } from 'zustand';
import { copyBlob } from '../../model/blobs';
import type { PageCallbacks, QueryArguments, QueryName, QueryResult, EngineStatus } from '../../worker/api';
import { spawnWorker } from '../../worker/spawn';
import { offerMerge } from './merge';
import { notify } from './notices';

export const engine = spawnWorker('engine', () =>
  notify({ text: 'The engine has run into a fault. Reload the page: what was saved is intact.', isProblem: true }),
).remote;

// An answer holds until the case changes, and none of them needs a network.
export const queryClient = new QueryClient({
  defaultOptions: {
    queries: { staleTime: Infinity, gcTime: 30_000, retry: false, networkMode: 'always' },
  },
});

export const useEngineStatus = create<EngineStatus>(() => ({
  progress: null,
  training: null,
  feeds: {},
  revision: 0,
  save: { state: 'empty' },
}));
void engine.connect(
  proxy({
    report: (status) => useEngineStatus.setState(status),
    warn: (text) => notify({ text, isProblem: true }),
    confirm: (question) => confirm(question),
    offerMerge,
    copyBlob,
  } satisfies PageCallbacks),
);

const createQueryOptions = <N extends QueryName>(name: N, args: QueryArguments<N>) => ({
  queryKey: [name, ...args],
  queryFn: () => engine.query(name, args) as Promise<QueryResult<N>>,
});

/** Asks the engine. The last answer stays on screen until the next is there. Without arguments it asks nothing. */
export function useEngineQuery<N extends QueryName>(
  name: N,
  args: QueryArguments<N> | undefined,
): UseQueryResult<QueryResult<N>> {
  return useQuery({
    ...createQueryOptions(name, args ?? ([] as unknown as QueryArguments<N>)),
    enabled: args !== undefined,
    placeholderData: args && keepPreviousData,
  });
}

/** Asks ahead. A failure is reported when the answer is needed. */
export const prefetchQuery = <N extends QueryName>(name: N, ...args: QueryArguments<N>): void =>
  void queryClient.prefetchQuery(createQueryOptions(name, args));

export const queryEngine = <N extends QueryName>(name: N, ...args: QueryArguments<N>): Promise<QueryResult<N>> =>
  queryClient.fetchQuery(createQueryOptions(name, args));
