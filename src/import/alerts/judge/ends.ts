// Which columns say who did it, to whom, and on which machine.
import { addressScope } from '../../../model/address';
import type { Role } from '../../../model/source';
import { quoted } from '../../../model/words';
import {
  addressIn,
  BYSTANDER,
  holdsAddresses,
  holdsIpAddresses,
  isAddress,
  isHostName,
  isInstant,
  isNumeric,
  isProgram,
  wordPattern,
  type Column,
} from '../../profile';
import { PLAIN_KEYS } from '../names';
import { itemsOf, names } from '../../fields';
import type { Judge } from '../../judge';

const MACHINE = 'host|computer|machine|device|endpoint|asset|agent|workstation|system|node';

function side(address: Role, name: Role, words: string, bare: string) {
  return {
    address,
    name,
    pattern: wordPattern(`\\b(?:${words})(?:s?\\b|ip|addr|host)`),
    named: wordPattern(`\\b(?:${words}) (?:(?:${MACHINE}) )+(?:name|fqdn|label)?s?$`),
    /** Alone, these words may mean a log, a product or a program. */
    bare: names(bare),
  };
}

const SIDES = [
  side(
    'source',
    'sourceName',
    'src|source|attacker|orig|origin|originator|client|from|initiator|sender|actor|offender|caller',
    'source attacker from origin client',
  ),
  side(
    'target',
    'targetName',
    'dst|dest|destination|target|victim|resp|responder|server|to|attacked|impacted|affected',
    'target victim to server',
  ),
];
const FIRST_CLIENT_PORT = 32_768;
const REMOTE = wordPattern('\\bremote');
const OWN_ADDRESS = wordPattern(`\\b(?:${MACHINE}|local|internal|private|current|primary)`);
const BARE_ADDRESS = wordPattern('^(?:ip(?: v[46])?(?: addr(?:ess)?)?|addr(?:ess)?)(?:e?s)?$');
const HOST_NAME = wordPattern(
  `(?:${MACHINE}) (?:dns |display )?names?$|\\bfqdn$|^(?:${MACHINE})s?$|\\b(?:host|computer)$`,
);
const NOT_THE_HOST = wordPattern(
  'remote|http|url|dns quer|\\btls|syslog|\\b(?:operating|file|virtual|source|log) system|user agent|\\bos\\b',
);
/** Names that tell that a column of single words is not about machines. */
const SOMETHING_ELSE =
  wordPattern(`id$|code|type|stat(?:us|e)|action|categor|class|version|country|city|region|app|proto|polic|rule|group
  |zone|site|interface|intf|user|account|file|process|product|vendor|model|service|result|reason|outcome|tag|label|technique|tactic|cve|\\bos\\b|domain`);

/** Its name says that it is an end of something. */
export const namesSide = ({ key, words }: Column): boolean =>
  SIDES.some(
    ({ address, name, pattern }) =>
      pattern.test(words) || PLAIN_KEYS[address].includes(key) || PLAIN_KEYS[name].includes(key),
  );

const isPublic = (value: string): boolean => addressScope(addressIn(value) ?? '10.0.0.0') === 'public';
const couldNameEnds = (column: Column): boolean =>
  !column.mostly((value) => isNumeric(value) || isInstant(value) || /^[\d.]+$|[/\\].*[/\\]/.test(value)) ||
  column.share(isAddress) > 0;
/** Machines are mostly numbered. Products and logs are not. */
const looksLikeMachines = (column: Column): boolean =>
  column.mostly(
    (value) =>
      isAddress(value) || (isHostName(value) && /[\d.]/.test(value) && !/\.(?:log|json|csv|exe)$/i.test(value)),
  );

