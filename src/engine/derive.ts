import { analyse, type Analysis } from '../analysis/analyse';
import { fold, threatKey, type Folded } from '../analysis/fold';
import type { Holdings, Knowledge, Tools } from '../analysis/input';
import type { Step } from '../analysis/link/step';
import { Matcher } from '../analysis/matcher';
import { revise, REVISIONS } from '../analysis/revise';
import { KINDS, type KindId } from '../catalog/kinds';
import type { CaseDocument } from '../model/case';
import type { Support } from '../model/chain';
import { deviceName } from '../model/inventory';
import type { Checkpoint } from '../model/task';
import { entriesOf, inForce, type Entry, type Rule } from '../model/triage';
import { distinct } from '../table/sets';
import type { Source } from './sources';

/** A stage's result, with what it was computed from. */
interface Stage<T> {
  inputs: unknown[];
  value: T;
}

/** Everything that follows from a case's files and document. A change recomputes only the stages that it touches. */
export interface Derived {
  folded: Stage<{ folded: Folded; matcher: Matcher }>;
  analysed: Stage<Analysis>;
  revised: Stage<Analysis>;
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
  const folded = await stage(previous?.folded, [...sources, ...entriesOf(entries, 'device')], async () => {
    await checkpoint({ doing: 'Folding alerts into bursts' });
    const result = fold(holdingsOf(sources, entries));
    return { folded: result, matcher: new Matcher(result) };
  });
  const { matcher } = folded.value;

  const analysed = await stage(
    previous?.analysed,
    [folded, settings, ...entriesOf(entries, 'rule', 'cell', 'correct')],
    async () => {
      const knowledge: Knowledge = {
        settings,
        given: [
          ...sources.flatMap(({ matrix = [] }) => matrix),
          ...entriesOf(entries, 'cell').map(({ action }) => action.cell),
        ],
        measured: sources.flatMap(({ detector }) =>
          detector && 'threatModel' in detector ? detector.threatModel.profiles : [],
        ),
        corrections: new Map(
          entriesOf(entries, 'correct').flatMap(({ action: { threat, kind } }) =>
            isKind(kind) ? [[threatKey(threat), kind]] : [],
          ),
        ),
        rules: entriesOf(entries, 'rule').map(({ action: { rule } }) => ({
          rule,
          bursts: burstsUnder(rule, folded.value.folded, matcher),
        })),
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
  const supports = await stage(previous?.supports, [revised], async () =>
    sources.some(({ detector }) => detector) && sources.some(({ telemetry }) => telemetry)
      ? (await import('./detection/support')).supportsFor(revised.value, matcher, sources, checkpoint)
      : new Map<Step, Support[]>(),
  );
  return { folded, analysed, revised, supports, entries };
}

/** What runs on past a rule's end, or a maintenance window's, is not covered by it. */
export const burstsUnder = (rule: Rule, { bursts }: Folded, matcher: Matcher): Uint32Array =>
  matcher.burstsOf(rule).filter((burst) => bursts.start[burst] >= rule.start && bursts.end[burst] <= rule.end);

const isKind = (kind: string): kind is KindId => Object.hasOwn(KINDS, kind);

function holdingsOf(sources: readonly Source[], entries: Entry[]): Holdings {
  const isScan = ({ summary }: Source): number => Number(SCANNED.includes(summary.format));
  const edits = entriesOf(entries, 'device').map(({ action }) => action.device);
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
    edits: [...new Map(edits.map((device) => [`${device.site}\0${deviceName(device)}`, device])).values()],
    matrixDevices: distinct(sources.flatMap(({ matrix = [] }) => matrix.map(({ device }) => device))),
  };
}
