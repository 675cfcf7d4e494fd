import { readFile } from 'node:fs/promises';
import { parseArgs } from 'node:util';
import { findCaseFiles } from '../engine/case-files';
import { DetectorRuns } from '../engine/detection/runs';
import { EXPORT_FORMATS, exportCase, exportRedactionKey } from '../engine/export';
import { parseMapping, type Mapping } from '../engine/mapping';
import { summariesOf, warnings } from '../engine/queries/overview';
import type { Upload } from '../engine/sources';
import { NO_STORAGE, Workspace, type OnThreads } from '../engine/workspace';
import type { CaseDocument } from '../model/case';
import { InputError } from '../model/errors';
import { contentId } from '../model/id';
import type { MatrixSettings } from '../model/matrix';
import {
  COLUMN_ROLES,
  FACTS,
  ROLES,
  type ColumnChoice,
  type ColumnRole,
  type Content,
  type SourceOptions,
} from '../model/source';
import { entriesOf, inForce, type Entry, type EntryOf } from '../model/triage';
import { quoted } from '../model/words';
import { asInputError, uploadsAt, writeOut } from './files';
import { insistOn, warnAbout } from './messages';
import { many, one, oneOf, TIME_OPTIONS, timingFrom, within } from './options';
import { tools } from './tools';

const OPTIONS = {
  inventory: many,
  matrix: many,
  indicators: many,
  mapping: one,
  memory: one,
  column: many,
  ...TIME_OPTIONS,
  rho: one,
  reference: one,
  format: one,
  chain: many,
  redact: { type: 'boolean' },
  'redaction-key': one,
  detect: { type: 'boolean' },
  save: one,
  out: one,
} as const;

export async function analyze(args: string[]): Promise<void> {
  const { values, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
  if (!positionals.length) throw new InputError('analyze needs at least one file; see greychain --help');
  const format =
    oneOf(
      '--format',
      EXPORT_FORMATS.map(({ id }) => id),
      values.format,
    ) ?? 'json';
  const keyPath = values['redaction-key'];
  if (keyPath !== undefined && !values.redact) throw new InputError('--redaction-key needs --redact');
  if (values.save !== undefined && values.redact)
    throw new InputError('--save writes the whole case, so it cannot go with --redact');
  const rho = within('--rho', 0.001, 1, values.rho);
  const reference = oneOf('--reference', ['overall', 'device'] as const, values.reference);
  const { files, headers, threats, format: _format, version: _version, ...mapped } = await mappingAt(values.mapping);
  const common: SourceOptions = {
    ...mapped,
    ...timingFrom(values, mapped),
    columns: columnsFrom(ROLES, values.column) ?? mapped.columns,
  };
  const facts = columnsFrom(FACTS, values.column);

  const uploads: Upload[] = [];
  const roles: [string[] | undefined, Content?][] = [
    [positionals],
    [values.inventory, 'inventory'],
    [values.matrix, 'matrix'],
    [values.indicators, 'indicators'],
  ];
  for (const [paths = [], holds] of roles) {
    for (const path of paths) {
      const options = holds ? { ...common, holds, columns: holds === 'inventory' ? facts : undefined } : common;
      for (const upload of await uploadsAt(path))
        uploads.push({ ...upload, options: { ...options, ...files[upload.name] } });
    }
  }

  const workspace = new Workspace({
    tools,
    storage: NO_STORAGE,
    onThreads,
    warn: console.error,
    offerMerge: () => Promise.resolve('merge'),
  });
  // Case files come first, since the options and the other files add to what they bring.
  const { cases, others, failures } = await findCaseFiles(uploads);
  insistOn({ failures, questions: [] });
  insistOn(await workspace.add(cases.slice(0, 1)));
  for (const { name, blob } of cases.slice(1)) await workspace.mergeFile(blob).catch(asInputError(name));
  const open = await workspace.current();
  await open.change(applyOptions(open.picture.document, { rho, reference }, threats));
  const memory = values.memory === undefined ? undefined : new (await import('./memory')).MemoryFile(values.memory);
  await memory?.addTo(open);
  insistOn(await workspace.add(others, headers));
  if (values.detect) await runDetectors(workspace);

  summariesOf(open.picture).forEach(warnAbout);
  for (const warning of warnings(open.picture)) console.error(warning);
  const report = await exportCase(open.picture, format, {
    stories: values.chain,
    redact: values.redact,
    zone: common.zone,
  });
  await memory?.learnFrom(open);
  if (values.save !== undefined) await saveCase(workspace, values.save);
  await writeOut(report, values.out);
  if (keyPath !== undefined) await writeOut(exportRedactionKey(open.picture), keyPath);
}

const onThreads: OnThreads = async (work) => (await import('./threads')).lendThreads(work);

/** What does not change stays the same object, so that the case is not analysed again for it. */
function applyOptions(
  { settings, journal }: CaseDocument,
  { rho = settings.rho, reference = settings.reference }: Partial<MatrixSettings>,
  threats: Mapping['threats'],
): Partial<CaseDocument> {
  const corrections = correctionsFrom(threats, entriesOf(inForce(journal), 'correct'), journal.length);
  const isSame = rho === settings.rho && reference === settings.reference;
  return { settings: isSame ? settings : { rho, reference }, journal: [...journal, ...corrections] };
}

/** It may replace a file that it was read from, so it is written beside that and then moved over it. */
async function saveCase(workspace: Workspace, path: string): Promise<void> {
  const { default: writeFileAtomic } = await import('write-file-atomic');
  const bytes = Buffer.from(await (await workspace.writeFile()).arrayBuffer());
  await writeFileAtomic(path, bytes).catch(asInputError(path));
}

async function runDetectors(workspace: Workspace): Promise<void> {
  const runs = new DetectorRuns(workspace);
  const pairs = await runs.listRuns();
  if (!pairs.length) throw new InputError('--detect needs a detector, and a table that it can score, among the files');
  for (const { detector, telemetry } of pairs) {
    const { hindrance } = await runs.raise(detector, telemetry).catch(asInputError(telemetry));
    if (hindrance) console.error(`${telemetry}: ${detector} raises no alerts on it, because ${hindrance}.`);
  }
}

async function mappingAt(path?: string): Promise<Mapping> {
  return path === undefined
    ? parseMapping('{}')
    : readFile(path)
        .then((bytes) => parseMapping(new TextDecoder().decode(bytes)))
        .catch(asInputError(path));
}

/** The part of `--column` that is about one kind of file. */
function columnsFrom(wanted: ColumnRole[], pairs: string[] = []): ColumnChoice | undefined {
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
function correctionsFrom(threats: Mapping['threats'], made: EntryOf<'correct'>[], place: number): Entry[] {
  return Object.entries(threats)
    .filter(([threat, kind]) => made.findLast(({ action }) => action.threat === threat)?.action.kind !== kind)
    .map(([threat, kind]) => ({
      id: `mapping-${place}-${contentId(threat, kind)}`,
      at: 0,
      by: '',
      note: '',
      summary: `Read ${quoted(threat)} as ${kind}`,
      action: { type: 'correct', threat, kind },
    }));
}
