// Which hosts and accounts an attacker holds: those that act in a confirmed chain, until someone clears them.
import type { Analysis } from '../../analysis/analyse';
import { CLOCK_TOLERANCE, FAN_FROM } from '../../analysis/constants';
import { NOWHERE } from '../../analysis/devices/directory';
import { formatChainTitle } from '../../analysis/explain/chain';
import { isGreyed } from '../../analysis/grey';
import { createStep, type Step } from '../../analysis/link/step';
import { indexChainMembers, type Chain } from '../../analysis/rank';
import { SEVERITY } from '../../model/alerts';
import { LIMITS } from '../../model/limits';
import type { Asset, Compromise } from '../../model/memory';
import { CONFIRMING_VERDICTS, filterEntries, type JournalEntry, type JournalEntryOfType } from '../../model/triage';
import { isBuiltInAccount } from '../../model/entity';
import { lowerBound, NONE } from '../../table/columns';
import { getOrCreate, groupBy } from '../../table/groups';
import { compareText } from '../../table/order';
import { identifyAsset, visitAssetBursts } from './assets';
import { getVerdictOutcome, type FeedbackInputs } from './inputs';

/** Every host has its own account by one of these names, so the name points to nobody. */
const LOCAL_ACCOUNTS = ['administrator', 'root', 'www-data'];

/** An asset that is compromised now. */
export interface CompromisedAsset {
  asset: Asset;
  /** The confirmations since it was last cleared, oldest first. */
  confirmations: (Compromise & Required<Pick<Compromise, 'incident'>>)[];
  since: number;
  /** The case's alerts reached this far when it was first confirmed. Before all of them if that was in another case. */
  seenUntil: number;
}

/** What this case's history says, in its order. */
export function listOwnCompromises(inputs: FeedbackInputs): Compromise[] {
  const { verdicts, entries } = inputs;
  const confirmed = groupBy(
    verdicts.bursts.filter((burst) => getVerdictOutcome(verdicts, burst) === 'attack'),
    (burst) => verdicts.getLatestForBurst(burst)?.entry as JournalEntry,
  );
  const confirmationTimes = findFirstConfirmationTimes(inputs);
  return filterEntries(entries, 'verdict', 'clear').flatMap((entry): Compromise[] => {
    const { id, at, by, action } = entry;
    if (action.type === 'clear') return action.assets.map((asset) => ({ ...asset, entry: id, at, by }));
    const findFirstConfirmed = (bursts: number[]): number | undefined => {
      const first = bursts.reduce((earliest, burst) => Math.min(earliest, confirmationTimes.get(burst) ?? at), at);
      return first < at ? first : undefined;
    };
    const attackers = findAttackers(inputs, confirmed.get(entry) ?? [], findFirstConfirmed);
    // In the order of the memory's file, so that reading and writing that changes no byte.
    return attackers.map(({ incident, ...asset }) => ({ ...asset, entry: id, at, by, incident }));
  });
}

/** By burst. A true positive takes an escalation's place, but the NIS2 clocks have run since the escalation. */
function findFirstConfirmationTimes({ entries, matcher }: FeedbackInputs): Map<number, number> {
  const times = new Map<number, number>();
  for (const { at, action } of filterEntries(entries, 'verdict')) {
    if (!action.verdict || !CONFIRMING_VERDICTS.includes(action.verdict)) continue;
    for (const match of action.steps)
      for (const burst of matcher.findBursts(match)) times.set(burst, Math.min(at, times.get(burst) ?? at));
  }
  return times;
}

type Attacker = Asset & Pick<Compromise, 'incident'>;

function findAttackers(
  inputs: FeedbackInputs,
  confirmed: number[],
  findFirstConfirmed: (bursts: number[]) => number | undefined,
): Attacker[] {
  const { analysis, matcher } = inputs;
  const { directory, greyReasons, threats } = analysis;
  // An incident takes in the routine work of its hosts. Whoever that names is no attacker.
  const ungreyed = confirmed.filter((burst) => !isGreyed(greyReasons[burst]));
  const byChain = groupBy(
    (ungreyed.length ? ungreyed : confirmed).toSorted((a, b) => a - b),
    (burst) => indexChainMembers(analysis).get(burst)?.chain,
  );
  const hosts = new Map<number, Attacker['incident']>();
  const accounts = new Map<string, Attacker['incident']>();
  // Of all that is confirmed, since a scan and the errors that it causes need not be in one chain.
  const earlierSteps = [...byChain].flatMap(([chain, bursts]) => listEarlierSteps(inputs, chain, bursts));
  const allReports = [...earlierSteps, ...confirmed.map((burst) => createStep(analysis, burst))]
    .filter(isReportedByTarget)
    .sort((a, b) => a.start - b.start);
  const reports = groupBy(allReports, ({ target }) => target);
  for (const [chain, bursts] of byChain) {
    const title = chain && formatChainTitle(analysis, chain);
    const firstConfirmed = findFirstConfirmed(bursts);
    const steps = [...listEarlierSteps(inputs, chain, bursts), ...bursts.map((burst) => createStep(analysis, burst))];
    for (const step of steps) {
      const describeIncident = () => ({ title: title ?? threats[step.threat].name, since: step.start, firstConfirmed });
      if (isActorCompromised(analysis, step, reports.get(step.actor))) getOrCreate(hosts, step.actor, describeIncident);
      for (const account of listAccounts(analysis, step)) getOrCreate(accounts, account, describeIncident);
    }
  }
  // The sources of a flood are not worth following, and would bury the site's own hosts.
  const isFlood = [...hosts.keys()].filter((host) => !directory.isInside(host)).length >= FAN_FROM;
  const actors = new Set(hosts.keys());
  return [
    ...[...hosts]
      .filter(([host]) => !isFlood || directory.isInside(host))
      .map(([host, incident]): Attacker => ({ type: 'host', ...matcher.toDeviceRef(host), incident })),
    ...[...accounts]
      .map(([name, incident]): Attacker => ({ type: 'account', site: '', ids: [name], incident }))
      .filter((account) => !isWidelyUsedAccount(inputs, account, actors)),
  ];
}

