// What the catalogue's classifier learns from.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { csvParse, group, tsvParse } from 'd3';
import { LABELS, type Label } from '../../src/catalog/classifier/model';
import { tacticNamed } from '../../src/catalog/tactics';

export interface Example {
  name: string;
  labels: Label[];
}

/** The classifier's label for a tactic's name or id. The two industrial tactics have none. */
export function labelOf(text: string): Label | undefined {
  const tactic = tacticNamed(text) ?? text;
  return LABELS.find((label) => label === (tactic === 'defense-impairment' ? 'stealth' : tactic));
}

const labelsIn = (list: string): Label[] => list.split(/[;, ]+/).flatMap((text) => labelOf(text) ?? []);

/** Rule names with their authors' tactics, by rule set. */
export function readRuleSets(corpus: string): Map<string, Example[]> {
  const rows = csvParse(readFileSync(join(corpus, 'data/signatures.csv'), 'utf8'));
  const rules = rows.map(({ signature, tactics, from }) => ({ name: signature, labels: labelsIn(tactics), from }));
  return group(rules, ({ from }) => from);
}

export function readTechniques(corpus: string): Example[] {
  return tsvParse(readFileSync(join(corpus, 'reference/attack/techniques.tsv'), 'utf8'))
    .filter(({ domain }) => domain === 'enterprise-attack')
    .map(({ name, tactics }) => ({ name, labels: labelsIn(tactics) }));
}

/** Every phrase that a pattern such as `{user,group} {added,created}` stands for. */
function expand(pattern: string): string[] {
  const choice = /\{([^}]*)\}/.exec(pattern);
  return choice ? choice[1].split(',').flatMap((word) => expand(pattern.replace(choice[0], word))) : [pattern];
}

/** Our own phrases. A line `[labels]` starts a section, and `|` or a line break parts its phrases. */
export function readPhrases(file: string): Example[] {
  const text = readFileSync(new URL(file, import.meta.url), 'utf8').replace(/^#.*/gm, '');
  return [...text.matchAll(/^\[(.+)\]$([^[]*)/gm)].flatMap(([, labels, phrases]) =>
    phrases
      .trim()
      .split(/\s*[|\n]\s*/)
      .flatMap(expand)
      .map((name) => ({ name, labels: labelsIn(labels) })),
  );
}
