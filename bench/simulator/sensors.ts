// How a site's sensors turn events into alerts: their words, what they can see, and their faults.
import { MINUTE, SECOND } from '../../src/model/time';
import { ACTIONS, type ActionName, type SiteEvent } from './actions';
import type { SeededRandom } from './seeded-random';
import type { Site } from './site';

export interface Sensors {
  /** `hosts` names only the device that reported an alert; `network` sees nothing that happens on a host. */
  view: 'both' | 'hosts' | 'network';
  /** How many further rules may fire on one event. */
  echo: number;
  /** The share of signatures that are a bare number. */
  unnamed: number;
  hasSeverity: boolean;
  hasEntities: boolean;
  /** The hosts' clocks against the network's. */
  skew: number;
  /** Outbound traffic ends here. */
  proxy?: string;
  /** The plant floor is watched only from then. */
  floorFrom: number;
}

export interface SimulatedAlert {
  time: number;
  signature: string;
  severity: string;
  source: string;
  target: string;
  account: string;
  file: string;
  campaign: string;
  step: string;
}

const SEVERITIES = ['info', 'low', 'medium', 'high', 'critical'];

export function raiseAlerts(rng: SeededRandom, site: Site, sensors: Sensors, events: SiteEvent[]): SimulatedAlert[] {
  const devices = new Map(site.devices.map((device) => [device.name, device]));
  let unnamed = 0;
  const rules = new Map(
    Object.entries(ACTIONS).map(([name, { wordings, severity }]) => [
      name as ActionName,
      rng.sample(wordings, wordings.length).map((wording) => ({
        signature: rng.chance(sensors.unnamed) ? `Rule ${++unnamed}` : wording,
        // Vendors disagree on severity.
        severity: SEVERITIES[SEVERITIES.indexOf(severity) + rng.pick([0, 0, 0, 0, -1, 1])] ?? severity,
      })),
    ]),
  );

  function raise(event: SiteEvent, action: ActionName, wording: number, delay: number): SimulatedAlert[] {
    const { source = '', target, campaign = '', step = '' } = event;
    const rule = rules.get(action)?.[wording];
    const isOnHost = ACTIONS[action].port === undefined;
    const inside = devices.has(target) || !target ? target : source;
    if (!rule || (isOnHost && sensors.view === 'network')) return [];
    if ((devices.get(target)?.level ?? Infinity) < 3 && !isOnHost && event.time < sensors.floorFrom) return [];
    const isLocal = target !== '' && (isOnHost || sensors.view === 'hosts');
    const isProxied = sensors.proxy && devices.has(source) && !devices.has(target) && target !== '';
    const hasAccount = sensors.hasEntities && (isOnHost || action.startsWith('remote') || !target);
    const alert = {
      signature: event.product ? `${event.product} ${rule.signature}` : rule.signature,
      severity: sensors.hasSeverity ? rule.severity : '',
      source: isLocal ? '' : source,
      target: isLocal ? inside : (isProxied && sensors.proxy) || target,
      account: hasAccount ? (event.account ?? `user${site.devices.findIndex(({ name }) => name === inside)}`) : '',
      file:
        sensors.hasEntities && sensors.echo && isOnHost
          ? (event.file ?? rng.pick(['powershell.exe', 'cmd.exe', '']))
          : '',
      campaign,
      step,
    };
    const time = event.time + delay + (isLocal ? sensors.skew : 0);
    return Array.from({ length: event.alerts ?? rng.integer(1, 3) }, (_, i) => ({
      ...alert,
      time: Math.round(time + i * SECOND),
    }));
  }

  return events.flatMap((event) => {
    const alerts = raise(event, event.action, event.wording ?? 0, 0);
    // Overlapping rules, and anomaly detectors, answer most to what an attacker does.
    const isQuiet = event.wording !== undefined || ACTIONS[event.action].severity === 'low';
    const backgroundEcho = isQuiet ? 0 : 0.2;
    const echoes = rng.poisson(sensors.echo * (event.campaign ? 1 : backgroundEcho));
    for (let left = echoes; left > 0; left--) {
      const action = rng.chance(sensors.view === 'hosts' ? 0.6 : 0.15)
        ? rng.pick(['anomaly', 'anomaly', 'anomaly', 'routine'] as const)
        : event.action;
      const choices = ACTIONS[action].wordings.length;
      const wording = rng.integer(0, event.campaign ? choices - 1 : Math.min(2, choices - 1));
      alerts.push(...raise(event, action, wording, rng.exponential(rng.pick([SECOND, SECOND, MINUTE]))));
    }
    return alerts;
  });
}
