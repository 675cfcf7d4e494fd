import { findCaseFiles } from '../engine/saving/case-files';
import { DetectorRunner } from '../engine/detection/detector-runner';
import { EXPORT_FORMATS, exportCase, exportRedactionKey } from '../engine/export';
import type { MappingFile } from '../engine/sources/mapping-file';
import { listSourceSummaries, listCaseWarnings } from '../engine/queries/overview';
import { queryDisclosureOffers } from '../engine/queries/response';
import { createAnalysisTools, type Grader } from '../engine/runtime/analysis-tools';
import type { Upload } from '../engine/sources';
import { NO_STORAGE, Workspace } from '../engine/workspace';
import type { CaseDocument } from '../model/case';
import { InputError } from '../model/errors';
import { createContentId } from '../model/id';
import type { MatrixSettings } from '../model/matrix';
import { noCheckpoint } from '../model/task';
import { filterEntries, listEntriesInForce, type JournalEntry, type JournalEntryOfType } from '../model/triage';
import { quoteText } from '../model/format';
import { ComputeWorker } from './compute-worker';
import { rethrowAsInputError, writeOutput } from './files';
import { readMappingFile, readUploadsWithOptions } from './import-options';
import { assertAllImported, printDisclosureOffers, printSourceSummary } from './messages';
import { createChoiceOption, createFileCommand, createNumberOption, createRepeatedOption } from './options';
import { assertSeparateOutputs } from './outputs';
import './reading-threads';
import { delayOptimisation } from './tune-compiler';
import './wasm';

const FORMATS = EXPORT_FORMATS.map(({ id }) => id);
const REFERENCES: MatrixSettings['reference'][] = ['overall', 'device'];

export const analyzeCommand = createFileCommand('analyze')
  .description('analyse alert files, archives, folders or case files')
  .usage('[options] <file...>')
  .argument('[file...]')
  .addOption(createRepeatedOption('--inventory <file>', 'a device list or a scan report'))
  .addOption(createRepeatedOption('--matrix <file>', 'a threat-device matrix of High, Medium and Low'))
  .addOption(
    createRepeatedOption(
      '--indicators <file>',
      'hostile addresses, ranges, domains, URLs and hashes: text, CSV, STIX or MISP',
    ),
  )
  .option('--mapping <file>', 'columns, sites and other answers, as the page saves them')
  .option('--memory <file>', 'the site’s memory: read if it exists, and written back with these alerts counted in')
  .addOption(
    createRepeatedOption(
      '--column <role=field>',
      'which column holds what, such as signature=10, or name=Tag for --inventory',
    ),
  )
  .option('--detect', 'run each detector among the files on each table that it can score, and add its alerts')
  .option('--save <file>', 'also write the case as a .greychain file; several case files are merged')
  .addOption(createNumberOption('--rho <n>', 'the matrix’s resolution factor, up to 1 (default 0.5)', 0.001, 1))
  .addOption(createChoiceOption('--reference <vector>', 'the matrix’s reference vector (default overall)', REFERENCES))
  .addOption(createChoiceOption('--format <format>', 'what to write', FORMATS).default('json'))
  .addOption(createRepeatedOption('--chain <id>', 'export only this chain'))
  .option('--redact', 'use pseudonyms for the site’s names, addresses and accounts, and leave out notes and alert text')
  .addOption(createRepeatedOption('--disclose <name>', 'an attacker’s address or domain that --redact is to keep'))
  .option('--redaction-key <file>', 'write there what each pseudonym stands for');

analyzeCommand.action(async (paths, options) => {
  delayOptimisation();
  const compute = new ComputeWorker();
  await analyze(paths, options, compute).finally(() => compute.stop());
});

