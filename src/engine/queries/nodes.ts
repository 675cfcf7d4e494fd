// Steps as the page and the exports see them.
import type { Analysis } from '../../analysis/analyse';
import { describeHypothesis, explainBurst, explainRecovery } from '../../analysis/explain/node';
import { findInsideDevice, getThreatName } from '../../analysis/explain/phrases';
import { formatReasons } from '../../analysis/explain/sentences';
import { isGreyed } from '../../analysis/grey';
import type { Step } from '../../analysis/link/step';
import { getCellIndex, findJudgingCell } from '../../analysis/matrix';
import { findAttackTactic } from '../../catalog/techniques';
import { SEVERITIES } from '../../model/alerts';
import type { ExplainedNode, ChainNode, NodeState } from '../../model/chain';
import type { Entity } from '../../model/entity';
import { LEVELS, type Level } from '../../model/matrix';
import { NONE } from '../../table/columns';
import { distinct } from '../../table/sets';
import type { CaseSnapshot } from '../case-snapshot';
import { toJudgement } from '../judgements/verdict-index';

function getStepState({ greyReasons }: Analysis, { burst, recovery }: Step): NodeState {
  if (recovery) return 'recovered';
  return isGreyed(greyReasons[burst]) ? 'greyed' : 'observed';
}

/** What happened, where and when. A verdict keeps this much of each step of its chain. */
export function outlineStep(analysis: Analysis, step: Step) {
  const { directory, bursts } = analysis;
  return {
    threat: getThreatName(analysis, step),
    source: step.source === NONE ? null : directory.name(step.source),
    target: directory.name(step.target),
    start: step.start,
    end: step.end,
    state: getStepState(analysis, step),
    alerts: step.recovery || step.burst >= bursts.count ? 0 : bursts.alerts[step.burst],
  };
}

/** The paper numbers threats and devices. A name that ends in a number, as its `Threat2` and `D3` do, keeps it. */
const getNotationNumber = (name: string, index: number): string =>
  /^(?:threat|t|d) ?(\d+)$/i.exec(name)?.[1] ?? String(index + 1);

/** As `t2(3,4)`: threat 2, from device 3 to device 4. */
function formatNotation({ directory, matrix }: Analysis, step: Step, threatName: string): string {
  const threat = step.threat === NONE ? '?' : getNotationNumber(threatName, step.threat);
  const ends = [step.source, step.target]
    .filter((end) => end !== NONE)
    .map((end) => getNotationNumber(directory.name(end), matrix.columnByDevice[end]));
  return `t${threat}(${ends.join(',')})`;
}

function findMatrixLevel(analysis: Analysis, step: Step): Level | undefined {
  const { matrix } = analysis;
  if (step.threat === NONE) return undefined;
  const cell = step.recovery ? getCellIndex(matrix, step.threat, step.target) : findJudgingCell(analysis, step.burst);
  return LEVELS[matrix.levels[cell]];
}

function identifyStep(snapshot: CaseSnapshot, step: Step) {
  const { analysis } = snapshot;
  const { classification } = step;
  const { threat, source, target, start, end, state, alerts } = outlineStep(analysis, step);
  return {
    id: snapshot.getStepId(step),
    threat,
    kind: classification.kind === 'unknown' ? undefined : classification.name,
    tactic: findAttackTactic(classification),
    technique: classification.technique,
    source,
    target,
    start,
    end,
    state,
    alerts,
    severity: SEVERITIES[step.severity],
  };
}

/** Adds what only the diagrams need. */
function placeNode<Node extends { threat: string }>({ analysis }: CaseSnapshot, step: Step, node: Node) {
  return Object.assign(node, {
    stage: analysis.directory.name(findInsideDevice(analysis, step)),
    notation: formatNotation(analysis, step, node.threat),
  });
}

/** All that is known of a step of an earlier case, which has no alerts, verdicts or cell in this one. */
export const buildBareNode = (snapshot: CaseSnapshot, step: Step): ChainNode =>
  placeNode(snapshot, step, identifyStep(snapshot, step));

export const buildNodeView = (snapshot: CaseSnapshot, step: Step): ChainNode =>
  placeNode(snapshot, step, buildUnplacedNode(snapshot, step));

export function buildUnplacedNode(snapshot: CaseSnapshot, step: Step): Omit<ChainNode, 'stage' | 'notation'> {
  const { analysis } = snapshot;
  const { burst, recovery } = step;
  // An export makes a million of these, and a spread would copy each.
  return Object.assign(identifyStep(snapshot, step), {
    level: findMatrixLevel(analysis, step),
    judgement: recovery ? undefined : snapshot.getJudgement(burst),
    partlyJudged: recovery ? undefined : describePartialJudgement(snapshot, burst),
    isDisputed: (!recovery && snapshot.verdicts.disputedBursts.has(burst)) || undefined,
    isRoutine: step.isRoutine || undefined,
    hypothesis: recovery && {
      ...describeHypothesis(analysis, step, recovery),
      support: snapshot.getTelemetrySupport(step),
    },
    indicators: recovery ? undefined : listIndicators(analysis, burst),
  });
}

function listIndicators({ marks }: Analysis, burst: number): ChainNode['indicators'] {
  const values = marks.get(burst)?.flatMap((reason) => (reason.code === 'indicator' ? [reason.value] : []));
  return values?.length ? distinct(values) : undefined;
}

function describePartialJudgement({ verdicts, folded }: CaseSnapshot, burst: number): ChainNode['partlyJudged'] {
  const latest = verdicts.getLatestForBurst(burst);
  const judgement = latest && !verdicts.isClosed(burst) && toJudgement(latest.entry);
  return judgement ? { judgement, open: folded.bursts.alerts[burst] - verdicts.countJudgedAlerts(burst) } : undefined;
}

export function buildExplainedNode(snapshot: CaseSnapshot, step: Step): ExplainedNode {
  const { analysis } = snapshot;
  const reasons = step.recovery
    ? explainRecovery(analysis, step, step.recovery, snapshot.getTelemetrySupport(step))
    : explainBurst(analysis, step.burst);
  return {
    ...buildNodeView(snapshot, step),
    entities: listStepEntities(analysis, step),
    reasons: formatReasons(analysis, reasons),
  };
}

export const listStepEntities = ({ entities }: Analysis, { burst }: Pick<Step, 'burst'>): Entity[] =>
  burst === NONE ? [] : entities.listInBurst(burst).map((id) => entities.getEntity(id));
