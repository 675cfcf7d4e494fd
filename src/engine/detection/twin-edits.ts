// Edits to a twin are entries of the journal. Its file stays as it came, so that each of them can be undone.
import { NIL, v5 as hashText } from 'uuid';
import type { Detector } from '../../detectors/detector';
import { writeDetector } from '../../detectors/file';
import { findDetectorMethod } from '../../detectors/methods';
import { InputError } from '../../model/errors';
import { filterEntries, type JournalEntry } from '../../model/triage';
import type { TwinEdit } from '../../model/twin';
import { memoize } from '../../table/groups';
import type { CaseSnapshot } from '../case-snapshot';
import { UnchangedError } from '../commands/unchanged-error';
import { requireSourceByName, listDetectorSources, type DetectorSource } from './pairs';

/** By content, so that its edits still find it in another copy of the case, or after it is removed and added again. */
const fingerprintTwin = memoize((detector: Detector): string =>
  hashText(JSON.stringify([detector.training, findDetectorMethod(detector).editor?.getEditablePart(detector)]), NIL),
);

const listEdits = ({ entries }: CaseSnapshot, detector: Detector): TwinEdit[] =>
  filterEntries(entries, 'twin').flatMap(({ action }) =>
    action.twin === fingerprintTwin(detector) ? action.edit : [],
  );

/** A detector with the edits that are in force. */
export const getEditedDetector = (snapshot: CaseSnapshot, { detector }: DetectorSource): Detector =>
  findDetectorMethod(detector).editor?.apply(detector, listEdits(snapshot, detector)) ?? detector;

/** The names of the detectors whose edits differ between two states of a case. */
export function listChangedTwins(before: CaseSnapshot, now: CaseSnapshot): string[] {
  return listDetectorSources(now.sources)
    .filter(({ detector }) => JSON.stringify(listEdits(before, detector)) !== JSON.stringify(listEdits(now, detector)))
    .map(({ file }) => file.name);
}

export const exportDetector = (snapshot: CaseSnapshot, name: string): Promise<Blob> =>
  writeDetector(getEditedDetector(snapshot, requireSourceByName(listDetectorSources(snapshot.sources), name)));

export function describeTwinEdit(
  snapshot: CaseSnapshot,
  name: string,
  edit: TwinEdit,
): Pick<JournalEntry, 'action' | 'summary'> {
  const source = requireSourceByName(listDetectorSources(snapshot.sources), name);
  const detector = getEditedDetector(snapshot, source);
  const { editor } = findDetectorMethod(detector);
  if (!editor) throw new InputError(`${name} is no twin.`);
  editor.check(detector, edit);
  if (fingerprintTwin(editor.apply(detector, [edit])) === fingerprintTwin(detector))
    throw new UnchangedError('That changes nothing in the twin.');
  return {
    action: { type: 'twin', twin: fingerprintTwin(source.detector), edit },
    summary: `In the twin ${name}, ${editor.describe(edit)}`,
  };
}
