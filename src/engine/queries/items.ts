// Chains and rows of lone alerts as the page and the exports see them.
import type { Analysis } from '../../analysis/analyse';
import type { DeviceDirectory } from '../../analysis/devices/directory';
import { summariseChain, explainScore, formatChainTitle } from '../../analysis/explain/chain';
import { formatReason, formatReasons } from '../../analysis/explain/sentences';
import { describeDevice, listOrigins, listVictims } from '../../analysis/explain/victims';
import { isController } from '../../analysis/matrix';
import { dropRoutineSteps, type StepTree } from '../../analysis/link/forest';
import type { Link, Step } from '../../analysis/link/step';
import type { Chain } from '../../analysis/rank';
import type { DeviceRiskNote, EarlierStep, ChainParty, InboxItem } from '../../model/chain';
import type { Period } from '../../model/time';
import { findDevicesAtRisk } from '../../response/at-risk';
import { describeRisk } from '../../response/sentences';
import { memoize } from '../../table/groups';
import type { CaseSnapshot } from '../case-snapshot';
import { getJudgedChain } from '../judgements/judged-chains';
import { dropDismissedSteps } from '../judgements/undismissed';
import { describeLoneGroup, explainGrouping, formatLoneGroupTitle } from '../lone-alerts/descriptions';
import { getLoneGroup } from '../lone-alerts/groups';
import { listNearbyBursts } from '../lone-alerts/nearby';
import { buildExplainedNode, outlineStep } from './nodes';
import { computeTriageStatus } from './triage-status';

export const listObservedBursts = memoize(({ steps }: Chain) =>
  steps.flatMap(({ burst, recovery }) => (recovery ? [] : [burst])),
);

export const getChainPeriod = memoize(({ steps }: Chain): Period => ({
  start: steps.reduce((first, { start }) => Math.min(first, start), Infinity),
  end: steps.reduce((last, { end }) => Math.max(last, end), -Infinity),
}));

// These are worked out once for each set of steps. A redacted export has the same chains and another directory.
const chainCaches = memoize((_: DeviceDirectory) =>
  memoize((_: Chain): { title?: string; atRisk?: DeviceRiskNote[] } => ({})),
);

/** A chain that stands only because it was judged keeps the title that it had then. */
export function getItemTitle(snapshot: CaseSnapshot, chain: Chain): string {
  const { analysis } = snapshot;
  const group = getLoneGroup(chain);
  if (group) return formatLoneGroupTitle(analysis, group);
  const rest = dropDismissedSteps(snapshot, chain);
  const cache = chainCaches(analysis.directory)(rest);
  return getJudgedChain(rest)?.chainAtVerdict.title ?? (cache.title ??= formatChainTitle(analysis, rest));
}

export function listDevicesAtRisk(snapshot: CaseSnapshot, chain: Chain): DeviceRiskNote[] {
  const { analysis } = snapshot;
  const rest = dropDismissedSteps(snapshot, chain);
  const cache = chainCaches(analysis.directory)(rest);
  return (cache.atRisk ??= findDevicesAtRisk(analysis, dropRoutineSteps(rest).steps).map((risk) =>
    describeRisk(analysis, risk),
  ));
}

const AS_JUDGED =
  'That was its score when it was judged. With today’s alerts, the analysis no longer draws this chain.';

function describeAccountAndScore(snapshot: CaseSnapshot, chain: Chain): Pick<InboxItem, 'account' | 'scoreReasons'> {
  const { analysis } = snapshot;
  const group = getLoneGroup(chain);
  if (group) return { account: describeLoneGroup(analysis, group), scoreReasons: explainGrouping(group) };
  return {
    account: summariseChain(analysis, dropDismissedSteps(snapshot, chain)),
    scoreReasons: getJudgedChain(chain) ? [AS_JUDGED] : formatReasons(analysis, explainScore(analysis, chain)),
  };
}

/** What an item says of itself as a whole. */
export function summariseItem(snapshot: CaseSnapshot, chain: Chain) {
  return {
    id: snapshot.getItemId(chain),
    score: chain.score,
    title: getItemTitle(snapshot, chain),
    ...describeAccountAndScore(snapshot, chain),
    ...getChainPeriod(chain),
    ...computeTriageStatus(snapshot, listObservedBursts(chain)),
  };
}

/** Links in the order of their steps, each with the positions of those steps. */
export function orderLinks({ steps, links }: StepTree): { link: Link; from: number; to: number }[] {
  const positions = new Map(steps.map((step, position) => [step, position]));
  return links
    .map((link) => ({ link, from: positions.get(link.from) ?? 0, to: positions.get(link.to) ?? 0 }))
    .sort((a, b) => a.to - b.to || a.from - b.from);
}

export const explainLink = (analysis: Analysis, link: Link): string =>
  formatReason(analysis, { code: 'link', link, weight: link.weight });

function describeEarlierStep(analysis: Analysis, step: Step): EarlierStep {
  const { threat, source, target, start } = outlineStep(analysis, step);
  return { threat, source, target, start, state: step.recovery ? 'recovered' : 'observed' };
}

/** `nodes` are those of the tree's steps, in their order. */
export function listParties(
  analysis: Analysis,
  tree: StepTree,
  nodes: { id: string }[],
): Pick<InboxItem, 'victims' | 'origins'> {
  const { directory } = analysis;
  const ids = new Map(tree.steps.map((step, position) => [step, nodes[position].id]));
  const getStepId = (step: Step): string => ids.get(step) ?? '';
  const chain = dropRoutineSteps(tree);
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

/** An item with every step and link explained. `isBrief` leaves out the devices at risk, which take a pass over the matrix. */
export function buildInboxItem(snapshot: CaseSnapshot, chain: Chain, isBrief = false): InboxItem {
  const { analysis } = snapshot;
  const nodes = chain.steps.map((step) => buildExplainedNode(snapshot, step));
  return {
    ...summariseItem(snapshot, chain),
    nodes,
    edges: orderLinks(chain).map(({ link, from, to }) => ({
      from: nodes[from].id,
      to: nodes[to].id,
      reason: explainLink(analysis, link),
    })),
    earlier: chain.earlier?.steps.map((step) => describeEarlierStep(analysis, step)),
    nearby: listNearbyBursts(snapshot, chain).map((burst) => snapshot.getStepId(snapshot.getStep(burst))),
    ...listParties(analysis, chain, nodes),
    atRisk: isBrief ? [] : listDevicesAtRisk(snapshot, chain),
  };
}
