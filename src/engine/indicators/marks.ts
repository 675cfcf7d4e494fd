import type { IndicatorMark } from '../../analysis/input';
import { LIMITS } from '../../model/limits';
import type { IndicatorMatch } from '.';

/** A burst of DNS queries may match thousands of domains. The first few are reason enough. */
export function createIndicatorMarks(matches: IndicatorMatch[]): IndicatorMark[] {
  const counts = new Map<number, number>();
  function hasRoom(burst: number): boolean {
    const count = (counts.get(burst) ?? 0) + 1;
    counts.set(burst, count);
    return count <= LIMITS.burstEntities;
  }
  return matches.map(({ list, value, bursts }) => ({
    bursts: bursts.filter(hasRoom),
    reason: { code: 'indicator', list, value },
  }));
}
