// Which of the things that a chain names are the attacker's. Blocking the wrong one stops real work, so in doubt it is not.
import type { Analysis } from '../analysis/analyse';
import { findOwnedSuffix } from '../analysis/devices/domain-owners';
import { isCallOut } from '../analysis/explain/gravity';
import type { Step } from '../analysis/link/step';
import type { KindId } from '../catalog/kinds';
import { isAboutLookup, PUBLIC_RESOLVERS } from '../catalog/name-servers';
import { toCanonicalAddress, parseNetwork } from '../model/address';
import { NONE } from '../table/columns';
import { memoize } from '../table/groups';
import { distinct } from '../table/sets';
import { isOnSite, type Participant } from './participants';

/** The kinds whose alerts are about the file itself. Other alerts give the hash of whatever program ran, such as a shell. */
const FILE_KINDS: KindId[] = ['malware', 'ransomware', 'web-shell', 'phishing', 'drive-by', 'mining'];
/** An alert does not say which hash is which file's, so beside one of these any hash may be the operating system's. */
const SYSTEM_PROGRAM =
  /^(?:(?:cmd|powershell(?:_ise)?|pwsh|[wc]script|mshta|rundll32|regsvr32|msiexec|certutil|bitsadmin|wmic|wmiprvse|schtasks|svchost|services|lsass|winlogon|userinit|explorer|conhost|net1?|reg|sc|w3wp|winword|excel|outlook|msedge|chrome|firefox)\.exe|(?:ba|da|z)?sh|python[\d.]*|perl|java|curl|wget|sshd|sudo)$/;
/** The MD5, SHA-1 and SHA-256 of an empty file and of one line break, which is what is left of a blocked download. */
const EMPTY_FILE_HASHES = new Set([
  'd41d8cd98f00b204e9800998ecf8427e',
  'da39a3ee5e6b4b0d3255bfef95601890afd80709',
  'e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855',
  '68b329da9893e34099c7d8ad5cb9c940',
  'adc83b19e793491b1c6ea0fd8b46cd9f32e592fc',
  '01ba4719c80b6fe911b091a7c05124b64eeece964e09c058ef8f9805daca546b',
]);
/** A hash or a domain that alerts show on more devices than this outside the chain is in ordinary use. */
const MAX_OTHER_DEVICES = 2;

/** Whether an indicator is a name or address itself, its parent domain or its range. */
export function coversName(indicator: string, name: string): boolean {
  const lowerCase = name.toLowerCase();
  return (
    lowerCase === indicator ||
    lowerCase.endsWith(`.${indicator}`) ||
    parseNetwork(indicator)?.contains(lowerCase) === true
  );
}

/** The names of the analyst's indicator lists that hold a participant. */
export function findIndicatorLists(
  { marks, directory, entities }: Analysis,
  { kind, id, steps }: Participant,
): string[] {
  const matches = steps.flatMap(({ burst }) => marks.get(burst) ?? []).filter((mark) => mark.code === 'indicator');
  if (!matches.length) return [];
  const name = kind === 'device' ? directory.label(id) : entities.getEntity(id).value;
  return distinct(matches.filter(({ value }) => coversName(value, name)).map(({ list }) => list));
}

/** The domains in which the site's own devices have their names. */
export const findSiteDomains = memoize(({ directory }: Analysis): Set<string> => {
  const names = directory.listed.flatMap((device) => device.names);
  for (let device = directory.listed.length; device < directory.count; device++)
    if (directory.isDevice(device)) names.push(directory.label(device));
  return new Set(names.map(findOwnedSuffix));
});

export const isForeignDomain = (name: string, siteDomains: Set<string>): boolean =>
  /\.\p{L}[^.]*$/u.test(name) && !siteDomains.has(findOwnedSuffix(name));

/** The outside addresses, domains, URLs and hashes that are the attacker's, each with the steps that show it. */
export function findHostileParticipants(analysis: Analysis, participants: readonly Participant[]): Participant[] {
  const { directory, entities, actors, threats } = analysis;

  const namesSystemProgram = ({ burst }: Step): boolean =>
    entities.listInBurst(burst).some((id) => SYSTEM_PROGRAM.test(entities.getEntity(id).value));

  function isAttackersEnd(device: number, step: Step): boolean {
    const label = directory.label(device);
    if (!toCanonicalAddress(label) && !isForeignDomain(label, findSiteDomains(analysis))) return false;
    if (PUBLIC_RESOLVERS.has(label)) return false;
    if (!isCallOut(step)) return step.source === device;
    const isNameServer =
      toCanonicalAddress(label) !== undefined && step.threat !== NONE && isAboutLookup(threats[step.threat].name);
    return step.actor !== device && !isNameServer;
  }

  function showsHostility(participant: Participant, step: Step): boolean {
    const { kind, intent, effect, namesMalware } = step.classification;
    if (participant.kind === 'device') return isAttackersEnd(participant.id, step);
    const { type, value } = entities.getEntity(participant.id);
    if (EMPTY_FILE_HASHES.has(value)) return false;
    if (type === 'hash') return (namesMalware || FILE_KINDS.includes(kind)) && !namesSystemProgram(step);
    if (type !== 'domain' && type !== 'url') return false;
    const host = value.replace(/^\w+:\/\//, '').split(/[/:?]/)[0];
    const isAimedAtIt = intent !== 'dual' && (isCallOut(step) || effect === 'delivery');
    return isAimedAtIt && isForeignDomain(host, findSiteDomains(analysis));
  }

  const outsiders = participants.filter((participant) => !isOnSite(analysis, participant));
  const listed = new Set(outsiders.filter((participant) => findIndicatorLists(analysis, participant).length));
  const suspects = outsiders
    .filter((participant) => !listed.has(participant))
    .map((participant) => ({
      ...participant,
      steps: participant.steps.filter((step) => showsHostility(participant, step)),
    }))
    .filter(({ steps }) => steps.length);

  const named = suspects.flatMap(({ kind, id }) => (kind === 'entity' ? [id] : []));
  const spreads = named.length ? entities.measureSpread(named, actors) : undefined;
  const isRare = ({ kind, id, steps }: Participant): boolean =>
    kind === 'device' ||
    (spreads?.get(id)?.devices ?? 0) <= distinct(steps.map(({ actor }) => actor)).length + MAX_OTHER_DEVICES;
  return [...listed, ...suspects.filter(isRare)];
}
