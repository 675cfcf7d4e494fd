import { isGreyed } from '../../analysis/grey';
import type { Chain } from '../../analysis/rank';
import { SEVERITIES, type Severity } from '../../model/alerts';
import type { Standing } from '../../model/chain';
import { overlaps, type Period } from '../../model/time';
import { counted } from '../../model/words';
import { oncePer } from '../../table/groups';
import { asJudged, dissolvedChains } from '../judgements/judged-chains';
import { identifyGroup, listLoneGroups, type LoneGroup } from '../lone-alerts/groups';
import { listThreats, summariseGroup, titleGroup } from '../lone-alerts/words';
import type { Picture } from '../picture';
import { observedBursts, periodOf, standingOf, titleIn } from '../views';

export interface InboxFilter {
  show: 'open' | 'new' | 'mine' | 'escalated' | 'closed' | 'all';
  /** The analyst's name. */
  by: string;
  period?: Period;
  /** For each of the two lists. */
  limit: number;
}

export interface InboxItem extends Standing, Period {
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
  likeness?: number;
  isNew: boolean;
}

/** A chain or a group of lone alerts, before it is put into words. */
export interface InboxRow {
  subject: Chain | LoneGroup;
  bursts: readonly number[];
  /** The filters that it passes. */
  passes: Record<InboxFilter['show'], boolean>;
  describe(): InboxItem;
}

type Labels = Omit<InboxItem, keyof Standing | 'isNew'>;

function labelChain(picture: Picture, chain: Chain): Labels {
  const missed = chain.steps.length - observedBursts(chain).length;
  const size = `${counted(chain.steps.length, 'step')}${missed ? `, ${missed} recovered` : ''}`;
  return {
    id: picture.storyIdOf(chain),
    title: titleIn(picture, chain),
    score: chain.score,
    detail: asJudged(chain) ? `${size}, as judged` : size,
    ...periodOf(chain),
  };
}

function labelGroup(picture: Picture, group: LoneGroup): Labels {
  const { analysis } = picture;
  const { bursts } = analysis;
  const { members, likeness } = group;
  const title = titleGroup(analysis, group);
  return {
    id: identifyGroup(picture, group),
    title,
    detail: summariseGroup(analysis, group),
    severity: SEVERITIES[Math.max(...members.map((burst) => bursts.severity[burst]))],
    threat: listThreats(analysis, group).length === 1 ? title : undefined,
    likeness: likeness.id,
    start: Math.min(...members.map((burst) => bursts.start[burst])),
    end: Math.max(...members.map((burst) => bursts.end[burst])),
  };
}

const toSet = oncePer((ids: string[]) => new Set(ids));

/** Every row, whatever its status, the best first. */
export function listInboxRows(picture: Picture, by: string, period?: Period): Record<'chains' | 'lone', InboxRow[]> {
  const { analysis, verdicts } = picture;
  const seen = toSet(picture.document.seen.find((reader) => reader.by === by)?.nodes ?? []);
  const isNew = (bursts: readonly number[]): boolean =>
    !seen.size || bursts.some((burst) => !seen.has(picture.idOf(picture.stepAt(burst))));

  // A group's members share their verdict, so only owners and counts of new alerts need them all.
  const hasOwners = picture.entries.some(({ action }) => action.type === 'assign');
  const isPartlyJudged = (burst: number): boolean => verdicts.judgedIn(burst) > 0 && !verdicts.isClosed(burst);

  function toRow(subject: Chain | LoneGroup): InboxRow {
    const isChain = 'steps' in subject;
    const bursts = isChain ? observedBursts(subject) : subject.members;
    // What is listed only for having been judged is never open work.
    const isOnRecord = isChain ? !!asJudged(subject) : isGreyed(analysis.greyReasons[bursts[0]]);
    const label = (): Labels => (isChain ? labelChain(picture, subject) : labelGroup(picture, subject));
    const standing = standingOf(picture, isChain || hasOwners || isPartlyJudged(bursts[0]) ? bursts : [bursts[0]]);
    const escalated = standing.status === 'escalated';
    const open = !isOnRecord && !escalated && standing.status !== 'closed';
    const mine = (open || escalated) && standing.owner === by;
    return {
      subject,
      bursts,
      passes: { open, new: open && isNew(bursts), mine, escalated, closed: !open && !escalated, all: true },
      describe: () => ({ ...label(), ...standing, isNew: isNew(bursts) }),
    };
  }
  const chains = [...analysis.chains, ...dissolvedChains(picture)]
    .filter((chain) => !period || overlaps(period, periodOf(chain)))
    .sort((a, b) => b.score - a.score);
  return { chains: chains.map(toRow), lone: listLoneGroups(picture, period).map(toRow) };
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

export function inbox(picture: Picture, { show, by, period, limit }: InboxFilter) {
  const rows = listInboxRows(picture, by, period);
  const chains = rows.chains.filter(({ passes }) => passes[show]);
  const lone = rows.lone.filter(({ passes }) => passes[show]);
  return {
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
