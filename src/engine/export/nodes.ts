// The nodes of the JSON and CSV exports. Most of a million are repeats, so what they share is written once.
import { explainBurst, explainGreying } from '../../analysis/explain/node';
import { formatReasons } from '../../analysis/explain/sentences';
import { isGreyed } from '../../analysis/grey';
import { GREY_REASONS } from '../../analysis/grey-reasons';
import { createStepComparator, type Step } from '../../analysis/link/step';
import { indexChainMembers, type Chain } from '../../analysis/rank';
import { ByteWriter } from '../../export/byte-writer';
import type { NodeOccurrence, NodeTemplate, TemplatePart } from '../../export/exporter';
import { SEVERITIES } from '../../model/alerts';
import type { Entity } from '../../model/entity';
import { toBase36 } from '../../model/id';
import { NONE } from '../../table/columns';
import { TupleIndex } from '../../table/tuple-index';
import type { CaseSnapshot } from '../case-snapshot';
import { buildExplainedNode, buildUnplacedNode, listStepEntities } from '../queries/nodes';
import { TemplateStore, type TemplateKey } from './template-store';

/** The steps of the chosen chains. Without those: every burst in order of time, and then the recovered steps. */
export function* formatNodes(
  snapshot: CaseSnapshot,
  template: NodeTemplate,
  chosen?: Chain[],
): Generator<Uint8Array<ArrayBuffer>> {
  const chains = chosen ?? snapshot.analysis.chains;
  const writer = new NodeWriter(snapshot, template, chains);
  const { out } = writer;
  for (const burst of chosen ? [] : orderBursts(snapshot)) {
    writer.writeBurst(burst);
    if (out.isFull) yield out.take();
  }
  for (const step of chains.flatMap(({ steps }) => steps)) {
    if (chosen || step.recovery) writer.writeStep(step);
    if (out.isFull) yield out.take();
  }
  yield out.take();
}

/** Bursts that start together are sorted by content, so that the order of the rows does not matter. */
function orderBursts(snapshot: CaseSnapshot): Int32Array {
  const { bursts, directory } = snapshot.analysis;
  const compareSteps = createStepComparator(directory);
  const order = new Int32Array(bursts.count).map((_, burst) => burst);
  let first = 0;
  for (let next = 1; next <= bursts.count; next++) {
    if (next < bursts.count && bursts.start[next] === bursts.start[first]) continue;
    if (next - first > 1) {
      const simultaneous = Array.from(order.subarray(first, next), (burst) => snapshot.getStep(burst));
      order.set(
        simultaneous.sort(compareSteps).map(({ burst }) => burst),
        first,
      );
    }
    first = next;
  }
  return order;
}

/** The node that is being written. One serves for all, and it lists only what a format asks for. */
class Occurrence implements NodeOccurrence {
  idStart = '';
  start = 0;
  end = 0;
  burst = NONE;

  constructor(private readonly snapshot: CaseSnapshot) {}

  moveTo(burst: number, start: number, end: number, idStart: string): void {
    this.burst = burst;
    this.start = start;
    this.end = end;
    this.idStart = idStart;
  }

  listEntities(): Entity[] {
    return listStepEntities(this.snapshot.analysis, this);
  }

  forEachRecord(visit: (source: string, record: number) => void): void {
    if (this.burst === NONE) return;
    const alerts = this.snapshot.getBurstAlerts(this.burst);
    for (let i = 0; i < alerts.length; i++) {
      const { file, row } = this.snapshot.locateAlert(alerts[i]);
      visit(file.name, file.table.columns.record[row]);
    }
  }
}

class NodeWriter {
  readonly out = new ByteWriter();
  private readonly occurrence: Occurrence;
  private readonly chainIds: Map<Chain, string>;
  private readonly variants: Int32Array;
  private templates = new TemplateStore();

  constructor(
    private readonly snapshot: CaseSnapshot,
    private readonly createTemplate: NodeTemplate,
    chains: Chain[],
  ) {
    this.occurrence = new Occurrence(snapshot);
    this.chainIds = new Map(chains.map((chain) => [chain, snapshot.getItemId(chain)]));
    this.variants = numberVariants(snapshot);
  }

  writeStep(step: Step): void {
    for (const part of this.prepareStep(step)) {
      if (typeof part === 'string') this.out.writeText(part);
      else part(this.out, this.occurrence);
    }
  }

  writeBurst(burst: number): void {
    const { snapshot, occurrence } = this;
    const { series, alerts, start, end } = snapshot.analysis.bursts;
    if (this.variants[burst] === NONE) return this.writeStep(snapshot.getStep(burst));
    if (this.templates.isFull) this.templates = new TemplateStore();
    const key: TemplateKey = [series[burst], this.variants[burst], alerts[burst]];
    let template = this.templates.find(key);
    if (template === NONE) template = this.templates.add(key, this.prepareStep(snapshot.getStep(burst)));
    occurrence.moveTo(burst, start[burst], end[burst], toBase36(Math.floor(start[burst])));
    this.templates.write(template, this.out, occurrence);
  }

  /** Moves the occurrence to a step, and returns its template. */
  private prepareStep(step: Step): TemplatePart[] {
    const { snapshot } = this;
    const chain = snapshot.findChainByStep(step);
    const node = chain || step.recovery ? buildExplainedNode(snapshot, step) : buildLoneNode(snapshot, step);
    // An id starts with a time. The rest is a hash that is the same for a whole series.
    const timeLength = node.id.indexOf('-');
    this.occurrence.moveTo(step.burst, step.start, step.end, node.id.slice(0, timeLength));
    return this.createTemplate(
      Object.assign(node, { idEnding: node.id.slice(timeLength), chain: chain && this.chainIds.get(chain) }),
    );
  }
}

function buildLoneNode(snapshot: CaseSnapshot, step: Step) {
  const { analysis } = snapshot;
  const explain = isGreyed(analysis.greyReasons[step.burst]) ? explainGreying : explainBurst;
  return Object.assign(buildUnplacedNode(snapshot, step), {
    reasons: formatReasons(analysis, explain(analysis, step.burst)),
  });
}

/**
 * Numbers the bursts so that those of one series, with one number and as many alerts, have the same traits. It is `NONE`
 * for those that a chain, a verdict or a mark singles out, and for the only one of its series.
 */
function numberVariants({ analysis, verdicts }: CaseSnapshot): Int32Array {
  const { bursts, greyReasons, marks, lowered, rules } = analysis;
  const variants = new Int32Array(bursts.count).map(
    (_, burst) => bursts.severity[burst] * GREY_REASONS.length + greyReasons[burst],
  );
  const firstWithRule = SEVERITIES.length * GREY_REASONS.length;
  const withRule = new TupleIndex();
  for (const [i, rule] of rules.entries())
    for (const burst of rule.bursts) variants[burst] = firstWithRule + withRule.add(variants[burst], i);
  const singledOut = [
    indexChainMembers(analysis).keys(),
    verdicts.bursts,
    verdicts.disputedBursts,
    marks.keys(),
    lowered?.keys() ?? [],
  ];
  for (const group of singledOut) for (const burst of group) variants[burst] = NONE;
  const seriesSizes = new Uint32Array(bursts.seriesCount);
  for (let burst = 0; burst < bursts.count; burst++) seriesSizes[bursts.series[burst]]++;
  return variants.map((variant, burst) => (seriesSizes[bursts.series[burst]] > 1 ? variant : NONE));
}
