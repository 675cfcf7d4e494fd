import { oncePer } from '../../table/groups';
import type { Picture } from '../picture';

/** Computes something from a picture once for as long as one part of it stays the same. */
export function oncePerPart<T>(
  getPart: (picture: Picture) => object,
  compute: (picture: Picture) => T,
): (picture: Picture) => T {
  const slots = oncePer((_: object): { value?: T } => ({}));
  return (picture) => (slots(getPart(picture)).value ??= compute(picture));
}
