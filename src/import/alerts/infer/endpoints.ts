// Which columns say who did it, to whom, and on which machine.
import { getAddressScope } from '../../../model/address';
import type { AlertRole } from '../../../model/source';
import { quoteText } from '../../../model/format';
import {
  findFirstAddress,
  THIRD_PARTY_FIELD,
  holdsAddresses,
  holdsIpAddresses,
  isAddress,
  isHostName,
  isInstant,
  isNumeric,
  isProgram,
  compileColumnPattern,
  type ColumnProfile,
} from '../../column-profile';
import { STANDARD_KEYS } from '../field-names';
import { splitListCell, toKeys } from '../../fields';
import type { RoleAssigner } from '../../role-assigner';

const MACHINE = 'host|computer|machine|device|endpoint|asset|agent|workstation|system|node';

function defineSide(address: AlertRole, name: AlertRole, words: string, bare: string) {
  return {
    address,
    name,
    pattern: compileColumnPattern(`\\b(?:${words})(?:s?\\b|ip|addr|host)`),
    named: compileColumnPattern(`\\b(?:${words}) (?:(?:${MACHINE}) )+(?:name|fqdn|label)?s?$`),
    /** Alone, these words may mean a log, a product or a program. */
    bare: toKeys(bare),
  };
}

const SIDES = [
  defineSide(
    'source',
    'sourceName',
    'src|source|attacker|orig|origin|originator|client|from|initiator|sender|actor|offender|caller',
    'source attacker from origin client',
  ),
  defineSide(
    'target',
    'targetName',
    'dst|dest|destination|target|victim|resp|responder|server|to|attacked|impacted|affected',
    'target victim to server',
  ),
];
const FIRST_CLIENT_PORT = 32_768;
const REMOTE = compileColumnPattern('\\bremote');
const OWN_ADDRESS = compileColumnPattern(`\\b(?:${MACHINE}|local|internal|private|current|primary)`);
const BARE_ADDRESS = compileColumnPattern('^(?:ip(?: v[46])?(?: addr(?:ess)?)?|addr(?:ess)?)(?:e?s)?$');
const HOST_NAME = compileColumnPattern(
  `(?:${MACHINE}) (?:dns |display )?names?$|\\bfqdn$|^(?:${MACHINE})s?$|\\b(?:host|computer)$`,
);
const NOT_THE_HOST = compileColumnPattern(
  'remote|http|url|dns quer|\\btls|syslog|\\b(?:operating|file|virtual|source|log) system|user agent|\\bos\\b',
);
/** Names that tell that a column of single words is not about machines. */
const NOT_A_MACHINE =
  compileColumnPattern(`id$|code|type|stat(?:us|e)|action|categor|class|version|country|city|region|app|proto|polic|rule|group
  |zone|site|interface|intf|user|account|file|process|product|vendor|model|service|result|reason|outcome|tag|label|technique|tactic|cve|\\bos\\b|domain`);

/** Its name says that it is an end of something. */
export const hasEndpointName = ({ key, words }: ColumnProfile): boolean =>
  SIDES.some(
    ({ address, name, pattern }) =>
      pattern.test(words) || STANDARD_KEYS[address].includes(key) || STANDARD_KEYS[name].includes(key),
  );

const isPublic = (value: string): boolean => getAddressScope(findFirstAddress(value) ?? '10.0.0.0') === 'public';
const couldHoldEndpoints = (column: ColumnProfile): boolean =>
  !column.mostly((value) => isNumeric(value) || isInstant(value) || /^[\d.]+$|[/\\].*[/\\]/.test(value)) ||
  column.share(isAddress) > 0;
/** Machines are mostly numbered. Products and logs are not. */
const looksLikeMachines = (column: ColumnProfile): boolean =>
  column.mostly(
    (value) =>
      isAddress(value) || (isHostName(value) && /[\d.]/.test(value) && !/\.(?:log|json|csv|exe)$/i.test(value)),
  );

/** An antivirus's `Source` is its kind of scan. Its `Server` then has no caller, and is the console. */
const namesCaller = (column: ColumnProfile): boolean =>
  SIDES[0].bare.includes(column.key) && (column.key !== 'source' || looksLikeMachines(column));

