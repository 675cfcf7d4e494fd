import { groupBy } from '../table/groups';
import { distinct } from '../table/sets';
import { FAN_FROM } from './constants';

/** Those that, with the others of their key, go to many targets. */
export const keepFans = <T>(items: T[], getKey: (item: T) => string, getTarget: (item: T) => number): T[] =>
  [...groupBy(items, getKey).values()].filter((same) => distinct(same.map(getTarget)).length >= FAN_FROM).flat();
