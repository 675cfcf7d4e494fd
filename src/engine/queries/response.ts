import type { Picture } from '../picture';
import { explainMeasure, findTick, planResponse } from '../response/measures';
import { findNotice } from '../response/notice';

/** The first measures of a chain's "Contain first", and its NIS2 notice. */
export function response(picture: Picture, story: string, limit: number) {
  const chain = picture.storyCalled(story);
  if (!chain) return null;
  const planned = planResponse(picture, chain);
  const { measures, isDismissed } = planned;
  return {
    measures: measures.slice(0, limit).map((measure) => explainMeasure(picture, planned, measure)),
    total: measures.length,
    done: measures.filter((measure) => findTick(picture, measure).done).length,
    isDismissed,
    notice: findNotice(picture, chain),
  };
}
