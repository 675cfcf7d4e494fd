import { isGreyed } from '../../analysis/grey';
import type { Chain } from '../../analysis/rank';
import { SEVERITIES, type Severity } from '../../model/alerts';
import type { TriageStatus } from '../../model/chain';
import { overlaps, type Period } from '../../model/time';
import { formatCount, formatNumber } from '../../model/format';
import { memoize } from '../../table/groups';
import { getJudgedChain, listDissolvedChains } from '../judgements/judged-chains';
import { getLoneGroupId, listLoneGroups } from '../lone-alerts/groups';
import { memoizeByMembers, type LoneGroup } from '../lone-alerts/lone-group';
import {
  getGroupPeriod,
  listGroupThreats,
  formatGroupEnds,
  formatGroupSize,
  formatLoneGroupTitle,
} from '../lone-alerts/descriptions';
import { countNearbyBursts } from '../lone-alerts/nearby';
import type { CaseSnapshot } from '../case-snapshot';
import { listObservedBursts, getChainPeriod, getItemTitle } from './items';
import { computeTriageStatus } from './triage-status';

export interface InboxFilter {
  show: 'open' | 'new' | 'mine' | 'escalated' | 'closed' | 'all';
  /** The analyst's name. */
  by: string;
  period?: Period;
  /** For each of the two lists. */
  limit: number;
}

export interface InboxItemSummary extends TriageStatus, Period {
  id: string;
  title: string;
  /** A chain's size, or the ends of lone alerts. */
  detail: string;
  /** Only a chain has one. */
  score?: number;
  /** The highest among lone alerts. */
  severity?: Severity;
  /** The signature of lone alerts, if they have only one. */
  threat?: string;
  /** The same for a row of lone alerts and for the row of those that a verdict leaves behind. */
  groupKey?: number;
  isNew: boolean;
}

/** A chain or a group of lone alerts, before it is put into words. */
export interface InboxRow {
  subject: Chain | LoneGroup;
  bursts: readonly number[];
  /** The filters that it passes. */
  passes: Record<InboxFilter['show'], boolean>;
  describe(): InboxItemSummary;
}

type InboxLabels = Omit<InboxItemSummary, keyof TriageStatus | 'isNew'>;

function labelChain(snapshot: CaseSnapshot, chain: Chain): InboxLabels {
  const recovered = chain.steps.length - listObservedBursts(chain).length;
  const routine = chain.steps.filter(({ isRoutine }) => isRoutine).length;
  const nearby = countNearbyBursts(snapshot, chain);
  const parts = [formatCount(chain.steps.length, 'step')];
  if (recovered) parts.push(`${recovered} recovered`);
  if (routine) parts.push(`${formatNumber(routine)} routine`);
  if (chain.earlier) parts.push(`${chain.earlier.steps.length} earlier`);
  if (nearby) parts.push(`${nearby} nearby`);
  if (getJudgedChain(chain)) parts.push('as judged');
  return {
    id: snapshot.getItemId(chain),
    title: getItemTitle(snapshot, chain),
    score: chain.score,
    detail: parts.join(', '),
    ...getChainPeriod(chain),
  };
}

const describeMembers = memoizeByMembers((analysis, group) => {
  const title = formatLoneGroupTitle(analysis, group);
  return {
    title,
    ends: formatGroupEnds(analysis, group),
    severity: SEVERITIES[Math.max(...group.members.map((burst) => analysis.bursts.severity[burst]))],
    threat: listGroupThreats(analysis, group).length === 1 ? title : undefined,
    ...getGroupPeriod(analysis, group),
  };
});

function labelGroup(snapshot: CaseSnapshot, group: LoneGroup): InboxLabels {
  const { ends, ...labels } = describeMembers(snapshot.analysis, group);
  return {
    ...labels,
    id: getLoneGroupId(snapshot, group),
    detail: group.total === 1 ? ends : `${ends} · ${formatGroupSize(group)}`,
    groupKey: group.groupKey.id,
  };
}

const toSet = memoize((ids: string[]) => new Set(ids));

/** Every row, whatever its status, the best first. */
export function listInboxRows(
  snapshot: CaseSnapshot,
  by: string,
  period?: Period,
): Record<'chains' | 'lone', InboxRow[]> {
  const { analysis, verdicts } = snapshot;
  const seen = toSet(snapshot.document.seen.find((reader) => reader.by === by)?.nodes ?? []);
  const isNew = (bursts: readonly number[]): boolean =>
    !seen.size || bursts.some((burst) => !seen.has(snapshot.getStepId(snapshot.getStep(burst))));

  // A group's members share their verdict, so only owners and counts of new alerts need them all.
  const hasOwners = snapshot.entries.some(({ action }) => action.type === 'assign');
  const isPartlyJudged = (burst: number): boolean => verdicts.countJudgedAlerts(burst) > 0 && !verdicts.isClosed(burst);

  function toRow(subject: Chain | LoneGroup): InboxRow {
    const isChain = 'steps' in subject;
    const bursts = isChain ? listObservedBursts(subject) : subject.members;
    // What is listed only for having been judged is never open work.
    const isListedOnlyAsJudged = isChain ? !!getJudgedChain(subject) : isGreyed(analysis.greyReasons[bursts[0]]);
    const label = (): InboxLabels => (isChain ? labelChain(snapshot, subject) : labelGroup(snapshot, subject));
    const triageStatus = computeTriageStatus(
      snapshot,
      isChain || hasOwners || isPartlyJudged(bursts[0]) ? bursts : [bursts[0]],
    );
    const { status, judgement } = triageStatus;
    // An escalation that gains alerts needs a look again, and is still in progress.
    const escalated = status === 'escalated' || (status === 'reopened' && judgement?.verdict === 'escalated');
    const open = !isListedOnlyAsJudged && (status === 'open' || status === 'reopened');
    const mine = (open || escalated) && triageStatus.owner === by;
    return {
      subject,
      bursts,
      passes: { open, new: open && isNew(bursts), mine, escalated, closed: !open && !escalated, all: true },
      describe: () => ({ ...label(), ...triageStatus, isNew: isNew(bursts) }),
    };
  }
  const chains = [...analysis.chains, ...listDissolvedChains(snapshot)]
    .filter((chain) => !period || overlaps(period, getChainPeriod(chain)))
    .sort((a, b) => b.score - a.score);
  return { chains: chains.map(toRow), lone: listLoneGroups(snapshot, period).map(toRow) };
}

export function countInboxRows(rows: InboxRow[]): Record<InboxFilter['show'], number> {
  const count = (show: InboxFilter['show']): number => rows.filter(({ passes }) => passes[show]).length;
  return {
    open: count('open'),
    new: count('new'),
    mine: count('mine'),
    escalated: count('escalated'),
    closed: count('closed'),
    all: rows.length,
  };
}

export function queryInbox(snapshot: CaseSnapshot, { show, by, period, limit }: InboxFilter) {
  const rows = listInboxRows(snapshot, by, period);
  const chains = rows.chains.filter(({ passes }) => passes[show]);
  const lone = rows.lone.filter(({ passes }) => passes[show]);
  return {
    period,
    chains: chains.slice(0, limit).map((row) => row.describe()),
    lone: lone.slice(0, limit).map((row) => row.describe()),
    /** How many of each list pass the filter, and how many there are. */
    totals: {
      chains: { passing: chains.length, all: rows.chains.length },
      lone: { passing: lone.length, all: rows.lone.length },
    },
    counts: countInboxRows([...rows.chains, ...rows.lone]),
  };
}
