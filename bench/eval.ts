// `npm run eval -- [FOLDER] [--only PATTERN] [--each] [--without matrix|inventory|catalogue] [--condition NAME] [--renamed] [--daily] [--excerpts] [--floors FILE]`
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { parseArgs } from 'node:util';
import { csvFormatRows, csvParseRows, range } from 'd3';
import { compileWeights } from '../src/analysis/evidence/weights';
import type { AnalysisTools } from '../src/engine/runtime/analysis-tools';
import { gradeEvenly } from '../src/engine/runtime/warm-up';
import { createContentId } from '../src/model/id';
import { toSignatureTemplate } from '../src/model/signature-template';
import { groupBy } from '../src/table/groups';
import { tools } from '../src/testing/engine';
import {
  analyseCase,
  classifyAsUnknown,
  CORPUS_CASES,
  findFamilyFold,
  HALF_FOLDS,
  listCaseFolders,
  parseCase,
  readCase,
  reanalyse,
  type LabelledCase,
  type ParsedCase,
} from './cases';
import { addCondition, CONDITION_NAMES } from './conditions';
import { createExcerpt, cutIntoDays } from './excerpts';
import heldOutWeights from './held-out-weights.json';
import { plantIncidents } from './incidents';
import { printHeader, printScores, scoreCase, summariseScores, type CaseScore } from './score';

const text = { type: 'string' } as const;
const flag = { type: 'boolean' } as const;
const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    only: text,
    without: text,
    condition: text,
    floors: text,
    renamed: flag,
    daily: flag,
    excerpts: flag,
    each: flag,
  },
});

const WITHOUT: Record<string, Partial<AnalysisTools>> = {
  inventory: {},
  catalogue: { classify: classifyAsUnknown },
  matrix: { grade: gradeEvenly },
};

/** Writes every signature in another vendor's style. */
function renameSignatures(alerts: string): string {
  const [header, ...rows] = csvParseRows(alerts);
  const column = header.findIndex((name) => /^(?:alert|rule|event)?[ ._]?name$|signature/i.test(name));
  for (const row of rows)
    row[column] =
      `R${createContentId(toSignatureTemplate(row[column])).replace(/\D/g, '')}_${row[column].replaceAll(' ', '_')}`;
  return csvFormatRows([header, ...rows]);
}

/** A device then goes by its address, and a hop must still be recognised. */
function dropInventory({ inventory = '', hidden, ...rest }: LabelledCase): LabelledCase {
  const addresses = new Map(csvParseRows(inventory).map(([name, address]) => [name, address]));
  return { ...rest, hidden: hidden.map((hop) => hop.replace(/[^,]+/g, (name) => addresses.get(name) ?? name)) };
}

const root = positionals.at(0) ?? CORPUS_CASES;
const all = root ? listCaseFolders(root) : [];
const only = new RegExp(options.only ?? (options.condition ? '^plant' : ''));
const folders = all.filter((folder) => only.test(basename(folder)));
const isUnknown = (name: string | undefined, names: string[]): boolean => name !== undefined && !names.includes(name);
if (
  !folders.length ||
  isUnknown(options.without, Object.keys(WITHOUT)) ||
  isUnknown(options.condition, CONDITION_NAMES)
) {
  console.error('Name a folder of cases, or set GREYCHAIN_CORPUS. docs/evaluation.md has the options.');
  process.exit(2);
}

const WEIGHTS = ['family out', 'half out', 'shipped'] as const;

/** Each with the half of the corpus that it belongs to. */
function* listCases(): Generator<{ labelled: LabelledCase; half: (typeof HALF_FOLDS)[number] }> {
  for (const folder of folders) {
    const labelled = readCase(folder);
    const half = HALF_FOLDS[all.indexOf(folder) % 2];
    yield { labelled: options.condition ? addCondition(labelled, options.condition) : labelled, half };
    const isQuietPlant = labelled.family === 'plant' && labelled.truth.every(([, campaign]) => !campaign);
    if (isQuietPlant && !options.condition)
      for (const incident of plantIncidents(labelled)) yield { labelled: incident, half };
  }
}

const EXCERPT_COUNT = 12;

/** What the options make of a case. Some leave nothing of it. */
async function listVersions(original: LabelledCase): Promise<ParsedCase[]> {
  let labelled = original;
  if (options.renamed)
    labelled = {
      ...labelled,
      alerts: renameSignatures(labelled.alerts),
      history: labelled.history?.map(renameSignatures),
    };
  if (options.without === 'inventory') labelled = dropInventory(labelled);
  const whole = await parseCase(labelled);
  if (options.excerpts) return range(EXCERPT_COUNT).map((seed) => createExcerpt(whole, seed));
  if (!options.daily || whole.history.length) return [whole];
  return [cutIntoDays(whole)].filter(({ history }) => history.length);
}

const results: ({ name: string; family: string } & Record<(typeof WEIGHTS)[number], CaseScore>)[] = [];

async function score(parsed: ParsedCase, half: (typeof HALF_FOLDS)[number]): Promise<void> {
  const own = { ...tools, ...WITHOUT[options.without ?? ''] };
  const analysed = await analyseCase(parsed, own);
  async function scoreWithout(fold: keyof typeof heldOutWeights): Promise<CaseScore> {
    const weights = compileWeights(heldOutWeights[fold]);
    // What the memory holds back depends on the weights.
    return scoreCase(
      parsed.history.length ? await analyseCase(parsed, { ...own, weights }) : reanalyse(analysed, weights),
    );
  }
  results.push({
    name: analysed.name,
    family: analysed.family,
    'family out': await scoreWithout(findFamilyFold(analysed)),
    'half out': await scoreWithout(half),
    shipped: scoreCase(analysed),
  });
}

for (const { labelled, half } of listCases())
  for (const parsed of await listVersions(labelled)) if (parsed.table.count) await score(parsed, half);

type Bounds = Record<keyof ReturnType<typeof summariseScores>, { min?: number; max?: number }>;
type Floors = Partial<Record<string, Partial<Record<string, Bounds>>>>;
const floors = options.floors ? (JSON.parse(readFileSync(options.floors, 'utf8')) as Floors) : {};
for (const weights of WEIGHTS) {
  printHeader(weights);
  for (const [family, members] of groupBy(results, (result) => result.family)) {
    if (options.each) for (const member of members) printScores(`  ${member.name}`, [member[weights]]);
    const scores = members.map((member) => member[weights]);
    printScores(family, scores);
    for (const [measure, figure] of Object.entries(summariseScores(scores))) {
      const { min = -Infinity, max = Infinity } = floors[weights]?.[family]?.[measure as keyof Bounds] ?? {};
      if (!(figure < min || figure > max)) continue;
      console.error(`${weights}: ${family} ${measure} is ${figure.toFixed(3)}, past its bound in ${options.floors}`);
      process.exitCode = 1;
    }
  }
}
