// A chain as the reports show it, with its assets, observables and measures.
import { PUBLIC } from '../../analysis/devices/directory';
import { summariseChain } from '../../analysis/explain/chain';
import type { Chain } from '../../analysis/rank';
import { normaliseHostName } from '../../import/indicators/parse';
import { toCanonicalAddress } from '../../model/address';
import { RAISED_SCORE, type InboxItem } from '../../model/chain';
import { isPseudonym } from '../../model/pseudonym';
import {
  isCompromised,
  type AffectedAsset,
  type Incident,
  type Observable,
  type ObservableType,
} from '../../model/response';
import { mergePeriods } from '../../model/time';
import { findIndicatorLists, findSiteDomains, isForeignDomain } from '../../response/indicators';
import {
  isAccount,
  isOnSite,
  getWorstExposure,
  getStepExposure,
  getParticipantName,
  type Participant,
} from '../../response/participants';
import { getDeviceRoles, isControllerRole } from '../../response/roles';
import type { CaseSnapshot } from '../case-snapshot';
import { explainMeasure, planResponse, type ResponsePlan } from './measures';
import { findNoticeAnswers } from './notice';

export function buildIncident(snapshot: CaseSnapshot, chain: Chain, item: InboxItem): Incident {
  const { analysis } = snapshot;
  const plan = planResponse(snapshot, chain);
  const { participants, measures } = plan;
  const steps = [...plan.steps];
  const assets = participants.flatMap((participant) => toAffectedAsset(snapshot, participant) ?? []);
  // A step that was judged false must not date the incident, and a report's summary does not count routine ones.
  const isPartial = steps.length > 0 && steps.length < chain.steps.length;
  return {
    ...item,
    ...(isPartial && {
      ...mergePeriods(steps.filter(({ recovery }) => !recovery)),
      account: summariseChain(analysis, { ...chain, steps }),
    }),
    isDismissed: plan.isDismissed,
    severity: rateSeverity(assets, item.score),
    assets: assets.sort((a, b) => a.start - b.start),
    observables: listObservables(snapshot, plan),
    withheldIndicators: countWithheldIndicators(snapshot, plan),
    measures: measures.map((measure) => explainMeasure(snapshot, plan, measure)),
    notice: findNoticeAnswers(snapshot, chain),
    knowsControllers: getDeviceRoles(analysis).listControllers().length > 0,
    atRisk: steps.length ? item.atRisk : [],
  };
}

function rateSeverity(assets: AffectedAsset[], score: number): Incident['severity'] {
  const compromised = assets.filter(isCompromised);
  const isCritical = ({ isController, isSupervisory, exposure, criticality }: AffectedAsset): boolean =>
    isController || criticality === 'critical' || (isSupervisory && exposure === 'held');
  if (compromised.some(isCritical)) return 'critical';
  if (compromised.some(({ exposure, criticality }) => exposure === 'held' || criticality === 'high')) return 'high';
  return compromised.length || (assets.length && score >= RAISED_SCORE) ? 'medium' : 'low';
}

function toAffectedAsset({ analysis }: CaseSnapshot, participant: Participant): AffectedAsset | undefined {
  const { directory } = analysis;
  const { kind, id, steps } = participant;
  const exposure = getWorstExposure(analysis, participant);
  const relevantExposures = new Set(exposure === 'held' ? ['held', 'hit'] : [exposure]);
  const relevantSteps = steps.filter((step) => relevantExposures.has(getStepExposure(analysis, participant, step)));
  const common = {
    name: getParticipantName(analysis, participant),
    exposure,
    // All that is known of an inferred step is that it had happened by the end of its window.
    ...mergePeriods(relevantSteps.map(({ recovery, start, end }) => ({ start: recovery ? end : start, end }))),
  };
  if (isAccount(analysis, participant))
    return { ...common, isAccount: true, isController: false, isSupervisory: false, addresses: [] };
  if (kind === 'entity') return undefined;
  const role = getDeviceRoles(analysis).get(id);
  const isController = isControllerRole(role);
  if (!isOnSite(analysis, participant) && !isController) return undefined;
  const { type, zone, criticality } = directory.facts(id);
  const addresses = directory.listed.at(id)?.addresses ?? [toCanonicalAddress(directory.label(id)) ?? []].flat();
  return {
    ...common,
    isAccount: false,
    isController,
    isSupervisory: role === 'supervisory',
    addresses,
    type,
    zone,
    criticality,
  };
}

/** Nothing for a part of the site, and for what no other tool could look up, such as a pseudonym or `root@localhost`. */
function findObservableType({ analysis }: CaseSnapshot, participant: Participant): ObservableType | undefined {
  const { kind, id } = participant;
  const { directory, entities } = analysis;
  if (kind === 'device') {
    if (isOnSite(analysis, participant) || isPseudonym(directory.label(id))) return undefined;
    return toCanonicalAddress(directory.label(id)) ? 'address' : 'domain';
  }
  const { type, value } = entities.getEntity(id);
  if (type === 'domain') return isForeignDomain(value, findSiteDomains(analysis)) ? type : undefined;
  if (type === 'url') return isAbsoluteUrl(value) ? type : undefined;
  if (type === 'mailbox') return /@.+\./.test(value) ? type : undefined;
  return type === 'account' || isPseudonym(value) ? undefined : type;
}

const isAbsoluteUrl = (text: string): boolean => /^[a-z][a-z\d+]*:\/\//.test(text) && URL.canParse(text);

/** A private address means another machine at every other site. */
const isOfUseElsewhere = ({ analysis }: CaseSnapshot, { kind, id }: Participant): boolean =>
  kind === 'entity' || analysis.directory.places[id] === PUBLIC;

const countWithheldIndicators = (snapshot: CaseSnapshot, { hostile }: ResponsePlan): number =>
  hostile.filter((one) => isOfUseElsewhere(snapshot, one) && isPseudonym(getParticipantName(snapshot.analysis, one)))
    .length;

function listObservables(
  snapshot: CaseSnapshot,
  { participants, hostile, steps: planned }: ResponsePlan,
): Observable[] {
  const { analysis } = snapshot;
  const { directory } = analysis;
  const hostileKeys = new Set(hostile.map(({ kind, id }) => `${kind} ${id}`));
  const observables = new Map<string, Observable>();
  for (const participant of participants) {
    const { kind, id, steps } = participant;
    const type = findObservableType(snapshot, participant);
    if (!type) continue;
    const name = kind === 'device' ? directory.label(id).toLowerCase() : getParticipantName(analysis, participant);
    // STIX and MISP take a domain only in ASCII.
    const value = type === 'domain' ? normaliseHostName(name) : name;
    if (!value) continue;
    const isIndicator = hostileKeys.has(`${kind} ${id}`) && isOfUseElsewhere(snapshot, participant);
    // A domain may be both the end of one alert and named in another.
    if (observables.get(`${type} ${value}`)?.isIndicator) continue;
    observables.set(`${type} ${value}`, {
      type,
      value,
      isIndicator,
      lists: findIndicatorLists(analysis, participant),
      isSource: kind === 'device' && steps.some(({ actor }) => actor === id),
      nodes: steps.filter((step) => planned.has(step)).map((step) => snapshot.getStepId(step)),
      ...mergePeriods(steps),
    });
  }
  return [...observables.values()];
}
