import { expect, test } from 'vitest';
import { applyRuleDrafts, toRuleDrafts } from './rule-drafts';

const backup = { on: 'field', name: 'command line is', test: 'starts', value: 'backup /all' };
const account = { on: 'entity', name: 'account', test: 'is', value: 'ana' };
const keeps = { threat: true, source: true, target: false };
const offered = { keeps, start: 0, end: Date.UTC(2026, 3, 1), conditions: [account] };
const window = { ...offered, start: Date.UTC(2026, 2, 2, 10, 30), end: Date.UTC(2026, 2, 2, 12) };

test.each([
  [offered, window],
  [window, offered],
  [offered, { ...offered, keeps: { threat: true, source: false, target: true } }],
  [offered, { ...offered, conditions: [] }],
  [offered, { ...offered, conditions: [backup, account, { ...backup, value: '' }] }],
  [offered, { ...window, conditions: Array.from({ length: 12 }, (_, i) => ({ ...backup, value: `${i}` })) }],
])('what was typed into a rule comes back (%#)', (before, typed) => {
  expect(applyRuleDrafts(toRuleDrafts('a', typed, before), 'a', before)).toEqual(typed);
});

test('an untouched form leaves no draft, and takes none of another rule', () => {
  expect(toRuleDrafts('a', offered, offered)).toEqual({});
  expect(applyRuleDrafts(toRuleDrafts('ab', { ...window, conditions: [backup] }, offered), 'a', offered)).toEqual(
    offered,
  );
});

test('a box that two merged copies disagree on is ticked, so that the rule greys less', () => {
  expect(applyRuleDrafts({ 'rule a Only this target': 'no / yes' }, 'a', offered).keeps.target).toBe(true);
});

test('drafts that cannot be read leave the form as it was offered', () => {
  expect(applyRuleDrafts({ 'rule a': 'A note', 'rule a Until': 'soon', 'rule a what': 'x' }, 'a', offered)).toEqual(
    offered,
  );
});
