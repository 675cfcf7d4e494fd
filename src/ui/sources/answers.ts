// What the analyst says about one file holds for every file with its header: in this case, waiting, and to come.
import { REMEMBERED_OPTIONS, type SourcePreview, type SourceOptions } from '../../model/source';
import { formatList } from '../../model/format';
import type { ImportQuestion } from '../../worker/api';
import { configureSource, notifyError } from '../state/actions';
import { queryEngine } from '../state/engine';
import { notify } from '../state/notices';
import { usePreferences } from '../state/preferences';
import { select, useSelection } from '../state/selection';

type RememberedOption = (typeof REMEMBERED_OPTIONS)[number];

/** A file as it was before the analyst answered. */
interface AnsweredFile {
  name: string;
  preview: SourcePreview;
  options: SourceOptions;
}

const areEqual = (one: unknown, other: unknown): boolean => JSON.stringify(one) === JSON.stringify(other);
const pick = (options: SourceOptions, keys: RememberedOption[]): SourceOptions =>
  Object.fromEntries(keys.map((key) => [key, options[key]]));

function rememberAnswer(header: string, changes: SourceOptions): void {
  const { answers } = usePreferences.getState();
  const answer = { ...answers.find((other) => other.header === header), ...changes, header };
  const others = answers.filter((other) => other.header !== header);
  const isEmpty = REMEMBERED_OPTIONS.every((key) => answer[key] === undefined);
  usePreferences.setState({ answers: isEmpty ? others : [...others, answer] });
}

/** Reads the case's other files again if they shared what has been corrected. Gives their names. */
async function correctFilesWithSameHeader(
  file: AnsweredFile,
  answer: SourceOptions,
  changed: RememberedOption[],
): Promise<string[]> {
  const corrected: string[] = [];
  for (const { name, preview, options } of (await queryEngine('overview')).sources) {
    if (name === file.name || preview.header !== file.preview.header) continue;
    // One tool runs in many zones, so a zone follows only where it was never this file's own.
    const follows = (key: RememberedOption): boolean =>
      areEqual(options[key], file.options[key]) &&
      (key !== 'zone' || (options.inheritsZone === true && options.site === answer.site));
    const keys = changed.filter(follows);
    if (!keys.length) continue;
    const holds = keys.includes('columns') ? answer.holds : options.holds;
    const problem = await configureSource(name, { ...options, ...pick(answer, keys), holds });
    if (problem === undefined) corrected.push(name);
    else notifyError({ message: problem }, `${name} is still read as before`);
  }
  return corrected;
}

/** Answers the same question for the files that wait with it. Gives their names. */
async function answerQuestionsWithSameHeader(
  file: AnsweredFile,
  answer: SourceOptions,
  changed: RememberedOption[],
): Promise<string[]> {
  // Files without a header share one, so the guess must agree too.
  const isAlike = ({ name, preview, doubt }: ImportQuestion): boolean =>
    name !== file.name &&
    doubt !== 'year' &&
    preview.header === file.preview.header &&
    areEqual(preview.columns, file.preview.columns);
  const { questions } = useSelection.getState();
  select({ questions: questions.filter((question) => !isAlike(question)) });
  const answered: string[] = [];
  for (const question of questions.filter(isAlike)) {
    const inheritsZone = changed.includes('zone') || question.options.inheritsZone;
    const options = {
      ...question.options,
      ...pick(answer, changed),
      holds: answer.holds,
      year: answer.year,
      inheritsZone,
    };
    if ((await configureSource(question.name, options)) === undefined) answered.push(question.name);
    else select({ questions: [...useSelection.getState().questions, question] });
  }
  return answered;
}

/** Passes on only what the analyst changed, so that editing a file's site does not bring back its old columns. */
export async function propagateAnswer(file: AnsweredFile, answer: SourceOptions): Promise<void> {
  const changed = REMEMBERED_OPTIONS.filter((key) => !areEqual(answer[key], file.options[key]));
  if (!changed.length) return;
  rememberAnswer(file.preview.header, pick(answer, changed));
  const names = [
    ...(await answerQuestionsWithSameHeader(file, answer, changed)),
    ...(await correctFilesWithSameHeader(file, answer, changed)),
  ];
  if (names.length) notify({ text: `The answer also holds for ${formatList(names)}, with the same header.` });
}
