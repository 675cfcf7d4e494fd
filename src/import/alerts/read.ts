import type { AlertTable } from '../../model/alerts';
import { keyOf } from '../../model/names';
import type { Role, SeverityScale } from '../../model/source';
import { oncePer } from '../../table/groups';
import type { Fields } from '../fields';
import { SKIPPED, type Layout, type Reader, type RowReader } from '../layouts/layout';
import type { Clock } from '../time/clock';
import { AlertBuilder } from './builder';
import { END_ROLES } from './judge/ends';
import { RecordPicker, RowPicker } from './picker';
import type { Plan } from './plan';
import type { Planner } from './planner';
import { RecordRules } from './rules';

interface AlertSource {
  layout: Layout;
  planner: Planner;
  /** The analyst's, which goes before any format's own. */
  scale?: SeverityScale;
  clock: Clock;
  fileBytes: number;
}

export async function readAlerts(
  { layout, planner, scale, clock, fileBytes }: AlertSource,
  { tally, afterChunk }: Pick<Reader, 'tally' | 'afterChunk'>,
): Promise<{ alerts: AlertTable; assumed: string[] }> {
  const { reshape, only, chosen } = planner;
  const builder = new AlertBuilder(clock, fileBytes);
  const toolsFor = oncePer((plan: Plan) => ({
    picker: new RecordPicker(plan.keys, plan.mixed),
    rules: new RecordRules(plan, scale),
  }));
  // Spreadsheets leave out a row's empty cells at the end, but a row that stops before its target has lost it.
  const place = (role: Role): number => layout.fields.indexOf(chosen[role]?.[0] ?? '');
  const firstEnd = END_ROLES.map(place).find((cell) => cell >= 0) ?? 0;
  const shortest = layout.id === 'csv' ? 1 + Math.max(place('time'), place('signature'), place('target'), firstEnd) : 0;

  function readRows(plan: Plan, fields: string[]): RowReader {
    const picker = new RowPicker(fields, plan.keys, plan.mixed);
    const { rules } = toolsFor(plan);
    return {
      wants: (cell) => picker.wants(cell),
      read(cells, at) {
        if (cells.count < shortest) return `it has only ${cells.count} of the table’s ${fields.length} cells`;
        picker.pick(cells);
        return builder.add(cells, picker, rules, tally.record, at);
      },
    };
  }
  function readAlike(example: Fields, numbered: Fields): RowReader {
    const { picker, rules } = toolsFor(planner.planFor(example));
    const offers = picker.listOffers(numbered);
    return {
      wants: (cell) => offers.some((offer) => offer.cell === cell),
      read(cells, at) {
        picker.choose(cells, offers);
        return builder.add(cells, picker, rules, tally.record, at);
      },
    };
  }
  // A log's template holds whatever tells its tools apart. In JSON, any value may.
  const shapeSettlesPlan = layout.id !== 'json' || !planner.format?.variantOf;
  await layout.scan({
    tally,
    afterChunk,
    rows: only && !reshape ? (fields) => readRows(only, fields) : undefined,
    alike: shapeSettlesPlan && !reshape ? readAlike : undefined,
    record(record, at) {
      const shaped = reshape ? reshape(record) : record;
      if (!shaped) return SKIPPED;
      const { picker, rules } = toolsFor(planner.planFor(shaped));
      picker.pick(shaped);
      return builder.add(picker.cells, picker, rules, tally.record, at);
    },
  });
  const { alerts, assumed } = builder.finish(keyOf(chosen.severity?.[0] ?? ''));
  const runs = (await planner.format?.runs?.(layout, alerts)) ?? alerts.runs;
  return { alerts: { ...alerts, runs }, assumed: [...planner.assumed, ...assumed] };
}
