// Which chains an export holds.
import type { Chain } from '../../analysis/rank';
import type { Exporter } from '../../export/exporter';
import { RAISED_SCORE } from '../../model/chain';
import { InputError } from '../../model/errors';
import { quoteText } from '../../model/format';
import { isAffirmed } from '../../model/response';
import type { CaseSnapshot } from '../case-snapshot';
import { listDissolvedChains } from '../judgements/judged-chains';
import { toJudgement } from '../judgements/verdict-index';
import { getLoneGroup } from '../lone-alerts/groups';
import { listObservedBursts } from '../queries/items';

/** Takes the ids of the case, and those of its redacted copy. They differ, since an id holds a hash of names. */
export function findChainToExport(snapshot: CaseSnapshot, original: CaseSnapshot, id: string): Chain {
  const found = snapshot.findItemById(id);
  if (found) return found;
  const chain = original.findItemById(id) ?? throwUnknownChain(id);
  const originalId = original.getItemId(chain);
  const lead = chain.steps.find((step) => originalId.includes(original.getStepId(step))) ?? throwUnknownChain(id);
  return (
    snapshot.findItemById(originalId.replace(original.getStepId(lead), snapshot.getStepId(lead))) ??
    throwUnknownChain(id)
  );
}

/** A row of lone alerts has no links, so where a chain must be connected, each of them is a chain of one. */
const splitGroup = (snapshot: CaseSnapshot, chain: Chain): Chain[] =>
  getLoneGroup(chain) ? chain.steps.map(({ burst }) => snapshot.getItemForBurst(burst)) : [chain];

const byScore = (a: Chain, b: Chain): number => b.score - a.score;

/** The chains that were named, else those that the format takes. Undefined stands for the whole case. */
export function selectChains(
  snapshot: CaseSnapshot,
  { takes, single, label }: Exporter,
  named: Chain[],
): Chain[] | undefined {
  if (single && named.length > 1) throw new InputError(`${label} holds one chain; choose one`);
  if (named.length)
    return (takes === 'everything' ? named.flatMap((chain) => splitGroup(snapshot, chain)) : named).sort(byScore);
  const { chains } = snapshot.analysis;
  if (takes === 'everything') return undefined;
  if (takes === 'top') {
    if (!chains.length) throw new InputError(`there is no chain to export as ${label}`);
    return chains.slice(0, 1);
  }
  return listRaisedChains(snapshot);
}

/** Also the top chain, and those that an analyst has confirmed or escalated. */
export function listRaisedChains(snapshot: CaseSnapshot): Chain[] {
  const { chains } = snapshot.analysis;
  const hasAffirmedBurst = (chain: Chain): boolean =>
    listObservedBursts(chain).some((burst) => isAffirmedBurst(snapshot, burst));
  return [
    ...chains.filter((chain, rank) => rank === 0 || chain.score >= RAISED_SCORE || hasAffirmedBurst(chain)),
    ...listDissolvedChains(snapshot).filter(hasAffirmedBurst),
  ].sort(byScore);
}

/** Its latest verdict confirms or escalates it, even if it has gained alerts since. */
export function isAffirmedBurst({ verdicts }: CaseSnapshot, burst: number): boolean {
  const latest = verdicts.getLatestForBurst(burst);
  return isAffirmed({ judgement: latest && toJudgement(latest.entry) });
}

function throwUnknownChain(id: string): never {
  throw new InputError(`there is no chain ${quoteText(id)}`);
}
