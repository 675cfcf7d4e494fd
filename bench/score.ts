// Scores a report against a labelled case. docs/evaluation.md defines the measures.
import { mean, sum } from 'd3';
import { RAISED } from '../src/model/chain';
import { groupBy } from '../src/table/groups';

const SPARE_RANKS = 1;
const UNSCORED = '?';
const CONTROL_STEP = /plc_download|plc_stop|sis_write|modbus_write|dnp3_operate/;

interface ReportNode {
  id: string;
  source: string | null;
  target: string;
  start: string;
  end: string;
  state: string;
  evidence: { records: number[] }[];
}

export interface Report {
  nodes: ReportNode[];
  chains: { id: string; score: number; nodes: string[]; edges: { from: string; to: string }[] }[];
}

/** A row for each record: its burst, its campaign and its step. Both are empty for noise. */
type Truth = string[][];

interface Burst {
  campaign: string;
  step: string;
  nodes: ReportNode[];
}

const share = <T>(items: T[], test: (item: T) => boolean): number => mean(items, (item) => Number(test(item))) ?? NaN;
const groups = <T>(items: Iterable<T>, keyOf: (item: T) => string): T[][] => [...groupBy(items, keyOf).values()];

/** The node of each record. Throws unless each of `count` records is in exactly one. */
export function nodesByRecord({ nodes }: Report, count: number): ReportNode[] {
  const nodeOf = new Array<ReportNode | null>(count).fill(null);
  for (const node of nodes) {
    const records = node.evidence.flatMap((item) => item.records);
    if ((node.state === 'recovered') !== (records.length === 0))
      throw new Error(`node ${node.id}: state and evidence disagree`);
    for (const record of records) {
      if (nodeOf[record - 1] !== null) throw new Error(`record ${record} does not exist, or is in two nodes`);
      nodeOf[record - 1] = node;
    }
  }
  if (nodeOf.includes(null)) throw new Error(`record ${nodeOf.indexOf(null) + 1} is in no node`);
  return nodeOf as ReportNode[];
}

/** Throws unless each chain is one connected graph that runs forward in time, and shares no node with another. */
export function checkChains({ nodes, chains }: Report): void {
  const free = new Map(nodes.map((node) => [node.id, node]));
  if (free.size < nodes.length) throw new Error('two nodes have the same id');
  for (const [rank, chain] of chains.entries()) {
    if (rank && chain.score > chains[rank - 1].score) throw new Error(`chain ${chain.id} is out of order`);
    const members = new Map(chain.nodes.map((id) => [id, free.get(id)]));
    if (!chain.nodes.every((id) => free.delete(id)))
      throw new Error(`chain ${chain.id}: a node is unknown, or in two chains`);
    const neighbours = new Map(chain.nodes.map((id): [string, string[]] => [id, []]));
    for (const { from, to } of chain.edges) {
      const [first, second] = [members.get(from), members.get(to)];
      if (!first || !second || first.start > second.end)
        throw new Error(`chain ${chain.id}: edge ${from} to ${to} runs backwards or leaves it`);
      neighbours.get(from)?.push(to);
      neighbours.get(to)?.push(from);
    }
    const reached = new Set(chain.nodes.slice(0, 1));
    for (const id of reached) neighbours.get(id)?.forEach((next) => reached.add(next));
    if (reached.size !== members.size) throw new Error(`chain ${chain.id} is not connected`);
  }
}

function chainF1(members: Set<Burst>, campaign: Burst[]): number {
  const recall =
    mean(
      groups(campaign, ({ step }) => step),
      (step) => share(step, (burst) => members.has(burst)),
    ) ?? 0;
  const precision = campaign.filter((burst) => members.has(burst)).length / members.size;
  return recall > 0 ? (2 * precision * recall) / (precision + recall) : 0;
}

/** `hidden` holds the hops that were removed from the alerts, as `source,target` in the names that `nameOf` gives. */
export function scoreCase(report: Report, truth: Truth, hidden: string[], nameOf = (name: string) => name) {
  checkChains(report);
  const nodeOf = nodesByRecord(report, truth.length);
  const bursts = groups(truth.keys(), (record) => truth[record][0])
    .map((records): Burst => ({
      campaign: truth[records[0]][1],
      step: truth[records[0]][2],
      nodes: records.map((record) => nodeOf[record]),
    }))
    .filter(({ step }) => step !== UNSCORED);
  const mostly = (burst: Burst, test: (node: ReportNode) => boolean): boolean => share(burst.nodes, test) > 0.5;
  const isGreyed = (burst: Burst): boolean => mostly(burst, ({ state }) => state === 'greyed');

  const raised = report.chains
    .filter(({ score }) => score >= RAISED)
    .map((chain) => {
      const ids = new Set(chain.nodes);
      return {
        ids,
        members: new Set(bursts.filter((burst) => mostly(burst, ({ id, state }) => ids.has(id) && state !== 'greyed'))),
      };
    });
  const recovered = report.nodes.filter(
    ({ id, state }) => state === 'recovered' && raised.some(({ ids }) => ids.has(id)),
  );
  const hops = new Set(
    recovered.flatMap(({ source, target }) => (source ? [`${nameOf(source)},${nameOf(target)}`] : [])),
  );
  const steps = groups(
    bursts.filter(({ step }) => step),
    ({ step }) => step,
  );
  const lost = steps.filter((step) => step.every(isGreyed));
  const campaigns = groups(
    bursts.filter(({ campaign }) => campaign),
    ({ campaign }) => campaign,
  );
  const leading = raised.slice(0, campaigns.length + SPARE_RANKS);
  return {
    f1s: campaigns.map((campaign) => Math.max(0, ...leading.map(({ members }) => chainF1(members, campaign)))),
    falseChains: raised.filter(({ members }) => !(share([...members], ({ step }) => step !== '') >= 0.25)).length,
    quietChains: steps.length ? 0 : raised.length,
    stages: recovered.filter(({ source }) => !source).length,
    noiseGreyed: share(
      bursts.filter(({ step }) => !step),
      isGreyed,
    ),
    steps: steps.length,
    stepsLost: lost.length,
    controlLost: lost.filter(([{ step }]) => CONTROL_STEP.test(step)).length,
    hidden: hidden.length,
    claimed: hops.size,
    found: hidden.filter((hop) => hops.has(hop)).length,
  };
}

export type CaseScore = ReturnType<typeof scoreCase>;

export function summarise(scores: CaseScore[]): Record<string, number> {
  const total = (key: Exclude<keyof CaseScore, 'f1s'>): number => sum(scores, (score) => score[key]);
  return {
    chainF1: mean(scores.flatMap(({ f1s }) => f1s)) ?? NaN,
    falseChains: total('falseChains') / scores.length,
    quietChains: total('quietChains'),
    noiseGreyed: total('noiseGreyed') / scores.length,
    stepsLost: total('stepsLost') / total('steps'),
    controlLost: total('controlLost'),
    hopRecall: total('found') / total('hidden'),
    hopPrecision: total('found') / total('claimed'),
    stagesAdded: total('stages') / scores.length,
  };
}
