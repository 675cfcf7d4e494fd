import { expect, test } from 'vitest';
import {
  getDeviceDraftKey,
  getItemDraftKey,
  getRuleDraftKey,
  getStepNoteKey,
  getTagDraftKey,
  getTwinDraftKey,
  NEW_DEVICE,
  parseDraftKey,
} from './draft-keys';

test.each([
  [getItemDraftKey('note', 'm1-a'), 'step', 'cm1-a', 'Note'],
  [getItemDraftKey('contact', 'm1-a'), 'step', 'cm1-a', 'Contact person'],
  [getStepNoteKey('m1-a'), 'step', 'm1-a', 'Note'],
  [getRuleDraftKey('m1-a'), 'rule', 'm1-a', 'Note'],
  [getRuleDraftKey('m1-a', '0. Field command is'), 'rule', 'm1-a', 'Field command is'],
  [getDeviceDraftKey('pc 1 (north)', 'ports'), 'device', 'pc 1 (north)', 'Open ports'],
  [getDeviceDraftKey(NEW_DEVICE, 'name'), 'device', NEW_DEVICE, 'Name'],
  [getTwinDraftKey('my twin', { name: 'a b' }, 'text'), 'twin', 'my twin', 'Rule'],
  [getTagDraftKey('my twin', 'tank 1', 'low'), 'twin', 'my twin', 'Lowest tank 1'],
  [getItemDraftKey('aware', 'm1-a'), 'step', 'cm1-a', 'Became aware'],
  ['twin name [', 'twin', '', 'Name'],
  ['constructor', 'step', '', 'constructor'],
])('the draft “%s” belongs to the %s “%s”', (key, type, id, label) => {
  expect(parseDraftKey(key)).toEqual({ owner: { type, id }, label });
});
