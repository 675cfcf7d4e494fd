// A and E of Algorithm 1, from alerts alone: what each threat looks like, and what is normal on each device.
import { TACTIC_ORDER } from '../../catalog/tactics';
import { isNeverNormal } from '../../catalog/traits';
import { NONE } from '../../table/columns';
import { groupBy } from '../../table/groups';
import { OWN_HISTORY, PEER_GROUP, THREAT_SHARE } from '../constants';
import { findSubjectDevice, type Observations } from '../context';
import type { MatrixColumn } from './columns';
import type { GraInput } from './grader';

const DIRECTIONS = { local: 0, inbound: 1, outbound: 2, internal: 3, count: 4 };
/** A profile has a feature for each tactic and for none, then one for each direction. */
const DIRECTION_AT = TACTIC_ORDER.length + 1;
/** A device has this feature in place of the habits that it lacks. */
const QUIET = DIRECTION_AT + DIRECTIONS.count;
export const PROFILE_FEATURE_COUNT = QUIET + 1;

/** The tactics' share of a profile, and the directions'. With the threat's own feature, distances then run from 0 to 1. */
const SHARE = (1 - THREAT_SHARE) / 4;

function findDirection({ bursts, directory }: Observations, burst: number): number {
  if (bursts.source[burst] === NONE) return DIRECTIONS.local;
  if (!directory.isInside(bursts.source[burst])) return DIRECTIONS.inbound;
  return directory.isInside(bursts.target[burst]) ? DIRECTIONS.internal : DIRECTIONS.outbound;
}

const getProfile = (values: Float64Array, row: number): Float64Array =>
  values.subarray(row * PROFILE_FEATURE_COUNT, (row + 1) * PROFILE_FEATURE_COUNT);

export function buildAlertProfiles(
  observations: Observations,
  columns: MatrixColumn[],
  columnByDevice: Int32Array,
): Pick<GraInput, 'A' | 'E' | 'novelty'> {
  const { bursts, baseline, classifications } = observations;
  const tacticFeatures = classifications.map(({ tactic }) => (tactic ? 1 + TACTIC_ORDER.indexOf(tactic) : 0));
  const canBeNormal = classifications.map((classification) => !isNeverNormal(classification));
  const directions = new Float64Array(classifications.length * DIRECTIONS.count);
  const occasions = new Float32Array(classifications.length * columns.length);
  // Whole repeats add up exactly, in any order.
  const repeats = new Float64Array(columns.length * PROFILE_FEATURE_COUNT);
  for (let id = 0; id < baseline.firstBursts.length; id++) {
    const burst = baseline.firstBursts[id];
    const threat = bursts.threat[burst];
    const direction = findDirection(observations, burst);
    directions[threat * DIRECTIONS.count + direction]++;
    if (!canBeNormal[threat]) continue;
    const column = columnByDevice[findSubjectDevice(observations, burst)];
    const count = baseline.countRepeats(burst);
    occasions[threat * columns.length + column] += baseline.countUsualOccasions(burst);
    repeats[column * PROFILE_FEATURE_COUNT + tacticFeatures[threat]] += count;
    repeats[column * PROFILE_FEATURE_COUNT + DIRECTION_AT + direction] += count;
  }

  const A = new Float32Array(classifications.length * PROFILE_FEATURE_COUNT);
  tacticFeatures.forEach((tacticFeature, threat) => {
    const row = A.subarray(threat * PROFILE_FEATURE_COUNT);
    const seen = directions.subarray(threat * DIRECTIONS.count, (threat + 1) * DIRECTIONS.count);
    const total = seen.reduce((sum, count) => sum + count);
    row[tacticFeature] = SHARE;
    seen.forEach((count, i) => (row[DIRECTION_AT + i] = SHARE * (total ? count / total : 1 / DIRECTIONS.count)));
  });
  const types = groupBy(columns.keys(), (column) => columns[column].facts.type?.toLowerCase() ?? '');
  return { A, E: buildNormalProfiles(repeats, types), novelty: computeNovelty(observations, occasions, types) };
}

/** The columns of each device type. Those of no known type are under ''. */
type ColumnsByType = Map<string, number[]>;

/** From 0 towards 1, and a half at `OWN_HISTORY`. */
const weighHistory = (count: number): number => count / (count + OWN_HISTORY);

/** A threat is the less novel on a device, the more often it came there and the more devices of that type show it. */
function computeNovelty(
  { baseline, classifications }: Observations,
  occasions: Float32Array,
  types: ColumnsByType,
): Float32Array {
  const novelty = new Float32Array(occasions.length);
  const width = occasions.length / classifications.length;
  for (let threat = 0, row = 0; threat < classifications.length; threat++, row += width) {
    // A worm shows on many devices at once, and that makes it no habit.
    const most = Math.max(0, baseline.counts.threats.occasions(threat) - 1);
    for (const [type, members] of types) {
      let showing = 0;
      if (type) for (const column of members) showing += Math.sign(occasions[row + column]);
      // Among hundreds of devices, a few will show anything.
      const peerWeight = Math.min(1, PEER_GROUP / members.length);
      for (const column of members) {
        const own = occasions[row + column];
        const others = Math.max(0, own - 1) + peerWeight * Math.max(0, showing - Math.sign(own));
        novelty[row + column] = THREAT_SHARE * (1 - weighHistory(Math.min(most, others)));
      }
    }
  }
  return novelty;
}

/** A device starts with its type's profile, and moves to its own as its history grows. */
function buildNormalProfiles(repeats: Float64Array, types: ColumnsByType): Float32Array {
  const E = new Float32Array(repeats.length);
  for (const members of types.values()) {
    const histories = members.map((column) => summariseHistory(getProfile(repeats, column)));
    const typical = new Float64Array(PROFILE_FEATURE_COUNT);
    for (const { shares } of histories) for (let k = 0; k <= QUIET; k++) typical[k] += shares[k] / members.length;
    histories.forEach(({ shares, weight }, i) => {
      for (let k = 0; k <= QUIET; k++)
        E[members[i] * PROFILE_FEATURE_COUNT + k] = weight * shares[k] + (1 - weight) * typical[k];
    });
  }
  return E;
}

const BLOCKS = [
  { from: 0, to: DIRECTION_AT },
  { from: DIRECTION_AT, to: QUIET },
];

/** Square roots, so that a device's loudest habit does not hide its others. */
function summariseHistory(repeats: Float64Array): { shares: number[]; weight: number } {
  const shares = new Array<number>(PROFILE_FEATURE_COUNT).fill(0);
  const silence = Math.sqrt(OWN_HISTORY);
  for (const { from, to } of BLOCKS) {
    let total = silence;
    for (let k = from; k < to; k++) total += Math.sqrt(repeats[k]);
    for (let k = from; k < to; k++) shares[k] = (SHARE * Math.sqrt(repeats[k])) / total;
    shares[QUIET] += (SHARE * silence) / total;
  }
  return { shares, weight: weighHistory(repeats.subarray(DIRECTION_AT).reduce((sum, count) => sum + count)) };
}
