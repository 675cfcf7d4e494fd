import type { AlertTable } from '../model/alerts';
import { InputError } from '../model/errors';
import type { Inventory } from '../model/inventory';
import { LIMITS } from '../model/limits';
import type { GivenCell } from '../model/matrix';
import { keyOf } from '../model/names';
import type { Content, Preview, SavedAnswer, SourceOptions, SourceSummary } from '../model/source';
import type { Checkpoint } from '../model/task';
import type { Telemetry } from '../model/telemetry';
import { byteSize, clipped, counted } from '../model/words';
import { readAlerts } from './alerts/read';
import { findAbsent, fitsAnswer } from './choice';
import { settleColumns, type Reading } from './columns';
import { InDoubt } from './doubt';
import { foldedBursts } from './formats/bursts';
import { readInventory } from './inventory/read';
import { layoutOf } from './layouts';
import { Tally, type Layout } from './layouts/layout';
import { readMatrix } from './matrix';
import { Clock } from './time/clock';
import type { InputFile } from './unpack/unpack';

const PREVIEW_ROWS = 6;

interface Held {
  alerts?: AlertTable;
  inventory?: Inventory;
  matrix?: GivenCell[];
  telemetry?: Telemetry;
}

/** What one file held. */
export interface Imported extends Held {
  summary: SourceSummary;
  layout: Layout;
  preview: Preview;
  /** With any remembered answers that were used, so that the file reads the same in another browser. */
  options: SourceOptions;
}

/** Reads one file of UTF-8 text. Throws `InputError` if nothing in it can be used, or `InDoubt` to ask. */
export async function readFile(
  file: InputFile,
  given: SourceOptions,
  answers: readonly SavedAnswer[],
  checkpoint: Checkpoint,
): Promise<Imported> {
  const layout = await layoutOf(file.blob);
  const header = layout.fields.map(keyOf).join(',');
  const saved = answers.find((answer) => answer.header === header && fitsAnswer(layout, answer));
  const options = {
    ...given,
    columns: given.columns ?? saved?.columns,
    severityScale: given.severityScale ?? saved?.severityScale,
    ...(!given.zone && saved?.zone && { zone: saved.zone, inheritsZone: true }),
  };
  const reading = await settleColumns(layout, options);
  const { holds, format } = reading;
  let preview = previewOf(layout, header, reading);
  if (['inventory', 'matrix'].includes(holds) && file.blob.size > LIMITS.wholeFileBytes) {
    throw new InputError(`it is over the limit of ${byteSize(LIMITS.wholeFileBytes)} for an inventory or a matrix`);
  }

  const timing = { ...options, modified: file.modified, usualOrder: saved?.dateOrder };
  const afterChunk = (bytes: number) => checkpoint({ doing: `Reading ${file.name}`, done: bytes / file.blob.size });

  async function read(): Promise<Held & { tally: Tally; clock: Clock; assumed?: string[] }> {
    const fileBytes = file.blob.size;
    if (holds === 'telemetry') {
      const { readTelemetry } = await import('./telemetry/read');
      return readTelemetry({ layout, uses: options.uses, clock: timing, fileBytes, afterChunk });
    }
    const [tally, clock] = [new Tally(), new Clock(timing)];
    const reader = { tally, afterChunk };
    if (holds === 'matrix') return { tally, clock, matrix: await readMatrix(layout, reader) };
    // One part of a live source may lack a field that the others have.
    const isPartial = options.feed !== undefined && layout.id !== 'csv';
    const absent = options.columns && !isPartial ? findAbsent(options.columns, preview.fields) : undefined;
    // A choice that does not fit the file is no good as a guess.
    if (absent) preview = previewOf(layout, header, await settleColumns(layout, { holds }));
    const doubt = absent ?? reading.doubt;
    if (doubt) throw new InDoubt('columns', doubt);
    if (holds === 'inventory')
      return { tally, clock, inventory: await readInventory(layout, reading.inventory, clock, reader) };
    const source = { layout, planner: reading.planner, scale: options.severityScale, clock, fileBytes };
    return { tally, clock, ...(await readAlerts(source, reader)) };
  }

  try {
    const { tally, clock, assumed = clock.assumed, ...held } = await read();
    const { imported, skipped, rejectedCount, rejected } = tally;
    // A cluster's slice may hold nothing but one damaged alert, which must not stop the others.
    if (rejectedCount && !imported && !skipped && format !== foldedBursts.id) {
      const { line, reason } = rejected[0];
      throw new InputError(`none of its ${counted(rejectedCount, 'record')} can be read; on line ${line}, ${reason}`);
    }
    const summary: SourceSummary = {
      name: file.name,
      holds,
      format,
      imported,
      skipped,
      rejectedCount,
      rejected,
      assumed: [
        ...(imported || options.feed ? [] : [describeNothing(holds, skipped)]),
        ...(options.columns && !given.columns ? ['Its columns are as answered earlier for this header.'] : []),
        ...reading.assumed,
        ...assumed,
      ],
      period: held.alerts?.count ? held.alerts.period : undefined,
    };
    const used = {
      ...options,
      dateOrder: options.dateOrder ?? clock.rememberedOrder,
      ...(options.feed !== undefined && { judged: reading.planner.judged }),
    };
    return { summary, layout, preview, options: used, ...held };
  } catch (error) {
    if (error instanceof InDoubt) {
      error.holds = holds;
      error.options = options;
      error.preview = preview;
    }
    throw error;
  }
}

function describeNothing(holds: Content, skipped: number): string {
  if (!skipped) return 'Nothing was read: it has no records.';
  return `Nothing was read: none of its ${counted(skipped, 'record')} is ${holds === 'alerts' ? 'an alert' : 'of use'}.`;
}

function previewOf(layout: Layout, header: string, reading: Reading): Preview {
  const { holds, planner, chosen, proposal, isGuess } = reading;
  const { fields, sample } = holds === 'alerts' ? planner : layout;
  const rows = sample
    .slice(0, PREVIEW_ROWS)
    .map((record) => fields.map((field) => clipped(record.get(field) ?? '', 200)));
  const columns = Object.fromEntries(Object.entries(chosen).map(([role, [first]]) => [role, first]));
  return { header, fields, rows, columns, roles: chosen, proposal, isGuess };
}
