import type { Judgement, ChainNode } from '../model/chain';
import { formatUtcTime } from '../model/time';
import { VERDICTS } from '../model/triage';
import { groupBy } from '../table/groups';

export const describeAuthorAndTime = ({ by, at }: Pick<Judgement, 'by' | 'at'>): string =>
  `${by && `by ${by} `}at ${formatUtcTime(at)}`;

export const describeJudgement = (judgement: Judgement): string =>
  `${VERDICTS[judgement.verdict]}, ${describeAuthorAndTime(judgement)}${judgement.note ? `: ${judgement.note}` : '.'}`;

/** Each verdict once, with the nodes that it is about. */
export function groupByJudgement<T extends ChainNode>(nodes: readonly T[]): { judgement: Judgement; nodes: T[] }[] {
  const groups = groupBy(nodes, ({ judgement }) => JSON.stringify(judgement));
  return [...groups.values()].flatMap((group) => {
    const { judgement } = group[0];
    return judgement ? { judgement, nodes: group } : [];
  });
}
