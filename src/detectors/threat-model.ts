// The threat model of the hybrid-threats paper, sections 5.1.1 and 5.1.2: which features mark each threat, and A and E.
import { extent, mean } from 'd3';
import { squashed } from '../learn/dense/scale';
import type { Profiles } from '../model/telemetry';
import { gather, indexesWhere, NONE } from '../table/columns';
import { groupBy } from '../table/groups';
import type { ThreatModel } from './detector';
import { nameOf } from './inputs/features';
import type { Study } from './inputs/study';
import { Devices } from './inputs/table';
import { draw, narrowed } from './samples';
import type { Session } from './session';

/** The share of the budget by which it must be done. */
const ENDS = 0.1;
const [SELECTION_ROWS, PROFILE_ROWS] = [5000, 40_000];
const [MOST_DEVICES, FEWEST_RECORDS] = [2000, 3];

export async function threatModelOf(study: Study, session: Session): Promise<ThreatModel> {
  const allowance = session.allowance(ENDS);
  const { x, y, sizes } = draw(study, study.labelled, SELECTION_ROWS, allowance.seed, 'median');
  const { importance, clusters } = session.heed(await session.pool.run('modelThreats', { x, y, sizes }, allowance));
  const leaders = narrowed(
    study,
    clusters.map(([leader]) => leader),
  );
  return {
    clusters: clusters.map((members) => ({
      features: members.map((feature) => nameOf(study.features[feature])),
      importance: importance.map((row) => members.reduce((sum, feature) => sum + row[feature], 0)),
    })),
    profiles: profilesOf(leaders, allowance.seed),
  };
}

function profilesOf(study: Study, seed: number): Profiles {
  const { x, y, rows, encodings } = draw(study, study.labelled, PROFILE_ROWS, seed, 'median');
  const parts = x.columns.flatMap((values, feature) => {
    const [name, encoding] = [nameOf(study.features[feature]), encodings[feature]];
    if ('categories' in encoding) {
      // A half each, so that two different categories are 1 apart, as the ends of a number's range are.
      return encoding.categories.map((text, i) => ({
        name: `${name} ${text}`.trim(),
        values: values.map((code) => (code === i + 1 ? 0.5 : 0)),
      }));
    }
    const logs = values.map(squashed);
    const [low = 0, high = 0] = extent(logs);
    return [{ name, values: logs.map((value) => (value - low) / (high - low || 1)) }];
  });
  const meansOf = (members: Uint32Array): number[] =>
    parts.map(({ values }) => Math.round(1e4 * (mean(gather(values, members)) ?? 0)) / 1e4);
  const rowsOfClass = (label: number): Uint32Array => indexesWhere(y.length, (row) => y[row] === label);

  const { table } = study.inputs;
  const devices = new Devices();
  const deviceOf = gather(devices.at(table, table.roles.target ? 'target' : 'source'), rows);
  return {
    features: parts.map(({ name }) => name),
    threats: study.classes.slice(1).map((label, i) => ({ label, means: meansOf(rowsOfClass(i + 1)) })),
    normal: meansOf(rowsOfClass(0)),
    devices: [...groupBy(rowsOfClass(0), (row) => deviceOf[row])]
      .filter(([device, members]) => device !== NONE && members.length >= FEWEST_RECORDS)
      .sort(([, a], [, b]) => b.length - a.length)
      .slice(0, MOST_DEVICES)
      .map(([device, members]) => ({
        device: devices.keys[device],
        records: members.length,
        means: meansOf(Uint32Array.from(members)),
      })),
  };
}
