// Who gets a row in a chain's overview: where it comes from, then its victims in the order in which they first appear.
import { isBuiltInAccount } from '../../model/entity';
import type { ChainNode, Victim } from '../../model/chain';
import { shortenNames } from '../../model/short-names';
import { formatCount } from '../../model/format';
import { groupBy } from '../../table/groups';
import { distinct } from '../../table/sets';
import { isScanTactic } from '../cards';
import { listDrawnNodes, type DiagramChain, type DiagramNode } from '../diagram-chain';

const MOST_VICTIMS = 12;
const MOST_ORIGINS = 3;

export interface OverviewRow {
  /** One party, or those that found no room. */
  names: string[];
  isRest?: boolean;
  /** As it is shown. */
  name: string;
  kind: string;
  /** A victim's place in the order, from 1. */
  number?: number;
  isController: boolean;
  /** Nothing graver than a scan is seen on it or from it, so it is drawn fainter. */
  isOnlyScanned?: boolean;
  /** What happened to it. */
  steps: DiagramNode[];
  /** Its first step, be that only a scan of it. */
  first?: DiagramNode;
  /** Its first step that is more than a scan. */
  hit?: DiagramNode;
  gravest?: DiagramNode;
  /** How it was hit. */
  way: string;
  outcome: string;
  extent: string;
}

/** The gravest. Of equals, those that reach the most others, and then those to which the most happened. */
function chooseVictims(victims: Victim[], countReached: (names: string[]) => number): Set<Victim> {
  const ranked = victims
    .map((victim) => ({ victim, reached: countReached([victim.name]) }))
    .sort(
      (a, b) =>
        b.victim.gravity - a.victim.gravity || b.reached - a.reached || b.victim.steps.length - a.victim.steps.length,
    );
  return new Set(ranked.slice(0, MOST_VICTIMS).map(({ victim }) => victim));
}

const describeReach = (reached: number): string => (reached ? `reaches ${formatCount(reached, 'victim')}` : '');

/** The signature says more than a kind such as "Anomaly". */
const nameStep = ({ kind, tactic, threat }: DiagramNode): string => (tactic && kind) || threat;

export function listStepAccounts(steps: DiagramNode[]): string[] {
  return distinct(
    steps.flatMap(({ entities }) =>
      entities.flatMap(({ type, value }) => (type === 'account' && !isBuiltInAccount(value) ? value : [])),
    ),
  );
}

export function listOverviewRows(chain: DiagramChain, showsAll = false): OverviewRow[] {
  const { origins } = chain;
  const nodes = listDrawnNodes(chain);
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const positions = new Map(nodes.map(({ id }, position) => [id, position]));
  // A victim may act before anything is seen to happen to it.
  const findFirstPosition = ({ steps, hit }: Victim): number =>
    Math.min(positions.get(steps[0]) ?? 0, positions.get(hit) ?? 0);
  const victims = chain.victims.toSorted((a, b) => findFirstPosition(a) - findFirstPosition(b));
  const findNodes = (ids: string[]): DiagramNode[] => ids.flatMap((id) => byId.get(id) ?? []);
  const shorten = shortenNames([...origins, ...victims].map(({ name }) => name));
  const blank = { kind: '', isController: false, steps: [], way: '', outcome: '', extent: '' };

  const ways = groupBy(
    victims.flatMap(({ name, waysIn }) => waysIn.map(({ from }) => ({ from, name }))),
    ({ from }) => from,
  );
  const onlyScanned = findOnlyScanned(victims, nodes);
  const countReached = (names: string[]): number =>
    distinct(names.flatMap((from) => ways.get(from) ?? []).map(({ name }) => name)).length;

  function createOriginRow(names: string[], name: string, kind: string): OverviewRow {
    return { ...blank, names, name, kind, outcome: describeReach(countReached(names)) };
  }
  function createVictimRow(victim: Victim, number: number): OverviewRow {
    const { name, kind, isController, waysIn } = victim;
    const steps = findNodes(victim.steps);
    const [hit, gravest] = findNodes([victim.hit, victim.gravest]);
    // What reaches it only after it was hit is not how that came about.
    const earlier = waysIn.filter(({ step }) => findNodes([step])[0].start <= hit.start);
    const wayIn = earlier.find(({ step }) => step === hit.id) ?? earlier.at(0);
    const entry = wayIn && byId.get(wayIn.step);
    const reached = countReached([name]);
    const accounts = listStepAccounts(steps).filter((account) => account !== name);
    // The last column is narrow, so it takes even a vague kind, and counts the accounts that are listed under the table.
    const harm = `${gravest.kind ?? gravest.threat}${gravest.state === 'recovered' ? ' (inferred)' : ''}`;
    const first = nodes[findFirstPosition(victim)];
    const isOnlyScanned = onlyScanned.has(name);
    const ownWay = isOnlyScanned ? 'Only scans or discovery' : nameStep(hit);
    const inferred = entry?.state === 'recovered' ? 'Inferred: ' : '';
    return {
      names: [name],
      name: shorten(name),
      kind,
      number,
      isController,
      isOnlyScanned,
      steps,
      first,
      hit: isOnlyScanned ? undefined : hit,
      gravest,
      way: entry ? `${inferred}${nameStep(entry)} from ${shorten(wayIn.from)}` : ownWay,
      // A host that reaches this many is the attacker's own, and what it does matters more than what happens to it.
      outcome: reached > MOST_VICTIMS ? describeReach(reached) : harm,
      extent: [
        formatCount(steps.length, 'step'),
        ...(accounts.length > 1 ? [formatCount(accounts.length, 'account')] : accounts),
      ].join(' · '),
    };
  }
  function createRestRow(rest: Victim[]): OverviewRow {
    const controllers = rest.filter(({ isController }) => isController).length;
    const steps = findNodes(rest.flatMap((victim) => victim.steps));
    return {
      ...blank,
      names: rest.map(({ name }) => name),
      isRest: true,
      name: `and ${formatCount(rest.length, 'more', 'more')}`,
      kind: controllers ? formatCount(controllers, 'controller') : '',
      isController: controllers > 0,
      steps,
      outcome: formatCount(steps.length, 'step'),
    };
  }

  const named = origins.length > MOST_ORIGINS && !showsAll ? origins.slice(0, MOST_ORIGINS - 1) : origins;
  const unnamed = origins.slice(named.length).map(({ name }) => name);
  const shown = showsAll ? new Set(victims) : chooseVictims(victims, countReached);
  const rest = victims.filter((victim) => !shown.has(victim));
  return [
    ...named.map(({ name, kind }) => createOriginRow([name], shorten(name), kind)),
    ...(unnamed.length ? [{ ...createOriginRow(unnamed, `${unnamed.length} more sources`, ''), isRest: true }] : []),
    ...victims.flatMap((victim, place) => (shown.has(victim) ? createVictimRow(victim, place + 1) : [])),
    ...(rest.length ? [createRestRow(rest)] : []),
  ];
}

/** The names of the victims that reach nobody, and whose gravest step is a scan. */
export function findOnlyScanned(victims: Victim[], nodes: readonly ChainNode[]): Set<string> {
  const scans = new Set(nodes.flatMap(({ id, tactic }) => (isScanTactic(tactic) ? id : [])));
  const sources = new Set(victims.flatMap(({ waysIn }) => waysIn.map(({ from }) => from)));
  return new Set(victims.flatMap(({ name, gravest }) => (scans.has(gravest) && !sources.has(name) ? name : [])));
}
