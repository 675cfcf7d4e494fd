import { unpackTacticModel, type TacticModel } from '../../src/catalog/classifier/model';
import { classifyWithModel } from '../../src/catalog/classification';
import { findClassifierLabel, readPhrases, readRuleSets, readTechniques, type CatalogueExample } from './examples';
import { fitModel } from './fit';

export interface CatalogueScore {
  right: number;
  wrong: number;
}

/** The shares of rules that the whole catalogue, from the name alone, gives one of their tactics and another one. */
export function scoreRules(model: TacticModel, rules: CatalogueExample[]): CatalogueScore {
  const verdicts = rules.flatMap(({ name, labels }) => {
    const { tactic } = classifyWithModel(model, { name, attack: [], classes: [] });
    return tactic ? [labels.some((label) => label === findClassifierLabel(tactic))] : [];
  });
  const right = verdicts.filter(Boolean).length;
  return { right: right / rules.length, wrong: (verdicts.length - right) / rules.length };
}

/** What every model learns from, whichever rule sets it is given. */
export const readCommonExamples = (corpus: string): CatalogueExample[] => [
  ...readTechniques(corpus),
  ...readPhrases('tactics.txt'),
  ...readPhrases('routine.txt'),
];

export const readAllExamples = (corpus: string): CatalogueExample[] => [
  ...[...readRuleSets(corpus).values()].flat(),
  ...readCommonExamples(corpus),
];

/** Each rule set's score under a model that never saw it. */
export function scoreHeldOut(corpus: string): (CatalogueScore & { ruleSet: string })[] {
  const ruleSets = [...readRuleSets(corpus)];
  const common = readCommonExamples(corpus);
  return ruleSets.map(([ruleSet, rules]) => {
    const others = ruleSets.flatMap(([other, examples]) => (other === ruleSet ? [] : examples));
    return { ruleSet, ...scoreRules(unpackTacticModel(fitModel([...others, ...common])), rules) };
  });
}
