// A and E of Algorithm 1 as the paper has them: each attack's mean telemetry, and each device type's when normal.
import type { Signature } from '../../model/alerts';
import { deviceKey, signatureFor, type Profiles } from '../../model/telemetry';
import { groupBy } from '../../table/groups';
import type { Directory } from '../devices/directory';
import { threatKey } from '../fold';
import type { MatrixColumn } from './columns';
import type { Block } from './grader';

/** Where a row's distances come from. A column whose type has no telemetry stands on the normal records of all. */
export interface Measured {
  features: string[];
  means: number[];
  normals: { type?: string; means: number[] }[];
}

/** Of two detectors that know a threat, the later one counts. */
export function measuredBlocks(all: Profiles[], threats: Signature[], columns: MatrixColumn[], directory: Directory) {
  const sources = new Map<number, Measured>();
  const blocks = all.map((profiles): Block => {
    const { features } = profiles;
    const normals = normalsOf(profiles, columns, directory);
    const rows = profiles.threats.map(({ label, means }) => {
      const row = threats.findIndex(({ name }) => threatKey(name) === threatKey(signatureFor(label)));
      sources.set(row, { features, means, normals });
      return row;
    });
    const [A, E] = [profiles.threats, normals].map((list) => Float32Array.from(list.flatMap(({ means }) => means)));
    return { rows, features: features.length, A, E };
  });
  return { blocks, sources };
}

function normalsOf({ devices, normal }: Profiles, columns: MatrixColumn[], { listed }: Directory): Measured['normals'] {
  const typeOf = new Map(
    listed.flatMap(({ names, addresses, type }) => [...names, ...addresses].map((alias) => [deviceKey(alias), type])),
  );
  const byType = new Map(
    [...groupBy(devices, ({ device }) => typeOf.get(device))].map(([type, members]) => {
      const total = members.reduce((sum, { records }) => sum + records, 0);
      const means = normal.map((_, k) =>
        members.reduce((sum, member) => sum + (member.means[k] * member.records) / total, 0),
      );
      return [type, { type, means }];
    }),
  );
  return columns.map(({ facts: { type } }) => (type && byType.get(type)) || { means: normal });
}
