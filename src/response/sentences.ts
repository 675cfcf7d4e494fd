// The one place where measures and risks become sentences, for the page and the exports.
import type { Analysis } from '../analysis/analyse';
import { PRIVATE } from '../analysis/devices/directory';
import { isCallOut } from '../analysis/explain/gravity';
import { formatKindList } from '../analysis/explain/kind-nouns';
import type { Step } from '../analysis/link/step';
import type { DeviceRiskNote } from '../model/chain';
import { HIGH } from '../model/matrix';
import { formatZone } from '../model/response';
import { shortenNames } from '../model/short-names';
import { formatUtcTime, mergePeriods } from '../model/time';
import { formatCount, formatList, quoteText } from '../model/format';
import { NONE } from '../table/columns';
import { distinct } from '../table/sets';
import type { DeviceAtRisk } from './at-risk';
import type { PlannedMeasure } from './containment';
import type { MeasureImpact } from './impact';
import { findIndicatorLists } from './indicators';
import { isActing, getParticipantName } from './participants';
import type { DeviceRole } from './roles';

const joinSentences = (...sentences: (string | false | undefined)[]): string => sentences.filter(Boolean).join(' ');

function formatDeviceList({ directory }: Analysis, devices: number[]): string {
  const names = distinct(devices).map((device) => directory.name(device));
  return formatList(names.map(shortenNames(names)));
}

export function describeMeasureAction(analysis: Analysis, measure: PlannedMeasure): string {
  const name = getParticipantName(analysis, measure);
  const typedName = measure.kind === 'entity' ? `the ${analysis.entities.getEntity(measure.id).type} ${name}` : name;
  switch (measure.type) {
    case 'consult':
      return `Call the process owner of ${name}`;
    case 'isolate':
      return `Isolate ${name}`;
    case 'reset':
      return `Reset the account ${name}`;
    case 'examine':
      if (measure.ifConfirmed === 'block') return `Look up ${typedName}`;
      return `Examine ${measure.ifConfirmed === 'reset' ? 'the account ' : ''}${name}`;
    case 'block':
      return `Block ${typedName}`;
  }
}

/** What the chain shows of the measure's target: what it did, to whom, and what was done to it. */
export function describeMeasureReason(analysis: Analysis, measure: PlannedMeasure): string {
  const { directory } = analysis;
  const observed = measure.steps.filter(({ recovery }) => !recovery);
  const steps = observed.length ? observed : measure.steps;
  const latest = mergePeriods(steps).end;
  const lists = findIndicatorLists(analysis, measure);
  const isNamed = measure.kind === 'entity' || directory.isAccount(measure.id);
  const hosts = steps.map(({ actor }) => actor).filter((actor) => !directory.isAccount(actor));
  return joinSentences(
    lists.length > 0 && `It is on the indicator list ${formatList(lists.map(quoteText))}.`,
    isNamed
      ? `Alerts name it (${formatKindList(analysis, steps)})${hosts.length ? `, together with ${formatDeviceList(analysis, hosts)}` : ''}.`
      : describeInteractions(analysis, measure, steps),
    observed.length ? `Last seen at ${formatUtcTime(latest)}.` : 'That is inferred: no alert shows it.',
  );
}

function describeInteractions(analysis: Analysis, measure: PlannedMeasure, steps: Step[]): string {
  const getOtherEnd = ({ source, target }: Step): number => (target === measure.id ? source : target);
  const local = steps.filter(({ source }) => source === NONE);
  const remote = steps.filter(({ source }) => source !== NONE);
  const outgoing = remote.filter((step) => isActing(measure, step));
  const incoming = remote.filter((step) => !isActing(measure, step));
  function describeSteps(some: Step[], write: (others: string) => string): string | false {
    return (
      some.length > 0 &&
      `${write(formatDeviceList(analysis, some.map(getOtherEnd)))} (${formatKindList(analysis, some)}).`
    );
  }
  const isAttack = (step: Step): boolean => !isCallOut(step);
  return joinSentences(
    describeSteps(outgoing.filter(isAttack), (others) => `It acted against ${others}`),
    describeSteps(outgoing.filter(isCallOut), (others) => `It contacted ${others}`),
    local.length > 0 && `Its own alerts show ${formatKindList(analysis, local)}.`,
    describeSteps(incoming.filter(isAttack), (others) => `It was targeted by ${others}`),
    describeSteps(incoming.filter(isCallOut), (others) => `It was contacted by ${others}`),
  );
}

const CONTROLLER_CAUTIONS: Partial<Record<DeviceRole, string>> = {
  safety: 'It is part of a safety system: cutting it off may trip the plant, or leave it unprotected.',
  controller: 'It is a controller: cutting it off may stop the process, or leave it running unwatched.',
  possibleController: 'It may be a controller: cutting it off may stop the process.',
};

