import type { CaseSnapshot } from '../case-snapshot';
import { listRaisedChains } from '../export/selection';
import { listDisclosureOffers } from '../redaction/disclosure';
import { explainMeasure, findMeasureCompletion, planResponse } from '../response/measures';
import { findNoticeAnswers } from '../response/notice';

/** A chain's "Contain first" as far as its `limit`th open measure, and its NIS2 notice. */
export function queryResponse(snapshot: CaseSnapshot, itemId: string, limit: number) {
  const chain = snapshot.findItemById(itemId);
  if (!chain) return null;
  const planned = planResponse(snapshot, chain);
  const { measures, isDismissed } = planned;
  const open = measures.flatMap((measure, at) => (findMeasureCompletion(snapshot, measure).done ? [] : at));
  const shown = limit && (open.length > limit ? open[limit - 1] + 1 : measures.length);
  return {
    measures: measures.slice(0, shown).map((measure) => explainMeasure(snapshot, planned, measure)),
    total: measures.length,
    done: measures.length - open.length,
    isDismissed,
    awaitsVerdict: measures.some(({ ifConfirmed }) => ifConfirmed),
    notice: findNoticeAnswers(snapshot, chain),
  };
}

/** What a redacted export of these items could keep, and with `isWholeCase` of the raised chains too. */
export function queryDisclosureOffers(snapshot: CaseSnapshot, itemIds: readonly string[], isWholeCase: boolean) {
  const chosen = itemIds.flatMap((id) => snapshot.findItemById(id) ?? []);
  return listDisclosureOffers(snapshot, isWholeCase ? [...chosen, ...listRaisedChains(snapshot)] : chosen);
}
