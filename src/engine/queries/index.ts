import type { Picture } from '../picture';
import { alerts, greyed, greyedThreats, timeline } from './alerts';
import { conflicts } from './conflicts';
import * as detectors from './detectors';
import { device, devices } from './devices';
import { inbox } from './inbox';
import { indicatorMatches } from './indicators';
import { history } from './journal';
import { cell, matrix } from './matrix';
import * as memory from './memory';
import { overview, rejections } from './overview';
import { response } from './response';
import { entity, matchingPivots } from './pivots';
import { evidence, sourceRow } from './rows';
import { ruleChoices, rulePreview, rules, rulesOn } from './rules';
import { sensors } from './sensors';
import { shift } from './shift';
import { node, plant, story } from './story';
import { threats } from './threats';

/** All that the page can ask of a case. The alerts stay here; each answer is a summary or a page. */
export const QUERIES = {
  overview,
  rejections,
  shift,
  sensors,
  inbox,
  story,
  response,
  node,
  plant,
  evidence,
  sourceRow,
  alerts,
  entity,
  matchingPivots,
  greyed,
  greyedThreats,
  timeline,
  matrix,
  cell,
  threats,
  devices,
  device,
  history,
  conflicts,
  rules,
  rulesOn,
  ruleChoices,
  rulePreview,
  indicatorMatches,
  ...detectors,
  ...memory,
};

export type QueryName = keyof typeof QUERIES;
export type QueryArguments<N extends QueryName> = (typeof QUERIES)[N] extends (
  picture: Picture,
  ...rest: infer A
) => unknown
  ? A
  : never;
export type QueryResult<N extends QueryName> = Awaited<ReturnType<(typeof QUERIES)[N]>>;
