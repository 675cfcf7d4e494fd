import type { AlertTable } from '../model/alerts';
import { InputError } from '../model/errors';
import type { Inventory } from '../model/inventory';
import { LIMITS } from '../model/limits';
import type { GivenCell } from '../model/matrix';
import { keyOf } from '../model/names';
import type { ColumnChoice, Preview, SavedAnswer, SourceOptions, SourceSummary } from '../model/source';
import type { Checkpoint } from '../model/task';
import type { Telemetry } from '../model/telemetry';
import { byteSize, clipped, counted, quoted } from '../model/words';
import { columnsOf, doubtAbout, guessColumns, keysFor } from './alerts/columns';
import { readAlerts } from './alerts/read';
import { InDoubt } from './doubt';
import { alertFormatOf } from './formats';
import { readInventory } from './inventory/read';
import { contentOf } from './kinds';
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
  options: SourceOptions,
  answers: readonly SavedAnswer[],
  checkpoint: Checkpoint,
): Promise<Imported> {
  const layout = await layoutOf(file.blob);
  const header = layout.fields.map(keyOf).join(',');
  const saved = answers.find((answer) => answer.header === header);
  const choice = options.columns ?? saved?.columns;
  const scale = options.severityScale ?? saved?.severityScale;
  const format = alertFormatOf(layout);
  const keys = keysFor(layout, format, choice);
  const columns = columnsOf(layout, keys);
  const preview = previewOf(layout, header, columns);
  const content = contentOf(layout, options.holds ?? (choice && 'alerts'), format, columns);
  if (['inventory', 'matrix'].includes(content.holds) && file.blob.size > LIMITS.wholeFileBytes) {
    throw new InputError(`it is over the limit of ${byteSize(LIMITS.wholeFileBytes)} for an inventory or a matrix`);
  }

  const timing = { ...options, modified: file.modified, usualOrder: saved?.dateOrder };
  const afterChunk = (bytes: number) => checkpoint({ doing: `Reading ${file.name}`, done: bytes / file.blob.size });

  async function read(): Promise<Held & { tally: Tally; clock: Clock; assumed?: string[] }> {
    const fileBytes = file.blob.size;
    if (content.holds === 'telemetry') {
      const { readTelemetry } = await import('./telemetry/read');
      return readTelemetry({ layout, uses: options.uses, clock: timing, fileBytes, afterChunk });
    }
    const [tally, clock] = [new Tally(), new Clock(timing)];
    const reader = { tally, afterChunk };
    if (content.holds === 'inventory')
      return { tally, clock, inventory: await readInventory(layout, content.format, clock, reader) };
    if (content.holds === 'matrix') return { tally, clock, matrix: await readMatrix(layout, reader) };
    const absent = Object.values(choice ?? {}).find(
      (field) => field && !layout.fields.some((other) => keyOf(other) === keyOf(field)),
    );
    const doubt = absent
      ? `it has no column ${quoted(absent)}`
      : (choice || !format) && doubtAbout(layout, columns, !!choice);
    if (doubt) throw new InDoubt('columns', doubt);
    return { tally, clock, ...(await readAlerts({ layout, format, keys, columns, scale, clock, fileBytes }, reader)) };
  }

  try {
    const { tally, clock, assumed = clock.assumed, ...held } = await read();
    const { imported, skipped, rejectedCount, rejected } = tally;
    if (rejectedCount && !imported && !skipped) {
      const { line, reason } = rejected[0];
      throw new InputError(`none of its ${counted(rejectedCount, 'record')} can be read; on line ${line}, ${reason}`);
    }
    const summary: SourceSummary = {
      name: file.name,
      holds: content.holds,
      format: content.format?.id ?? layout.id,
      imported,
      skipped,
      rejectedCount,
      rejected,
      assumed,
      period: held.alerts?.count ? held.alerts.period : undefined,
    };
    const used = {
      ...options,
      columns: choice,
      severityScale: scale,
      dateOrder: options.dateOrder ?? clock.rememberedOrder,
    };
    return { summary, layout, preview, options: used, ...held };
  } catch (error) {
    if (error instanceof InDoubt) {
      error.holds = content.holds;
      error.preview = error.doubt === 'columns' ? { ...preview, columns: guessColumns(layout, columns) } : preview;
    }
    throw error;
  }
}

function previewOf({ fields, sample }: Layout, header: string, columns: ColumnChoice): Preview {
  const rows = sample
    .slice(0, PREVIEW_ROWS)
    .map((record) => fields.map((field) => clipped(record.get(field) ?? '', 200)));
  return { header, fields, rows, columns };
}
