// Gives the columns of an inventory their roles, by their names and their values together.
import { INVENTORY_ROLES, type InventoryRole } from '../../model/source';
import { quoteText } from '../../model/format';
import { splitListCell, toKeys } from '../fields';
import { RoleAssigner, type RoleAssignment } from '../role-assigner';
import {
  THIRD_PARTY_FIELD,
  holdsAddresses,
  holdsIpAddresses,
  isHostName,
  isInstant,
  compileColumnPattern,
  type ColumnProfile,
} from '../column-profile';
import { parsePurdueLevel } from './facts';
import type { InventoryFormat } from './formats';
import { FACT_KEYS } from './field-names';

export const NO_DEVICE_COLUMN = 'no column is known to hold a device’s name or address';

/** Usual names that often mean something else. */
const AMBIGUOUS_KEYS =
  toKeys(`label display category class kind function platform firmware segment area cell vlan location layer
  priority services start starts from assigned end ends until to expires expire expiry`);
const NAME =
  compileColumnPattern(`(?:host|computer|machine|device|asset|endpoint|node|system|server|net bios|dns) (?:dns )?names?$|\\bfqdns?$
  |^(?:names|server|machine|node|endpoint|dns|asset tag)$`);
const OWN_NAME = /^(?:hostname|computername|vm|vmname)$/;
const ADDRESS = compileColumnPattern('\\bip|ips?$|ip v[46]|addr|\\bmacs?\\b|\\binet');
/** Another device than the one that the record is about. */
const OTHER_DEVICE = compileColumnPattern(
  'switch|parent|peer|neighbo|uplink|controller|cluster|hypervisor|broadcast|\\bntp|wins|operating|domain',
);
const FINDING = compileColumnPattern(
  'cvss|\\bqid\\b|plugin|solution|remediation|\\bvuln(?:erability)? (?:name|title|id|status)',
);

/** A list of vulnerabilities has a row for each finding, whose name is not the device's. */
export const listsFindings = (columns: ColumnProfile[]): boolean => columns.some(({ words }) => FINDING.test(words));

const holdsTimes = (column: ColumnProfile): boolean =>
  column.mostly((value) => isInstant(value) || /never|infinite/i.test(value));

/** What a column's values must look like, where its name is not enough. */
const VALUE_CHECKS: Partial<Record<InventoryRole, (column: ColumnProfile) => boolean>> = {
  from: holdsTimes,
  until: holdsTimes,
  // A site has few levels, so `unknown` and `tbd` may well outnumber them.
  level: (column) =>
    column.share((value) => parsePurdueLevel(value) !== undefined) > (column.key.includes('purdue') ? 0 : 0.5),
  // A switch's port is `Gi1/0/7`.
  ports: (column) => !column.mostly((value) => /^[a-z-]*\d+\/\d+(?:\/\d+)?$/i.test(value)),
};

/** Other names for a fact, such as those below `device` or `asset`. */
const PATTERNS: Partial<Record<InventoryRole, RegExp>> = {
  type: compileColumnPattern('\\b(?:device|asset|system|machine|host) (?:type|role|class|category)s?(?: name)?$'),
  os: compileColumnPattern('\\b(?:os|operating systems?)(?: (?:name|full|product|platform))?$|^os according to'),
  level: compileColumnPattern('purdue'),
  criticality: compileColumnPattern('criticality(?: level)?$'),
  ports: compileColumnPattern('\\b(?:open|tcp|udp|listening|services?) ports?(?: (?:tcp|udp))?$'),
  cves: compileColumnPattern('\\bcves?(?: (?:id|list)s?)?$'),
};

function inferNameColumns(assigner: RoleAssigner<InventoryRole>, isFindings: boolean): void {
  const isOwn = ({ words }: ColumnProfile): boolean =>
    !OTHER_DEVICE.test(words) && (/dns(?:(?: ?host)? ?names?)?$/.test(words) || !THIRD_PARTY_FIELD.test(words));
  const standard = assigner.findStandard('name').filter(({ key }) => !(isFindings && key === 'name'));
  const others = assigner.unassigned.filter(
    (column) =>
      !standard.includes(column) &&
      NAME.test(column.words) &&
      isOwn(column) &&
      column.mostly((value) => isHostName(splitListCell(value).at(0) ?? '')),
  );
  if (!standard.length && !others.length) return;
  // Records that share a name become one device, so a label that many share must not be taken for one.
  const mostValues = Math.max(
    ...[...standard, ...others, ...assigner.getAssigned('address')].map(({ values }) => values.length),
  );
  const isShared = (column: ColumnProfile): boolean =>
    column.filled > 3 && column.values.length < Math.min(column.filled, mostValues) / 3;
  // Beside a name that each record has for itself, a host or a device that repeats is its hypervisor or its switch.
  const hasOwnNames = standard.some(
    ({ key, values, filled }) => OWN_NAME.test(key) && filled && values.length === filled,
  );
  const isCarrier = ({ key, values, filled }: ColumnProfile): boolean =>
    hasOwnNames && ['host', 'device'].includes(key) && values.length < filled;
  for (const column of [...standard, ...others].filter((one) => !isShared(one) && !isCarrier(one)))
    assigner.assign('name', [column], others.includes(column) || AMBIGUOUS_KEYS.includes(column.key));
}

