// `npm run fit`: fits the model's weights on the simulator and the corpus, and again without each fold of the corpus.
import { writeFileSync } from 'node:fs';
import { compileWeights, type NamedWeights } from '../../src/analysis/evidence/weights';
import { tools } from '../../src/testing/engine';
import {
  analyseCase,
  classifyAsUnknown,
  CORPUS_CASES,
  FAMILY_FOLDS,
  findFamilyFold,
  HALF_FOLDS,
  listCaseFolders,
  parseCase,
  readCase,
} from '../cases';
import { listFittedCases } from '../simulator';
import { fitWeights, FOR_HOPS, toNamedWeights, type FitCase } from './fit';
import { canVary, createVariant } from './variants';

if (!CORPUS_CASES) {
  console.error('Set GREYCHAIN_CORPUS. docs/evaluation.md says what it must hold.');
  process.exit(2);
}

function write(path: string, value: unknown): void {
  writeFileSync(new URL(path, import.meta.url), `${JSON.stringify(value, null, 2)}\n`);
}

/** With these nothing is unusual, so that no earlier fit shapes this one through the site's memory. */
const unfitted = {
  ...tools,
  weights: compileWeights({ burst: { base: -20 }, link: {}, hop: {}, chain: {} }),
};

/** A case and its variants are left out together. */
const corpus: (FitCase & { folds: string[] })[] = [];
for (const [place, folder] of listCaseFolders(CORPUS_CASES).entries()) {
  const parsed = await parseCase(readCase(folder));
  const versions = [await analyseCase(parsed, unfitted)];
  for (let seed = 0; canVary(parsed) && seed < FOR_HOPS.replays; seed++)
    versions.push(await analyseCase(createVariant(parsed, versions[0], seed), unfitted));
  const unreadable = await analyseCase(parsed, { ...unfitted, classify: classifyAsUnknown });
  corpus.push({ folds: [findFamilyFold(parsed), HALF_FOLDS[place % 2]], versions, unreadable });
}
const simulated: FitCase[] = [];
for (const labelled of listFittedCases())
  simulated.push({ versions: [await analyseCase(await parseCase(labelled), unfitted)] });

function fitWithout(fold = ''): NamedWeights {
  console.error(fold ? `Fitting without ${fold}` : 'Fitting on all cases');
  const kept = corpus.filter(({ folds }) => !folds.includes(fold));
  return toNamedWeights(fitWeights([...kept, ...simulated]));
}

write('../../src/analysis/evidence/fitted.json', fitWithout());
const heldOut = [...FAMILY_FOLDS, ...HALF_FOLDS].map((fold) => [fold, fitWithout(fold)]);
write('../held-out-weights.json', Object.fromEntries(heldOut));
