// The chains, nodes and matrix of an export, each built only when its exporter reads it.
import { formatReasons } from '../../analysis/explain/sentences';
import { listHistoryWarnings } from '../../analysis/explain/warnings';
import type { Chain } from '../../analysis/rank';
import type { ExportInput, NodeTemplate } from '../../export/exporter';
import type { InboxItem } from '../../model/chain';
import { LEVELS } from '../../model/matrix';
import { compareText } from '../../table/order';
import type { CaseSnapshot } from '../case-snapshot';
import { getCaseMembership } from '../memory/case-membership';
import { listSourceSummaries, listCaseWarnings } from '../queries/overview';
import { buildInboxItem, listObservedBursts } from '../queries/items';
import { buildExplainedNode } from '../queries/nodes';
import { buildIncident } from '../response/incident';
import type { ChainScope } from './audit';
import { formatNodes } from './nodes';
import { isAffirmedBurst } from './selection';

/** Chains further down the list are exported without their devices at risk. */
const MAX_CHAINS_WITH_RISKS = 50;

/** Without `chosen` it is the whole case. */
export function describeContents(snapshot: CaseSnapshot, chosen: Chain[] | undefined, scope?: ChainScope) {
  const { analysis } = snapshot;
  const chains = chosen ?? analysis.chains;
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
    formatNodes: (template: NodeTemplate) => formatNodes(snapshot, template, chosen),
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
  // Sorted by the names that are shown, or the order of pseudonyms would give away that of the real names.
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
