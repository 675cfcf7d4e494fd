// Each step's possible predecessors: the latest steps that share something with it, and the latest on other devices.
import { getOrCreate } from '../../table/groups';
import { ECHO_WITHIN, FAN_FROM, HOP_SOURCES, HORIZON, NEAREST } from '../constants';
import type { AnalysisContext } from '../context';
import { LISTED, NOWHERE, type DeviceDirectory } from '../devices/directory';
import type { CandidateStep } from './candidate-step';
import { findRarestSharedEntity } from './candidates';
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

/** Is shown the candidates in order of time, and finds among those that it has seen the ones that a step could follow. */
export class PredecessorIndex {
  private readonly byActor = new RecentCandidates();
  private readonly byTarget = new RecentCandidates();
  // Habitual bursts are listed apart, so that they cannot crowd out the unusual ones.
  private readonly habitualByActor = new RecentCandidates();
  private readonly habitualByTarget = new RecentCandidates();
  private readonly byEntity = new RecentCandidates();
  private readonly byThreat = new RecentCandidates();
  private readonly bySeries = new Map<number, CandidateStep>();
  /** For each network, the latest unusual step on each of its recently active devices, the most recent last. */
  private readonly activeByNetwork = new Map<number, CandidateStep[]>();
  /** By the place of each group's lead: where `find` last put that group. It spares a search among those found. */
  private readonly foundAt: Uint32Array;

  constructor(
    private readonly context: AnalysisContext,
    private readonly routes: NetworkRoutes,
    candidateCount: number,
  ) {
    this.foundAt = new Uint32Array(candidateCount);
  }

  add(step: CandidateStep): void {
    const { lead } = step.group;
    this.bySeries.set(step.series, step);
    if (step.actor !== step.target) (lead.isUnusual ? this.byTarget : this.habitualByTarget).add(step.target, step);
    (lead.isUnusual ? this.byActor : this.habitualByActor).add(step.actor, step);
    if (!lead.isUnusual || step.start - lead.start > ECHO_WITHIN) return;
    for (const { id } of step.entities) this.byEntity.add(id, step);
    this.byThreat.add(step.threat, step);
    this.markActive(lead);
  }

  /** A group counts once: by the member that reached the step's actor if one did, else by the first that was found. */
  find(step: CandidateStep): CandidateStep[] {
    const found: CandidateStep[] = [];
    for (const list of this.listRelated(step)) {
      for (const other of list) {
        if (step.start - other.end > HORIZON || !isSameSite(this.context, other, step)) continue;
        const { place } = other.group.lead;
        const at = this.foundAt[place];
        if (at >= found.length || found[at].group !== other.group) this.foundAt[place] = found.push(other) - 1;
        else if (reachesActor(other, step) && !reachesActor(found[at], step)) found[at] = other;
      }
    }
    return found;
  }

  private listRelated(step: CandidateStep): CandidateStep[][] {
    const { byActor, byTarget } = this;
    const { places } = this.context.directory;
    const { actor, target, group } = step;
    const repeated = this.bySeries.get(step.series);
    const lists = repeated ? [[repeated]] : [];
    if (places[actor] !== NOWHERE) {
      lists.push(byActor.get(actor), byTarget.get(actor));
      lists.push(this.habitualByActor.get(actor), this.habitualByTarget.get(actor));
    }
    // A fan hits so many devices that it says nothing if another step is on one of them.
    const isFan = group.ends >= FAN_FROM && group.members.every((member) => member.actor === actor);
    if (!isFan && target !== actor && places[target] !== NOWHERE) lists.push(byActor.get(target), byTarget.get(target));
    if (isFan && places[actor] !== LISTED) return lists;
    for (const { id } of step.entities) lists.push(this.byEntity.get(id));
    // A habitual alert says nothing of a hop, unless it is a command to a controller.
    if (!step.isUnusual && step.classification.control !== 'command') return lists;
    const { network = 0 } = this.routes.getPosition(actor);
    lists.push(this.byThreat.get(step.threat), this.activeByNetwork.get(network) ?? []);
    return lists;
  }

  private markActive(step: CandidateStep): void {
    const { network } = this.routes.getPosition(step.reached);
    if (!network) return;
    const active = getOrCreate(this.activeByNetwork, network, () => []);
    const before = active.findIndex(({ reached }) => reached === step.reached);
    if (before >= 0) active.splice(before, 1);
    if (active.push(step) > HOP_SOURCES) active.shift();
  }
}

const reachesActor = (from: CandidateStep, { actor }: CandidateStep): boolean =>
  from.target === actor && from.actor !== actor;

/** Two sites are linked only by an outside address or an entity, not by a coincidence. */
function isSameSite({ directory }: AnalysisContext, a: CandidateStep, b: CandidateStep): boolean {
  if (directory.sites.length < 2 || a.actor === b.actor || a.target === b.target) return true;
  return findSite(directory, a) === findSite(directory, b) || findRarestSharedEntity(a, b) !== undefined;
}

const findSite = (directory: DeviceDirectory, { actor, target }: CandidateStep): string =>
  directory.site(directory.isInside(actor) ? actor : target);
