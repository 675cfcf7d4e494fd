// What a measure would take from the plant. Alerts show only some of the traffic, so no measure is ever called safe.
import type { Analysis } from '../analysis/analyse';
import { compileWordPattern } from '../catalog/vocabulary';
import { normaliseWords } from '../model/format';
import { NONE } from '../table/columns';
import { distinct } from '../table/sets';
import type { PlannedMeasure } from './containment';
import { getDeviceRoles, touchesProcess, type DeviceRole } from './roles';

const LOGIN_SERVER = compileWordPattern('domain controller|active directory|ldap|radius|dc\\d{0,2}');

export interface MeasureImpact {
  role: DeviceRole;
  /** The controllers that it deals with in alerts outside the chain. */
  peerControllers: number[];
  /** The other controllers of its zone. */
  zoneControllers: number[];
  /** For an account: the controllers and operators' stations on which the chain shows it. */
  usedOn: number[];
  /** For an outside address: how many devices of the site it deals with in alerts outside the chain. */
  otherUsers: number;
  /** It is a domain controller or the like. */
  servesLogins: boolean;
  knowsControllers: boolean;
}

/** `chained` are the chain's own bursts: those are the attacker's traffic, which is meant to be cut. */
export function assessMeasureImpact(
  analysis: Analysis,
  measure: PlannedMeasure,
  chained: ReadonlySet<number>,
): MeasureImpact {
  const { directory } = analysis;
  const roles = getDeviceRoles(analysis);
  const controllers = roles.listControllers();
  const isDevice = measure.kind === 'device' && !directory.isAccount(measure.id);
  const peers = isDevice ? findPeers(analysis, measure, chained) : [];
  const peerControllers = peers.filter((peer) => roles.isKnownController(peer));
  const zone = isDevice ? directory.facts(measure.id).zone : undefined;
  const isInSameZone = (other: number): boolean =>
    other !== measure.id &&
    directory.facts(other).zone === zone &&
    directory.site(other) === directory.site(measure.id) &&
    !peerControllers.includes(other);
  const ends = measure.type === 'reset' ? distinct(measure.steps.flatMap(({ actor, target }) => [actor, target])) : [];
  return {
    role: isDevice ? roles.get(measure.id) : 'unknown',
    peerControllers,
    zoneControllers: zone === undefined ? [] : controllers.filter(isInSameZone),
    usedOn: ends.filter((end) => touchesProcess(roles.get(end))),
    otherUsers: peers.length,
    servesLogins:
      isDevice && LOGIN_SERVER.test(normaliseWords(directory.facts(measure.id).type ?? directory.label(measure.id))),
    knowsControllers: controllers.length > 0,
  };
}

/** The site's devices that a device deals with outside the chain. Scans and attacks do not count. */
function findPeers(analysis: Analysis, { id: device, type }: PlannedMeasure, chained: ReadonlySet<number>): number[] {
  const { bursts, directory, classifications, byActor, byTarget } = analysis;
  const peers = new Set<number>();
  for (const index of [byActor, byTarget]) {
    for (const burst of index.find(device)) {
      const peer = bursts.target[burst] === device ? bursts.source[burst] : bursts.target[burst];
      if (peer === NONE || !directory.isInside(peer) || peers.has(peer)) continue;
      const { intent, kind } = classifications[bursts.threat[burst]];
      // From a device of the site, password guessing may be a real client with an old password.
      const isAttack = intent === 'hostile' || kind === 'scan' || (kind === 'brute-force' && type === 'block');
      if (!isAttack && !chained.has(burst)) peers.add(peer);
    }
  }
  return [...peers];
}

export function needsProcessOwner(
  { type }: PlannedMeasure,
  { role, peerControllers, zoneControllers, usedOn }: MeasureImpact,
): boolean {
  if (type === 'examine') return false;
  return touchesProcess(role) || peerControllers.length + zoneControllers.length + usedOn.length > 0;
}
