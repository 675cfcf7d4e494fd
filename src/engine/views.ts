// Steps and chains as the page and the exports see them.
import type { Analysis } from '../analysis/analyse';
import { accountOf, explainScore, titleOf } from '../analysis/explain/chain';
import { describeHypothesis, explainBurst, explainRecovery } from '../analysis/explain/node';
import { stageOf, threatName } from '../analysis/explain/phrases';
import type { Reason } from '../analysis/explain/reason';
import { formatReason, formatReasons } from '../analysis/explain/sentences';
import { describeDevice, isController, listOrigins, listVictims } from '../analysis/explain/victims';
import { isGreyed } from '../analysis/grey';
import { withoutRoutine } from '../analysis/link/forest';
import type { Step } from '../analysis/link/step';
import { cellOf, findJudgingCell } from '../analysis/matrix';
import type { Chain } from '../analysis/rank';
import { findAttackTactic } from '../catalog/techniques';
import { SEVERITIES } from '../model/alerts';
import type { EarlierStep, ExplainedNode, Node, Party, Standing, Story } from '../model/chain';
import { LEVELS } from '../model/matrix';
import type { Period } from '../model/time';
import { findDevicesAtRisk } from '../response/at-risk';
import { describeRisk } from '../response/sentences';
import { NONE } from '../table/columns';
import { best } from '../table/order';
import { oncePer } from '../table/groups';
import { distinct } from '../table/sets';
import { asJudged } from './judgements/judged-chains';
import { judgementIn } from './judgements/verdicts';
import { asGroup } from './lone-alerts/groups';
import { describeGroup, explainGrouping, titleGroup } from './lone-alerts/words';
import type { Picture } from './picture';

/** The paper numbers threats and devices. A name that ends in a number, as its `Threat2` and `D3` do, keeps it. */
const numberFor = (name: string, index: number): string =>
  /^(?:threat|t|d) ?(\d+)$/i.exec(name)?.[1] ?? String(index + 1);

export function nodeOf(picture: Picture, step: Step): Node {
  const { analysis } = picture;
  const { directory, matrix, bursts, greyReasons } = analysis;
  const { burst, classification, recovery } = step;
  const threat = threatName(analysis, step);
  const ends = [step.source, step.target]
    .filter((end) => end !== NONE)
    .map((end) => numberFor(directory.name(end), matrix.columnOf[end]));
  const cell = !recovery
    ? findJudgingCell(analysis, burst)
    : step.threat === NONE
      ? NONE
      : cellOf(matrix, step.threat, step.target);
  return {
    id: picture.idOf(step),
    threat,
    kind: classification.kind === 'unknown' ? undefined : classification.name,
    tactic: findAttackTactic(classification),
    technique: classification.technique,
    source: step.source === NONE ? null : directory.name(step.source),
    target: directory.name(step.target),
    stage: directory.name(stageOf(analysis, step)),
    notation: `t${step.threat === NONE ? '?' : numberFor(threat, step.threat)}(${ends.join(',')})`,
    start: step.start,
    end: step.end,
    state: recovery ? 'recovered' : isGreyed(greyReasons[burst]) ? 'greyed' : 'observed',
    alerts: recovery ? 0 : bursts.alerts[burst],
    severity: SEVERITIES[step.severity],
    level: cell === NONE ? undefined : LEVELS[matrix.levels[cell]],
    judgement: recovery ? undefined : picture.judgementOf(burst),
    partlyJudged: recovery ? undefined : partlyJudged(picture, burst),
    isDisputed: (!recovery && picture.verdicts.disputedBursts.has(burst)) || undefined,
    hypothesis: recovery && { ...describeHypothesis(analysis, step, recovery), support: picture.supportFor(step) },
    indicators: recovery ? undefined : listIndicators(analysis, burst),
  };
}

function listIndicators({ marks }: Analysis, burst: number): Node['indicators'] {
  const values = marks.get(burst)?.flatMap((reason) => (reason.code === 'indicator' ? [reason.value] : []));
  return values?.length ? distinct(values) : undefined;
}

function partlyJudged({ verdicts, folded }: Picture, burst: number): Node['partlyJudged'] {
  const latest = verdicts.latestIn(burst);
  const judgement = latest && !verdicts.isClosed(burst) && judgementIn(latest.entry);
  return judgement ? { judgement, open: folded.bursts.alerts[burst] - verdicts.judgedIn(burst) } : undefined;
}

export function explainedNodeOf(picture: Picture, step: Step): ExplainedNode {
  const { analysis } = picture;
  const reasons = step.recovery
    ? explainRecovery(analysis, step, step.recovery, picture.supportFor(step))
    : explainBurst(analysis, step.burst);
  return { ...nodeOf(picture, step), ...explain(analysis, step, reasons) };
}

/** What an explained node has that a plain one lacks. */
export function explain(analysis: Analysis, { burst }: Step, reasons: Reason[]): Omit<ExplainedNode, keyof Node> {
  const { entities } = analysis;
  return {
    entities: burst === NONE ? [] : entities.inBurst(burst).map((id) => entities.entity(id)),
    reasons: formatReasons(analysis, reasons),
  };
}

export const observedBursts = oncePer(({ steps }: Chain) =>
  steps.flatMap(({ burst, recovery }) => (recovery ? [] : [burst])),
);

