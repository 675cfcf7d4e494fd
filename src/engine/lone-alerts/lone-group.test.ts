import { expect, test } from 'vitest';
import { memoizeByMembers } from './lone-group';

test('what is kept for a row outlasts a verdict, but not a live update that makes its burst grow', () => {
  const findEnd = memoizeByMembers(({ bursts }, { members }) => ({ end: bursts.end[members[0]] }));
  const bursts = { end: Float64Array.of(1) };
  const group = { members: [0] };
  expect(findEnd({ bursts }, group)).toBe(findEnd({ bursts }, { ...group }));
  bursts.end[0] = 2;
  expect(findEnd({ bursts: { ...bursts } }, group)).toEqual({ end: 2 });
});
