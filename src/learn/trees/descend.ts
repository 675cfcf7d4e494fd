// Running trees. Four rows go down side by side and without a branch, so that the processor overlaps their steps.
import type { Matrix } from '../data';
import { sequence } from '../random';
import type { Tree } from './ensemble';

/** A block of rows and one tree fit in the cache together. */
const BLOCK = 256;
/** A packed node: its feature, its threshold, its left child, and where a leaf's values are. */
const [FEATURE, THRESHOLD, LEFT, VALUES, NODE] = [0, 1, 2, 3, 4];
const NEVER_PASSED = 0x3fffffff;

const bitsOf = ({ buffer, byteOffset, length }: Float32Array) => new Int32Array(buffer, byteOffset, length);
/** A float's bits as an integer in the same order, and small enough that a difference shows by its sign which is larger. */
const ordered = (bits: number): number => (bits ^ ((bits >> 31) & 0x7fffffff)) >> 1;

/** A leaf leads to itself, so a row that has arrived can wait for the other three. */
function packed({ feature, threshold, child }: Tree): Int32Array {
  const nodes = new Int32Array(NODE * child.length);
  const bits = bitsOf(threshold);
  for (let node = 0, at = 0; node < child.length; node++, at += NODE) {
    const isLeaf = child[node] < 0;
    nodes[at + FEATURE] = feature[node];
    nodes[at + THRESHOLD] = isLeaf ? NEVER_PASSED : ordered(bits[node]);
    nodes[at + LEFT] = isLeaf ? at : NODE * child[node];
    nodes[at + VALUES] = ~child[node];
  }
  return nodes;
}

/** Adds the values of the leaves that these rows reach to their outputs. */
export function addLeaves(sums: Float32Array, trees: Tree[], width: number, x: Matrix, rows = sequence(x.rows)): void {
  if (!rows.length) return;
  const [outputs, features] = [sums.length / x.rows, x.columns.length];
  const [programs, columns] = [trees.map(packed), x.columns.map(bitsOf)];
  const [block, leaves] = [new Int32Array(BLOCK * features), new Int32Array(BLOCK)];
  const totals = new Float32Array(outputs * BLOCK);
  for (let from = 0; from < rows.length; from += BLOCK) {
    const some = rows.subarray(from, from + BLOCK);
    columns.forEach((bits, feature) => {
      for (let i = 0, at = feature; i < some.length; i++, at += features) block[at] = ordered(bits[some[i]]);
    });
    programs.forEach((nodes, tree) => {
      descend(nodes, block, features, some.length, leaves);
      collect(totals, trees[tree], width, leaves, some.length);
    });
    some.forEach((row, i) => {
      for (let k = 0; k < outputs; k++) sums[row * outputs + k] += totals[k * BLOCK + i];
    });
    totals.fill(0);
  }
}

function collect(
  totals: Float32Array,
  { output, values }: Tree,
  width: number,
  leaves: Int32Array,
  count: number,
): void {
  for (let k = 0; k < width; k++) {
    for (let i = 0, at = (output + k) * BLOCK; i < count; i++, at++) totals[at] += values[leaves[i] + k];
  }
}

// With numbers in place of the names above, which a bundler turns into variables that cost a load each.
const step = (nodes: Int32Array, at: number, block: Int32Array, row: number): number =>
  (nodes[(at + 2) | 0] + (((nodes[(at + 1) | 0] - block[(row + nodes[at]) | 0]) >> 31) & 4)) | 0;

function descend(nodes: Int32Array, block: Int32Array, features: number, count: number, leaves: Int32Array): void {
  for (let i = 0, row = 0; i < count; i += 4, row += 4 * features) {
    let a = 0;
    let b = 0;
    let c = 0;
    let d = 0;
    for (let before = -1; before !== ((a + b + c + d) | 0);) {
      before = (a + b + c + d) | 0;
      a = step(nodes, a, block, row);
      b = step(nodes, b, block, (row + features) | 0);
      c = step(nodes, c, block, (row + 2 * features) | 0);
      d = step(nodes, d, block, (row + 3 * features) | 0);
    }
    leaves[i] = nodes[a + VALUES];
    leaves[i + 1] = nodes[b + VALUES];
    leaves[i + 2] = nodes[c + VALUES];
    leaves[i + 3] = nodes[d + VALUES];
  }
}