function judgeSide(judge: Judge<Role>, { address, name, pattern, named, bare }: (typeof SIDES)[number]): void {
  const other = SIDES.find((candidate) => candidate.address !== address);
  const isOwn = ({ words }: Column): boolean => !BYSTANDER.test(words) && !other?.pattern.test(words);
  if (!judge.has(address)) {
    const plain = judge.plain(address).filter((column) => !column.filled || couldNameEnds(column));
    const isMac = ({ key }: Column): boolean => key.includes('mac');
    // A sparse MAC column must not hide the `source` column beside it.
    if (plain.every(isMac)) {
      const alone = judge.withKeys(bare);
      const hasCounterpart = judge.columns.some(({ key }) => other?.bare.includes(key) ?? false);
      const paired = hasCounterpart || judge.columns.length <= 4;
      const found =
        judge.free.find((column) => pattern.test(column.words) && isOwn(column) && holdsIpAddresses(column)) ??
        alone.find(
          (column) => looksLikeMachines(column) || (paired && !judge.plain(name).length && couldNameEnds(column)),
        );
      judge.take(address, found ? [found] : [], found?.key !== address);
    }
    judge.take(address, plain);
  }
  judge.takePlainOr(
    name,
    (column) =>
      named.test(column.words) && isOwn(column) && column.mostly((value) => isHostName(itemsOf(value).at(0) ?? '')),
  );
}

/** A machine has one address, or a few. An address that changes from alert to alert is someone else's. */
function belongsTo(addresses: Column, hosts: Column): boolean {
  const pairs = new Set(addresses.cells.flatMap((cell, row) => (cell ? `${cell} ${hosts.cells[row]}` : [])));
  return pairs.size <= 1.25 * hosts.values.length;
}

/** An agent gives its own end and the remote one. Which of them called is settled record by record. */
function judgeRemote(judge: Judge<Role>): void {
  const remote = judge.free.find((column) => REMOTE.test(column.words) && holdsIpAddresses(column));
  if (!remote || judge.has('source')) return;
  judge.take('source', [remote], true);
  const portOf = (pattern: RegExp): Column[] =>
    judge.free.filter((column) => pattern.test(column.words) && (!column.filled || column.mostly(isNumeric)));
  judge.take('sourcePort', portOf(/\bremote.*port$/));
  judge.take('port', portOf(/\blocal.*port$/));
}

function judgeHost(judge: Judge<Role>): void {
  const isHosts = (column: Column): boolean =>
    HOST_NAME.test(column.words) &&
    !NOT_THE_HOST.test(column.words) &&
    !BYSTANDER.test(column.words) &&
    SIDES.every(({ pattern }) => !pattern.test(column.words)) &&
    couldNameEnds(column);
  judge.take(
    'hostName',
    judge.has('hostName')
      ? []
      : judge.withKeys(['host']).filter((column) => !judge.plain('hostName').length && couldNameEnds(column)),
  );
  judge.takePlainOr('hostName', (column) => column.filled > 0 && isHosts(column));
  judge.takePlainOr(
    'host',
    (column) =>
      OWN_ADDRESS.test(column.words) &&
      !REMOTE.test(column.words) &&
      !BYSTANDER.test(column.words) &&
      holdsIpAddresses(column),
  );

  const bare = judge.free.find(
    (column) => BARE_ADDRESS.test(column.words) && (!column.filled || holdsAddresses(column)),
  );
  if (!bare || judge.has('host')) return;
  const hosts = judge.taken('hostName').at(0);
  const isCaller =
    bare.mostly(isPublic) && (hosts ? !belongsTo(bare, hosts) : judge.has('account') || judge.has('mailbox'));
  if (isCaller && !judge.has('source')) judge.take('source', [bare], true);
  // Beside a target alone it may as well be the source, and is asked about.
  else if (hosts || judge.has('source') || !judge.has('target')) judge.take('host', [bare], true);
}

const missingSides = (judge: Judge<Role>) =>
  SIDES.filter(({ address, name }) => !judge.has(address) && !judge.has(name));

