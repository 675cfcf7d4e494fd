import { explainGreying } from '../analysis/explain/node';
import { formatReasons } from '../analysis/explain/sentences';
import { warnOfHistory } from '../analysis/explain/warnings';
import { isGreyed } from '../analysis/grey';
import type { Step } from '../analysis/link/step';
import { stepOrder } from '../analysis/link/step';
import type { Chain } from '../analysis/rank';
import { EXPORTERS } from '../export';
import { csvLine } from '../export/csv-line';
import type { Dossier, Evidence, Exporter, FiledNode } from '../export/exporter';
import { RAISED, type Story } from '../model/chain';
import { clockFor } from '../model/clock';
import { InputError } from '../model/errors';
import { LEVELS } from '../model/matrix';
import { isAffirmed } from '../model/response';
import { quoted } from '../model/words';
import { compareText } from '../table/order';
import { distinct } from '../table/sets';
import { buildAudit, scopeOf, type Scope } from './audit';
import { dissolvedChains } from './judgements/judged-chains';
import { judgementIn } from './judgements/verdicts';
import { findInCase } from './memory/in-case';
import { asGroup } from './lone-alerts/groups';
import type { Picture } from './picture';
import { inPieces } from './pieces';
import { summariesOf, warnings } from './queries/overview';
import { findPseudonyms, redactCase } from './redaction';
import { buildIncident } from './response/incident';
import { explain, explainedNodeOf, nodeOf, observedBursts, storyOf } from './views';

/** Chains further down the list are exported without their devices at risk. */
const FULLY_TOLD = 50;

export const EXPORT_FORMATS = EXPORTERS.map(({ write: _, ...format }) => format);

export interface ExportOptions {
  /** Chains or lone alerts, by id. */
  stories?: readonly string[];
  redact?: boolean;
  /** Site time. Without it, that is the zone in which the files were read, if they have one and the same. */
  zone?: string;
}

/** An export as pieces of about a megabyte. */
export async function exportCase(
  original: Picture,
  format: string,
  options: ExportOptions = {},
): Promise<Iterable<string>> {
  const { stories = [], redact = false, zone = findSiteZone(original) } = options;
  const exporter = EXPORTERS.find(({ id }) => id === format);
  if (!exporter)
    throw new InputError(`${quoted(format)} is not a format; use ${EXPORTERS.map(({ id }) => id).join(', ')}`);
  const picture = redact ? redactCase(original) : original;
  const named = stories.map((id) => findStory(picture, original, id));
  const chains = chosenChains(picture, exporter, distinct(named));
  const scope = chains && (stories.length || exporter.takes === 'top') ? scopeOf(picture, chains) : undefined;
  const audit = await buildAudit(picture, scope);
  const dossier: Dossier = {
    ...describeContents(picture, chains, scope),
    name: picture.document.name,
    sites: picture.analysis.directory.sites.filter(Boolean),
    clock: clockFor(zone),
    isRedacted: redact,
    // Redacted entries say nothing that the nodes and measures do not.
    audit: redact ? { ...audit, inForce: [] } : audit,
  };
  return inPieces(exporter.write(dossier));
}

/** What each pseudonym of the redacted exports stands for, as CSV. */
export function exportRedactionKey(picture: Picture): Iterable<string> {
  // Sites and files get their pseudonyms with the redacted case.
  redactCase(picture);
  return inPieces([['pseudonym', 'original'], ...findPseudonyms(picture).listKey()].map(csvLine));
}

function findSiteZone({ sources }: Picture): string {
  const zones = distinct(sources.flatMap(({ options }) => options.zone ?? []));
  return zones.length === 1 ? zones[0] : 'UTC';
}

/** Takes the ids of the case, and those of its redacted copy. They differ, since an id holds a hash of names. */
function findStory(picture: Picture, original: Picture, id: string): Chain {
  const found = picture.storyCalled(id);
  if (found) return found;
  const chain = original.storyCalled(id) ?? unknown(id);
  const ownId = original.storyIdOf(chain);
  const lead = chain.steps.find((step) => ownId.includes(original.idOf(step))) ?? unknown(id);
  return picture.storyCalled(ownId.replace(original.idOf(lead), picture.idOf(lead))) ?? unknown(id);
}

/** A row of lone alerts has no links, so where a chain must be connected, each of them is a chain of one. */
const splitGroup = (picture: Picture, chain: Chain): Chain[] =>
  asGroup(chain) ? chain.steps.map(({ burst }) => picture.storyWith(burst)) : [chain];

/** Nothing means the whole case. */
function chosenChains(picture: Picture, { takes, single, label }: Exporter, named: Chain[]): Chain[] | undefined {
  if (single && named.length > 1) throw new InputError(`${label} holds one chain; choose one`);
  const byScore = (a: Chain, b: Chain): number => b.score - a.score;
  if (named.length)
    return (takes === 'everything' ? named.flatMap((chain) => splitGroup(picture, chain)) : named).sort(byScore);
  const { chains } = picture.analysis;
  if (takes === 'everything') return undefined;
  if (takes === 'top') {
    if (!chains.length) throw new InputError(`there is no chain to export as ${label}`);
    return chains.slice(0, 1);
  }
  const isVouchedFor = (chain: Chain): boolean =>
    observedBursts(chain).some((burst) => isAffirmedBurst(picture, burst));
  return [
    ...chains.filter((chain, rank) => rank === 0 || chain.score >= RAISED || isVouchedFor(chain)),
    ...dissolvedChains(picture).filter(isVouchedFor),
  ].sort(byScore);
}

