// WebGL and wasm differ in the last bits, which can tip a rounded grade. So a case file keeps the matrix that it was saved
// with. The matrix is still computed, and takes a stored value only where the two agree, so a file cannot bend it.
import type { AnalysisTools } from '../../analysis/input';
import type { GraResult } from '../../analysis/matrix/grader';

/** Grades are rounded to four decimals. */
const TOLERANCE = 2e-4;

const CELL_VALUES = ['distances', 'normalised', 'grades'] as const;

/** As 32-bit floats: the distances, the normalised values, the grades, and last the neutral grade. */
export const writeStoredMatrix = (matrix: Omit<GraResult, 'backend'>): Blob =>
  new Blob([...CELL_VALUES.map((name) => matrix[name].slice()), Float32Array.of(matrix.neutralGrade)]);

export function withStoredMatrix(tools: AnalysisTools, stored?: Blob): AnalysisTools {
  if (!stored) return tools;
  let gradesAsOpened: Float32Array | undefined;
  return {
    ...tools,
    async grade(input) {
      const result = await tools.grade(input);
      // More alerts move most grades only a little, and the stored ones must not hold those back.
      const asOpened = (gradesAsOpened ??= result.grades.slice());
      const isUnchanged = result.grades.every((grade, cell) => Object.is(grade, asOpened[cell]));
      return isUnchanged ? settleLastBits(result, stored) : result;
    },
  };
}

async function settleLastBits(result: GraResult, stored: Blob): Promise<GraResult> {
  const cells = result.grades.length;
  if (stored.size !== (CELL_VALUES.length * cells + 1) * Float32Array.BYTES_PER_ELEMENT) return result;
  const values = new Float32Array(await stored.arrayBuffer());
  const settle = (computed: number, at: number): number =>
    Math.abs(values[at] - computed) <= TOLERANCE ? values[at] : computed;
  const settled = { ...result, neutralGrade: settle(result.neutralGrade, values.length - 1) };
  CELL_VALUES.forEach((name, part) => {
    settled[name] = result[name].map((computed, cell) => settle(computed, part * cells + cell));
  });
  return settled;
}