export function describeMeasureImpact(analysis: Analysis, measure: PlannedMeasure, impact: MeasureImpact): string {
  const { role, usedOn } = impact;
  switch (measure.type) {
    case 'consult':
      return joinSentences(
        CONTROLLER_CAUTIONS[role],
        'Do not isolate or restart it without its process owner, who should compare its program and settings with a trusted copy.',
      );
    case 'examine':
      return describeExamination(analysis, measure);
    case 'reset':
      return usedOn.length
        ? `It is used on ${formatDeviceList(analysis, usedOn)}, where operators or services may be locked out.`
        : 'The chain does not show it on a controller or an operator’s station. Services that log in with it will stop.';
    case 'block':
      if (measure.kind === 'entity') return 'No device is cut off. Check first that the site does not rely on it.';
      return joinSentences(
        describeOtherUse(analysis, impact),
        analysis.directory.places[measure.id] === PRIVATE &&
          'Its address is private, so check first that it is not a router, a proxy or another device that the inventory lacks.',
      );
    case 'isolate':
      return describeIsolation(analysis, impact);
  }
}

function describeOtherUse(analysis: Analysis, { peerControllers, otherUsers }: MeasureImpact): string {
  if (peerControllers.length)
    return `${formatDeviceList(analysis, peerControllers)} would lose it: other alerts show them in contact, as with remote support.`;
  return otherUsers
    ? `No alert shows a controller using it, but other alerts show it in contact with ${formatCount(otherUsers, 'device')} of the site.`
    : 'No other alert shows the site using it.';
}

function describeExamination({ directory }: Analysis, measure: PlannedMeasure): string {
  if (measure.ifConfirmed) return `Nothing is cut off. If the alerts prove real, ${measure.ifConfirmed} it.`;
  if (measure.steps.every((step) => isCallOut(step) && step.actor !== measure.id))
    return 'Nothing is cut off. If it is a proxy or a name server, its log has the real destination, which is the one to block.';
  return directory.facts(measure.id).shared
    ? 'Many machines share this address, so isolating it would cut them all off. Find the one behind it.'
    : 'Nothing is cut off. The alerts alone do not justify isolating it.';
}

function describeIsolation(
  analysis: Analysis,
  { role, peerControllers, zoneControllers, knowsControllers, servesLogins }: MeasureImpact,
): string {
  const known = joinSentences(
    peerControllers.length > 0 &&
      `It cuts its link to ${formatDeviceList(analysis, peerControllers)}, which other alerts show in use.`,
    zoneControllers.length > 0 &&
      `It shares a zone with ${formatDeviceList(analysis, zoneControllers)}, which may depend on it.`,
    role === 'supervisory' && 'Operators or engineers may lose the view or control that they have through it.',
    servesLogins && 'Logins across the site may fail without it, also on operators’ stations.',
    role === 'gateway' && 'It is a way between networks, so whatever passes through it stops, remote support included.',
  );
  if (known) return known;
  return knowsControllers
    ? 'Neither the inventory nor another alert links it to a controller.'
    : 'What that cuts off is not known, since no inventory names a controller.';
}

export function describeRisk(analysis: Analysis, risk: DeviceAtRisk): DeviceRiskNote {
  const { directory, threats, classifications } = analysis;
  const { device, threat, level, fit, route, sibling, alike } = risk;
  const facts = directory.facts(device);
  const { cves, ports } = classifications[threat];
  const from = directory.name(risk.from);
  const traits = [
    facts.type,
    facts.zone && !alike.length && formatZone(facts.zone),
    facts.criticality && `criticality ${facts.criticality}`,
  ];
  const routes = {
    probed: `${from} has already probed it.`,
    sameZone: `The attacker holds ${from}, in the same zone.`,
    knownPath: `Other alerts show ${from} reaching it or its zone.`,
    otherZone: `The attacker would have to cross zones, most easily from ${from}.`,
    unknown: `Nothing shows whether ${from} can reach it.`,
  };
  const weaknesses: Partial<Record<typeof fit, string>> = {
    vulnerable: `, and it has ${formatList(cves.filter((cve) => facts.cves?.includes(cve)))}`,
    listens: `, and its port ${ports?.find((port) => facts.ports?.includes(port))} is open`,
    platform: `, and it runs ${facts.os}`,
  };
  return {
    device: directory.name(device),
    reason: joinSentences(
      traits.some(Boolean) && `Listed as ${traits.filter(Boolean).join(', ')}.`,
      routes[route],
      `${quoteText(threats[threat].name)} ${level === HIGH ? 'is likely to' : 'may'} work there${weaknesses[fit] ?? ''}.`,
      sibling !== undefined && `${directory.name(sibling)}, of the same type, has been hit.`,
      alike.length > 0 && `The same goes for ${formatDeviceList(analysis, alike)}.`,
    ),
  };
}