/** Also one that has gained alerts since. */
function isAffirmedBurst({ verdicts }: Picture, burst: number): boolean {
  const latest = verdicts.latestIn(burst);
  return isAffirmed({ judgement: latest && judgementIn(latest.entry) });
}

function unknown(id: string): never {
  throw new InputError(`there is no chain ${quoted(id)}`);
}

function describeContents(picture: Picture, chosen: Chain[] | undefined, scope?: Scope) {
  const { analysis } = picture;
  const chains = chosen ?? analysis.chains;
  const storyIds = new Map(chains.map((chain) => [chain, picture.storyIdOf(chain)]));
  const filed = (step: Step): FiledNode => {
    const chain = picture.chainOf(step);
    const node =
      !chain && !step.recovery && isGreyed(analysis.greyReasons[step.burst])
        ? Object.assign(nodeOf(picture, step), explain(analysis, step, explainGreying(analysis, step.burst)))
        : explainedNodeOf(picture, step);
    // Assigned, not spread: this runs for every burst.
    return Object.assign(node, {
      chain: chain && storyIds.get(chain),
      evidence: step.recovery ? [] : evidenceOf(picture, step.burst),
    });
  };
  const tell = (chain: Chain, rank: number): Story => storyOf(picture, chain, rank >= FULLY_TOLD);
  return {
    sources: summariesOf(picture),
    isWhole: !chosen,
    warnings: chosen ? formatReasons(analysis, warnOfHistory(analysis)) : warnings(picture),
    *stories() {
      for (const [rank, chain] of chains.entries()) yield tell(chain, rank);
    },
    *incidents() {
      for (const [rank, chain] of chains.entries()) yield buildIncident(picture, chain, tell(chain, rank));
    },
    *loneAlerts() {
      if (scope) return;
      const told = new Set(chains.flatMap(observedBursts));
      for (const burst of picture.verdicts.bursts.toSorted((a, b) => a - b))
        if (!told.has(burst) && isAffirmedBurst(picture, burst)) yield explainedNodeOf(picture, picture.stepAt(burst));
    },
    *nodes() {
      if (!chosen) for (const step of burstsInOrder(picture)) yield filed(step);
      for (const { steps } of chains) for (const step of steps) if (chosen || step.recovery) yield filed(step);
    },
    matrix: matrixOf(picture, scope),
  };
}

function matrixOf({ analysis }: Picture, scope?: Scope): Dossier['matrix'] {
  const { threats, matrix } = analysis;
  const { hasThreat, hasColumn } = findInCase(analysis);
  const rows = [...threats.keys()]
    .filter((threat) => scope?.threats.has(threats[threat].name) ?? hasThreat(threat))
    .sort((a, b) => compareText(threats[a].name, threats[b].name));
  const isPool = (column: number): number => Number(!matrix.columns[column].devices.length);
  // Sorted by the names that are shown, or the order of pseudonyms would tell of the real ones.
  const columns = [...matrix.columns.keys()]
    .filter((column) => scope?.devices.has(matrix.columns[column].name) ?? hasColumn(column))
    .sort((a, b) => isPool(a) - isPool(b) || compareText(matrix.columns[a].name, matrix.columns[b].name));
  const cellsOf = (values: Float32Array | Uint8Array, row: number): number[] =>
    columns.map((column) => values[rows[row] * matrix.columns.length + column]);
  return {
    threats: rows.map((threat) => threats[threat].name),
    devices: columns.map((column) => matrix.columns[column].name),
    grades: (row) => cellsOf(matrix.grades, row).map((grade) => Math.round(grade * 1e4) / 1e4),
    levels: (row) => cellsOf(matrix.levels, row).map((level) => LEVELS[level]),
  };
}

/** Bursts that start together are put in an order that does not depend on the order of the rows. */
function* burstsInOrder(picture: Picture): Generator<Step> {
  const { bursts, directory } = picture.analysis;
  const order = stepOrder(directory);
  for (let next = 0; next < bursts.count;) {
    const together = [picture.stepAt(next++)];
    while (bursts.start[next] === together[0].start) together.push(picture.stepAt(next++));
    yield* together.sort(order);
  }
}

function evidenceOf(picture: Picture, burst: number): Evidence[] {
  const evidence: Evidence[] = [];
  for (const alert of picture.alertsOf(burst)) {
    const { file, row } = picture.locate(alert);
    if (evidence.at(-1)?.source !== file.name) evidence.push({ source: file.name, records: [] });
    evidence[evidence.length - 1].records.push(file.table.columns.record[row]);
  }
  return evidence;
}