export const periodOf = oncePer(({ steps }: Chain): Period => ({
  start: steps.reduce((first, { start }) => Math.min(first, start), Infinity),
  end: steps.reduce((last, { end }) => Math.max(last, end), -Infinity),
}));

/** A chain is closed while every alert has a verdict. It reopens when it gains one that no verdict was about. */
export function standingOf(picture: Picture, members: readonly number[]): Standing {
  const uncovered = members.filter((burst) => !picture.lessons.covered.has(burst));
  const bursts = uncovered.length ? uncovered : members;
  const owner =
    best(
      bursts.flatMap((burst) => picture.assignmentOf(burst) ?? []),
      ({ at }) => at,
    )?.action.owner || undefined;
  const { verdicts } = picture;
  const isClosed = bursts.every((burst) => verdicts.isClosed(burst));
  const latestIn = (some: readonly number[]) =>
    best(
      some.flatMap((burst) => verdicts.latestIn(burst)?.entry ?? []),
      ({ at }) => at,
    );
  // A verdict on one step of an open chain has not closed it, so there is nothing to reopen.
  const onWhole = latestIn(bursts.filter((burst) => verdicts.latestIn(burst)?.entry.action.chains.length));
  const wasClosed = bursts.every((burst) => verdicts.judgedIn(burst) > 0);
  const latest = onWhole ?? (wasClosed ? latestIn(bursts) : undefined);
  const judgement = latest && judgementIn(latest);
  if (isClosed) {
    const handedOn = latestIn(bursts.filter((burst) => picture.judgementOf(burst)?.verdict === 'escalated'));
    return handedOn
      ? { status: 'escalated', judgement: judgementIn(handedOn), owner }
      : { status: 'closed', judgement, owner };
  }
  const newAlerts = bursts.reduce((sum, burst) => sum + verdicts.newIn(burst), 0);
  return judgement && newAlerts ? { status: 'reopened', newAlerts, judgement, owner } : { status: 'open', owner };
}

/** A chain that stands only because it was judged keeps the title that it had then. */
export function titleIn({ analysis }: Picture, chain: Chain): string {
  const group = asGroup(chain);
  return group ? titleGroup(analysis, group) : (asJudged(chain)?.snapshot.title ?? titleOf(analysis, chain));
}

const AS_JUDGED =
  'That was its score when it was judged. With today’s alerts, the analysis no longer draws this chain.';

function narrate(analysis: Analysis, chain: Chain): Pick<Story, 'account' | 'scoreReasons'> {
  const group = asGroup(chain);
  if (group) return { account: describeGroup(analysis, group), scoreReasons: explainGrouping(group) };
  return {
    account: accountOf(analysis, chain),
    scoreReasons: asJudged(chain) ? [AS_JUDGED] : formatReasons(analysis, explainScore(analysis, chain)),
  };
}

const risksIn = oncePer((analysis: Analysis) =>
  oncePer((chain: Chain) =>
    findDevicesAtRisk(analysis, withoutRoutine(chain).steps).map((risk) => describeRisk(analysis, risk)),
  ),
);

function describeEarlier(analysis: Analysis, step: Step): EarlierStep {
  const { directory } = analysis;
  return {
    threat: threatName(analysis, step),
    source: step.source === NONE ? null : directory.name(step.source),
    target: directory.name(step.target),
    start: step.start,
    state: step.recovery ? 'recovered' : 'observed',
  };
}

function listParties(
  analysis: Analysis,
  chain: Chain,
  idOf: (step: Step) => string,
): Pick<Story, 'victims' | 'origins'> {
  const { directory } = analysis;
  const toParty = (device: number): Party => ({ name: directory.name(device), kind: describeDevice(analysis, device) });
  const victims = listVictims(analysis, chain);
  return {
    victims: victims.map(({ device, steps, hit, gravest, gravity, waysIn }) => ({
      ...toParty(device),
      isController: isController(analysis, device),
      steps: steps.map(idOf),
      hit: idOf(hit),
      gravest: idOf(gravest),
      gravity,
      waysIn: waysIn.map((step) => ({ from: directory.name(step.actor), step: idOf(step) })),
    })),
    origins: listOrigins(chain, victims).map(toParty),
  };
}

/** `brief` leaves out the devices at risk, which take a pass over the whole matrix. */
export function storyOf(picture: Picture, chain: Chain, brief = false): Story {
  const { analysis } = picture;
  const nodes = chain.steps.map((step) => explainedNodeOf(picture, step));
  const places = new Map(chain.steps.map((step, i) => [step, i]));
  const placeOf = (step: Step): number => places.get(step) ?? 0;
  const links = chain.links.toSorted((a, b) => placeOf(a.to) - placeOf(b.to) || placeOf(a.from) - placeOf(b.from));
  return {
    id: picture.storyIdOf(chain),
    score: chain.score,
    title: titleIn(picture, chain),
    ...narrate(analysis, chain),
    ...periodOf(chain),
    ...standingOf(picture, observedBursts(chain)),
    nodes,
    edges: links.map((link) => ({
      from: nodes[placeOf(link.from)].id,
      to: nodes[placeOf(link.to)].id,
      reason: formatReason(analysis, { code: 'link', link, weight: link.weight }),
    })),
    earlier: chain.earlier?.steps.map((step) => describeEarlier(analysis, step)),
    ...listParties(analysis, withoutRoutine(chain), (step) => nodes[placeOf(step)].id),
    atRisk: brief ? [] : risksIn(analysis)(chain),
  };
}
