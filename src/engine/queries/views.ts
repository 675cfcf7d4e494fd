// Steps and chains as the page and the exports see them.
import type { Analysis } from '../../analysis/analyse';
import { summariseChain, explainScore, formatChainTitle } from '../../analysis/explain/chain';
import { describeHypothesis, explainBurst, explainRecovery } from '../../analysis/explain/node';
import { findInsideDevice, getThreatName } from '../../analysis/explain/phrases';
import type { Reason } from '../../analysis/explain/reason';
import { formatReason, formatReasons } from '../../analysis/explain/sentences';
import { describeDevice, isController, listOrigins, listVictims } from '../../analysis/explain/victims';
import { isGreyed } from '../../analysis/grey';
import { dropRoutineSteps } from '../../analysis/link/forest';
import type { Step } from '../../analysis/link/step';
import { getCellIndex, findJudgingCell } from '../../analysis/matrix';
import type { Chain } from '../../analysis/rank';
import { findAttackTactic } from '../../catalog/techniques';
import { SEVERITIES } from '../../model/alerts';
import type { EarlierStep, ExplainedNode, ChainNode, ChainParty, TriageStatus, InboxItem } from '../../model/chain';
import { LEVELS } from '../../model/matrix';
import type { Period } from '../../model/time';
import { findDevicesAtRisk } from '../../response/at-risk';
import { describeRisk } from '../../response/sentences';
import { NONE } from '../../table/columns';
import { maxBy } from '../../table/order';
import { memoize } from '../../table/groups';
import { distinct } from '../../table/sets';
import { getJudgedChain } from '../judgements/judged-chains';
import { toJudgement } from '../judgements/verdict-index';
import { getLoneGroup } from '../lone-alerts/groups';
import { describeLoneGroup, explainGrouping, formatLoneGroupTitle } from '../lone-alerts/descriptions';
import type { CaseSnapshot } from '../case-snapshot';

/** The paper numbers threats and devices. A name that ends in a number, as its `Threat2` and `D3` do, keeps it. */
const getNotationNumber = (name: string, index: number): string =>
  /^(?:threat|t|d) ?(\d+)$/i.exec(name)?.[1] ?? String(index + 1);

export function buildNodeView(snapshot: CaseSnapshot, step: Step): ChainNode {
  const { analysis } = snapshot;
  const { directory, matrix, bursts, greyReasons } = analysis;
  const { burst, classification, recovery } = step;
  const threat = getThreatName(analysis, step);
  const ends = [step.source, step.target]
    .filter((end) => end !== NONE)
    .map((end) => getNotationNumber(directory.name(end), matrix.columnByDevice[end]));
  const cell = !recovery
    ? findJudgingCell(analysis, burst)
    : step.threat === NONE
      ? NONE
      : getCellIndex(matrix, step.threat, step.target);
  return {
    id: snapshot.getStepId(step),
    threat,
    kind: classification.kind === 'unknown' ? undefined : classification.name,
    tactic: findAttackTactic(classification),
    technique: classification.technique,
    source: step.source === NONE ? null : directory.name(step.source),
    target: directory.name(step.target),
    stage: directory.name(findInsideDevice(analysis, step)),
    notation: `t${step.threat === NONE ? '?' : getNotationNumber(threat, step.threat)}(${ends.join(',')})`,
    start: step.start,
    end: step.end,
    state: recovery ? 'recovered' : isGreyed(greyReasons[burst]) ? 'greyed' : 'observed',
    alerts: recovery ? 0 : bursts.alerts[burst],
    severity: SEVERITIES[step.severity],
    level: cell === NONE ? undefined : LEVELS[matrix.levels[cell]],
    judgement: recovery ? undefined : snapshot.getJudgement(burst),
    partlyJudged: recovery ? undefined : describePartialJudgement(snapshot, burst),
    isDisputed: (!recovery && snapshot.verdicts.disputedBursts.has(burst)) || undefined,
    hypothesis: recovery && {
      ...describeHypothesis(analysis, step, recovery),
      support: snapshot.getTelemetrySupport(step),
    },
    indicators: recovery ? undefined : listIndicators(analysis, burst),
  };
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
  return { ...buildNodeView(snapshot, step), ...buildNodeExplanation(analysis, step, reasons) };
}

/** What an explained node has that a plain one lacks. */
export function buildNodeExplanation(
  analysis: Analysis,
  { burst }: Step,
  reasons: Reason[],
): Omit<ExplainedNode, keyof ChainNode> {
  const { entities } = analysis;
  return {
    entities: burst === NONE ? [] : entities.listInBurst(burst).map((id) => entities.getEntity(id)),
    reasons: formatReasons(analysis, reasons),
  };
}

export const listObservedBursts = memoize(({ steps }: Chain) =>
  steps.flatMap(({ burst, recovery }) => (recovery ? [] : [burst])),
);

export const getChainPeriod = memoize(({ steps }: Chain): Period => ({
  start: steps.reduce((first, { start }) => Math.min(first, start), Infinity),
  end: steps.reduce((last, { end }) => Math.max(last, end), -Infinity),
}));

