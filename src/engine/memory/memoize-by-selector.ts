import { memoize } from '../../table/groups';
import type { CaseSnapshot } from '../case-snapshot';

/** Computes something from a snapshot once for as long as one part of it stays the same. */
export function memoizeBySelector<T>(
  select: (snapshot: CaseSnapshot) => object,
  compute: (snapshot: CaseSnapshot) => T,
): (snapshot: CaseSnapshot) => T {
  const slots = memoize((_: object): { value?: T } => ({}));
  return (snapshot) => (slots(select(snapshot)).value ??= compute(snapshot));
}