/** A port stands after its address, and a client's is a high one. */
function callsFromHighPorts({ columns }: Judge<Role>, addresses: Column): boolean {
  const { cells = [] } = columns.at(columns.indexOf(addresses) + 1) ?? {};
  const ports = cells.filter((cell) => /^\d{1,5}$/.test(cell)).map(Number);
  return ports.filter((port) => port >= FIRST_CLIENT_PORT).length > ports.length / 2;
}

/** Asks about a column of addresses that has no role and may be an end that is missing, and makes it the guess. */
export function askAboutAddresses(judge: Judge<Role>): void {
  const missing = missingSides(judge);
  const spares = judge.free.filter((column) => !BYSTANDER.test(column.words) && holdsIpAddresses(column));
  if (missing.length && spares.length) {
    judge.ask(
      `${quoted(spares[0].field)} holds addresses, and may be ${missing.length > 1 ? 'an end of the alerts' : 'the alerts’ other end'}`,
    );
    const isHost = missing.length > 1 && spares.length === 1 && !judge.has('host');
    const roles: Role[] = isHost ? ['host'] : missing.map(({ address }) => address);
    const ordered = spares
      .slice(0, roles.length)
      .sort((a, b) => Number(callsFromHighPorts(judge, b)) - Number(callsFromHighPorts(judge, a)));
    ordered.forEach((column, i) => judge.take(roles[i], [column]));
  }
}

/** Beside a private target and no source, a host is either the sensor or the one who acted. A sensor stays the same. */
export function askAboutHost(judge: Judge<Role>): void {
  const host = judge.taken('host').find(({ filled }) => filled);
  const target = judge.taken('target').find(holdsIpAddresses);
  if (!host || !target || judge.isSettled('host') || judge.has('source') || judge.has('sourceName')) return;
  if (host.isConstant || !host.differsFrom(target) || target.mostly(isPublic)) return;
  judge.ask(`${quoted(host.field)} may be the alerts’ source, or only the device that reported them`);
  judge.move('host', 'source');
  judge.move('hostName', 'sourceName');
}

/** Asks about a column of names that has no role and may be an end that is missing. */
export function askAboutNames(judge: Judge<Role>): void {
  const missing = missingSides(judge);
  const hasHost = judge.has('host') || judge.has('hostName');
  const victims = (['target', 'targetName', 'host', 'hostName'] as const).flatMap((role) => judge.taken(role));
  const unplaced = judge.free.filter(
    (column) =>
      !SOMETHING_ELSE.test(column.words) &&
      !BYSTANDER.test(column.words) &&
      column.mostly((value) => isHostName(value) && /[\d._-]/.test(value) && !isProgram(value)),
  );
  const host = hasHost ? undefined : unplaced.find((column) => column.fillsGapsOf(victims));
  if (host) {
    judge.ask(`${quoted(host.field)} may name the device of alerts that have no target`);
    judge.take('hostName', [host]);
  } else if (missing.length === 1) {
    const known = new Set([...victims, ...judge.taken('source')].flatMap(({ values }) => values));
    const end = judge.free.find(
      (column) =>
        isHostName(column.values.at(0) ?? '') &&
        column.values.some((value) => known.has(value)) &&
        column.differsFrom(victims.at(0) ?? column),
    );
    if (end) judge.ask(`${quoted(end.field)} names devices, and may be the alerts’ other end`);
    judge.take(missing[0].address, end ? [end] : []);
  }
}

export const END_ROLES: Role[] = ['source', 'sourceName', 'target', 'targetName', 'host', 'hostName'];

export const PARTY_ROLES: Role[] = [...END_ROLES, 'account', 'mailbox'];
export const NO_PARTY = 'no column is known to hold a source, a target, a host or an account';

export function judgeEnds(judge: Judge<Role>): void {
  for (const one of SIDES) judgeSide(judge, one);
  judgeRemote(judge);
  judgeHost(judge);
}
