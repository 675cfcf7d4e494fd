// A and E of Algorithm 1, from alerts alone: what each threat looks like, and what is normal on each device.
import { TACTIC_ORDER } from '../../catalog/tactics';
import { NONE } from '../../table/columns';
import { groupBy } from '../../table/groups';
import { OWN_FEATURES, OWN_HISTORY, THREAT_SHARE } from '../constants';
import { findSubjectDevice, isNeverNormal, type Observations } from '../context';
import type { MatrixColumn } from './columns';

const LOCAL = 0;
const INBOUND = 1;
const OUTBOUND = 2;
const INTERNAL = 3;
const TACTIC_AT = OWN_FEATURES;
const DIRECTION_AT = TACTIC_AT + TACTIC_ORDER.length + 1;
/** A threat without a feature of its own has `NOVEL`. A device has `QUIET` in place of the habits that it lacks. */
const NOVEL = DIRECTION_AT + 4;
const QUIET = NOVEL + 1;
export const PROFILE_FEATURE_COUNT = QUIET + 1;

/** Each profile adds up to 1/2, so that distances run from 0 to 1. */
const SHARES = { threat: THREAT_SHARE / 2, tactic: (1 - THREAT_SHARE) / 4, direction: (1 - THREAT_SHARE) / 4 };

export function buildAlertProfiles(
  observations: Observations,
  columns: MatrixColumn[],
  columnByDevice: Int32Array,
): { A: Float32Array; E: Float32Array } {
  const { bursts, directory, baseline, classifications } = observations;
  const getDirection = (burst: number): number => {
    if (bursts.source[burst] === NONE) return LOCAL;
    if (!directory.isInside(bursts.source[burst])) return INBOUND;
    return directory.isInside(bursts.target[burst]) ? INTERNAL : OUTBOUND;
  };

  const directions = new Float64Array(4 * classifications.length);
  const repeatsByThreat = new Float64Array(classifications.length);
  const habitual: number[] = [];
  for (const burst of baseline.firstBursts) {
    directions[4 * bursts.threat[burst] + getDirection(burst)]++;
    const repeats = isNeverNormal(classifications[bursts.threat[burst]]) ? 0 : baseline.countRepeats(burst);
    repeatsByThreat[bursts.threat[burst]] += repeats;
    if (repeats > 0) habitual.push(burst);
  }
  const ranked = [...classifications.keys()].sort((a, b) => repeatsByThreat[b] - repeatsByThreat[a]);
  const ownFeature = new Map(ranked.slice(0, OWN_FEATURES).map((threat, feature) => [threat, feature]));
  const tacticFeature = classifications.map(
    ({ tactic }) => TACTIC_AT + 1 + (tactic ? TACTIC_ORDER.indexOf(tactic) : -1),
  );

  const A = new Float32Array(classifications.length * PROFILE_FEATURE_COUNT);
  classifications.forEach((_, threat) => {
    const row = A.subarray(threat * PROFILE_FEATURE_COUNT);
    const seen = directions.subarray(4 * threat, 4 * threat + 4);
    const total = seen.reduce((sum, count) => sum + count);
    row[ownFeature.get(threat) ?? NOVEL] = SHARES.threat;
    row[tacticFeature[threat]] = SHARES.tactic;
    seen.forEach(
      (count, direction) => (row[DIRECTION_AT + direction] = SHARES.direction * (total ? count / total : 1 / 4)),
    );
  });

  // Whole repeats add up exactly, in any order.
  const history = new Float64Array(columns.length * PROFILE_FEATURE_COUNT);
  for (const burst of habitual) {
    const repeats = baseline.countRepeats(burst);
    const at = columnByDevice[findSubjectDevice(observations, burst)] * PROFILE_FEATURE_COUNT;
    history[at + (ownFeature.get(bursts.threat[burst]) ?? QUIET)] += repeats;
    history[at + tacticFeature[bursts.threat[burst]]] += repeats;
    history[at + DIRECTION_AT + getDirection(burst)] += repeats;
  }
  return { A, E: buildNormalProfiles(history, columns) };
}

/** A device starts with its type's profile, and moves to its own as its history grows. */
function buildNormalProfiles(history: Float64Array, columns: MatrixColumn[]): Float32Array {
  const E = new Float32Array(history.length);
  const shares = new Float64Array(history.length);
  const getRow = (values: Float64Array, column: number): Float64Array =>
    values.subarray(column * PROFILE_FEATURE_COUNT, (column + 1) * PROFILE_FEATURE_COUNT);
  const getTypeKey = ({ facts, outside }: MatrixColumn): string => (outside ? '\0' : (facts.type?.toLowerCase() ?? ''));
  for (const members of groupBy(columns.keys(), (column) => getTypeKey(columns[column])).values()) {
    const own = members.map((column) => computeShares(getRow(history, column), getRow(shares, column)));
    const typical = new Float64Array(PROFILE_FEATURE_COUNT);
    for (const row of own) for (let k = 0; k < typical.length; k++) typical[k] += row[k] / own.length;
    members.forEach((column, i) => {
      const repeats = getRow(history, column)
        .subarray(DIRECTION_AT, NOVEL)
        .reduce((sum, count) => sum + count);
      const weight = repeats / (repeats + OWN_HISTORY);
      for (let k = 0; k < PROFILE_FEATURE_COUNT; k++)
        E[column * PROFILE_FEATURE_COUNT + k] = weight * own[i][k] + (1 - weight) * typical[k];
    });
  }
  return E;
}

const SHARE_BLOCKS = [
  { from: 0, to: TACTIC_AT, share: SHARES.threat },
  { from: TACTIC_AT, to: DIRECTION_AT, share: SHARES.tactic },
  { from: DIRECTION_AT, to: NOVEL, share: SHARES.direction },
];

/** Square roots, so that a device's loudest habit does not hide its others. */
function computeShares(repeats: Float64Array, shares: Float64Array): Float64Array {
  for (const { from, to, share } of SHARE_BLOCKS) {
    // The threats that have no feature of their own count as silence.
    const silence = Math.sqrt(OWN_HISTORY) + (from === 0 ? Math.sqrt(repeats[QUIET]) : 0);
    let total = silence;
    for (let k = from; k < to; k++) total += Math.sqrt(repeats[k]);
    for (let k = from; k < to; k++) shares[k] = (share * Math.sqrt(repeats[k])) / total;
    shares[QUIET] += (share * silence) / total;
  }
  return shares;
}
