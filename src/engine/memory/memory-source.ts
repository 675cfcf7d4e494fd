// Which memory a case uses. Its source's key says so, and thereby travels with the case.
import { v4 as randomId } from 'uuid';
import { distinct } from '../../table/sets';
import type { Source } from '../sources';

export const findMemorySource = (sources: readonly Source[]): Source | undefined =>
  sources.findLast(({ memory }) => memory);

export const createMemorySourceKey = (memoryId: string): string => `memory_${memoryId}_${randomId()}`;

/** Nothing for a file that the analyst dropped. */
export const findMemoryId = ({ key }: Source): string | undefined => /^memory_(.+)_[^_]+$/.exec(key)?.[1];

export const listNamedSites = (sources: readonly Source[]): string[] =>
  distinct(sources.flatMap(({ alerts, options: { site } }) => (alerts && site ? [site] : []))).sort();
