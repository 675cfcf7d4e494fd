import type { AlertTable } from '../model/alerts';
import { InputError } from '../model/errors';
import type { Inventory } from '../model/inventory';
import { LIMITS } from '../model/limits';
import type { SuppliedCell } from '../model/matrix';
import { toFieldKey } from '../model/field-names';
import type { SourceKind, SourcePreview, SavedAnswer, SourceOptions, SourceSummary } from '../model/source';
import type { Checkpoint } from '../model/task';
import type { Telemetry } from '../model/telemetry';
import { formatBytes, truncate, formatCount } from '../model/format';
import { readAlerts } from './alerts/read';
import { describeMissingColumn, fitsSavedAnswer } from './column-choice';
import { planImport, type ImportPlan } from './import-plan';
import { AmbiguousInputError } from './ambiguous-input-error';
import { clusterBurstsFormat } from './formats/bursts';
import { refuseDshieldLog } from './formats/dshield';
import { readInventory } from './inventory/read';
import { detectLayout } from './layouts';
import { RecordTally, type FileLayout } from './layouts/layout';
import { readMatrix } from './matrix';
import { TimeReader } from './time/time-reader';
import type { InputFile } from './unpack/input-file';

const PREVIEW_ROWS = 6;

interface FileContents {
  alerts?: AlertTable;
  inventory?: Inventory;
  matrix?: SuppliedCell[];
  telemetry?: Telemetry;
}

/** What one file held. */
export interface ImportedFile extends FileContents {
  summary: SourceSummary;
  layout: FileLayout;
  preview: SourcePreview;
  /** With any remembered answers that were used, so that the file reads the same in another browser. */
  options: SourceOptions;
}

/** Reads one file of UTF-8 text. Throws `InputError` if nothing in it can be used, or `AmbiguousInputError` to ask. */
export async function importFile(
  file: InputFile,
  given: SourceOptions,
  answers: readonly SavedAnswer[],
  checkpoint: Checkpoint,
): Promise<ImportedFile> {
  const layout = await detectLayout(file.blob);
  const header = layout.fields.map(toFieldKey).join(',');
  const saved = answers.find((answer) => answer.header === header && fitsSavedAnswer(layout, answer));
  const options = {
    ...given,
    columns: given.columns ?? saved?.columns,
    severityScale: given.severityScale ?? saved?.severityScale,
    ...(!given.zone && saved?.zone && { zone: saved.zone, inheritsZone: true }),
  };
  const plan = await planImport(layout, options);
  const { holds, format } = plan;
  let preview = createPreview(layout, header, plan);
  if (['inventory', 'matrix'].includes(holds) && file.blob.size > LIMITS.wholeFileBytes) {
    throw new InputError(`it is over the limit of ${formatBytes(LIMITS.wholeFileBytes)} for an inventory or a matrix`);
  }

  const timing = { ...options, modified: file.modified, usualOrder: saved?.dateOrder };
  const afterChunk = (bytes: number) => checkpoint({ doing: `Reading ${file.name}`, done: bytes / file.blob.size });

  async function read(): Promise<FileContents & { tally: RecordTally; clock: TimeReader; assumed?: string[] }> {
    const fileBytes = file.blob.size;
    if (holds === 'telemetry') {
      const { readTelemetry } = await import('./telemetry/read');
      return readTelemetry({ layout, uses: options.uses, clock: timing, fileBytes, afterChunk });
    }
    const tally = new RecordTally();
    const clock = new TimeReader(timing);
    const reader = { tally, afterChunk };
    if (holds === 'matrix') return { tally, clock, matrix: await readMatrix(layout, reader) };
    // One part of a live source may lack a field that the others have.
    const isPartial = options.feed !== undefined && layout.id !== 'csv';
    const absent = options.columns && !isPartial ? describeMissingColumn(options.columns, preview.fields) : undefined;
    // A choice that does not fit the file is no good as a guess.
    if (absent) preview = createPreview(layout, header, await planImport(layout, { holds }));
    const doubt = absent ?? plan.doubt;
    if (doubt && !options.columns) refuseDshieldLog(layout);
    if (doubt) throw new AmbiguousInputError('columns', doubt);
    if (holds === 'inventory')
      return { tally, clock, inventory: await readInventory(layout, plan.inventory, clock, reader) };
    const source = { layout, planner: plan.planner, options, clock, fileBytes };
    return { tally, clock, ...(await readAlerts(source, reader)) };
  }

  try {
    const { tally, clock, assumed = clock.assumed, ...contents } = await read();
    const { imported, skipped, rejectedCount, rejected } = tally;
    // A cluster's slice may hold nothing but one damaged alert, which must not stop the others.
    if (rejectedCount && !imported && !skipped && format !== clusterBurstsFormat.id) {
      const { line, reason } = rejected[0];
      const message = `none of its ${formatCount(rejectedCount, 'record')} can be read; on line ${line}, ${reason}`;
      // An empty column was chosen, and another may do.
      const isWrongColumn = !options.columns && !options.feed && /^it has no (?:signature|name)/.test(reason);
      throw isWrongColumn ? new AmbiguousInputError('columns', message) : new InputError(message);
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
        ...(imported || options.feed ? [] : [describeEmptyImport(holds, skipped)]),
        ...(options.columns && !given.columns ? ['Its columns are as answered earlier for this header.'] : []),
        ...plan.assumed,
        ...assumed,
      ],
      period: contents.alerts?.count ? contents.alerts.period : undefined,
    };
    const used = {
      ...options,
      dateOrder: options.dateOrder ?? clock.rememberedOrder,
      ...(options.feed !== undefined && { judged: plan.planner.judged }),
    };
    return { summary, layout, preview, options: used, ...contents };
  } catch (error) {
    if (error instanceof AmbiguousInputError) {
      error.holds = holds;
      error.options = options;
      error.preview = preview;
    }
    throw error;
  }
}

function describeEmptyImport(holds: SourceKind, skipped: number): string {
  if (!skipped) return 'Nothing was read: it has no records.';
  return `Nothing was read: none of its ${formatCount(skipped, 'record')} is ${holds === 'alerts' ? 'an alert' : 'of use'}.`;
}

function createPreview(layout: FileLayout, header: string, plan: ImportPlan): SourcePreview {
  const { holds, planner, chosen, proposal, isGuess } = plan;
  const { fields, sample } = holds === 'alerts' ? planner : layout;
  const rows = sample
    .slice(0, PREVIEW_ROWS)
    .map((record) => fields.map((field) => truncate(record.get(field) ?? '', 200)));
  const columns = Object.fromEntries(Object.entries(chosen).map(([role, [first]]) => [role, first]));
  return { header, fields, rows, columns, roles: chosen, proposal, isGuess };
}
