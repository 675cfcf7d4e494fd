// The threat model of the hybrid-threats paper, sections 5.1.1 and 5.1.2: which features mark each threat, and A and E.
import { extent, mean } from 'd3';
import { signedLog1p } from '../learn/dense/scale';
import type { MeasuredProfiles } from '../model/telemetry';
import { gather, findIndexes, NONE } from '../table/columns';
import { groupBy } from '../table/groups';
import type { ThreatModel } from './detector';
import { formatFeatureName } from './inputs/features';
import type { TrainingSet } from './inputs/training-set';
import { TelemetryDevices } from './inputs/table';
import { drawSample, keepFeatures } from './training-sample';
import type { TrainingSession } from './training-session';

/** The share of the budget by which it must be done. */
const DEADLINE_SHARE = 0.1;
const SELECTION_ROWS = 5000;
const PROFILE_ROWS = 40_000;
const MAX_DEVICES = 2000;
const MIN_RECORDS = 3;

export async function buildThreatModel(trainingSet: TrainingSet, session: TrainingSession): Promise<ThreatModel> {
  const jobBudget = session.createJobBudget(DEADLINE_SHARE);
  const { x, y, sizes } = drawSample(trainingSet, trainingSet.labelled, SELECTION_ROWS, jobBudget.seed, 'median');
  const { importance, clusters } = session.recordCutOff(
    await session.pool.run('clusterThreatFeatures', { x, y, sizes }, jobBudget),
  );
  const leaders = keepFeatures(
    trainingSet,
    clusters.map(([leader]) => leader),
  );
  return {
    clusters: clusters.map((members) => ({
      features: members.map((feature) => formatFeatureName(trainingSet.features[feature])),
      importance: importance.map((row) => members.reduce((sum, feature) => sum + row[feature], 0)),
    })),
    profiles: computeProfiles(leaders, jobBudget.seed),
  };
}

function computeProfiles(trainingSet: TrainingSet, seed: number): MeasuredProfiles {
  const { x, y, rows, encodings } = drawSample(trainingSet, trainingSet.labelled, PROFILE_ROWS, seed, 'median');
  const dimensions = x.columns.flatMap((values, feature) => {
    const name = formatFeatureName(trainingSet.features[feature]);
    const encoding = encodings[feature];
    if ('categories' in encoding) {
      // A half each, so that two different categories are 1 apart, as the ends of a number's range are.
      return encoding.categories.map((text, i) => ({
        name: `${name} ${text}`.trim(),
        values: values.map((code) => (code === i + 1 ? 0.5 : 0)),
      }));
    }
    const logs = values.map(signedLog1p);
    const [low = 0, high = 0] = extent(logs);
    return [{ name, values: logs.map((value) => (value - low) / (high - low || 1)) }];
  });
  const computeMeans = (members: Uint32Array): number[] =>
    dimensions.map(({ values }) => Math.round(1e4 * (mean(gather(values, members)) ?? 0)) / 1e4);
  const listClassRows = (label: number): Uint32Array => findIndexes(y.length, (row) => y[row] === label);

  const { table } = trainingSet.inputs;
  const devices = new TelemetryDevices();
  const deviceByRow = gather(devices.listDeviceIds(table, table.roles.target ? 'target' : 'source'), rows);
  return {
    features: dimensions.map(({ name }) => name),
    threats: trainingSet.classes.slice(1).map((label, i) => ({ label, means: computeMeans(listClassRows(i + 1)) })),
    normal: computeMeans(listClassRows(0)),
    devices: [...groupBy(listClassRows(0), (row) => deviceByRow[row])]
      .filter(([device, members]) => device !== NONE && members.length >= MIN_RECORDS)
      .sort(([, a], [, b]) => b.length - a.length)
      .slice(0, MAX_DEVICES)
      .map(([device, members]) => ({
        device: devices.keys[device],
        records: members.length,
        means: computeMeans(Uint32Array.from(members)),
      })),
  };
}
