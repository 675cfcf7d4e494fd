// Each step's possible predecessors: the latest steps that share something with it, and the latest on other devices.
import { getOrCreate } from '../../table/groups';
import { ECHO_WITHIN, FAN_FROM, HOP_SOURCES, HORIZON, NEAREST } from '../constants';
import type { AnalysisContext } from '../context';
import { LISTED, NOWHERE } from '../devices/directory';
import { findReachedDevice } from '../evidence/link';
import type { CandidateStep } from './candidates';
import type { CandidateGroup } from './groups';
import type { NetworkRoutes } from './routes';

/** The latest few groups under each key, each by its lead or, once that is long past, by its latest member. */
class RecentCandidates {
  private readonly lists = new Map<number, CandidateStep[]>();

  add(key: number, candidate: CandidateStep): void {
    const list = getOrCreate(this.lists, key, () => []);
    const last = list.at(-1);
    if (last?.group === candidate.group) {
      if (candidate === candidate.group.lead || candidate.start - last.start > ECHO_WITHIN)
        list[list.length - 1] = candidate;
    } else if (list.push(candidate) > NEAREST) list.shift();
  }

  get(key: number): CandidateStep[] {
    return this.lists.get(key) ?? [];
  }
}

/** Gives each group's lead, in order, with the earlier candidates that it could follow. */
export function* listPredecessors(
  context: AnalysisContext,
  routes: NetworkRoutes,
  candidates: CandidateStep[],
): Generator<{ step: CandidateStep; predecessors: CandidateStep[] }> {
  const { directory, bursts } = context;
  // Habitual bursts are listed apart, so that they cannot crowd out the unusual ones.
  const [byActor, byTarget, habitualByActor, habitualByTarget, byEntity, byThreat] = Array.from(
    { length: 6 },
    () => new RecentCandidates(),
  );
  const bySeries = new Map<number, CandidateStep>();
  /** For each network, its devices with their latest unusual step, the most recent last. */
  const active = new Map<string, Map<number, CandidateStep>>();

  function findEarlier(step: CandidateStep): Iterable<CandidateStep>[] {
    const { actor, target, group } = step;
    const repeated = bySeries.get(bursts.series[step.burst]);
    const lists: Iterable<CandidateStep>[] = [repeated ? [repeated] : []];
    if (directory.places[actor] !== NOWHERE)
      lists.push(byActor.get(actor), byTarget.get(actor), habitualByActor.get(actor), habitualByTarget.get(actor));
    // A fan hits so many devices that it says nothing if another step is on one of them.
    const isFan = group.ends >= FAN_FROM && group.members.every((member) => member.actor === actor);
    if (!isFan && target !== actor && directory.places[target] !== NOWHERE)
      lists.push(byActor.get(target), byTarget.get(target));
    if (isFan && directory.places[actor] !== LISTED) return lists;
    for (const { id } of step.entities) lists.push(byEntity.get(id));
    // A habitual alert says nothing of a hop, unless it is a command to a controller.
    if (!step.isUnusual && step.classification.control !== 'command') return lists;
    return [...lists, byThreat.get(step.threat), active.get(routes.getPosition(actor).network ?? '')?.values() ?? []];
  }

  function markActive(device: number, step: CandidateStep): void {
    const { network } = routes.getPosition(device);
    if (!network) return;
    const devices = getOrCreate(active, network, () => new Map());
    devices.delete(device);
    devices.set(device, step);
    const [oldest] = devices.keys();
    if (devices.size > HOP_SOURCES) devices.delete(oldest);
  }

  function indexCandidate(step: CandidateStep): void {
    const { lead } = step.group;
    const isOpening = step.start - lead.start <= ECHO_WITHIN;
    bySeries.set(bursts.series[step.burst], step);
    if (step.actor !== step.target) (lead.isUnusual ? byTarget : habitualByTarget).add(step.target, step);
    (lead.isUnusual ? byActor : habitualByActor).add(step.actor, step);
    if (!lead.isUnusual || !isOpening) return;
    for (const { id } of step.entities) byEntity.add(id, step);
    byThreat.add(step.threat, step);
    markActive(findReachedDevice(context, lead), lead);
  }

  for (const step of candidates) {
    const { lead, members } = step.group;
    if (step.place > lead.place) indexCandidate(step);
    if (step !== lead) continue;
    const predecessors = new Set<CandidateStep>();
    for (const list of findEarlier(step)) {
      for (const other of list)
        if (step.start - other.end <= HORIZON && isSameSite(context, other, step)) predecessors.add(other);
    }
    yield { step, predecessors: keepOnePerGroup(predecessors, step) };
    for (const member of members) if (member.place <= lead.place) indexCandidate(member);
  }
}

/** Two sites are linked only by an outside address or an entity, not by a coincidence. */
function isSameSite({ directory }: AnalysisContext, a: CandidateStep, b: CandidateStep): boolean {
  if (directory.sites.length < 2) return true;
  const getSite = ({ actor, target }: CandidateStep): string =>
    directory.site(directory.isInside(actor) ? actor : target);
  const shares =
    a.actor === b.actor ||
    a.target === b.target ||
    a.entities.some(({ id }) => b.entities.some((other) => other.id === id));
  return shares || getSite(a) === getSite(b);
}

/** A group counts once: by the member that reached the step's actor if one did, else by the first that was found. */
function keepOnePerGroup(predecessors: Set<CandidateStep>, step: CandidateStep): CandidateStep[] {
  const byGroup = new Map<CandidateGroup, CandidateStep>();
  const reaches = (other?: CandidateStep): boolean => other?.target === step.actor && other.actor !== step.actor;
  for (const other of predecessors) {
    if (!byGroup.has(other.group) || (reaches(other) && !reaches(byGroup.get(other.group))))
      byGroup.set(other.group, other);
  }
  return [...byGroup.values()];
}
