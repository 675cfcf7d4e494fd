import { resizeColumns } from '../../src/table/columns';

/** Feature vectors end to end, without their zeros. */
export class SparseRows {
  /** Where each row begins, and where the last one ends. */
  private readonly offsets = [0];
  private cells = { features: new Uint8Array(), values: new Float32Array() };

  get count(): number {
    return this.offsets.length - 1;
  }

  add(x: Float64Array): void {
    let at = this.offsets[this.count];
    if (at + x.length > this.cells.values.length) this.cells = resizeColumns(this.cells, 2 * (at + x.length));
    const { features, values } = this.cells;
    for (let feature = 0; feature < x.length; feature++) {
      if (x[feature] === 0) continue;
      features[at] = feature;
      values[at++] = x[feature];
    }
    this.offsets.push(at);
  }

  weigh(row: number, weights: Float64Array): number {
    const { features, values } = this.cells;
    const end = this.offsets[row + 1];
    let sum = 0;
    for (let at = this.offsets[row]; at < end; at++) sum += weights[features[at]] * values[at];
    return sum;
  }

  addTo(gradient: Float64Array, row: number, factor: number): void {
    const { features, values } = this.cells;
    for (let at = this.offsets[row]; at < this.offsets[row + 1]; at++) gradient[features[at]] += factor * values[at];
  }
}
