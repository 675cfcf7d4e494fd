// Gives the columns of an inventory their roles, by their names and their values together.
import { FACTS, type Fact } from '../../model/source';
import { quoted } from '../../model/words';
import { itemsOf, names } from '../fields';
import { Judge, type Judgement } from '../judge';
import {
  BYSTANDER,
  holdsAddresses,
  holdsIpAddresses,
  isHostName,
  isInstant,
  wordPattern,
  type Column,
} from '../profile';
import { purdueLevel } from './facts';
import type { InventoryFormat } from './formats';
import { FACT_KEYS } from './names';

export const NO_DEVICES = 'no column is known to hold a device’s name or address';

/** Usual names that often mean something else. */
const LOOSE = names(`label display category class kind function platform firmware segment area cell vlan location layer
  priority services start starts from assigned end ends until to expires expire expiry`);
const NAME =
  wordPattern(`(?:host|computer|machine|device|asset|endpoint|node|system|server|net bios|dns) (?:dns )?names?$|\\bfqdns?$
  |^(?:names|server|machine|node|endpoint|dns|asset tag)$`);
const ADDRESS = wordPattern('\\bip|ips?$|ip v[46]|addr|\\bmacs?\\b|\\binet');
/** Another device than the one that the record is about. */
const ANOTHER = wordPattern(
  'switch|parent|peer|neighbo|uplink|controller|cluster|hypervisor|broadcast|\\bntp|wins|operating|domain',
);
const FINDING = wordPattern(
  'cvss|\\bqid\\b|plugin|solution|remediation|\\bvuln(?:erability)? (?:name|title|id|status)',
);

/** A list of vulnerabilities has a row for each finding, whose name is not the device's. */
export const listsFindings = (columns: Column[]): boolean => columns.some(({ words }) => FINDING.test(words));

const holdsTimes = (column: Column): boolean =>
  column.mostly((value) => isInstant(value) || /never|infinite/i.test(value));

/** What a column's values must look like, where its name is not enough. */
const FITS: Partial<Record<Fact, (column: Column) => boolean>> = {
  from: holdsTimes,
  until: holdsTimes,
  level: (column) => column.mostly((value) => purdueLevel(value) !== undefined),
  // A switch's port is `Gi1/0/7`.
  ports: (column) => !column.mostly((value) => /^[a-z-]*\d+\/\d+(?:\/\d+)?$/i.test(value)),
};

/** Other names for a fact, such as those below `device` or `asset`. */
const PATTERNS: Partial<Record<Fact, RegExp>> = {
  type: wordPattern('\\b(?:device|asset|system|machine|host) (?:type|role|class|category)s?(?: name)?$'),
  os: wordPattern('\\b(?:os|operating systems?)(?: (?:name|full|product|platform))?$'),
  level: wordPattern('purdue'),
  criticality: wordPattern('criticality$'),
  ports: wordPattern('\\b(?:open|tcp|udp|listening|services?) ports?(?: (?:tcp|udp))?$'),
  cves: wordPattern('\\bcves?(?: (?:id|list)s?)?$'),
};

function judgeNames(judge: Judge<Fact>, isFindings: boolean): void {
  const isOwn = ({ words }: Column): boolean =>
    !ANOTHER.test(words) && (/dns(?: ?names?)?$/.test(words) || !BYSTANDER.test(words));
  const plain = judge.plain('name').filter(({ key }) => !(isFindings && key === 'name'));
  const others = judge.free.filter(
    (column) =>
      !plain.includes(column) &&
      NAME.test(column.words) &&
      isOwn(column) &&
      column.mostly((value) => isHostName(itemsOf(value).at(0) ?? '')),
  );
  // Records that share a name become one device, so a label that many share must not be taken for one.
  const most = Math.max(...[...plain, ...others, ...judge.taken('address')].map(({ values }) => values.length));
  const isShared = (column: Column): boolean =>
    column.filled > 3 && column.values.length < Math.min(column.filled, most) / 3;
  for (const column of [...plain, ...others].filter((one) => !isShared(one)))
    judge.take('name', [column], others.includes(column) || LOOSE.includes(column.key));
}

function judgeAddresses(judge: Judge<Fact>): void {
  judge.take(
    'address',
    judge.plain('address').filter((column) => !column.filled || column.share((value) => /\d[.:-]\w/.test(value)) > 0),
  );
  const candidates = judge.free.filter(
    (column) =>
      holdsAddresses(column) &&
      !BYSTANDER.test(column.words) &&
      !ANOTHER.test(column.words) &&
      !FACT_KEYS.name.includes(column.key),
  );
  const hasIps = judge.taken('address').some(holdsIpAddresses);
  // Beside a plain column, another is the device's own only if it is that of an interface.
  const isOwn = wordPattern('interface|\\bnic|adapter|secondary|\\bmacs?\\b|ip v6|\\d$');
  const named = candidates.filter(({ words }) => ADDRESS.test(words) && (!hasIps || isOwn.test(words)));
  judge.take(
    'address',
    named.filter((column) => !column.isConstant),
    true,
  );
  const unnamed = candidates.filter(
    (column) => !named.includes(column) && holdsIpAddresses(column) && !column.isConstant,
  );
  if (judge.taken('address').some(holdsIpAddresses) || !unnamed.length) return;
  if (unnamed.length > 1)
    judge.ask(`${quoted(unnamed[0].field)} and ${quoted(unnamed[1].field)} could each be the device’s address`);
  judge.take('address', unnamed.slice(0, 1), true);
}

export function judgeInventory(columns: Column[], format?: InventoryFormat): Judgement<Fact> {
  if (format) return { keys: { ...FACT_KEYS, ...format.keys }, loose: [], spareAddresses: [] };
  const judge = new Judge(columns, FACT_KEYS, {});
  const isFindings = listsFindings(columns);
  // Beside a `Role`, a `Type` full of numbers is the model.
  const [type, role] = [judge.withKeys(['type']).at(0), judge.withKeys(names('role device_role')).at(0)];
  if (role?.filled && type?.mostly((value) => /\d/.test(value))) judge.take('type', [role], true);

  for (const fact of FACTS.filter((other) => other !== 'name' && other !== 'address')) {
    const isAboutFinding = (column: Column): boolean =>
      isFindings && (LOOSE.includes(column.key) || column.key === 'type');
    const fits = (column: Column): boolean =>
      !isAboutFinding(column) && (!column.filled || (FITS[fact]?.(column) ?? true));
    for (const column of judge.plain(fact).filter(fits))
      judge.take(fact, [column], !judge.has(fact) && LOOSE.includes(column.key));
    const other = judge.free.find((column) => PATTERNS[fact]?.test(column.words) && column.filled && fits(column));
    if (other && !judge.has(fact)) judge.take(fact, [other], true);
  }
  const namesDevices = judge.has('network') || judge.plain('address').length > 0;
  judgeAddresses(judge);
  judgeNames(judge, isFindings);
  if (!namesDevices && !judge.has('name') && !judge.taken('address').some(({ words }) => ADDRESS.test(words)))
    judge.ask(NO_DEVICES);
  if (!judge.has('name') && !judge.has('network')) {
    const isNames = (column: Column): boolean =>
      column.values.length === column.filled &&
      column.mostly((value) => isHostName(value) && /[\d.-]/.test(value)) &&
      !/id$|serial|model|version/.test(column.key);
    const guess = judge.free.find(isNames);
    if (guess) judge.ask(`${quoted(guess.field)} may hold the devices’ names`);
    judge.take('name', guess ? [guess] : []);
  }
  return judge.conclude();
}