/** A verdict on one step says nothing of its chain's steps in earlier cases. One on all but the harmless ones does. */
function listEarlierSteps({ verdicts }: FeedbackInputs, chain: Chain | undefined, confirmed: number[]): Step[] {
  if (!chain?.earlier) return [];
  const suspect = chain.steps.filter(
    ({ burst, recovery }) => !recovery && getVerdictOutcome(verdicts, burst) !== 'harmless',
  );
  return suspect.length === confirmed.length ? chain.earlier.steps.filter(({ recovery }) => !recovery) : [];
}

/** A host that reports being scanned or guessed at is the target. One that looks around itself is not. */
const isReportedByTarget = ({ source, classification: { effect, kind } }: Step): boolean =>
  source === NONE && (effect === 'attempt' || (effect === 'probe' && kind !== 'discovery'));

/** `reports` are the steps in which its actor reports being a target. */
function isActorCompromised({ directory }: Analysis, step: Step, reports: Step[] = []): boolean {
  const { actor, source, start, severity, classification } = step;
  if (directory.isAccount(actor) || directory.places[actor] === NOWHERE || directory.facts(actor).shared) return false;
  if (isReportedByTarget(step)) return false;
  // Being scanned also makes a host log errors and anomalies.
  const isMildAnomaly =
    source === NONE &&
    classification.effect === 'none' &&
    classification.intent !== 'hostile' &&
    severity < SEVERITY.critical;
  const next = reports.at(lowerBound(reports.length, (at) => reports[at].start, start - CLOCK_TOLERANCE));
  return !(isMildAnomaly && next && next.start <= start + CLOCK_TOLERANCE);
}

/** Not those whose passwords were only guessed at, or who were only sent something. */
function listAccounts({ entities, directory }: Analysis, { burst, source, target, classification }: Step): string[] {
  if (classification.effect === 'attempt' || classification.effect === 'delivery') return [];
  const named = entities.listInBurst(burst).map((id) => entities.getEntity(id));
  return [
    ...named.filter(({ type }) => type === 'account').map(({ value }) => value),
    ...[source, target].filter((end) => directory.isAccount(end)).map((end) => directory.label(end)),
  ];
}

function isWidelyUsedAccount(inputs: FeedbackInputs, account: Asset, compromisedHosts: ReadonlySet<number>): boolean {
  const { actors, directory } = inputs.analysis;
  const [name] = account.ids;
  if (isBuiltInAccount(name) || LOCAL_ACCOUNTS.includes(name)) return true;
  const otherHosts = new Set<number>();
  for (const burst of visitAssetBursts(inputs, account)) {
    const host = actors[burst];
    if (directory.isDevice(host) && !compromisedHosts.has(host) && otherHosts.add(host).size >= FAN_FROM) return true;
  }
  return false;
}

/** For the entries of this case, its history counts and not what a memory once learned from it. Oldest first. */
export function mergeCompromises(
  remembered: readonly Compromise[],
  own: readonly Compromise[],
  journal: readonly JournalEntry[],
): Compromise[] {
  const ownEntries = new Set(journal.map(({ id }) => id));
  const toAssetKey = ({ type, site, ids }: Asset): string => [type, site, ids[0]].join();
  return [...remembered.filter(({ entry }) => !ownEntries.has(entry)), ...own]
    .sort(
      (a, b) =>
        a.at - b.at ||
        // Where a clearing and a confirmation tie, the confirmation comes last, so the asset stays marked.
        Number(!!a.incident) - Number(!!b.incident) ||
        compareText(a.entry, b.entry) ||
        compareText(toAssetKey(a), toAssetKey(b)),
    )
    .slice(-LIMITS.memoryCompromises);
}

/** An asset is compromised if it has been confirmed since it was last cleared. */
export function listCompromisedAssets(inputs: FeedbackInputs, own: readonly Compromise[]): CompromisedAsset[] {
  const { memory, journal } = inputs;
  // What is said in this case is said knowing its memory, whatever the analysts' clocks show.
  const statements = [...mergeCompromises(memory?.compromises ?? [], [], journal), ...own];
  const verdicts = new Map<string, JournalEntryOfType<'verdict'>>(
    filterEntries(journal, 'verdict').map((entry) => [entry.id, entry]),
  );
  return [...groupBy(statements, (statement) => identifyAsset(inputs, statement)).values()].flatMap(
    (assetStatements): CompromisedAsset[] => {
      const confirmations = assetStatements
        .slice(assetStatements.findLastIndex(({ incident }) => !incident) + 1)
        .flatMap(({ incident, ...statement }) => (incident ? [{ ...statement, incident }] : []));
      if (!confirmations.length) return [];
      const { type, site, ids } = confirmations[confirmations.length - 1];
      const first = verdicts.get(confirmations[0].entry);
      const since = Math.min(...confirmations.map(({ incident }) => incident.since));
      const seenUntil = first ? (first.action.seenUntil ?? first.at) : -Infinity;
      return [{ asset: { type, site, ids }, confirmations, since, seenUntil }];
    },
  );
}
