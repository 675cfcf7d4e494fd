// Edits to a twin are entries of the journal. Its file stays as it came, so that each of them can be undone.
import { NIL, v5 as hashText } from 'uuid';
import type { Detector } from '../../detectors/detector';
import { writeDetector } from '../../detectors/file';
import { findMethod } from '../../detectors/methods';
import { applyEdit, checkEdit, describeEdit } from '../../detectors/twin/edits';
import { InputError } from '../../model/errors';
import { entriesOf, type Entry } from '../../model/triage';
import type { TwinEdit } from '../../model/twin';
import { oncePer } from '../../table/groups';
import type { Picture } from '../picture';
import { Unchanged } from '../unchanged';
import { called, detectorsIn, type DetectorSource } from './pairs';

/** By content, so that its edits still find it in another copy of the case, or after it is removed and added again. */
const fingerprint = oncePer((detector: Detector): string =>
  hashText(JSON.stringify([detector.training, findMethod(detector).present(detector).twin]), NIL),
);

const listEdits = ({ entries }: Picture, detector: Detector): TwinEdit[] =>
  entriesOf(entries, 'twin').flatMap(({ action }) => (action.twin === fingerprint(detector) ? action.edit : []));

/** A detector with the edits that are in force. */
export const editDetector = (picture: Picture, { detector }: DetectorSource): Detector =>
  findMethod(detector).edit?.(detector, listEdits(picture, detector)) ?? detector;

/** The names of the detectors whose edits differ between two states of a case. */
export function listEdited(before: Picture, now: Picture): string[] {
  return detectorsIn(now.sources)
    .filter(({ detector }) => JSON.stringify(listEdits(before, detector)) !== JSON.stringify(listEdits(now, detector)))
    .map(({ file }) => file.name);
}

export const exportDetector = (picture: Picture, name: string): Promise<Blob> =>
  writeDetector(editDetector(picture, called(detectorsIn(picture.sources), name)));

export function describeTwinEdit(picture: Picture, name: string, edit: TwinEdit): Pick<Entry, 'action' | 'summary'> {
  const source = called(detectorsIn(picture.sources), name);
  const { learned } = editDetector(picture, source);
  if (learned.kind !== 'twin') throw new InputError(`${name} is no twin.`);
  checkEdit(learned, edit);
  if (JSON.stringify(applyEdit(learned, edit).knowledge) === JSON.stringify(learned.knowledge))
    throw new Unchanged('That changes nothing in the twin.');
  return {
    action: { type: 'twin', twin: fingerprint(source.detector), edit },
    summary: `In the twin ${name}, ${describeEdit(edit)}`,
  };
}
