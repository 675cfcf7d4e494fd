// The signs that a public address is the site's own after all.
import type { Analysis } from '../../analysis/analyse';
import { ESTABLISHED_FROM } from '../../analysis/constants';
import { PRIVATE } from '../../analysis/devices/directory';
import { isCallOut } from '../../analysis/explain/gravity';
import { GREY, isGreyed } from '../../analysis/grey';
import type { Classification } from '../../catalog/classification';
import { isControlProtocol } from '../../catalog/industrial';
import { getDeviceRoles, isControllerRole } from '../../response/roles';
import { NONE } from '../../table/columns';

/** Windows' file sharing and remote calls, which firewalls do not let in. */
const LOCAL_PORTS = [135, 139, 445];

const isControl = (threat: Classification): boolean =>
  threat.effect !== 'probe' && (threat.control !== undefined || isControlProtocol(threat));

export interface PublicEnds {
  /** An outsider may show these signs too, so they say nothing of its neighbours. */
  doubted: Set<number>;
  /** Plants do use public ranges inside, and inventories lack hosts. These are the site's, and so may their neighbours be. */
  siteHosts: Set<number>;
}

export function classifyPublicEnds(analysis: Analysis): PublicEnds {
  const { bursts, baseline, directory, classifications, actors, greyReasons } = analysis;
  const roles = getDeviceRoles(analysis);
  const isOnSite = (end: number): boolean => end !== NONE && directory.places[end] <= PRIVATE;
  const attackers = new Set<number>();
  const siteHosts = new Set<number>();
  const doubted = new Set<number>();

  function mayBeOurs(burst: number, end: number): boolean {
    const { effect, ports = [] } = classifications[bursts.threat[burst]];
    if (greyReasons[burst] === GREY.known) return true;
    // The Internet's noise is habitual too, but each of its addresses comes only once or twice.
    if (greyReasons[burst] === GREY.habitual && baseline.getHistory(burst).occasions >= ESTABLISHED_FROM) return true;
    if (end === bursts.target[burst]) return (effect === 'entry' || effect === 'attempt') && !attackers.has(end);
    return ports.some((port) => LOCAL_PORTS.includes(port)) || isControllerRole(roles.get(bursts.target[burst]));
  }

  for (let burst = 0; burst < bursts.count; burst++) {
    const source = bursts.source[burst];
    const target = bursts.target[burst];
    if (isOnSite(target) && (source === NONE || isOnSite(source))) continue;
    const threat = classifications[bursts.threat[burst]];
    const callsOut = isCallOut({ classification: threat });
    if (!isOnSite(source) && !isOnSite(target)) {
      // A sensor of the site saw it, so one of its ends is the site's: most likely the victim.
      siteHosts.add(callsOut ? actors[burst] : target);
      doubted.add(source).add(target);
      continue;
    }
    const end = isOnSite(target) ? source : target;
    // A victim may also log in to the address that has attacked it.
    const isEntered = end === target && threat.tactic === 'lateral-movement' && !attackers.has(end);
    if (isEntered || isControl(threat)) siteHosts.add(end);
    if (!doubted.has(end) && mayBeOurs(burst, end)) doubted.add(end);
    if (isGreyed(greyReasons[burst])) continue;
    if (callsOut ? end !== actors[burst] : end === source) attackers.add(end);
  }
  return { doubted, siteHosts };
}
