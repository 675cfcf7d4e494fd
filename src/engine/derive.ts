import {
  completeAnalysis,
  prepareAnalysis,
  type linkChains,
  type Analysis,
  type PreparedAnalysis,
} from '../analysis/analyse';
import { foldCaseAlerts, toThreatKey, type FoldedAlerts } from '../analysis/fold';
import type { AlertFile, CaseInputs, AnalysisInputs, AnalysisTools, AppliedRule } from '../analysis/input';
import type { Step } from '../analysis/link/step';
import { BurstMatcher } from '../analysis/burst-matcher';
import { applyRevisions, REVISION_TYPES } from '../analysis/revise';
import { KINDS, type KindId } from '../catalog/kinds';
import { applyForgettings } from '../memory/forget';
import type { CaseDocument } from '../model/case';
import type { DetectorSupport } from '../model/chain';
import type { SiteMemory } from '../model/memory';
import type { Checkpoint } from '../model/task';
import { filterEntries, listEntriesInForce, type JournalEntry, type StepMatch } from '../model/triage';
import { distinct } from '../table/sets';
import type { IndicatorMatch } from './indicators';
import { createIndicatorMarks } from './indicators/marks';
import { AlertAnchors } from './judgements/anchors';
import { findVerdictConflicts } from './judgements/conflicts';
import { VerdictIndex } from './judgements/verdict-index';
import { applyVerdictFeedback, type VerdictFeedback } from './feedback';
import { findMemorySource } from './memory/memory-source';
import { findCoveredBursts } from './rules/conditions';
import type { Source } from './sources';

/** A stage's result, with what it was computed from. */
interface CachedStage<T> {
  inputs: unknown[];
  value: T;
  /** The result that this one took the place of, if it is kept for an undo. */
  replaced?: CachedStage<T>;
}

export interface FoldedCase {
  folded: FoldedAlerts;
  anchors: AlertAnchors;
  matcher: BurstMatcher;
  /** The case's, less what the analyst has made it forget. */
  memory?: SiteMemory;
  /** If the latest live alerts have been added provisionally: the fold of the whole case that they were added to. */
  settled?: FoldedAlerts;
}

/** Stands in for the analysis of the whole case, where only live alerts have come since the previous state. */
export interface ProvisionalUpdate {
  folded: FoldedCase;
  prepare: (inputs: AnalysisInputs) => PreparedAnalysis;
  link: typeof linkChains;
}

/** Everything that follows from a case's files and document. A change recomputes only the stages that it touches. */
export interface DerivedState {
  folded: CachedStage<FoldedCase>;
  verdicts: CachedStage<VerdictIndex>;
  indicators: CachedStage<IndicatorMatch[]>;
  prepared: CachedStage<PreparedAnalysis>;
  analysed: CachedStage<Analysis>;
  revised: CachedStage<Analysis>;
  feedback: CachedStage<VerdictFeedback>;
  /** What telemetry says of the recovered steps. */
  supports: CachedStage<Map<Step, DetectorSupport[]>>;
  entries: JournalEntry[];
}

/** A scanner only guesses at a device, so an inventory that people wrote comes first. */
const SCANNER_FORMATS = ['nmap', 'nessus', 'openvas'];

const hasInputs = (stage: CachedStage<unknown>, inputs: unknown[]): boolean =>
  stage.inputs.length === inputs.length && inputs.every((input, i) => input === stage.inputs[i]);

async function runCachedStage<T>(
  previous: CachedStage<T> | undefined,
  inputs: unknown[],
  compute: () => Promise<T> | T,
): Promise<CachedStage<T>> {
  return previous && hasInputs(previous, inputs) ? previous : { inputs, value: await compute() };
}

