// `npm run fit`: fits the model's weights on the simulator and the corpus, and again without each fold of the corpus.
import { writeFileSync } from 'node:fs';
import { tools } from '../../src/testing/engine';
import {
  analyseCase,
  CORPUS_CASES,
  foldOf,
  FOLDS,
  listCaseFolders,
  parseCase,
  readCase,
  type AnalysedCase,
} from '../cases';
import { FITTED_SEEDS, simulateCase } from '../simulator';
import { fitWeights, nameWeights } from './fit';

if (!CORPUS_CASES) {
  console.error('Set GREYCHAIN_CORPUS. docs/evaluation.md says what it must hold.');
  process.exit(2);
}

function write(path: string, value: unknown): void {
  writeFileSync(new URL(path, import.meta.url), `${JSON.stringify(value, null, 2)}\n`);
}

const cases: AnalysedCase[] = [];
for (const folder of listCaseFolders(CORPUS_CASES))
  cases.push(await analyseCase(await parseCase(readCase(folder)), tools));
for (let seed = 0; seed < FITTED_SEEDS; seed++)
  cases.push(await analyseCase(await parseCase(simulateCase(seed)), tools));

console.error(`Fitting on ${cases.length} cases`);
write('../../src/analysis/evidence/fitted.json', nameWeights(fitWeights(cases)));
const heldOut = FOLDS.map((fold) => {
  console.error(`Fitting without ${fold}`);
  return [fold, nameWeights(fitWeights(cases.filter((other) => foldOf(other) !== fold)))];
});
write('../held-out-weights.json', Object.fromEntries(heldOut));
