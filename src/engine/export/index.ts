import { explainGreying } from '../../analysis/explain/node';
import { formatReasons } from '../../analysis/explain/sentences';
import { listHistoryWarnings } from '../../analysis/explain/warnings';
import { isGreyed } from '../../analysis/grey';
import type { Step } from '../../analysis/link/step';
import { createStepComparator } from '../../analysis/link/step';
import type { Chain } from '../../analysis/rank';
import { EXPORTERS } from '../../export';
import { formatCsvLine } from '../../export/csv-line';
import type { ExportInput, ExportedEvidence, Exporter, ExportedNode } from '../../export/exporter';
import { RAISED_SCORE, type InboxItem } from '../../model/chain';
import { getClock } from '../../model/clock';
import { InputError } from '../../model/errors';
import { LEVELS } from '../../model/matrix';
import { isAffirmed } from '../../model/response';
import { quoteText } from '../../model/format';
import { compareText } from '../../table/order';
import { distinct } from '../../table/sets';
import { buildAudit, computeChainScope, type ChainScope } from './audit';
import { listDissolvedChains } from '../judgements/judged-chains';
import { toJudgement } from '../judgements/verdict-index';
import { getCaseMembership } from '../memory/case-membership';
import { getLoneGroup } from '../lone-alerts/groups';
import type { CaseSnapshot } from '../case-snapshot';
import { joinIntoChunks } from './text-chunks';
import { listSourceSummaries, listCaseWarnings } from '../queries/overview';
import { getPseudonyms, redactCase } from '../redaction';
import { buildIncident } from '../response/incident';
import {
  buildNodeExplanation,
  buildExplainedNode,
  buildNodeView,
  listObservedBursts,
  buildInboxItem,
} from '../queries/views';

/** Chains further down the list are exported without their devices at risk. */
const MAX_CHAINS_WITH_RISKS = 50;

export const EXPORT_FORMATS = EXPORTERS.map(({ write: _, ...format }) => format);

export interface ExportOptions {
  /** Chains or lone alerts, by id. */
  items?: readonly string[];
  redact?: boolean;
  /** Site time. Without it, that is the zone in which the files were read, if they have one and the same. */
  zone?: string;
}

/** An export as pieces of about a megabyte. */
export async function exportCase(
  original: CaseSnapshot,
  format: string,
  options: ExportOptions = {},
): Promise<Iterable<string>> {
  const { items = [], redact = false, zone = findSiteZone(original) } = options;
  const exporter = EXPORTERS.find(({ id }) => id === format);
  if (!exporter)
    throw new InputError(`${quoteText(format)} is not a format; use ${EXPORTERS.map(({ id }) => id).join(', ')}`);
  const snapshot = redact ? redactCase(original) : original;
  const named = items.map((id) => findInboxItem(snapshot, original, id));
  const chains = selectChains(snapshot, exporter, distinct(named));
  const scope = chains && (items.length || exporter.takes === 'top') ? computeChainScope(snapshot, chains) : undefined;
  const audit = await buildAudit(snapshot, scope);
  const dossier: ExportInput = {
    ...describeContents(snapshot, chains, scope),
    name: snapshot.document.name,
    sites: snapshot.analysis.directory.sites.filter(Boolean),
    clock: getClock(zone),
    isRedacted: redact,
    // Redacted entries say nothing that the nodes and measures do not.
    audit: redact ? { ...audit, inForce: [] } : audit,
  };
  return joinIntoChunks(exporter.write(dossier));
}

/** What each pseudonym of the redacted exports stands for, as CSV. */
export function exportRedactionKey(snapshot: CaseSnapshot): Iterable<string> {
  // Sites and files get their pseudonyms with the redacted case.
  redactCase(snapshot);
  return joinIntoChunks([['pseudonym', 'original'], ...getPseudonyms(snapshot).listKey()].map(formatCsvLine));
}

function findSiteZone({ sources }: CaseSnapshot): string {
  const zones = distinct(sources.flatMap(({ options }) => options.zone ?? []));
  return zones.length === 1 ? zones[0] : 'UTC';
}

/** Takes the ids of the case, and those of its redacted copy. They differ, since an id holds a hash of names. */
function findInboxItem(snapshot: CaseSnapshot, original: CaseSnapshot, id: string): Chain {
  const found = snapshot.findItemById(id);
  if (found) return found;
  const chain = original.findItemById(id) ?? throwUnknownChain(id);
  const ownId = original.getItemId(chain);
  const lead = chain.steps.find((step) => ownId.includes(original.getStepId(step))) ?? throwUnknownChain(id);
  return (
    snapshot.findItemById(ownId.replace(original.getStepId(lead), snapshot.getStepId(lead))) ?? throwUnknownChain(id)
  );
}

/** A row of lone alerts has no links, so where a chain must be connected, each of them is a chain of one. */
const splitGroup = (snapshot: CaseSnapshot, chain: Chain): Chain[] =>
  getLoneGroup(chain) ? chain.steps.map(({ burst }) => snapshot.getItemForBurst(burst)) : [chain];

