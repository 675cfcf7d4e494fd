import { expect, test, vi } from 'vitest';
import { delayOptimisation } from './tune-compiler';

test.each([
  ['11.3.244.8-node.26', 1],
  ['12.4.254.21-node.22', 0],
])('V8 %s is given %i flags', (version, count) => {
  const setFlags = vi.fn();
  delayOptimisation(version, setFlags);
  expect(setFlags).toHaveBeenCalledTimes(count);
});
