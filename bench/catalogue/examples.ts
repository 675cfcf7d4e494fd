// What the catalogue's classifier learns from.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { csvParse, group, tsvParse } from 'd3';
import { TACTIC_LABELS, type TacticLabel } from '../../src/catalog/classifier/model';
import { parseTactic } from '../../src/catalog/tactics';

export interface CatalogueExample {
  name: string;
  labels: TacticLabel[];
}

/** The classifier's label for a tactic's name or id. The two industrial tactics have none. */
export function findClassifierLabel(text: string): TacticLabel | undefined {
  const tactic = parseTactic(text) ?? text;
  return TACTIC_LABELS.find((label) => label === (tactic === 'defense-impairment' ? 'stealth' : tactic));
}

const parseLabels = (list: string): TacticLabel[] =>
  list.split(/[;, ]+/).flatMap((text) => findClassifierLabel(text) ?? []);

/** Rule names with their authors' tactics, by rule set. */
export function readRuleSets(corpus: string): Map<string, CatalogueExample[]> {
  const rows = csvParse(readFileSync(join(corpus, 'data/signatures.csv'), 'utf8'));
  const rules = rows.map(({ signature, tactics, from }) => ({ name: signature, labels: parseLabels(tactics), from }));
  return group(rules, ({ from }) => from);
}

export function readTechniques(corpus: string): CatalogueExample[] {
  return tsvParse(readFileSync(join(corpus, 'reference/attack/techniques.tsv'), 'utf8'))
    .filter(({ domain }) => domain === 'enterprise-attack')
    .map(({ name, tactics }) => ({ name, labels: parseLabels(tactics) }));
}

/** Every phrase that a pattern such as `{user,group} {added,created}` stands for. */
function expand(pattern: string): string[] {
  const choice = /\{([^}]*)\}/.exec(pattern);
  return choice ? choice[1].split(',').flatMap((word) => expand(pattern.replace(choice[0], word))) : [pattern];
}

/** Our own phrases. A line `[labels]` starts a section, and `|` or a line break parts its phrases. */
export function readPhrases(file: string): CatalogueExample[] {
  const text = readFileSync(new URL(file, import.meta.url), 'utf8').replace(/^#.*/gm, '');
  return [...text.matchAll(/^\[(.+)\]$([^[]*)/gm)].flatMap(([, labels, phrases]) =>
    phrases
      .trim()
      .split(/\s*[|\n]\s*/)
      .flatMap(expand)
      .map((name) => ({ name, labels: parseLabels(labels) })),
  );
}
