// The nodes of the JSON and CSV exports. Most of a million are repeats, so what they share is written once.
import { explainBurst, explainGreying, findGreyingRules } from '../../analysis/explain/node';
import { isGreyed } from '../../analysis/grey';
import { GREY_REASONS } from '../../analysis/grey-reasons';
import { createStepComparator, type Step } from '../../analysis/link/step';
import type { Chain } from '../../analysis/rank';
import type { ExportedEvidence, NodeOccurrence, NodeTemplate, NodeTraits } from '../../export/exporter';
import { SEVERITIES } from '../../model/alerts';
import { toBase36 } from '../../model/id';
import type { CaseSnapshot } from '../case-snapshot';
import { buildExplainedNode, buildNodeExplanation, buildNodeView } from '../queries/nodes';

/** Each takes about a kilobyte. */
const MAX_CACHED_TEMPLATES = 50_000;

/** The steps of the chosen chains. Without those: every burst in order of time, and then the recovered steps. */
export function* formatNodes(snapshot: CaseSnapshot, template: NodeTemplate, chosen?: Chain[]): Generator<string> {
  const chains = chosen ?? snapshot.analysis.chains;
  const format = createNodeFormatter(snapshot, template, chains);
  if (!chosen) {
    const { bursts, directory } = snapshot.analysis;
    const compareSteps = createStepComparator(directory);
    for (let next = 0; next < bursts.count;) {
      // Bursts that start together are sorted by content, so that the order of the rows does not matter.
      const simultaneous = [snapshot.getStep(next++)];
      while (bursts.start[next] === simultaneous[0].start) simultaneous.push(snapshot.getStep(next++));
      if (simultaneous.length > 1) simultaneous.sort(compareSteps);
      for (const step of simultaneous) yield format(step);
    }
  }
  for (const { steps } of chains) for (const step of steps) if (chosen || step.recovery) yield format(step);
}

function createNodeFormatter(snapshot: CaseSnapshot, template: NodeTemplate, chains: Chain[]): (step: Step) => string {
  const { analysis } = snapshot;
  const chainIds = new Map(chains.map((chain) => [chain, snapshot.getItemId(chain)]));
  const cache = new Map<number, { format: ReturnType<NodeTemplate>; idEnding: string }>();

  return (step) => {
    const chain = snapshot.findChainByStep(step);
    const key = chain || step.recovery ? undefined : getRepeatKey(snapshot, step.burst);
    const cached = key === undefined ? undefined : cache.get(key);
    const evidence = step.recovery ? [] : listEvidence(snapshot, step.burst);
    if (cached) {
      const entities = analysis.entities.listInBurst(step.burst).map((id) => analysis.entities.getEntity(id));
      return cached.format({
        id: formatIdTime(step) + cached.idEnding,
        start: step.start,
        end: step.end,
        entities,
        evidence,
      });
    }
    const node: NodeTraits & NodeOccurrence = Object.assign(
      chain || step.recovery ? buildExplainedNode(snapshot, step) : buildLoneNode(snapshot, step),
      { chain: chain && chainIds.get(chain), evidence },
    );
    const format = template(node);
    if (cache.size === MAX_CACHED_TEMPLATES) cache.clear();
    if (key !== undefined) cache.set(key, { format, idEnding: node.id.slice(formatIdTime(step).length) });
    return format(node);
  };
}

/** An id starts with the time. The rest of it is a hash that is the same for a whole series. */
const formatIdTime = ({ start }: Step): string => toBase36(Math.floor(start));

function buildLoneNode(snapshot: CaseSnapshot, step: Step) {
  const { analysis } = snapshot;
  const explain = isGreyed(analysis.greyReasons[step.burst]) ? explainGreying : explainBurst;
  return Object.assign(
    buildNodeView(snapshot, step),
    buildNodeExplanation(analysis, step, explain(analysis, step.burst)),
  );
}

/**
 * Bursts outside the chains that have the same key have the same traits. There is none for a burst that a verdict, an
 * indicator or a rule singles out, nor for the first of a series, since most series have no second.
 */
function getRepeatKey({ analysis, verdicts }: CaseSnapshot, burst: number): number | undefined {
  const { bursts, baseline, greyReasons, marks, lowered } = analysis;
  const series = bursts.series[burst];
  const isSingledOut =
    verdicts.getLatestForBurst(burst) !== undefined ||
    verdicts.disputedBursts.has(burst) ||
    marks.has(burst) ||
    lowered?.has(burst) === true ||
    findGreyingRules(analysis, burst).length > 0;
  if (isSingledOut || baseline.firstBursts[series] === burst) return undefined;
  const variant =
    (bursts.alerts[burst] * SEVERITIES.length + bursts.severity[burst]) * GREY_REASONS.length + greyReasons[burst];
  return variant * bursts.seriesCount + series;
}

function listEvidence(snapshot: CaseSnapshot, burst: number): ExportedEvidence[] {
  const evidence: ExportedEvidence[] = [];
  for (const alert of snapshot.getBurstAlerts(burst)) {
    const { file, row } = snapshot.locateAlert(alert);
    if (evidence.at(-1)?.source !== file.name) evidence.push({ source: file.name, records: [] });
    evidence[evidence.length - 1].records.push(file.table.columns.record[row]);
  }
  return evidence;
}
