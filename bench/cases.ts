// Labelled cases, from the corpus or the simulator, and running the analysis on them.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { csvParseRows } from 'd3';
import { completeAnalysis, prepareAnalysis, findChains, type Analysis } from '../src/analysis/analyse';
import { findActors } from '../src/analysis/context';
import { computePriors } from '../src/analysis/evidence/burst';
import type { EvidenceWeights } from '../src/analysis/evidence/features';
import type { FoldedAlerts } from '../src/analysis/fold';
import type { AnalysisInputs, AnalysisTools } from '../src/analysis/input';
import { classifyKind } from '../src/catalog/classify';
import { importFile } from '../src/import/read';
import { addCaseToMemory } from '../src/memory/learn';
import { foldWithMemory } from '../src/memory/recall';
import type { AlertTable } from '../src/model/alerts';
import type { Inventory } from '../src/model/inventory';
import { DEFAULT_MATRIX_SETTINGS } from '../src/model/matrix';
import { EMPTY_MEMORY, type SiteMemory } from '../src/model/memory';
import { noCheckpoint, runAtOnce } from '../src/model/task';

export const FAMILIES = ['public', 'plant', 'site', 'field'] as const;
export type CaseFamily = (typeof FAMILIES)[number] | 'daily' | 'simulated' | 'incidents';

export interface LabelledCase {
  name: string;
  family: CaseFamily;
  alerts: string;
  inventory?: string;
  /** The exports of earlier days, which go through the site's memory. */
  history?: string[];
  /** A row for each record: its burst, its campaign and its step. Both are empty for noise, and the step is `?` if unknown. */
  truth: string[][];
  /** The hops that were removed from the alerts, as `source,target`. */
  hidden: string[];
}

export const UNSCORED = '?';

function getFamily(name: string): CaseFamily {
  if (name.includes('-daily-')) return 'daily';
  return FAMILIES.find((family) => name.startsWith(family)) ?? 'public';
}

/** The families that are left out of the fit together. One generator made the plants and the sites. */
export const FAMILY_FOLDS = ['public', 'plant and site', 'field'] as const;
/** Every other case of the corpus, in order of name. */
export const HALF_FOLDS = ['even', 'odd'] as const;

export function findFamilyFold({ name, family }: Pick<LabelledCase, 'name' | 'family'>): (typeof FAMILY_FOLDS)[number] {
  if (family === 'field') return family;
  // The real day is cut from a public case.
  return /^(?:plant|site)/.test(name) ? 'plant and site' : 'public';
}

export const CORPUS_CASES = process.env.GREYCHAIN_CORPUS && join(process.env.GREYCHAIN_CORPUS, 'scorecard');

/** Every folder with a `truth.csv` below this one, in order of name. */
export function listCaseFolders(root: string): string[] {
  return readdirSync(root, { recursive: true, encoding: 'utf8' })
    .filter((path) => /(?:^|\/)truth\.csv(?:\.gz)?$/.test(path))
    .map((path) => join(root, path, '..'))
    .sort();
}

export function readCase(folder: string): LabelledCase {
  function read(name: string): string | undefined {
    const path = join(folder, `${name}.csv`);
    if (existsSync(`${path}.gz`)) return gunzipSync(readFileSync(`${path}.gz`)).toString();
    return existsSync(path) ? readFileSync(path, 'utf8') : undefined;
  }
  const readRows = (name: string): string[][] => csvParseRows(read(name) ?? '').slice(1);
  const name = basename(folder);
  return {
    name,
    family: getFamily(name),
    alerts: read('alerts') ?? '',
    inventory: read('inventory'),
    history: readdirSync(folder)
      .flatMap((file) => /^history-[^.]+/.exec(file) ?? [])
      .sort()
      .flatMap((day) => read(day) ?? []),
    truth: readRows('truth'),
    hidden: readRows('hidden').map(String),
  };
}