function inferAddressColumns(assigner: RoleAssigner<InventoryRole>): void {
  assigner.assign(
    'address',
    assigner
      .findStandard('address')
      .filter((column) => !column.filled || column.share((value) => /\d[.:-]\w/.test(value)) > 0),
  );
  const candidates = assigner.unassigned.filter(
    (column) =>
      holdsAddresses(column) &&
      !THIRD_PARTY_FIELD.test(column.words) &&
      !OTHER_DEVICE.test(column.words) &&
      !FACT_KEYS.name.includes(column.key),
  );
  const hasIps = assigner.getAssigned('address').some(holdsIpAddresses);
  // Beside a plain column, another is the device's own only if it is that of an interface.
  const isOwn = compileColumnPattern('interface|\\bnic|adapter|secondary|\\bmacs?\\b|ip v6|\\d$');
  const named = candidates.filter(({ words }) => ADDRESS.test(words) && (!hasIps || isOwn.test(words)));
  assigner.assign(
    'address',
    named.filter((column) => !column.isConstant),
    true,
  );
  const unnamed = candidates.filter(
    (column) => !named.includes(column) && holdsIpAddresses(column) && !column.isConstant,
  );
  if (assigner.getAssigned('address').some(holdsIpAddresses) || !unnamed.length) return;
  if (unnamed.length > 1)
    assigner.ask(
      `${quoteText(unnamed[0].field)} and ${quoteText(unnamed[1].field)} could each be the device’s address`,
    );
  assigner.assign('address', unnamed.slice(0, 1), true);
}

export function inferInventoryColumns(
  columns: ColumnProfile[],
  format?: InventoryFormat,
): RoleAssignment<InventoryRole> {
  if (format) return { keys: { ...FACT_KEYS, ...format.keys }, guessed: [], spareAddresses: [] };
  const assigner = new RoleAssigner(columns, FACT_KEYS, {});
  const isFindings = listsFindings(columns);
  // Beside a `Role`, a `Type` full of numbers is the model.
  const type = assigner.findByKeys(['type']).at(0);
  const role = assigner.findByKeys(toKeys('role device_role')).at(0);
  if (role?.filled && type?.mostly((value) => /\d/.test(value))) assigner.assign('type', [role], true);

  for (const fact of INVENTORY_ROLES.filter((other) => other !== 'name' && other !== 'address')) {
    const isAboutFinding = (column: ColumnProfile): boolean =>
      isFindings && (AMBIGUOUS_KEYS.includes(column.key) || column.key === 'type');
    const fits = (column: ColumnProfile): boolean =>
      !isAboutFinding(column) && (!column.filled || (VALUE_CHECKS[fact]?.(column) ?? true));
    for (const column of assigner.findStandard(fact).filter(fits))
      assigner.assign(fact, [column], !assigner.has(fact) && AMBIGUOUS_KEYS.includes(column.key));
    const other = assigner.unassigned.find(
      (column) => PATTERNS[fact]?.test(column.words) && column.filled && fits(column),
    );
    if (other && !assigner.has(fact)) assigner.assign(fact, [other], true);
  }
  const namesDevices = assigner.has('network') || assigner.findStandard('address').length > 0;
  inferAddressColumns(assigner);
  inferNameColumns(assigner, isFindings);
  if (
    !namesDevices &&
    !assigner.has('name') &&
    !assigner.getAssigned('address').some(({ words }) => ADDRESS.test(words))
  )
    assigner.ask(NO_DEVICE_COLUMN);
  if (!assigner.has('name') && !assigner.has('network')) {
    const isNames = (column: ColumnProfile): boolean =>
      column.mostly((value) => isHostName(value) && /[\d.-]/.test(value)) &&
      column.values.length === column.filled &&
      !/id$|serial|model|version/.test(column.key);
    const guess = assigner.unassigned.find(isNames);
    if (guess) assigner.ask(`${quoteText(guess.field)} may hold the devices’ names`);
    assigner.assign('name', guess ? [guess] : []);
  }
  return assigner.finish();
}
