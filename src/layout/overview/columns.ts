// Packs a chain's steps into columns, left to right in time. No two arrows share one, so none can hide another.
import type { ChainNode } from '../../model/chain';
import { getOrCreate, groupBy } from '../../table/groups';
import { listDrawnNodes, type DiagramChain } from '../diagram-chain';
import type { OverviewRow } from './rows';

export interface OverviewColumn {
  /** The row from which its arrow starts, if its steps are ways in. */
  from?: number;
  isInferred: boolean;
  /** Its steps are from earlier cases. */
  isEarlier: boolean;
  /** By row. */
  steps: Map<number, ChainNode[]>;
}

interface PlacedStep {
  node: ChainNode;
  row: number;
  from?: number;
  isEarlier: boolean;
}

function placeSteps(chain: DiagramChain, rows: OverviewRow[]): PlacedStep[] {
  const { victims, earlierNodes = [] } = chain;
  const rowByName = new Map(rows.flatMap(({ names }, row) => names.map((name) => [name, row])));
  const rowByStep = new Map(rows.flatMap(({ steps }, row) => steps.map(({ id }) => [id, row])));
  const sources = new Map(victims.flatMap(({ waysIn }) => waysIn.map(({ from, step }) => [step, rowByName.get(from)])));
  // A row that stands for many is reached many times from one place, and one arrow says that.
  const firstWays = new Map<string, ChainNode>();
  return listDrawnNodes(chain).map((node, position) => {
    const row = rowByStep.get(node.id) ?? 0;
    const placed = { node, row, isEarlier: position < earlierNodes.length };
    const from = sources.get(node.id);
    if (from === undefined || from === row) return placed;
    const first = getOrCreate(firstWays, `${from} ${row} ${node.state}`, () => node);
    return first === node ? { ...placed, from } : placed;
  });
}

/** Among `stride` steps in a row, the ways in from one place share a column, and so do all the other steps. */
function packColumns(steps: PlacedStep[], stride: number): PlacedStep[][] {
  const columns: PlacedStep[][] = [];
  for (let first = 0; first < steps.length; first += stride) {
    const alike = groupBy(steps.slice(first, first + stride), ({ node, from }) => `${from} ${node.state}`);
    // Arrows go first, or a host would seem to act before it was reached.
    const isPlain = ([{ from }]: PlacedStep[]): number => Number(from === undefined);
    columns.push(...[...alike.values()].sort((a, b) => isPlain(a) - isPlain(b)));
  }
  return columns;
}

/** Each step has a column of its own while there is room. */
export function listOverviewColumns(chain: DiagramChain, rows: OverviewRow[], most: number): OverviewColumn[] {
  const steps = placeSteps(chain, rows);
  const byCase = [steps.filter(({ isEarlier }) => isEarlier), steps.filter(({ isEarlier }) => !isEarlier)];
  const pack = (stride: number) => byCase.flatMap((some) => packColumns(some, stride));
  let stride = Math.ceil(steps.length / most);
  let packed = pack(stride);
  while (packed.length > most && stride < steps.length) {
    stride = Math.ceil(1.2 * stride);
    packed = pack(stride);
  }
  return packed.map((own) => ({
    from: own[0].from,
    isInferred: own[0].node.state === 'recovered',
    isEarlier: own[0].isEarlier,
    steps: new Map(
      Array.from(
        groupBy(own, ({ row }) => row),
        ([row, here]) => [row, here.map(({ node }) => node)],
      ),
    ),
  }));
}
