// A chain as the reports tell it: with its assets, observables and measures.
import { PUBLIC } from '../../analysis/devices/directory';
import { accountOf, titleOf } from '../../analysis/explain/chain';
import type { Step } from '../../analysis/link/step';
import type { Chain } from '../../analysis/rank';
import { canonicalAddress } from '../../model/address';
import { RAISED, type Story } from '../../model/chain';
import { isPseudonym } from '../../model/pseudonym';
import {
  isCompromised,
  type AffectedAsset,
  type Incident,
  type Observable,
  type ObservableType,
} from '../../model/response';
import type { Period } from '../../model/time';
import { findLists, findSiteDomains, isForeignDomain } from '../../response/indicators';
import { isAccount, judgeExposure, judgeStep, nameSubject, type Participant } from '../../response/participants';
import { findRoles, isControllerRole } from '../../response/roles';
import type { Picture } from '../picture';
import { explainMeasure, planResponse, type Response } from './measures';
import { findNotice } from './notice';

export function buildIncident(picture: Picture, chain: Chain, story: Story): Incident {
  const { analysis } = picture;
  const response = planResponse(picture, chain);
  const { participants, measures } = response;
  const steps = [...response.own];
  const assets = participants.flatMap((participant) => describeAsset(picture, participant) ?? []);
  // A step that was judged false must not name the incident.
  const standing = steps.length > 0 && steps.length < chain.steps.length ? { ...chain, steps } : undefined;
  return {
    ...story,
    ...(standing && { title: titleOf(analysis, standing), account: accountOf(analysis, standing) }),
    isDismissed: response.isDismissed,
    severity: rateSeverity(assets, story.score),
    assets: assets.sort((a, b) => a.start - b.start),
    observables: listObservables(picture, response),
    measures: measures.map((measure) => explainMeasure(picture, response, measure)),
    notice: findNotice(picture, chain),
    knowsControllers: findRoles(analysis).listControllers().length > 0,
    atRisk: steps.length ? story.atRisk : [],
  };
}

function rateSeverity(assets: AffectedAsset[], score: number): Incident['severity'] {
  const compromised = assets.filter(isCompromised);
  const isCritical = ({ isController, isSupervisory, exposure, criticality }: AffectedAsset): boolean =>
    isController || criticality === 'critical' || (isSupervisory && exposure === 'held');
  if (compromised.some(isCritical)) return 'critical';
  if (compromised.some(({ exposure, criticality }) => exposure === 'held' || criticality === 'high')) return 'high';
  return compromised.length || (assets.length && score >= RAISED) ? 'medium' : 'low';
}

const findPeriod = (steps: Step[]): Period => ({
  start: steps.reduce((first, { start }) => Math.min(first, start), Infinity),
  end: steps.reduce((last, { end }) => Math.max(last, end), -Infinity),
});

function describeAsset({ analysis }: Picture, participant: Participant): AffectedAsset | undefined {
  const { directory } = analysis;
  const { kind, id, steps } = participant;
  const exposure = judgeExposure(participant);
  const told = new Set(exposure === 'held' ? ['held', 'hit'] : [exposure]);
  const common = {
    name: nameSubject(analysis, participant),
    exposure,
    ...findPeriod(steps.filter((step) => told.has(judgeStep(participant, step)))),
  };
  if (isAccount(analysis, participant))
    return { ...common, isAccount: true, isController: false, isSupervisory: false, addresses: [] };
  if (kind === 'entity') return undefined;
  const role = findRoles(analysis).get(id);
  const isController = isControllerRole(role);
  if (!directory.isInside(id) && !isController) return undefined;
  const { type, zone, criticality } = directory.facts(id);
  const addresses = directory.listed.at(id)?.addresses ?? [canonicalAddress(directory.label(id)) ?? []].flat();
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

/** Nothing for a part of the site, and for what no other tool could look up, such as a pseudonym or a bare path. */
function findObservableType({ analysis }: Picture, { kind, id }: Participant): ObservableType | undefined {
  const { directory, entities } = analysis;
  if (kind === 'device') {
    if (directory.isInside(id) || isPseudonym(directory.label(id))) return undefined;
    return canonicalAddress(directory.label(id)) ? 'address' : 'domain';
  }
  const { type, value } = entities.entity(id);
  if (type === 'domain') return isForeignDomain(value, findSiteDomains(analysis)) ? type : undefined;
  const isUsable = type !== 'account' && !isPseudonym(value) && (type !== 'url' || isAbsoluteUrl(value));
  return isUsable ? type : undefined;
}

const isAbsoluteUrl = (text: string): boolean => /^[a-z][a-z\d+]*:\/\//.test(text) && URL.canParse(text);

function listObservables(picture: Picture, { participants, hostile, own }: Response): Observable[] {
  const { analysis } = picture;
  const { directory } = analysis;
  const hostileKeys = new Set(hostile.map(({ kind, id }) => `${kind} ${id}`));
  const observables = new Map<string, Observable>();
  for (const participant of participants) {
    const { kind, id, steps } = participant;
    const type = findObservableType(picture, participant);
    if (!type) continue;
    const value = kind === 'device' ? directory.label(id).toLowerCase() : nameSubject(analysis, participant);
    // A private address means another machine at every other site.
    const isIndicator = hostileKeys.has(`${kind} ${id}`) && (kind === 'entity' || directory.places[id] === PUBLIC);
    // A domain may be both the end of one alert and named in another.
    if (observables.get(`${type} ${value}`)?.isIndicator) continue;
    observables.set(`${type} ${value}`, {
      type,
      value,
      isIndicator,
      lists: findLists(analysis, participant),
      isSource: kind === 'device' && steps.some(({ actor }) => actor === id),
      nodes: steps.filter((step) => own.has(step)).map((step) => picture.idOf(step)),
      ...findPeriod(steps),
    });
  }
  return [...observables.values()];
}
