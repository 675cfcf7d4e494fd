// Until the matrix is computed again, a new threat or inside device has Medium in every cell, which greys nothing.
import type { DeviceDirectory } from '../../../analysis/devices/directory';
import type { ThreatMatrix } from '../../../analysis/matrix';
import { MEDIUM } from '../../../model/matrix';
import { allocateLike, NONE, resizeColumn, type Column } from '../../../table/columns';

const NEW_DEVICES = '(new devices)';

function addColumnsForDevices(matrix: ThreatMatrix, directory: DeviceDirectory) {
  const columns = [...matrix.columns];
  const columnByDevice = resizeColumn(matrix.columnByDevice, directory.count);
  for (let device = matrix.columnByDevice.length; device < directory.count; device++) {
    const outside = !directory.isInside(device);
    const pool = columns.findLastIndex((column) => (outside ? column.outside : column.name === NEW_DEVICES));
    columnByDevice[device] = pool === NONE ? columns.length : pool;
    if (pool === NONE) columns.push({ name: outside ? '(outside)' : NEW_DEVICES, devices: [], facts: {}, outside });
  }
  return { columns, columnByDevice };
}

export function extendMatrix(matrix: ThreatMatrix, threatCount: number, directory: DeviceDirectory): ThreatMatrix {
  const { columns, columnByDevice } = addColumnsForDevices(matrix, directory);
  if (threatCount * columns.length === matrix.levels.length) return { ...matrix, columnByDevice };

  const width = matrix.columns.length;
  const move = (cell: number): number => Math.floor(cell / width) * columns.length + (cell % width);
  function pad<T extends Column>(cells: T, value: number): T {
    const padded = allocateLike(cells, threatCount * columns.length);
    padded.fill(value);
    for (let cell = 0; cell < cells.length; cell += width) padded.set(cells.subarray(cell, cell + width), move(cell));
    return padded;
  }
  return {
    ...matrix,
    columns,
    columnByDevice,
    distances: pad(matrix.distances, NaN),
    normalised: pad(matrix.normalised, 1),
    grades: pad(matrix.grades, matrix.neutralGrade),
    levels: pad(matrix.levels, MEDIUM),
    futile: pad(matrix.futile, 0),
    given: new Map(Array.from(matrix.given, ([cell, supplied]) => [move(cell), supplied])),
  };
}
