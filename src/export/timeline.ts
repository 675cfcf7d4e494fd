// A chain's steps folded into a table that is short enough to read.
import type { ExplainedNode, Judgement } from '../model/chain';
import { mergePeriods, type Period } from '../model/time';
import { VERDICTS } from '../model/triage';
import { formatCount, formatList } from '../model/format';
import { groupBy } from '../table/groups';
import { distinct } from '../table/sets';
import { INFERRED_LABEL } from './exporter';

export interface TimelineRow extends Period {
  /** The kind of threat in the catalogue's words, else the signature. */
  what: string;
  signatures: string[];
  where: string;
  alerts: number;
  isInferred: boolean;
  judgement?: Judgement;
  /** How many alerts have come since a verdict on the others. */
  unjudged: number;
}

const describeKind = ({ kind, threat }: ExplainedNode): string => kind ?? threat;

/** What the steps of one row have in common, from the finest grouping to the coarsest. */
const GROUPING_KEYS: ((node: ExplainedNode) => unknown[])[] = [
  ({ id }) => [id],
  ({ threat, source, target }) => [threat, source, target],
  (node) => [describeKind(node), node.source, node.target],
  (node) => [describeKind(node), node.source ?? node.target],
  (node) => [describeKind(node)],
  ({ kind }) => [kind],
];

/** Steps with different verdicts, or inferred and observed ones, never share a row. */
export function foldTimeline(nodes: readonly ExplainedNode[], maxRows: number): TimelineRow[] {
  let groups: ExplainedNode[][] = [];
  for (const getKey of GROUPING_KEYS) {
    const keyed = groupBy(nodes, (node) => JSON.stringify([getKey(node), node.state === 'recovered', node.judgement]));
    groups = [...keyed.values()];
    if (groups.length <= maxRows) break;
  }
  return groups.map(toRow).sort((a, b) => getRowTime(a) - getRowTime(b) || Number(b.isInferred) - Number(a.isInferred));
}

/** An inferred step is dated by the end of its window, as in the chain's picture: by then it must have happened. */
export const getRowTime = ({ isInferred, start, end }: TimelineRow): number => (isInferred ? end : start);

function toRow(nodes: ExplainedNode[]): TimelineRow {
  const kinds = distinct(nodes.map(describeKind));
  const sources = distinct(nodes.flatMap(({ source }) => source ?? []));
  const targets = formatList(distinct(nodes.map(({ target }) => target)));
  const sum = (count: (node: ExplainedNode) => number): number => nodes.reduce((all, node) => all + count(node), 0);
  return {
    ...mergePeriods(nodes),
    what: kinds.length > 1 ? 'Other alerts' : kinds[0],
    signatures: distinct(nodes.map(({ threat }) => threat)),
    where: sources.length ? `from ${formatList(sources)} to ${targets}` : `on ${targets}`,
    alerts: sum(({ alerts }) => alerts),
    isInferred: nodes[0].state === 'recovered',
    judgement: nodes[0].judgement,
    unjudged: sum(({ partlyJudged }) => partlyJudged?.open ?? 0),
  };
}

/** How many alerts a row has, and their verdict. */
export function describeEvidence({ isInferred, alerts, judgement, unjudged }: TimelineRow): string {
  if (isInferred) return INFERRED_LABEL;
  const verdict = judgement ? `, judged: ${VERDICTS[judgement.verdict].toLowerCase()}` : '';
  return `${formatCount(alerts, 'alert')}${verdict}${unjudged ? `, ${unjudged} not judged` : ''}`;
}
