// The code for detectors is loaded when the first of these is asked.
import type { Picture } from '../picture';

type Answers = typeof import('../detection/answers');

const lazily =
  <N extends keyof Answers>(name: N) =>
  async (picture: Picture, ...args: Answers[N] extends (picture: Picture, ...rest: infer A) => unknown ? A : never) => {
    const answer = (await import('../detection/answers'))[name] as (picture: Picture, ...rest: unknown[]) => unknown;
    return answer(picture, ...args) as ReturnType<Answers[N]>;
  };

export const workshop = lazily('workshop');
export const survey = lazily('survey');
export const detector = lazily('detector');
export const why = lazily('why');
export const chainImportance = lazily('chainImportance');
export const episodes = lazily('episodes');
export const curve = lazily('curve');
export const ruleTrial = lazily('ruleTrial');
export const ruleFor = lazily('ruleFor');
