import { test as base } from '@playwright/test';
import { OPENSEARCH_ADVICE, startOpenSearch } from './cluster';

export const skipWithoutOpenSearch = () => base.skip(!process.env.GREYCHAIN_OPENSEARCH, OPENSEARCH_ADVICE);

/** One cluster for all tests, since it takes a while to start. */
export const test = base.extend<object, { cluster: Awaited<ReturnType<typeof startOpenSearch>> }>({
  cluster: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const cluster = await startOpenSearch();
      await use(cluster);
      await cluster.stop();
    },
    { scope: 'worker', timeout: 240_000 },
  ],
});