/** Also keeps the result before the latest while the first input stays the same, so that an undo computes nothing. */
async function runUndoableStage<T>(
  previous: CachedStage<T> | undefined,
  inputs: unknown[],
  compute: () => Promise<T> | T,
): Promise<CachedStage<T>> {
  if (!previous || previous.inputs[0] !== inputs[0]) return { inputs, value: await compute() };
  const { replaced, ...latest } = previous;
  if (hasInputs(latest, inputs)) return previous;
  return { ...(await runCachedStage(replaced, inputs, compute)), replaced: latest };
}

export async function deriveCaseState(
  sources: readonly Source[],
  { journal, settings }: Pick<CaseDocument, 'journal' | 'settings'>,
  previous: DerivedState | undefined,
  tools: AnalysisTools,
  checkpoint: Checkpoint,
  update?: ProvisionalUpdate,
): Promise<DerivedState> {
  const entries = listEntriesInForce(journal);
  const lists = sources.filter(({ indicators }) => indicators);
  const files = sources.filter(({ indicators }) => !indicators);
  const folded = await runCachedStage(
    previous?.folded,
    [...files, ...filterEntries(entries, 'device', 'forget')],
    () => update?.folded ?? foldSources(files, entries, tools, checkpoint),
  );
  const { anchors, matcher, settled } = folded.value;
  // The history also shows what has been undone.
  await anchors.resolveMatches(listStepMatches(journal), checkpoint);
  const judged = filterEntries(entries, 'verdict');
  const verdicts = await runCachedStage(
    previous?.verdicts,
    [folded, ...judged],
    () =>
      new VerdictIndex(
        folded.value.folded,
        anchors,
        judged,
        findVerdictConflicts(journal, judged, anchors, folded.value.folded.burstByAlert.length),
      ),
  );
  const indicators = await runCachedStage(previous?.indicators, [folded, ...lists], async () =>
    lists.length
      ? (await import('./indicators')).matchIndicators(sources, folded.value.folded, anchors, checkpoint)
      : [],
  );

  const preparedInputs = [folded, indicators, settings, ...filterEntries(entries, 'cell', 'correct')];
  // A provisional fold fits only the baseline and the matrix that grew with it.
  if (settled && !update && previous && !hasInputs(previous.prepared, preparedInputs))
    return deriveCaseState(sources, { journal, settings }, undefined, tools, checkpoint);
  const prepared = await runCachedStage(previous?.prepared, preparedInputs, async () => {
    const inputs = collectAnalysisInputs(sources, entries, settings, indicators.value);
    if (update) return update.prepare(inputs);
    const whole = await prepareAnalysis(folded.value.folded, inputs, tools, checkpoint);
    await checkpoint({ doing: 'Linking chains' });
    return whole;
  });
  const analysed = await runUndoableStage(
    previous?.analysed,
    [prepared, ...filterEntries(entries, 'rule')],
    async () => {
      const rules: AppliedRule[] = [];
      for (const { id, note, action } of filterEntries(entries, 'rule')) {
        const bursts = await findCoveredBursts(action.rule, { ...folded.value, sources }, checkpoint);
        rules.push({ id, note, rule: action.rule, bursts });
      }
      const analysis = completeAnalysis(prepared.value, rules, update?.link);
      // The last moment at which a cancellation can still be honoured.
      await checkpoint({ doing: 'Ranking chains' });
      return analysis;
    },
  );
  const revised = await runUndoableStage(
    previous?.revised,
    [prepared, analysed.value, ...filterEntries(entries, ...REVISION_TYPES)],
    () => applyRevisions(analysed.value, matcher, entries),
  );
  const feedback = await runCachedStage(
    previous?.feedback,
    [revised, verdicts, ...filterEntries(entries, 'clear')],
    () =>
      applyVerdictFeedback({
        ...folded.value,
        analysis: revised.value,
        context: prepared.value.context,
        verdicts: verdicts.value,
        journal,
        entries,
      }),
  );
  const supports = await runCachedStage(previous?.supports, [revised], async () =>
    sources.some(({ detector }) => detector) && sources.some(({ telemetry }) => telemetry)
      ? (await import('./detection/telemetry-support')).computeTelemetrySupport(
          revised.value,
          matcher,
          sources,
          checkpoint,
        )
      : new Map<Step, DetectorSupport[]>(),
  );
  return { folded, verdicts, indicators, prepared, analysed, revised, feedback, supports, entries };
}

