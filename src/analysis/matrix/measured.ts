// A and E of Algorithm 1 as the paper has them: each attack's mean telemetry, and each device type's when normal.
import type { Signature } from '../../model/alerts';
import { toDeviceKey, formatDetectorSignature, type MeasuredProfiles } from '../../model/telemetry';
import { groupBy } from '../../table/groups';
import type { DeviceDirectory } from '../devices/directory';
import { toThreatKey } from '../fold';
import type { MatrixColumn } from './columns';
import type { MeasuredBlock } from './grader';
import type { MeasuredRow } from './threat-matrix';

/** Of two detectors that know a threat, the later one counts. */
export function buildMeasuredBlocks(
  all: MeasuredProfiles[],
  threats: Signature[],
  columns: MatrixColumn[],
  directory: DeviceDirectory,
) {
  const sources = new Map<number, MeasuredRow>();
  const blocks = all.map((profiles): MeasuredBlock => {
    const { features } = profiles;
    const normals = computeNormalMeans(profiles, columns, directory);
    const rows = profiles.threats.map(({ label, means }) => {
      const row = threats.findIndex(({ name }) => toThreatKey(name) === toThreatKey(formatDetectorSignature(label)));
      sources.set(row, { features, means, normals });
      return row;
    });
    const [A, E] = [profiles.threats, normals].map((list) => Float32Array.from(list.flatMap(({ means }) => means)));
    return { rows, features: features.length, A, E };
  });
  return { blocks, sources };
}

function computeNormalMeans(
  { devices, normal }: MeasuredProfiles,
  columns: MatrixColumn[],
  { listed }: DeviceDirectory,
): MeasuredRow['normals'] {
  const typeByDevice = new Map(
    listed.flatMap(({ names, addresses, type }) => [...names, ...addresses].map((alias) => [toDeviceKey(alias), type])),
  );
  const byType = new Map(
    [...groupBy(devices, ({ device }) => typeByDevice.get(device))].map(([type, members]) => {
      const total = members.reduce((sum, { records }) => sum + records, 0);
      const means = normal.map((_, k) =>
        members.reduce((sum, member) => sum + (member.means[k] * member.records) / total, 0),
      );
      return [type, { type, means }];
    }),
  );
  return columns.map(({ facts: { type } }) => (type && byType.get(type)) || { means: normal });
}
