import { useQuery } from '@tanstack/react-query';

/** Loads code on demand. Unlike `lazy`, it is shown as soon as it is there: Suspense would hold it back for 300 ms. */
export function useModule<T>(name: string, load: () => Promise<T>, enabled = true): T | undefined {
  return useQuery({ queryKey: ['code', name], queryFn: load, enabled, gcTime: Infinity, staleTime: 'static', retry: 2 })
    .data;
}