export const listStepMatches = (journal: readonly JournalEntry[]): StepMatch[] =>
  journal.flatMap(({ action }) => ('steps' in action ? action.steps : []));

async function foldSources(
  sources: readonly Source[],
  entries: JournalEntry[],
  tools: AnalysisTools,
  checkpoint: Checkpoint,
): Promise<FoldedCase> {
  await checkpoint({ doing: 'Finding the devices' });
  const caseInputs = collectCaseInputs(sources, entries);
  // The first file repeats no other.
  const alerts = caseInputs.alerts.map((file, i) => ({
    ...file,
    originals: new Uint32Array(i ? file.table.count : 0),
  }));
  const remembered = findMemorySource(sources)?.memory;
  const forgetActions = filterEntries(entries, 'forget').map(({ action }) => action);
  const memory = remembered && applyForgettings(remembered, forgetActions);
  const inputs = { ...caseInputs, alerts };
  // The first screen does without the memory's code.
  const folded = memory
    ? await (await import('../memory/recall')).foldWithMemory(inputs, memory, tools, checkpoint)
    : await foldCaseAlerts(inputs, tools, checkpoint);
  const anchors = new AlertAnchors(folded, sources, new Map(alerts.map(({ name, originals }) => [name, originals])));
  return { folded, anchors, memory, matcher: createMatcher(folded, anchors) };
}

/** A function of its own, since a closure keeps alive all that others in its scope use, such as the previous state. */
export const createMatcher = (folded: FoldedAlerts, anchors: AlertAnchors): BurstMatcher =>
  new BurstMatcher(folded, (match) => anchors.getMatchAlerts(match));

const isKind = (kind: string): kind is KindId => Object.hasOwn(KINDS, kind);

function collectAnalysisInputs(
  sources: readonly Source[],
  entries: JournalEntry[],
  settings: CaseDocument['settings'],
  indicatorMatches: IndicatorMatch[],
): AnalysisInputs {
  return {
    settings,
    marks: createIndicatorMarks(indicatorMatches),
    given: [
      ...sources.flatMap(({ matrix = [] }) => matrix),
      ...filterEntries(entries, 'cell').map(({ action }) => action.cell),
    ],
    measured: sources.flatMap(({ detector }) => detector?.threatModel?.profiles ?? []),
    corrections: collectCorrections(entries),
  };
}

export const collectCorrections = (entries: JournalEntry[]): AnalysisInputs['corrections'] =>
  new Map(
    filterEntries(entries, 'correct').flatMap(({ action: { threat, kind } }) =>
      isKind(kind) ? [[toThreatKey(threat), kind]] : [],
    ),
  );

export const listAlertFiles = (sources: readonly Source[]): AlertFile[] =>
  sources.flatMap(({ alerts, file, options }) =>
    alerts?.count ? [{ name: file.name, site: options.site ?? '', table: alerts, feed: options.feed }] : [],
  );

export function collectCaseInputs(sources: readonly Source[], entries: JournalEntry[]): CaseInputs {
  const isScan = ({ summary }: Source): number => Number(SCANNER_FORMATS.includes(summary.format));
  return {
    alerts: listAlertFiles(sources),
    inventories: sources
      .toSorted((a, b) => isScan(a) - isScan(b))
      .flatMap(({ inventory, options: { site } }) => {
        if (!inventory) return [];
        const atSite = <T extends { site: string }>(item: T): T => (site ? { ...item, site } : item);
        return [{ devices: inventory.devices.map(atSite), subnets: inventory.subnets.map(atSite) }];
      }),
    edits: filterEntries(entries, 'device').map(({ action: { device, before } }) => ({ ...device, before })),
    matrixDevices: distinct(sources.flatMap(({ matrix = [] }) => matrix.map(({ device }) => device))),
  };
}