async function analyze(
  paths: string[],
  options: ReturnType<typeof analyzeCommand.opts>,
  compute: ComputeWorker,
): Promise<void> {
  const { redact, disclose, redactionKey, save } = options;
  if (!paths.length) throw new InputError('analyze needs at least one file; see greychain --help');
  if (redactionKey !== undefined && !redact) throw new InputError('--redaction-key needs --redact');
  if (disclose && !redact) throw new InputError('--disclose needs --redact');
  if (save !== undefined && redact) throw new InputError('--save writes the whole case, so it cannot go with --redact');
  const inputs = [paths, options.inventory, options.matrix, options.indicators, options.mapping, options.memory];
  await assertSeparateOutputs({ '--out': options.out, '--redaction-key': redactionKey, '--save': save }, inputs);

  const mapping = await readMappingFile(options.mapping);
  const { cases, others, failures } = await findCaseFiles(await readUploadsWithOptions(paths, options, mapping));
  assertAllImported({ failures, questions: [] });
  for (const { blob } of others) compute.hashAhead(blob);
  // Case files come first, since the options and the other files add to what they bring.
  const workspace = await openWorkspace(cases, compute.grade);
  const open = await workspace.getOpenCase();
  await open.change(applyOptions(open.snapshot.document, options, mapping.threats));
  const memory = options.memory === undefined ? undefined : new (await import('./memory')).MemoryFile(options.memory);
  await memory?.addTo(open);
  assertAllImported(await workspace.add((await memory?.dropOtherMemories(others)) ?? others, mapping.headers));
  if (options.detect) await runDetectors(workspace);

  listSourceSummaries(open.snapshot).forEach(printSourceSummary);
  for (const warning of listCaseWarnings(open.snapshot)) console.error(warning);
  const zone = options.zone ?? mapping.common.zone;
  const report = await exportCase(open.snapshot, options.format, { items: options.chain, redact, disclose, zone });
  if (redact && !disclose)
    printDisclosureOffers(queryDisclosureOffers(open.snapshot, options.chain ?? [], !options.chain));
  await memory?.learnFrom(open);
  if (save !== undefined) await saveCase(workspace, save);
  await writeOutput(report, options.out);
  if (redactionKey !== undefined) await writeOutput(exportRedactionKey(open.snapshot), redactionKey);
}

/** Its open case is these case files merged, or a new one. */
async function openWorkspace(caseFiles: Upload[], grade: Grader): Promise<Workspace> {
  const workspace = new Workspace({
    tools: createAnalysisTools(grade),
    storage: NO_STORAGE,
    runOnThreads: async (work) => (await import('./threads')).withNodeThreadPool(work),
    warn: console.error,
    offerMerge: () => Promise.resolve('merge'),
  });
  assertAllImported(await workspace.add(caseFiles.slice(0, 1)));
  for (const { name, blob } of caseFiles.slice(1)) await workspace.mergeFile(blob).catch(rethrowAsInputError(name));
  return workspace;
}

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

/** It may replace a file that it was read from, so it must be whole, and is written beside that and then moved over it. */
async function saveCase(workspace: Workspace, path: string): Promise<void> {
  const { default: writeFileAtomic } = await import('write-file-atomic');
  const file = await workspace.writeFile(noCheckpoint, { mustBeWhole: true });
  const bytes = Buffer.from(await file.arrayBuffer());
  await writeFileAtomic(path, bytes).catch(rethrowAsInputError(path));
}

async function runDetectors(workspace: Workspace): Promise<void> {
  const runner = new DetectorRunner(workspace);
  const runs = await runner.listRuns();
  if (!runs.length) throw new InputError('--detect needs a detector, and a table that it can score, among the files');
  for (const { detector, telemetry } of runs) {
    const { noAlertsReason } = await runner.raiseAlerts(detector, telemetry).catch(rethrowAsInputError(telemetry));
    if (noAlertsReason) console.error(`${telemetry}: ${detector} raises no alerts on it, because ${noAlertsReason}.`);
  }
}

/** An id comes from the entry's content and place: it is the same in every run, and does not clash in a later merge. */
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
