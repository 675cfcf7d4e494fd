// The one place where measures and risks become sentences, for the page and the exports.
import type { Analysis } from '../analysis/analyse';
import { kindPhrase, threatName } from '../analysis/explain/phrases';
import type { Step } from '../analysis/link/step';
import type { Risk } from '../model/chain';
import { HIGH } from '../model/matrix';
import { nameZone } from '../model/response';
import { plainTime } from '../model/time';
import { counted, listed, quoted } from '../model/words';
import { NONE } from '../table/columns';
import { distinct } from '../table/sets';
import type { DeviceAtRisk } from './at-risk';
import type { PlannedMeasure } from './containment';
import type { CutOff } from './cut-off';
import { findLists, isCallOut } from './indicators';
import { isActing, nameSubject } from './participants';
import type { Role } from './roles';

const joinSentences = (...sentences: (string | false | undefined)[]): string => sentences.filter(Boolean).join(' ');

const listDevices = ({ directory }: Analysis, devices: number[]): string =>
  listed(distinct(devices).map((device) => directory.name(device)));

function listKinds(analysis: Analysis, steps: Step[]): string {
  const describe = (step: Step): string =>
    step.classification.tactic ? kindPhrase(analysis, step) : quoted(threatName(analysis, step));
  return listed(distinct(steps.map(describe)));
}

export function describeAction(analysis: Analysis, measure: PlannedMeasure): string {
  const name = nameSubject(analysis, measure);
  switch (measure.type) {
    case 'consult':
      return `Call the process owner of ${name}`;
    case 'isolate':
      return `Isolate ${name}`;
    case 'reset':
      return `Reset the account ${name}`;
    case 'examine':
      return `Examine ${name}`;
    case 'block':
      return `Block ${measure.kind === 'entity' ? `the ${analysis.entities.entity(measure.id).type} ` : ''}${name}`;
  }
}

/** What the chain shows of the measure's target: what it did, to whom, and what was done to it. */
export function describeGrounds(analysis: Analysis, measure: PlannedMeasure): string {
  const { directory } = analysis;
  const observed = measure.steps.filter(({ recovery }) => !recovery);
  const steps = observed.length ? observed : measure.steps;
  const latest = steps.reduce((last, { end }) => Math.max(last, end), -Infinity);
  const lists = findLists(analysis, measure);
  const isNamed = measure.kind === 'entity' || directory.isAccount(measure.id);
  const hosts = steps.map(({ actor }) => actor).filter((actor) => !directory.isAccount(actor));
  return joinSentences(
    lists.length > 0 && `It is on the indicator list ${listed(lists.map(quoted))}.`,
    isNamed
      ? `Alerts name it in ${listKinds(analysis, steps)}${hosts.length ? `, involving ${listDevices(analysis, hosts)}` : ''}.`
      : describeDealings(analysis, measure, steps),
    observed.length ? `Last seen at ${plainTime(latest)}.` : 'That is inferred: no alert shows it.',
  );
}

function describeDealings(analysis: Analysis, measure: PlannedMeasure, steps: Step[]): string {
  const otherEnd = ({ source, target }: Step): number => (target === measure.id ? source : target);
  const local = steps.filter(({ source }) => source === NONE);
  const remote = steps.filter(({ source }) => source !== NONE);
  const done = remote.filter((step) => isActing(measure, step));
  const suffered = remote.filter((step) => !isActing(measure, step));
  const tell = (some: Step[], verb: string, preposition: string): string | false =>
    some.length > 0 &&
    `${verb} ${listKinds(analysis, some)} ${preposition} ${listDevices(analysis, some.map(otherEnd))}.`;
  const attacks = done.filter((step) => !isCallOut(step));
  return joinSentences(
    tell(attacks, 'It is the source of', 'against'),
    tell(done.filter(isCallOut), 'It shows', 'to'),
    local.length > 0 && `Its own alerts show ${listKinds(analysis, local)}.`,
    tell(suffered, suffered.every(isCallOut) ? 'It is the far end of' : 'It is the target of', 'from'),
  );
}

