import type { AlertRole, SeverityScale } from '../../model/source';
import { memoize } from '../../table/groups';
import type { RecordFields } from '../fields';
import { SKIPPED, type FileLayout, type RecordReader, type RecordTally, type RowReader } from '../layouts/layout';
import type { AlertBuilder } from './builder';
import { ENDPOINT_ROLES } from './infer/endpoints';
import { RecordPicker } from './picker';
import { addComputedFields, type AlertPlan } from './plan';
import type { AlertPlanner } from './planner';
import { RowPicker } from './row-picker';
import { RecordRules } from './rules';

export interface PlannedFile {
  layout: FileLayout;
  planner: AlertPlanner;
  /** The analyst's, which goes before any format's own. */
  scale?: SeverityScale;
}

/** Spreadsheets leave out a row's empty cells at the end, but a row that stops before its target has lost it. */
function countRequiredCells({ layout, planner: { chosen } }: PlannedFile): number {
  const findCell = (role: AlertRole): number => layout.fields.indexOf(chosen[role]?.[0] ?? '');
  const firstEnd = ENDPOINT_ROLES.map(findCell).find((cell) => cell >= 0) ?? 0;
  return layout.id === 'csv' ? 1 + Math.max(findCell('time'), findCell('signature'), findCell('target'), firstEnd) : 0;
}

/** Hands each of a file's records to the builder, as the record's plan says. */
export function createAlertRecordReader(file: PlannedFile, builder: AlertBuilder, tally: RecordTally): RecordReader {
  const { layout, planner, scale } = file;
  const { transform, singlePlan } = planner;
  const getPicker = memoize((plan: AlertPlan) => new RecordPicker(plan.keys, plan.mixed));
  const getRules = memoize((plan: AlertPlan) => new RecordRules(plan, scale));
  const requiredCells = countRequiredCells(file);

  function createRowReader(plan: AlertPlan, picker: RowPicker): RowReader {
    const rules = getRules(plan);
    return {
      wants: (cell) => picker.wants(cell),
      read(cells, place) {
        if (cells.count < requiredCells)
          return `it has only ${cells.count} of the table’s ${layout.fields.length} cells`;
        picker.pick(cells);
        return builder.add(cells, picker, rules, tally.record, place);
      },
    };
  }
  function createSameShapeReader(example: RecordFields, numbered: RecordFields): RowReader | undefined {
    const plan = planner.getPlan(example);
    if (plan.computeFields) return undefined;
    return createRowReader(plan, new RowPicker(getPicker(plan).listCandidates(numbered), plan.mixed));
  }
  // A log's template holds whatever tells its tools apart. In JSON, any value may.
  const shapeSettlesPlan = !['json', 'jsonl'].includes(layout.id) || !planner.format?.getVariant;
  return {
    tally,
    rows:
      singlePlan && !transform && !singlePlan.computeFields
        ? (fields) => createRowReader(singlePlan, RowPicker.forTable(fields, singlePlan.keys, singlePlan.mixed))
        : undefined,
    sameShape: shapeSettlesPlan && !transform ? createSameShapeReader : undefined,
    record(record, place) {
      const transformed = transform ? transform(record) : record;
      if (!transformed) return SKIPPED;
      const plan = planner.getPlan(transformed);
      const picker = getPicker(plan);
      picker.pick(addComputedFields(plan, transformed));
      return builder.add(picker.cells, picker, getRules(plan), tally.record, place);
    },
  };
}
