import type { Case } from '../case';
import type { CaseSnapshot } from '../case-snapshot';
import { listSensorWarnings } from '../memory/sensors';
import { queryAlerts } from './alerts';
import { queryConflicts } from './conflicts';
import * as detectors from './detectors';
import { queryDevice, queryDeviceName, queryDevices } from './devices';
import { queryGreyed, queryGreyedThreats } from './greyed';
import { queryInbox } from './inbox';
import { queryIndicatorMatches } from './indicators';
import { queryHistory, queryJudgedSteps } from './journal';
import { queryCell, queryMatrix } from './matrix';
import {
  queryBaselines,
  queryCompromisedAssets,
  queryDeviceBaselines,
  queryMemory,
  queryProposedRules,
} from './memory';
import { queryOverview, queryRejections } from './overview';
import { queryDisclosureOffers, queryResponse } from './response';
import { queryEntity, queryMatchingPivots } from './pivots';
import { queryEvidence, querySourceRow } from './rows';
import { cancelRulePreview, queryRuleChoices, queryRulePreview, queryRules, queryRulesOnNode } from './rules';
import { querySensors } from './sensors';
import { queryShift } from './shift';
import { queryDevicesAtRisk, queryNode, queryPlant, queryInboxItem } from './inbox-item';
import { queryThreats } from './threats';
import { queryTimeline } from './timeline';

/** All that the page can ask of a case. The alerts stay here; each answer is a summary or a page. */
export const QUERIES = {
  overview: queryOverview,
  rejections: queryRejections,
  shift: queryShift,
  sensors: querySensors,
  inbox: queryInbox,
  inboxItem: queryInboxItem,
  devicesAtRisk: queryDevicesAtRisk,
  response: queryResponse,
  disclosureOffers: queryDisclosureOffers,
  node: queryNode,
  plant: queryPlant,
  evidence: queryEvidence,
  sourceRow: querySourceRow,
  alerts: queryAlerts,
  entity: queryEntity,
  matchingPivots: queryMatchingPivots,
  greyed: queryGreyed,
  greyedThreats: queryGreyedThreats,
  timeline: queryTimeline,
  matrix: queryMatrix,
  cell: queryCell,
  threats: queryThreats,
  devices: queryDevices,
  device: queryDevice,
  deviceName: queryDeviceName,
  history: queryHistory,
  judgedSteps: queryJudgedSteps,
  conflicts: queryConflicts,
  rules: queryRules,
  rulesOn: queryRulesOnNode,
  ruleChoices: queryRuleChoices,
  rulePreview: queryRulePreview,
  cancelRulePreview,
  indicatorMatches: queryIndicatorMatches,
  baselines: queryBaselines,
  deviceBaselines: queryDeviceBaselines,
  memory: queryMemory,
  compromised: queryCompromisedAssets,
  proposedRules: queryProposedRules,
  sensorWarnings: listSensorWarnings,
  ...detectors,
};

export type QueryName = keyof typeof QUERIES;

/** These tell what the site's memory learns, and it learns only from an analysis of the whole case. */
const MEMORY_QUERIES: QueryName[] = ['memory', 'baselines', 'deviceBaselines'];

export const chooseQuerySnapshot = ({ snapshot, settled }: Case, name: QueryName): CaseSnapshot =>
  MEMORY_QUERIES.includes(name) ? settled : snapshot;

export type QueryArguments<N extends QueryName> = (typeof QUERIES)[N] extends (
  snapshot: CaseSnapshot,
  ...rest: infer A
) => unknown
  ? A
  : never;
export type QueryResult<N extends QueryName> = Awaited<ReturnType<(typeof QUERIES)[N]>>;