/** Nothing means the whole case. */
function selectChains(snapshot: CaseSnapshot, { takes, single, label }: Exporter, named: Chain[]): Chain[] | undefined {
  if (single && named.length > 1) throw new InputError(`${label} holds one chain; choose one`);
  const byScore = (a: Chain, b: Chain): number => b.score - a.score;
  if (named.length)
    return (takes === 'everything' ? named.flatMap((chain) => splitGroup(snapshot, chain)) : named).sort(byScore);
  const { chains } = snapshot.analysis;
  if (takes === 'everything') return undefined;
  if (takes === 'top') {
    if (!chains.length) throw new InputError(`there is no chain to export as ${label}`);
    return chains.slice(0, 1);
  }
  const hasAffirmedBurst = (chain: Chain): boolean =>
    listObservedBursts(chain).some((burst) => isAffirmedBurst(snapshot, burst));
  return [
    ...chains.filter((chain, rank) => rank === 0 || chain.score >= RAISED_SCORE || hasAffirmedBurst(chain)),
    ...listDissolvedChains(snapshot).filter(hasAffirmedBurst),
  ].sort(byScore);
}

/** Also one that has gained alerts since. */
function isAffirmedBurst({ verdicts }: CaseSnapshot, burst: number): boolean {
  const latest = verdicts.getLatestForBurst(burst);
  return isAffirmed({ judgement: latest && toJudgement(latest.entry) });
}

function throwUnknownChain(id: string): never {
  throw new InputError(`there is no chain ${quoteText(id)}`);
}

function describeContents(snapshot: CaseSnapshot, chosen: Chain[] | undefined, scope?: ChainScope) {
  const { analysis } = snapshot;
  const chains = chosen ?? analysis.chains;
  const itemIds = new Map(chains.map((chain) => [chain, snapshot.getItemId(chain)]));
  const toExportNode = (step: Step): ExportedNode => {
    const chain = snapshot.findChainByStep(step);
    const node =
      !chain && !step.recovery && isGreyed(analysis.greyReasons[step.burst])
        ? Object.assign(
            buildNodeView(snapshot, step),
            buildNodeExplanation(analysis, step, explainGreying(analysis, step.burst)),
          )
        : buildExplainedNode(snapshot, step);
    // Assigned, not spread: this runs for every burst.
    return Object.assign(node, {
      chain: chain && itemIds.get(chain),
      evidence: step.recovery ? [] : listEvidence(snapshot, step.burst),
    });
  };
  const describeChain = (chain: Chain, rank: number): InboxItem =>
    buildInboxItem(snapshot, chain, rank >= MAX_CHAINS_WITH_RISKS);
  return {
    sources: listSourceSummaries(snapshot),
    isWhole: !chosen,
    warnings: chosen ? formatReasons(analysis, listHistoryWarnings(analysis)) : listCaseWarnings(snapshot),
    *items() {
      for (const [rank, chain] of chains.entries()) yield describeChain(chain, rank);
    },
    *incidents() {
      for (const [rank, chain] of chains.entries()) yield buildIncident(snapshot, chain, describeChain(chain, rank));
    },
    *loneAlerts() {
      if (scope) return;
      const exportedBursts = new Set(chains.flatMap(listObservedBursts));
      for (const burst of snapshot.verdicts.bursts.toSorted((a, b) => a - b))
        if (!exportedBursts.has(burst) && isAffirmedBurst(snapshot, burst))
          yield buildExplainedNode(snapshot, snapshot.getStep(burst));
    },
    *nodes() {
      if (!chosen) for (const step of iterateBurstsInOrder(snapshot)) yield toExportNode(step);
      for (const { steps } of chains) for (const step of steps) if (chosen || step.recovery) yield toExportNode(step);
    },
    matrix: buildExportMatrix(snapshot, scope),
  };
}

function buildExportMatrix({ analysis }: CaseSnapshot, scope?: ChainScope): ExportInput['matrix'] {
  const { threats, matrix } = analysis;
  const { hasThreat, hasColumn } = getCaseMembership(analysis);
  const rows = [...threats.keys()]
    .filter((threat) => scope?.threats.has(threats[threat].name) ?? hasThreat(threat))
    .sort((a, b) => compareText(threats[a].name, threats[b].name));
  const isPool = (column: number): number => Number(!matrix.columns[column].devices.length);
  // Sorted by the names that are shown, or the order of pseudonyms would tell of the real ones.
  const columns = [...matrix.columns.keys()]
    .filter((column) => scope?.devices.has(matrix.columns[column].name) ?? hasColumn(column))
    .sort((a, b) => isPool(a) - isPool(b) || compareText(matrix.columns[a].name, matrix.columns[b].name));
  const listRowCells = (values: Float32Array | Uint8Array, row: number): number[] =>
    columns.map((column) => values[rows[row] * matrix.columns.length + column]);
  return {
    threats: rows.map((threat) => threats[threat].name),
    devices: columns.map((column) => matrix.columns[column].name),
    grades: (row) => listRowCells(matrix.grades, row).map((grade) => Math.round(grade * 1e4) / 1e4),
    levels: (row) => listRowCells(matrix.levels, row).map((level) => LEVELS[level]),
  };
}

/** Bursts that start together are put in an order that does not depend on the order of the rows. */
function* iterateBurstsInOrder(snapshot: CaseSnapshot): Generator<Step> {
  const { bursts, directory } = snapshot.analysis;
  const order = createStepComparator(directory);
  for (let next = 0; next < bursts.count;) {
    const together = [snapshot.getStep(next++)];
    while (bursts.start[next] === together[0].start) together.push(snapshot.getStep(next++));
    yield* together.sort(order);
  }
}

function listEvidence(snapshot: CaseSnapshot, burst: number): ExportedEvidence[] {
  const evidence: ExportedEvidence[] = [];
  for (const alert of snapshot.getBurstAlerts(burst)) {
    const { file, row } = snapshot.locateAlert(alert);
    if (evidence.at(-1)?.source !== file.name) evidence.push({ source: file.name, records: [] });
    evidence[evidence.length - 1].records.push(file.table.columns.record[row]);
  }
  return evidence;
}
