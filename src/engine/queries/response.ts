import type { CaseSnapshot } from '../case-snapshot';
import { explainMeasure, findMeasureCompletion, planResponse } from '../response/measures';
import { findNoticeAnswers } from '../response/notice';

/** The first measures of a chain's "Contain first", and its NIS2 notice. */
export function queryResponse(snapshot: CaseSnapshot, itemId: string, limit: number) {
  const chain = snapshot.findItemById(itemId);
  if (!chain) return null;
  const planned = planResponse(snapshot, chain);
  const { measures, isDismissed } = planned;
  return {
    measures: measures.slice(0, limit).map((measure) => explainMeasure(snapshot, planned, measure)),
    total: measures.length,
    done: measures.filter((measure) => findMeasureCompletion(snapshot, measure).done).length,
    isDismissed,
    notice: findNoticeAnswers(snapshot, chain),
  };
}
