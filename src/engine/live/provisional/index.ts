// Adds live alerts to a case's analysis without repeating it. docs/live.md says what is then provisional, and for how long.
import type { AnalysisTools } from '../../../analysis/input';
import { noCheckpoint } from '../../../model/task';
import type { CaseContents } from '../../case';
import type { CaseSnapshot } from '../../case-snapshot';
import { deriveCaseState, type DerivedState, type FoldedCase } from '../../derive';
import type { Source } from '../../sources';
import { countRoom, GrowingCase } from './growing-case';
import { findNewRows, haveSameItems, type NewRows } from './new-rows';

/** A smaller case is analysed whole about as quickly. */
export const MIN_SETTLED_ALERTS = 10_000;

/** A growing case writes in place, so only its latest fold may be extended, and only once. */
const growingCases = new WeakMap<FoldedCase, GrowingCase | 'extended'>();

function findFittingRows(basis: CaseSnapshot, sources: readonly Source[]): NewRows | undefined {
  const growing = growingCases.get(basis.derived.folded.value);
  if (growing === 'extended') return undefined;
  const news = findNewRows(basis, sources);
  return news && news.count <= (growing?.room ?? countRoom(basis.folded)) ? news : undefined;
}

export const fitsProvisionalUpdate = (basis: CaseSnapshot, sources: readonly Source[]): boolean =>
  findFittingRows(basis, sources) !== undefined;

/** The state of a case that has `basis`'s files, and perhaps more live alerts. Nothing if it must be analysed whole. */
export async function deriveProvisionally(
  basis: CaseSnapshot,
  { document, sources }: CaseContents,
  tools: AnalysisTools,
): Promise<DerivedState | undefined> {
  const news = findFittingRows(basis, sources);
  if (!news) return undefined;
  const previous = await deriveCaseState(basis.sources, document, basis.derived, tools, noCheckpoint);
  if (previous.folded !== basis.derived.folded) return undefined;
  if (haveSameItems(basis.sources, sources)) return previous;

  const known = growingCases.get(previous.folded.value);
  const growing = known instanceof GrowingCase ? known : new GrowingCase(previous);
  growingCases.set(previous.folded.value, 'extended');
  const update = await growing.add(previous, news, { document, sources }, tools);
  if (!update) return undefined;
  const derived = await deriveCaseState(sources, document, previous, tools, noCheckpoint, update);
  growingCases.set(update.folded, growing);
  return derived;
}
