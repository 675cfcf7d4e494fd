// The code for detectors is loaded when the first of these is asked.
import type { CaseSnapshot } from '../case-snapshot';

type DetectorQueries = typeof import('../detection/queries');

const createLazyQuery =
  <N extends keyof DetectorQueries>(name: N) =>
  async (
    snapshot: CaseSnapshot,
    ...args: DetectorQueries[N] extends (snapshot: CaseSnapshot, ...rest: infer A) => unknown ? A : never
  ) => {
    const answer = (await import('../detection/queries'))[name] as (
      snapshot: CaseSnapshot,
      ...rest: unknown[]
    ) => unknown;
    return answer(snapshot, ...args) as ReturnType<DetectorQueries[N]>;
  };

export const detectorsAndTables = createLazyQuery('queryDetectorsAndTables');
export const survey = createLazyQuery('queryTelemetrySurvey');
export const detector = createLazyQuery('queryDetector');
export const predictionExplanation = createLazyQuery('queryPredictionExplanation');
export const chainImportance = createLazyQuery('queryChainImportance');
export const episodes = createLazyQuery('queryTwinEpisodes');
export const twinCurve = createLazyQuery('queryTwinCurve');
export const twinRulePreview = createLazyQuery('queryTwinRulePreview');
export const suggestedTwinRule = createLazyQuery('querySuggestedTwinRule');
