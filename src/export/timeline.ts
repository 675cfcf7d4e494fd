// A chain's steps folded into a table that is short enough to read.
import { SEVERITIES } from '../model/alerts';
import type { ExplainedNode, Judgement } from '../model/chain';
import { mergePeriods, type Period } from '../model/time';
import { shortenNames } from '../model/short-names';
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
  /** It is more than routine events and anomalies. */
  hasTactic: boolean;
  /** It is listed only because its actor is marked as compromised. */
  isRoutine: boolean;
  /** The highest, as its place in `SEVERITIES`. */
  severity: number;
  ids: string[];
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
function groupIntoRows(nodes: ExplainedNode[], maxRows: number): ExplainedNode[][] {
  let groups: ExplainedNode[][] = [];
  for (const getKey of GROUPING_KEYS) {
    const keyed = groupBy(nodes, (node) => JSON.stringify([getKey(node), node.state === 'recovered', node.judgement]));
    groups = [...keyed.values()];
    if (groups.length <= maxRows) break;
  }
  return groups;
}

/** Routine steps get the rows that are left, so that they do not blur the order of the attack. */
export function foldTimeline(nodes: readonly ExplainedNode[], maxRows: number): TimelineRow[] {
  const shorten = shortenNames(nodes.flatMap(({ source, target }) => [source ?? target, target]));
  const attack = nodes.filter(({ isRoutine }) => !isRoutine);
  const routine = nodes.filter(({ isRoutine }) => isRoutine);
  const attackRows = groupIntoRows(attack, maxRows);
  return [...attackRows, ...groupIntoRows(routine, maxRows - attackRows.length)]
    .map((group) => toRow(group, shorten))
    .sort((a, b) => getRowTime(a) - getRowTime(b) || Number(b.isInferred) - Number(a.isInferred));
}

/** An inferred step is dated by the end of its window, as in the chain's picture: by then it must have happened. */
export const getRowTime = ({ isInferred, start, end }: TimelineRow): number => (isInferred ? end : start);

function describeWhere(nodes: ExplainedNode[], shorten: (name: string) => string): string {
  const listNames = (names: string[]): string => formatList(distinct(names).map(shorten));
  const sources = nodes.flatMap(({ source }) => source ?? []);
  const targets = nodes.filter(({ source }) => source !== null).map(({ target }) => target);
  const hosts = nodes.filter(({ source }) => source === null).map(({ target }) => target);
  // "From a and b to b and a" would say less.
  const reached = new Set(targets);
  const isMutual = sources.length > 0 && sources.every((source) => reached.has(source));
  if (isMutual) return `among ${listNames([...hosts, ...sources, ...targets])}`;
  return [
    hosts.length > 0 && `on ${listNames(hosts)}`,
    sources.length > 0 && `from ${listNames(sources)} to ${listNames(targets)}`,
  ]
    .filter(Boolean)
    .join(', and ');
}

function toRow(nodes: ExplainedNode[], shorten: (name: string) => string): TimelineRow {
  const kinds = distinct(nodes.map(describeKind));
  const sum = (count: (node: ExplainedNode) => number): number => nodes.reduce((all, node) => all + count(node), 0);
  return {
    ...mergePeriods(nodes),
    what: kinds.length > 1 ? 'Other alerts' : kinds[0],
    signatures: distinct(nodes.map(({ threat }) => threat)),
    where: describeWhere(nodes, shorten),
    alerts: sum(({ alerts }) => alerts),
    isInferred: nodes[0].state === 'recovered',
    hasTactic: nodes.some(({ tactic }) => tactic),
    isRoutine: nodes[0].isRoutine ?? false,
    severity: nodes.reduce((highest, { severity }) => Math.max(highest, SEVERITIES.indexOf(severity)), 0),
    ids: nodes.map(({ id }) => id),
    judgement: nodes[0].judgement,
    unjudged: sum(({ partlyJudged }) => partlyJudged?.open ?? 0),
  };
}

/** How many alerts a row has, and their verdict. */
export function describeEvidence({ isInferred, isRoutine, alerts, judgement, unjudged }: TimelineRow): string {
  if (isInferred) return INFERRED_LABEL;
  const verdict = judgement ? `, judged: ${VERDICTS[judgement.verdict].toLowerCase()}` : '';
  return `${formatCount(alerts, 'alert')}${isRoutine ? ', rated as routine' : ''}${verdict}${unjudged ? `, ${unjudged} not judged` : ''}`;
}
