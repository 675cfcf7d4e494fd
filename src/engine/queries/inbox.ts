import type { Analysis } from '../../analysis/analyse';
import { toProbability } from '../../analysis/evidence/features';
import { GREY, isGreyed } from '../../analysis/grey';
import { findJudgingCell } from '../../analysis/matrix';
import type { Chain } from '../../analysis/rank';
import { endsOf, type Standing } from '../../model/chain';
import { overlaps, type Period } from '../../model/time';
import { isOfSignature } from '../../model/triage';
import { counted } from '../../model/words';
import { gather, indexesWhere } from '../../table/columns';
import { ascendingOrder } from '../../table/order';
import { oncePer } from '../../table/groups';
import { asJudged, dissolvedChains } from '../judgements/judged-chains';
import type { Picture } from '../picture';
import { nodeOf, observedBursts, periodOf, standingOf, titleIn } from '../views';

export interface InboxFilter {
  show: 'open' | 'new' | 'mine' | 'closed' | 'all';
  /** The analyst's name. */
  by: string;
  period?: Period;
  limit: number;
}

export interface InboxItem extends Standing, Period {
  id: string;
  title: string;
  /** A chain's size, or a lone alert's ends. */
  detail: string;
  /** Only a chain has one. */
  score?: number;
  threat?: string;
  isNew: boolean;
}

/** The bursts that are neither chained nor greyed, changes to controllers first and then the most telling. */
const loneBursts = oncePer((analysis: Analysis) => {
  const { greyReasons, priors, matrix } = analysis;
  const lone = indexesWhere(
    greyReasons.length,
    (burst) => greyReasons[burst] !== GREY.chained && !isGreyed(greyReasons[burst]),
  );
  const keys = gather(priors, lone);
  for (let i = 0; i < keys.length; i++)
    keys[i] =
      -toProbability(keys[i]) -
      Number(greyReasons[lone[i]] === GREY.protected && !matrix.futile[findJudgingCell(analysis, lone[i])]);
  return gather(lone, ascendingOrder(keys));
});

/**
 * The lone bursts, and the greyed ones that were judged. Those that were judged by themselves come first, and those that
 * were judged with their signature last. A burst of a dissolved chain is listed with that.
 */
function* loneAndJudged(picture: Picture, dissolved: Chain[]): Generator<number> {
  const { analysis, verdicts } = picture;
  const listed = new Set(dissolved.flatMap(observedBursts));
  function* greyed(bySignature: boolean): Generator<number> {
    for (const burst of verdicts.bursts) {
      const latest = verdicts.latestIn(burst);
      if (!latest || isOfSignature(latest.match) !== bySignature || listed.has(burst)) continue;
      if (isGreyed(analysis.greyReasons[burst]) && !picture.chainWith(burst)) yield burst;
    }
  }
  yield* greyed(false);
  for (const burst of loneBursts(analysis)) if (!listed.has(burst) || !verdicts.isClosed(burst)) yield burst;
  yield* greyed(true);
}

export function inbox(picture: Picture, { show, by, period, limit }: InboxFilter) {
  const { analysis } = picture;
  const { bursts } = analysis;
  const seen = new Set(picture.document.seen.find((reader) => reader.by === by)?.nodes);
  const isNew = (members: readonly number[]): boolean =>
    members.some((burst) => !seen.has(picture.idOf(picture.stepAt(burst))));
  const passes = (members: readonly number[]): boolean => {
    if (show === 'all') return true;
    const { status, owner } = standingOf(picture, members);
    const isJudged = status === 'closed' || status === 'escalated';
    if (show === 'closed' || isJudged) return isJudged === (show === 'closed');
    return show === 'open' || (show === 'mine' ? owner === by : isNew(members));
  };
  const itemOf = (chain: Chain, labels: Pick<InboxItem, 'title' | 'detail' | 'score' | 'threat'>): InboxItem => ({
    id: picture.storyIdOf(chain),
    ...labels,
    ...periodOf(chain),
    ...standingOf(picture, observedBursts(chain)),
    isNew: isNew(observedBursts(chain)),
  });

  const showsClosed = show === 'closed' || show === 'all';
  const dissolved = showsClosed ? dissolvedChains(picture) : [];
  const chains = firstOf(
    dissolved.length ? [...analysis.chains, ...dissolved].sort((a, b) => b.score - a.score) : analysis.chains,
    limit,
    (chain) => (!period || overlaps(period, periodOf(chain))) && (!!asJudged(chain) || passes(observedBursts(chain))),
  );
  const lone = firstOf(showsClosed ? loneAndJudged(picture, dissolved) : loneBursts(analysis), limit, (burst) => {
    if (period && (bursts.start[burst] > period.end || bursts.end[burst] < period.start)) return false;
    // Most of a million have had no attention, and are ruled out without a closer look.
    if (show === 'closed' ? !picture.verdicts.isClosed(burst) : show === 'mine' && !picture.assignmentOf(burst))
      return false;
    return passes([burst]);
  });
  return {
    chains: chains.found.map((chain) => {
      const missed = chain.steps.length - observedBursts(chain).length;
      const size = `${counted(chain.steps.length, 'step')}${missed ? `, ${missed} recovered` : ''}`;
      return itemOf(chain, {
        title: titleIn(picture, chain),
        score: chain.score,
        detail: asJudged(chain) ? `${size}, as judged` : size,
      });
    }),
    lone: lone.found.map((burst) => {
      const node = nodeOf(picture, picture.stepAt(burst));
      return itemOf(picture.storyWith(burst), { title: node.threat, threat: node.threat, detail: endsOf(node) });
    }),
    hasMore: chains.hasMore || lone.hasMore,
    totals: { chains: analysis.chains.length + dissolved.length, lone: loneBursts(analysis).length },
  };
}

function firstOf<T>(items: Iterable<T>, limit: number, test: (item: T) => boolean): { found: T[]; hasMore: boolean } {
  const found: T[] = [];
  for (const item of items) if (test(item) && found.push(item) > limit) break;
  return { found: found.slice(0, limit), hasMore: found.length > limit };
}
