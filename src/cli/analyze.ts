import { readFile } from 'node:fs/promises';
import { parseArgs } from 'node:util';
import { findCaseFiles } from '../engine/saving/case-files';
import { DetectorRunner } from '../engine/detection/detector-runner';
import { EXPORT_FORMATS, exportCase, exportRedactionKey } from '../engine/export';
import { parseMappingFile, type MappingFile } from '../engine/sources/mapping-file';
import { listSourceSummaries, listCaseWarnings } from '../engine/queries/overview';
import type { Upload } from '../engine/sources';
import { NO_STORAGE, Workspace, type RunOnThreads } from '../engine/workspace';
import type { CaseDocument } from '../model/case';
import { InputError } from '../model/errors';
import { createContentId } from '../model/id';
import type { MatrixSettings } from '../model/matrix';
import {
  COLUMN_ROLES,
  INVENTORY_ROLES,
  ALERT_ROLES,
  type ColumnChoice,
  type ColumnRole,
  type SourceKind,
  type SourceOptions,
} from '../model/source';
import { filterEntries, listEntriesInForce, type JournalEntry, type JournalEntryOfType } from '../model/triage';
import { quoteText } from '../model/format';
import { rethrowAsInputError, readUploads, writeOutput } from './files';
import { assertAllImported, printSourceSummary } from './messages';
import {
  REPEATED_OPTION,
  STRING_OPTION,
  parseChoiceOption,
  TIME_OPTIONS,
  parseTimeOptions,
  parseNumberOption,
} from './options';
import { tools } from './tools';

const OPTIONS = {
  inventory: REPEATED_OPTION,
  matrix: REPEATED_OPTION,
  indicators: REPEATED_OPTION,
  mapping: STRING_OPTION,
  memory: STRING_OPTION,
  column: REPEATED_OPTION,
  ...TIME_OPTIONS,
  rho: STRING_OPTION,
  reference: STRING_OPTION,
  format: STRING_OPTION,
  chain: REPEATED_OPTION,
  redact: { type: 'boolean' },
  'redaction-key': STRING_OPTION,
  detect: { type: 'boolean' },
  save: STRING_OPTION,
  out: STRING_OPTION,
} as const;

