import { unpackModel, type Model } from '../../src/catalog/classifier/model';
import { meaningWith } from '../../src/catalog/classification';
import { labelOf, readPhrases, readRuleSets, readTechniques, type Example } from './examples';
import { fitModel } from './fit';

export interface Score {
  right: number;
  wrong: number;
}

/** The shares of rules that the whole catalogue, from the name alone, gives one of their tactics and another one. */
export function scoreRules(model: Model, rules: Example[]): Score {
  const verdicts = rules.flatMap(({ name, labels }) => {
    const { tactic } = meaningWith(model, { name, attack: [], classes: [] });
    return tactic ? [labels.some((label) => label === labelOf(tactic))] : [];
  });
  const right = verdicts.filter(Boolean).length;
  return { right: right / rules.length, wrong: (verdicts.length - right) / rules.length };
}

/** What every model learns from, whichever rule sets it is given. */
export const readCommonExamples = (corpus: string): Example[] => [
  ...readTechniques(corpus),
  ...readPhrases('tactics.txt'),
  ...readPhrases('routine.txt'),
];

export const readAllExamples = (corpus: string): Example[] => [
  ...[...readRuleSets(corpus).values()].flat(),
  ...readCommonExamples(corpus),
];

/** Each rule set's score under a model that never saw it. */
export function scoreHeldOut(corpus: string): (Score & { ruleSet: string })[] {
  const ruleSets = [...readRuleSets(corpus)];
  const common = readCommonExamples(corpus);
  return ruleSets.map(([ruleSet, rules]) => {
    const others = ruleSets.flatMap(([other, examples]) => (other === ruleSet ? [] : examples));
    return { ruleSet, ...scoreRules(unpackModel(fitModel([...others, ...common])), rules) };
  });
}