function inferSideColumns(
  assigner: RoleAssigner<AlertRole>,
  { address, name, pattern, named, bare }: (typeof SIDES)[number],
): void {
  const other = SIDES.find((candidate) => candidate.address !== address);
  const isOwn = ({ words }: ColumnProfile): boolean => !THIRD_PARTY_FIELD.test(words) && !other?.pattern.test(words);
  if (!assigner.has(address)) {
    const standard = assigner.findStandard(address).filter((column) => !column.filled || couldHoldEndpoints(column));
    const isMac = ({ key }: ColumnProfile): boolean => key.includes('mac');
    // A sparse MAC column must not hide the `source` column beside it.
    if (standard.every(isMac)) {
      const alone = assigner.findByKeys(bare);
      const isAboutHost = assigner.findStandard('hostName').length > 0;
      const hasConsole = isAboutHost && !assigner.columns.some(namesCaller);
      const isConsole = ({ key }: ColumnProfile): boolean => hasConsole && key === 'server';
      const hasCounterpart = assigner.columns.some((column) => other?.bare.includes(column.key) && !isConsole(column));
      const paired = hasCounterpart || (!isAboutHost && assigner.columns.length <= 4);
      const found =
        assigner.unassigned.find((column) => pattern.test(column.words) && isOwn(column) && holdsIpAddresses(column)) ??
        alone.find((column) =>
          isConsole(column)
            ? looksLikeMachines(column) && column.values.length > 1
            : looksLikeMachines(column) ||
              (paired && !assigner.findStandard(name).length && couldHoldEndpoints(column)),
        );
      assigner.assign(address, found ? [found] : [], found?.key !== address);
    }
    assigner.assign(address, standard);
  }
  assigner.assignStandardOr(
    name,
    (column) =>
      named.test(column.words) &&
      isOwn(column) &&
      column.mostly((value) => isHostName(splitListCell(value).at(0) ?? '')),
  );
}

/** A machine has one address, or a few. An address that changes from alert to alert is someone else's. */
function belongsTo(addresses: ColumnProfile, hosts: ColumnProfile): boolean {
  const pairs = new Set(addresses.cells.flatMap((cell, row) => (cell ? `${cell} ${hosts.cells[row]}` : [])));
  return pairs.size <= 1.25 * hosts.values.length;
}

/** An agent gives its own end and the remote one. Which of them called is settled record by record. */
function inferRemoteColumns(assigner: RoleAssigner<AlertRole>): void {
  const remote = assigner.unassigned.find((column) => REMOTE.test(column.words) && holdsIpAddresses(column));
  if (!remote || assigner.has('source')) return;
  assigner.assign('source', [remote], true);
  const findPortColumns = (pattern: RegExp): ColumnProfile[] =>
    assigner.unassigned.filter((column) => pattern.test(column.words) && (!column.filled || column.mostly(isNumeric)));
  assigner.assign('sourcePort', findPortColumns(/\bremote.*port$/));
  assigner.assign('port', findPortColumns(/\blocal.*port$/));
}

function inferHostColumns(assigner: RoleAssigner<AlertRole>): void {
  const isHosts = (column: ColumnProfile): boolean =>
    HOST_NAME.test(column.words) &&
    !NOT_THE_HOST.test(column.words) &&
    !THIRD_PARTY_FIELD.test(column.words) &&
    SIDES.every(({ pattern }) => !pattern.test(column.words)) &&
    couldHoldEndpoints(column);
  assigner.assign(
    'hostName',
    assigner.has('hostName')
      ? []
      : assigner
          .findByKeys(['host'])
          .filter((column) => !assigner.findStandard('hostName').length && couldHoldEndpoints(column)),
  );
  assigner.assignStandardOr('hostName', (column) => column.filled > 0 && isHosts(column));
  assigner.assignStandardOr(
    'host',
    (column) =>
      OWN_ADDRESS.test(column.words) &&
      !REMOTE.test(column.words) &&
      !THIRD_PARTY_FIELD.test(column.words) &&
      holdsIpAddresses(column),
  );

  const bare = assigner.unassigned.find(
    (column) => BARE_ADDRESS.test(column.words) && (!column.filled || holdsAddresses(column)),
  );
  if (!bare || assigner.has('host')) return;
  const hosts = assigner.getAssigned('hostName').at(0);
  const isCaller =
    bare.mostly(isPublic) && (hosts ? !belongsTo(bare, hosts) : assigner.has('account') || assigner.has('mailbox'));
  if (isCaller && !assigner.has('source')) assigner.assign('source', [bare], true);
  // Beside a target alone it may as well be the source, and is asked about.
  else if (hosts || assigner.has('source') || !assigner.has('target')) assigner.assign('host', [bare], true);
}

