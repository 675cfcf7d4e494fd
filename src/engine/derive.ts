import { analyse, type Analysis } from '../analysis/analyse';
import { threatKey, type Folded } from '../analysis/fold';
import type { Holdings, Knowledge, Tools } from '../analysis/input';
import type { Step } from '../analysis/link/step';
import { Matcher } from '../analysis/matcher';
import { revise, REVISIONS } from '../analysis/revise';
import { KINDS, type KindId } from '../catalog/kinds';
import { forget } from '../memory/forget';
import { foldWithMemory } from '../memory/recall';
import type { CaseDocument } from '../model/case';
import type { Support } from '../model/chain';
import type { Memory } from '../model/memory';
import type { Checkpoint } from '../model/task';
import { entriesOf, inForce, type Entry } from '../model/triage';
import { distinct } from '../table/sets';
import type { IndicatorMatch } from './indicators';
import { markMatches } from './indicators/marks';
import { Anchors } from './judgements/anchors';
import { findConflicts } from './judgements/conflicts';
import { Verdicts } from './judgements/verdicts';
import { drawLessons, type Lessons } from './lessons';
import { findMemorySource } from './memory/identity';
import { findCoveredBursts } from './rules/conditions';
import type { Source } from './sources';

/** A stage's result, with what it was computed from. */
interface Stage<T> {
  inputs: unknown[];
  value: T;
}

/** Everything that follows from a case's files and document. A change recomputes only the stages that it touches. */
export interface Derived {
  /** `memory` is the case's, less what the analyst has made it forget. */
  folded: Stage<{ folded: Folded; anchors: Anchors; matcher: Matcher; memory?: Memory }>;
  verdicts: Stage<Verdicts>;
  indicators: Stage<IndicatorMatch[]>;
  analysed: Stage<Analysis>;
  revised: Stage<Analysis>;
  lessons: Stage<Lessons>;
  /** What telemetry says of the recovered steps. */
  supports: Stage<Map<Step, Support[]>>;
  entries: Entry[];
}

/** Scanners guess at what people have written down. */
const SCANNED = ['nmap', 'nessus', 'openvas'];

async function stage<T>(
  previous: Stage<T> | undefined,
  inputs: unknown[],
  compute: () => Promise<T> | T,
): Promise<Stage<T>> {
  const isSame = previous?.inputs.length === inputs.length && inputs.every((input, i) => input === previous.inputs[i]);
  return isSame ? previous : { inputs, value: await compute() };
}