export interface AnalysedCase extends Pick<LabelledCase, 'name' | 'family' | 'hidden'> {
  analysis: Analysis;
  /** The labelled bursts, each with the analysis's burst that holds most of its records. */
  labels: { burst: number; campaign: string; step: string }[];
}

/** A case with its files read. */
export interface ParsedCase extends Omit<LabelledCase, 'alerts' | 'inventory' | 'history'> {
  table: AlertTable;
  history: AlertTable[];
  devices?: Inventory;
}

export async function parseCase({ alerts, inventory, history = [], ...rest }: LabelledCase): Promise<ParsedCase> {
  const { name, truth } = rest;
  const read = (text: string) =>
    importFile({ name, blob: new Blob([`${text.trimEnd()}\n`]), modified: 0 }, {}, [], noCheckpoint);
  const table = (await read(alerts)).alerts;
  if (table?.count !== truth.length) throw new Error(`${name}: ${table?.count} of ${truth.length} records were read`);
  const earlier = await Promise.all(history.map(read));
  return {
    ...rest,
    table,
    history: earlier.flatMap((day) => day.alerts ?? []),
    devices: inventory === undefined ? undefined : (await read(inventory)).inventory,
  };
}

export async function analyseCase(
  { name, family, table, history, devices, truth, hidden }: ParsedCase,
  tools: AnalysisTools,
): Promise<AnalysedCase> {
  let memory: SiteMemory | undefined;
  async function analyseDay(day: AlertTable): Promise<{ folded: FoldedAlerts; analysis: Analysis }> {
    const inventories = devices ? [devices] : [];
    const inputs = { alerts: [{ name, site: '', table: day }], inventories, edits: [], matrixDevices: [] };
    const folded = await foldWithMemory(inputs, memory, tools);
    return { folded, analysis: completeAnalysis(await prepareAnalysis(folded, NO_KNOWLEDGE, tools, noCheckpoint)) };
  }
  for (const day of history) {
    const { folded, analysis } = await analyseDay(day);
    memory = runAtOnce(addCaseToMemory(memory ?? EMPTY_MEMORY, folded, analysis));
  }
  const { folded, analysis } = await analyseDay(table);
  return { name, family, hidden, analysis, labels: matchLabels(folded, truth) };
}

/** Stands in for a catalogue that can read none of the signatures. */
export const classifyAsUnknown: AnalysisTools['classify'] = (signatures) =>
  Promise.resolve(signatures.map(() => classifyKind('unknown')));

const NO_KNOWLEDGE: AnalysisInputs = {
  given: [],
  measured: [],
  corrections: new Map(),
  settings: DEFAULT_MATRIX_SETTINGS,
  marks: [],
};

function matchLabels({ burstByAlert }: FoldedAlerts, truth: string[][]): AnalysedCase['labels'] {
  const votes = new Map<string, { burst: number; lead: number; campaign: string; step: string }>();
  truth.forEach(([id, campaign, step], record) => {
    // A majority vote in one pass, after Boyer and Moore.
    const vote = votes.get(id) ?? { burst: 0, lead: 0, campaign, step };
    if (vote.lead === 0) vote.burst = burstByAlert[record];
    vote.lead += vote.burst === burstByAlert[record] ? 1 : -1;
    votes.set(id, vote);
  });
  return [...votes.values()];
}

/** The same case under other weights, up to its priors. The matrix does not depend on them. */
export function reweigh({ analysis }: AnalysedCase, weights: EvidenceWeights): Analysis {
  const { past, directory, classifications } = analysis;
  const bursts = past?.bursts ?? analysis.bursts;
  const context = { ...analysis, weights, bursts, actors: findActors(bursts, directory, classifications) };
  return { ...context, priors: computePriors(context) };
}

export function reanalyse(analysed: AnalysedCase, weights: EvidenceWeights): AnalysedCase {
  const context = reweigh(analysed, weights);
  return { ...analysed, analysis: { ...context, ...findChains(context) } };
}
