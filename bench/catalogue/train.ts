// Prints the catalogue's held-out figures, then fits its classifier on everything and writes the weights.
import { writeFileSync } from 'node:fs';
import { format } from 'd3';
import * as prettier from 'prettier';
import { fitModel } from './fit';
import { readAllExamples, scoreHeldOut } from './score';

const corpus = process.env.GREYCHAIN_CORPUS;
if (!corpus) throw new Error('Set GREYCHAIN_CORPUS to the folder that holds data/signatures.csv and reference/attack.');

const share = format('.1%');
for (const { ruleSet, right, wrong } of scoreHeldOut(corpus))
  console.log(`${ruleSet}, held out: ${share(right)} right, ${share(wrong)} wrong`);

const examples = readAllExamples(corpus);
const json = await prettier.format(JSON.stringify(fitModel(examples)), { parser: 'json', printWidth: 120 });
writeFileSync(new URL('../../src/catalog/classifier/weights.json', import.meta.url), json);
console.log(`Fitted on ${examples.length} examples. The weights take ${Math.round(json.length / 1000)} kB.`);