const listMissingSides = (assigner: RoleAssigner<AlertRole>) =>
  SIDES.filter(({ address, name }) => !assigner.has(address) && !assigner.has(name));

/** A port stands after its address, and a client's is a high one. */
function callsFromHighPorts({ columns }: RoleAssigner<AlertRole>, addresses: ColumnProfile): boolean {
  const { cells = [] } = columns.at(columns.indexOf(addresses) + 1) ?? {};
  const ports = cells.filter((cell) => /^\d{1,5}$/.test(cell)).map(Number);
  return ports.filter((port) => port >= FIRST_CLIENT_PORT).length > ports.length / 2;
}

/** Asks about a column of addresses that has no role and may be an end that is missing, and makes it the guess. */
export function askAboutAddresses(assigner: RoleAssigner<AlertRole>): void {
  const missing = listMissingSides(assigner);
  const unassignedAddresses = assigner.unassigned.filter(
    (column) => !THIRD_PARTY_FIELD.test(column.words) && holdsIpAddresses(column),
  );
  if (missing.length && unassignedAddresses.length) {
    assigner.ask(
      `${quoteText(unassignedAddresses[0].field)} holds addresses, and may be ${missing.length > 1 ? 'an end of the alerts' : 'the alerts’ other end'}`,
    );
    const isHost = missing.length > 1 && unassignedAddresses.length === 1 && !assigner.has('host');
    const roles: AlertRole[] = isHost ? ['host'] : missing.map(({ address }) => address);
    const ordered = unassignedAddresses
      .slice(0, roles.length)
      .sort((a, b) => Number(callsFromHighPorts(assigner, b)) - Number(callsFromHighPorts(assigner, a)));
    ordered.forEach((column, i) => assigner.assign(roles[i], [column]));
  }
}

/** Beside a private target and no source, a host is either the sensor or the one who acted. A sensor stays the same. */
export function askAboutHost(assigner: RoleAssigner<AlertRole>): void {
  const host = assigner.getAssigned('host').find(({ filled }) => filled);
  const target = assigner.getAssigned('target').find(holdsIpAddresses);
  if (!host || !target || assigner.isSettled('host') || assigner.has('source') || assigner.has('sourceName')) return;
  if (host.isConstant || !host.differsFrom(target) || target.mostly(isPublic)) return;
  assigner.ask(`${quoteText(host.field)} may be the alerts’ source, or only the device that reported them`);
  assigner.move('host', 'source');
  assigner.move('hostName', 'sourceName');
}

/** Asks about a column of names that has no role and may be an end that is missing. */
export function askAboutNames(assigner: RoleAssigner<AlertRole>): void {
  const missing = listMissingSides(assigner);
  const hasHost = assigner.has('host') || assigner.has('hostName');
  const victims = (['target', 'targetName', 'host', 'hostName'] as const).flatMap((role) => assigner.getAssigned(role));
  const unplaced = assigner.unassigned.filter(
    (column) =>
      !NOT_A_MACHINE.test(column.words) &&
      !THIRD_PARTY_FIELD.test(column.words) &&
      column.mostly((value) => isHostName(value) && /[\d._-]/.test(value) && !isProgram(value)),
  );
  const host = hasHost ? undefined : unplaced.find((column) => column.fillsGapsIn(victims));
  if (host) {
    assigner.ask(`${quoteText(host.field)} may name the device of alerts that have no target`);
    assigner.assign('hostName', [host]);
  } else if (missing.length === 1) {
    const known = new Set([...victims, ...assigner.getAssigned('source')].flatMap(({ values }) => values));
    const end = assigner.unassigned.find(
      (column) =>
        isHostName(column.values.at(0) ?? '') &&
        column.values.some((value) => known.has(value)) &&
        column.differsFrom(victims.at(0) ?? column),
    );
    if (end) assigner.ask(`${quoteText(end.field)} names devices, and may be the alerts’ other end`);
    assigner.assign(missing[0].address, end ? [end] : []);
  }
}

export const ENDPOINT_ROLES: AlertRole[] = ['source', 'sourceName', 'target', 'targetName', 'host', 'hostName'];

export const PARTY_ROLES: AlertRole[] = [...ENDPOINT_ROLES, 'account', 'mailbox'];
export const NO_PARTY_COLUMN = 'no column is known to hold a source, a target, a host or an account';

export function inferEndpointColumns(assigner: RoleAssigner<AlertRole>): void {
  for (const side of SIDES) inferSideColumns(assigner, side);
  inferRemoteColumns(assigner);
  inferHostColumns(assigner);
}