export async function derive(
  sources: readonly Source[],
  { journal, settings }: Pick<CaseDocument, 'journal' | 'settings'>,
  previous: Derived | undefined,
  tools: Tools,
  checkpoint: Checkpoint,
): Promise<Derived> {
  const entries = inForce(journal);
  const lists = sources.filter(({ indicators }) => indicators);
  const files = sources.filter(({ indicators }) => !indicators);
  const folded = await stage(previous?.folded, [...files, ...entriesOf(entries, 'device', 'forget')], async () => {
    await checkpoint({ doing: 'Folding alerts into bursts' });
    return foldSources(files, entries, tools);
  });
  const { anchors, matcher } = folded.value;
  // The history also shows what has been undone.
  await anchors.search(
    journal.flatMap(({ action }) => ('steps' in action ? action.steps : [])),
    checkpoint,
  );
  const judged = entriesOf(entries, 'verdict');
  const verdicts = await stage(
    previous?.verdicts,
    [folded, ...judged],
    () =>
      new Verdicts(
        folded.value.folded,
        anchors,
        judged,
        findConflicts(journal, judged, anchors, folded.value.folded.burstOf.length),
      ),
  );
  const indicators = await stage(previous?.indicators, [folded, ...lists], async () =>
    lists.length
      ? (await import('./indicators')).matchIndicators(sources, folded.value.folded, anchors, checkpoint)
      : [],
  );

  const analysed = await stage(
    previous?.analysed,
    [folded, indicators, settings, ...entriesOf(entries, 'rule', 'cell', 'correct')],
    async () => {
      const rules: Knowledge['rules'] = [];
      for (const { id, note, action } of entriesOf(entries, 'rule')) {
        const bursts = await findCoveredBursts(action.rule, { ...folded.value, sources }, checkpoint);
        rules.push({ id, note, rule: action.rule, bursts });
      }
      const knowledge: Knowledge = {
        settings,
        marks: markMatches(indicators.value),
        given: [
          ...sources.flatMap(({ matrix = [] }) => matrix),
          ...entriesOf(entries, 'cell').map(({ action }) => action.cell),
        ],
        measured: sources.flatMap(({ detector }) => detector?.threatModel?.profiles ?? []),
        corrections: new Map(
          entriesOf(entries, 'correct').flatMap(({ action: { threat, kind } }) =>
            isKind(kind) ? [[threatKey(threat), kind]] : [],
          ),
        ),
        rules,
      };
      const analysis = await analyse(folded.value.folded, knowledge, tools, checkpoint);
      // The last moment at which a cancellation can still be honoured.
      await checkpoint({ doing: 'Ranking chains' });
      return analysis;
    },
  );
  const revised = await stage(previous?.revised, [analysed, ...entriesOf(entries, ...REVISIONS)], () =>
    revise(analysed.value, matcher, entries),
  );
  const lessons = await stage(previous?.lessons, [revised, verdicts, ...entriesOf(entries, 'clear')], () =>
    drawLessons({ ...folded.value, analysis: revised.value, verdicts: verdicts.value, journal, entries }),
  );
  const supports = await stage(previous?.supports, [revised], async () =>
    sources.some(({ detector }) => detector) && sources.some(({ telemetry }) => telemetry)
      ? (await import('./detection/support')).supportsFor(revised.value, matcher, sources, checkpoint)
      : new Map<Step, Support[]>(),
  );
  return { folded, verdicts, indicators, analysed, revised, lessons, supports, entries };
}

async function foldSources(
  sources: readonly Source[],
  entries: Entry[],
  tools: Tools,
): Promise<Derived['folded']['value']> {
  const holdings = holdingsOf(sources, entries);
  // The first file repeats no other.
  const alerts = holdings.alerts.map((file, i) => ({ ...file, originals: new Uint32Array(i ? file.table.count : 0) }));
  const remembered = findMemorySource(sources)?.memory;
  const forgettings = entriesOf(entries, 'forget').map(({ action }) => action);
  const memory = remembered && forget(remembered, forgettings);
  const folded = await foldWithMemory({ ...holdings, alerts }, memory, tools);
  const anchors = new Anchors(folded, sources, new Map(alerts.map(({ name, originals }) => [name, originals])));
  return { folded, anchors, memory, matcher: new Matcher(folded, (match) => anchors.alertsOf(match)) };
}

const isKind = (kind: string): kind is KindId => Object.hasOwn(KINDS, kind);

export function holdingsOf(sources: readonly Source[], entries: Entry[]): Holdings {
  const isScan = ({ summary }: Source): number => Number(SCANNED.includes(summary.format));
  return {
    alerts: sources.flatMap(({ alerts, file, options }) =>
      alerts?.count ? [{ name: file.name, site: options.site ?? '', table: alerts, feed: options.feed }] : [],
    ),
    inventories: sources
      .toSorted((a, b) => isScan(a) - isScan(b))
      .flatMap(({ inventory, options: { site } }) => {
        if (!inventory) return [];
        const atSite = <T extends { site: string }>(item: T): T => (site ? { ...item, site } : item);
        return [{ devices: inventory.devices.map(atSite), subnets: inventory.subnets.map(atSite) }];
      }),
    edits: entriesOf(entries, 'device').map(({ action: { device, before } }) => ({ ...device, before })),
    matrixDevices: distinct(sources.flatMap(({ matrix = [] }) => matrix.map(({ device }) => device))),
  };
}