export async function analyze(args: string[]): Promise<void> {
  const { values, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
  if (!positionals.length) throw new InputError('analyze needs at least one file; see greychain --help');
  const format =
    parseChoiceOption(
      '--format',
      EXPORT_FORMATS.map(({ id }) => id),
      values.format,
    ) ?? 'json';
  const keyPath = values['redaction-key'];
  if (keyPath !== undefined && !values.redact) throw new InputError('--redaction-key needs --redact');
  if (values.save !== undefined && values.redact)
    throw new InputError('--save writes the whole case, so it cannot go with --redact');
  const rho = parseNumberOption('--rho', 0.001, 1, values.rho);
  const reference = parseChoiceOption('--reference', ['overall', 'device'] as const, values.reference);
  const {
    files,
    headers,
    threats,
    format: _format,
    version: _version,
    ...mapped
  } = await readMappingFile(values.mapping);
  const common: SourceOptions = {
    ...mapped,
    ...parseTimeOptions(values, mapped),
    columns: parseColumnOptions(ALERT_ROLES, values.column) ?? mapped.columns,
  };
  const facts = parseColumnOptions(INVENTORY_ROLES, values.column);

  const uploads: Upload[] = [];
  const roles: [string[] | undefined, SourceKind?][] = [
    [positionals],
    [values.inventory, 'inventory'],
    [values.matrix, 'matrix'],
    [values.indicators, 'indicators'],
  ];
  for (const [paths = [], holds] of roles) {
    for (const path of paths) {
      const options = holds ? { ...common, holds, columns: holds === 'inventory' ? facts : undefined } : common;
      for (const upload of await readUploads(path))
        uploads.push({ ...upload, options: { ...options, ...files[upload.name] } });
    }
  }

  const workspace = new Workspace({
    tools,
    storage: NO_STORAGE,
    runOnThreads: onThreads,
    warn: console.error,
    offerMerge: () => Promise.resolve('merge'),
  });
  // Case files come first, since the options and the other files add to what they bring.
  const { cases, others, failures } = await findCaseFiles(uploads);
  assertAllImported({ failures, questions: [] });
  assertAllImported(await workspace.add(cases.slice(0, 1)));
  for (const { name, blob } of cases.slice(1)) await workspace.mergeFile(blob).catch(rethrowAsInputError(name));
  const open = await workspace.getOpenCase();
  await open.change(applyOptions(open.snapshot.document, { rho, reference }, threats));
  const memory = values.memory === undefined ? undefined : new (await import('./memory')).MemoryFile(values.memory);
  await memory?.addTo(open);
  assertAllImported(await workspace.add(others, headers));
  if (values.detect) await runDetectors(workspace);

  listSourceSummaries(open.snapshot).forEach(printSourceSummary);
  for (const warning of listCaseWarnings(open.snapshot)) console.error(warning);
  const report = await exportCase(open.snapshot, format, {
    items: values.chain,
    redact: values.redact,
    zone: common.zone,
  });
  await memory?.learnFrom(open);
  if (values.save !== undefined) await saveCase(workspace, values.save);
  await writeOutput(report, values.out);
  if (keyPath !== undefined) await writeOutput(exportRedactionKey(open.snapshot), keyPath);
}

const onThreads: RunOnThreads = async (work) => (await import('./threads')).withNodeThreadPool(work);

/** What does not change stays the same object, so that the case is not analysed again for it. */
function applyOptions(
  { settings, journal }: CaseDocument,
  { rho = settings.rho, reference = settings.reference }: Partial<MatrixSettings>,
  threats: MappingFile['threats'],
): Partial<CaseDocument> {
  const corrections = createCorrectionEntries(
    threats,
    filterEntries(listEntriesInForce(journal), 'correct'),
    journal.length,
  );
  const isSame = rho === settings.rho && reference === settings.reference;
  return { settings: isSame ? settings : { rho, reference }, journal: [...journal, ...corrections] };
}

/** It may replace a file that it was read from, so it is written beside that and then moved over it. */
async function saveCase(workspace: Workspace, path: string): Promise<void> {
  const { default: writeFileAtomic } = await import('write-file-atomic');
  const bytes = Buffer.from(await (await workspace.writeFile()).arrayBuffer());
  await writeFileAtomic(path, bytes).catch(rethrowAsInputError(path));
}

async function runDetectors(workspace: Workspace): Promise<void> {
  const runs = new DetectorRunner(workspace);
  const pairs = await runs.listRuns();
  if (!pairs.length) throw new InputError('--detect needs a detector, and a table that it can score, among the files');
  for (const { detector, telemetry } of pairs) {
    const { noAlertsReason: hindrance } = await runs
      .raiseAlerts(detector, telemetry)
      .catch(rethrowAsInputError(telemetry));
    if (hindrance) console.error(`${telemetry}: ${detector} raises no alerts on it, because ${hindrance}.`);
  }
}

async function readMappingFile(path?: string): Promise<MappingFile> {
  return path === undefined
    ? parseMappingFile('{}')
    : readFile(path)
        .then((bytes) => parseMappingFile(new TextDecoder().decode(bytes)))
        .catch(rethrowAsInputError(path));
}

/** The part of `--column` that is about one kind of file. */
function parseColumnOptions(wanted: ColumnRole[], pairs: string[] = []): ColumnChoice | undefined {
  const choice: ColumnChoice = {};
  for (const pair of pairs) {
    const [, name, field] = /^(\w+)=(.*)$/.exec(pair) ?? [];
    const role = COLUMN_ROLES.find((other) => other === name);
    if (!role) throw new InputError(`--column takes ROLE=FIELD, where ROLE is one of ${COLUMN_ROLES.join(', ')}`);
    if (wanted.includes(role)) choice[role] = /^\d+$/.test(field) ? `column ${field}` : field;
  }
  return Object.keys(choice).length ? choice : undefined;
}

/** A saved case may be merged later, so an id tells of its entry's content and place, and is yet the same in every run. */
function createCorrectionEntries(
  threats: MappingFile['threats'],
  existing: JournalEntryOfType<'correct'>[],
  journalLength: number,
): JournalEntry[] {
  return Object.entries(threats)
    .filter(([threat, kind]) => existing.findLast(({ action }) => action.threat === threat)?.action.kind !== kind)
    .map(([threat, kind]) => ({
      id: `mapping-${journalLength}-${createContentId(threat, kind)}`,
      at: 0,
      by: '',
      note: '',
      summary: `Read ${quoteText(threat)} as ${kind}`,
      action: { type: 'correct', threat, kind },
    }));
}