/** A chain is closed while every alert has a verdict. It reopens when it gains one that no verdict was about. */
export function computeTriageStatus(snapshot: CaseSnapshot, members: readonly number[]): TriageStatus {
  const uncovered = members.filter((burst) => !snapshot.feedback.covered.has(burst));
  const bursts = uncovered.length ? uncovered : members;
  const owner =
    maxBy(
      bursts.flatMap((burst) => snapshot.getAssignment(burst) ?? []),
      ({ at }) => at,
    )?.action.owner || undefined;
  const { verdicts } = snapshot;
  const isClosed = bursts.every((burst) => verdicts.isClosed(burst));
  const findLatestVerdict = (some: readonly number[]) =>
    maxBy(
      some.flatMap((burst) => verdicts.getLatestForBurst(burst)?.entry ?? []),
      ({ at }) => at,
    );
  // A verdict on one step of an open chain has not closed it, so there is nothing to reopen.
  const onWhole = findLatestVerdict(
    bursts.filter((burst) => verdicts.getLatestForBurst(burst)?.entry.action.chains.length),
  );
  const wasClosed = bursts.every((burst) => verdicts.countJudgedAlerts(burst) > 0);
  const latest = onWhole ?? (wasClosed ? findLatestVerdict(bursts) : undefined);
  const judgement = latest && toJudgement(latest);
  if (isClosed) {
    const escalation = findLatestVerdict(
      bursts.filter((burst) => snapshot.getJudgement(burst)?.verdict === 'escalated'),
    );
    return escalation
      ? { status: 'escalated', judgement: toJudgement(escalation), owner }
      : { status: 'closed', judgement, owner };
  }
  const newAlerts = bursts.reduce((sum, burst) => sum + verdicts.countNewAlerts(burst), 0);
  return judgement && newAlerts ? { status: 'reopened', newAlerts, judgement, owner } : { status: 'open', owner };
}

/** A chain that stands only because it was judged keeps the title that it had then. */
export function getItemTitle({ analysis }: CaseSnapshot, chain: Chain): string {
  const group = getLoneGroup(chain);
  return group
    ? formatLoneGroupTitle(analysis, group)
    : (getJudgedChain(chain)?.chainAtVerdict.title ?? formatChainTitle(analysis, chain));
}

const AS_JUDGED =
  'That was its score when it was judged. With today’s alerts, the analysis no longer draws this chain.';

function describeAccountAndScore(analysis: Analysis, chain: Chain): Pick<InboxItem, 'account' | 'scoreReasons'> {
  const group = getLoneGroup(chain);
  if (group) return { account: describeLoneGroup(analysis, group), scoreReasons: explainGrouping(group) };
  return {
    account: summariseChain(analysis, chain),
    scoreReasons: getJudgedChain(chain) ? [AS_JUDGED] : formatReasons(analysis, explainScore(analysis, chain)),
  };
}

const getRiskFinder = memoize((analysis: Analysis) =>
  memoize((chain: Chain) =>
    findDevicesAtRisk(analysis, dropRoutineSteps(chain).steps).map((risk) => describeRisk(analysis, risk)),
  ),
);

function describeEarlier(analysis: Analysis, step: Step): EarlierStep {
  const { directory } = analysis;
  return {
    threat: getThreatName(analysis, step),
    source: step.source === NONE ? null : directory.name(step.source),
    target: directory.name(step.target),
    start: step.start,
    state: step.recovery ? 'recovered' : 'observed',
  };
}

function listParties(
  analysis: Analysis,
  chain: Chain,
  getStepId: (step: Step) => string,
): Pick<InboxItem, 'victims' | 'origins'> {
  const { directory } = analysis;
  const toParty = (device: number): ChainParty => ({
    name: directory.name(device),
    kind: describeDevice(analysis, device),
  });
  const victims = listVictims(analysis, chain);
  return {
    victims: victims.map(({ device, steps, hit, gravest, gravity, waysIn }) => ({
      ...toParty(device),
      isController: isController(analysis, device),
      steps: steps.map(getStepId),
      hit: getStepId(hit),
      gravest: getStepId(gravest),
      gravity,
      waysIn: waysIn.map((step) => ({ from: directory.name(step.actor), step: getStepId(step) })),
    })),
    origins: listOrigins(chain, victims).map(toParty),
  };
}

/** `brief` leaves out the devices at risk, which take a pass over the whole matrix. */
export function buildInboxItem(snapshot: CaseSnapshot, chain: Chain, brief = false): InboxItem {
  const { analysis } = snapshot;
  const nodes = chain.steps.map((step) => buildExplainedNode(snapshot, step));
  const places = new Map(chain.steps.map((step, i) => [step, i]));
  const getPosition = (step: Step): number => places.get(step) ?? 0;
  const links = chain.links.toSorted(
    (a, b) => getPosition(a.to) - getPosition(b.to) || getPosition(a.from) - getPosition(b.from),
  );
  return {
    id: snapshot.getItemId(chain),
    score: chain.score,
    title: getItemTitle(snapshot, chain),
    ...describeAccountAndScore(analysis, chain),
    ...getChainPeriod(chain),
    ...computeTriageStatus(snapshot, listObservedBursts(chain)),
    nodes,
    edges: links.map((link) => ({
      from: nodes[getPosition(link.from)].id,
      to: nodes[getPosition(link.to)].id,
      reason: formatReason(analysis, { code: 'link', link, weight: link.weight }),
    })),
    earlier: chain.earlier?.steps.map((step) => describeEarlier(analysis, step)),
    ...listParties(analysis, dropRoutineSteps(chain), (step) => nodes[getPosition(step)].id),
    atRisk: brief ? [] : getRiskFinder(analysis)(chain),
  };
}
