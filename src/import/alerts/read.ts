import type { AlertTable } from '../../model/alerts';
import { toFieldKey } from '../../model/field-names';
import type { AlertRole, SeverityScale } from '../../model/source';
import { memoize } from '../../table/groups';
import type { RecordFields } from '../fields';
import { SKIPPED, type FileLayout, type RecordReader, type RowReader } from '../layouts/layout';
import type { TimeReader } from '../time/time-reader';
import { AlertBuilder } from './builder';
import { ENDPOINT_ROLES } from './infer/endpoints';
import { RecordPicker, RowPicker } from './picker';
import type { AlertPlan } from './plan';
import type { AlertPlanner } from './planner';
import { RecordRules } from './rules';

interface AlertReadOptions {
  layout: FileLayout;
  planner: AlertPlanner;
  /** The analyst's, which goes before any format's own. */
  scale?: SeverityScale;
  clock: TimeReader;
  fileBytes: number;
}

export async function readAlerts(
  { layout, planner, scale, clock, fileBytes }: AlertReadOptions,
  { tally, afterChunk }: Pick<RecordReader, 'tally' | 'afterChunk'>,
): Promise<{ alerts: AlertTable; assumed: string[] }> {
  const { transform, singlePlan, chosen } = planner;
  const builder = new AlertBuilder(clock, fileBytes);
  const getPlanReaders = memoize((plan: AlertPlan) => ({
    picker: new RecordPicker(plan.keys, plan.mixed),
    rules: new RecordRules(plan, scale),
  }));
  // Spreadsheets leave out a row's empty cells at the end, but a row that stops before its target has lost it.
  const findCell = (role: AlertRole): number => layout.fields.indexOf(chosen[role]?.[0] ?? '');
  const firstEnd = ENDPOINT_ROLES.map(findCell).find((cell) => cell >= 0) ?? 0;
  const shortest =
    layout.id === 'csv' ? 1 + Math.max(findCell('time'), findCell('signature'), findCell('target'), firstEnd) : 0;

  function createRowReader(plan: AlertPlan, fields: string[]): RowReader {
    const picker = new RowPicker(fields, plan.keys, plan.mixed);
    const { rules } = getPlanReaders(plan);
    return {
      wants: (cell) => picker.wants(cell),
      read(cells, at) {
        if (cells.count < shortest) return `it has only ${cells.count} of the table’s ${fields.length} cells`;
        picker.pick(cells);
        return builder.add(cells, picker, rules, tally.record, at);
      },
    };
  }
  function createSameShapeReader(example: RecordFields, numbered: RecordFields): RowReader {
    const { picker, rules } = getPlanReaders(planner.getPlan(example));
    const candidates = picker.listCandidates(numbered);
    return {
      wants: (cell) => candidates.some((candidate) => candidate.cell === cell),
      read(cells, at) {
        picker.choose(cells, candidates);
        return builder.add(cells, picker, rules, tally.record, at);
      },
    };
  }
  // A log's template holds whatever tells its tools apart. In JSON, any value may.
  const shapeSettlesPlan = layout.id !== 'json' || !planner.format?.getVariant;
  await layout.scan({
    tally,
    afterChunk,
    rows: singlePlan && !transform ? (fields) => createRowReader(singlePlan, fields) : undefined,
    sameShape: shapeSettlesPlan && !transform ? createSameShapeReader : undefined,
    record(record, at) {
      const transformed = transform ? transform(record) : record;
      if (!transformed) return SKIPPED;
      const { picker, rules } = getPlanReaders(planner.getPlan(transformed));
      picker.pick(transformed);
      return builder.add(picker.cells, picker, rules, tally.record, at);
    },
  });
  const { alerts, assumed } = builder.finish(toFieldKey(chosen.severity?.[0] ?? ''));
  const runs = (await planner.format?.readRuns?.(layout, alerts)) ?? alerts.runs;
  return { alerts: { ...alerts, runs }, assumed: [...planner.assumed, ...assumed] };
}