const CONTROLLER_CAUTIONS: Partial<Record<Role, string>> = {
  safety: 'It is part of a safety system: cutting it off may trip the plant, or leave it unprotected.',
  controller: 'It is a controller: cutting it off may stop the process, or leave it running unwatched.',
  possibleController: 'It may be a controller: cutting it off may stop the process.',
};

export function describeCutOff(analysis: Analysis, measure: PlannedMeasure, cutOff: CutOff): string {
  const { role, talksTo, usedOn, otherUsers } = cutOff;
  switch (measure.type) {
    case 'consult':
      return joinSentences(
        CONTROLLER_CAUTIONS[role],
        'Do not isolate or restart it without its process owner, who should compare its program and settings with a trusted copy.',
      );
    case 'examine':
      return analysis.directory.facts(measure.id).shared
        ? 'Many machines share this address, so isolating it would cut them all off. Find the one behind it.'
        : 'Nothing is cut off. The alerts alone do not justify isolating it.';
    case 'reset':
      return usedOn.length
        ? `It is used on ${listDevices(analysis, usedOn)}, where operators or services may be locked out.`
        : 'The chain does not show it on a controller or an operator’s station. Services that log in with it will stop.';
    case 'block':
      if (measure.kind === 'entity') return 'No device is cut off. Check first that the site does not rely on it.';
      if (talksTo.length)
        return `${listDevices(analysis, talksTo)} would lose it: other alerts show them in contact, as with remote support.`;
      return otherUsers
        ? `No alert shows a controller using it, but other alerts show it with ${counted(otherUsers, 'device')} of the site.`
        : 'No other alert shows the site using it.';
    case 'isolate':
      return describeIsolation(analysis, cutOff);
  }
}

function describeIsolation(
  analysis: Analysis,
  { role, talksTo, beside, knowsControllers, servesLogins }: CutOff,
): string {
  const known = joinSentences(
    talksTo.length > 0 && `It cuts its link to ${listDevices(analysis, talksTo)}, which other alerts show in use.`,
    beside.length > 0 && `It shares a zone with ${listDevices(analysis, beside)}, which may depend on it.`,
    role === 'supervisory' && 'Operators or engineers may lose the view or control that they have through it.',
    servesLogins && 'Logins across the site may fail without it, also on operators’ stations.',
    role === 'gateway' && 'It is a way between networks, so whatever passes through it stops, remote support included.',
  );
  if (known) return known;
  return knowsControllers
    ? 'Neither the inventory nor another alert links it to a controller.'
    : 'What that cuts off is not known, since no inventory names a controller.';
}

export function describeRisk(analysis: Analysis, risk: DeviceAtRisk): Risk {
  const { directory, threats, classifications } = analysis;
  const { device, threat, level, fit, route, sibling, alike } = risk;
  const facts = directory.facts(device);
  const { cves, ports } = classifications[threat];
  const from = directory.name(risk.from);
  const traits = [
    facts.type,
    facts.zone && !alike.length && nameZone(facts.zone),
    facts.criticality && `criticality ${facts.criticality}`,
  ];
  const ways = {
    probed: `${from} has already probed it.`,
    sameZone: `The attacker holds ${from}, in the same zone.`,
    knownPath: `Other alerts show ${from} reaching it or its zone.`,
    otherZone: `The attacker would have to cross zones, most easily from ${from}.`,
  };
  const weaknesses: Partial<Record<typeof fit, string>> = {
    vulnerable: `, and it has ${listed(cves.filter((cve) => facts.cves?.includes(cve)))}`,
    listens: `, and its port ${ports?.find((port) => facts.ports?.includes(port))} is open`,
    platform: `, and it runs ${facts.os}`,
  };
  return {
    device: directory.name(device),
    reason: joinSentences(
      traits.some(Boolean) && `It is listed as: ${traits.filter(Boolean).join(', ')}.`,
      ways[route],
      `${quoted(threats[threat].name)} ${level === HIGH ? 'is likely to' : 'may'} work there${weaknesses[fit] ?? ''}.`,
      sibling !== undefined && `${directory.name(sibling)}, of the same type, has been hit.`,
      alike.length > 0 && `The same goes for ${listDevices(analysis, alike)}.`,
    ),
  };
}
