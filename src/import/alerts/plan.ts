// How one tool's records are read: by the rows of the tools that wrote and carried them, else by judgement.
import { keyOf } from '../../model/names';
import type { Judged } from '../../model/source';
import { plainWords } from '../../model/words';
import { describeJudgement } from '../choice';
import { holdsIpAddresses, type Column } from '../profile';
import { addJudged, keepRoles, keysInRoles, listLoose, NOTHING_JUDGED } from './earlier';
import { joinKeys, type AlertFormat, type Dialect, type Slot, type SlotKeys } from './format';
import { judgeColumns } from './judge';
import { findOwnSignature, holdsVerdicts } from './judge/signature';
import { DIRECTION_KEYS, PLAIN_KEYS, ZONE_KEYS } from './names';

export interface Plan extends Dialect {
  keys: SlotKeys;
  /** The fields that its first records have. */
  fields: string[];
  assumed: string[];
  doubt?: string;
  judged?: Judged;
}

/** The header of a syslog line stands in only where the record says nothing. */
const SYSLOG_KEYS: SlotKeys = { time: [keyOf('syslogTime')], hostName: [keyOf('syslogHost')] };
const OUTBOUND = /^(?:out|egress)/i;

/** One dialect of several, the innermost first: a vendor's record, in CEF, in Splunk. */
function mergeFormats(formats: AlertFormat[]): Dialect & { keys: SlotKeys } {
  const keys = joinKeys(...formats.map((format) => format.keys ?? {}));
  const timekeeper = formats.find(({ ownTime }) => ownTime);
  if (timekeeper) keys.time = timekeeper.keys?.time;
  const scales = Object.fromEntries(
    formats
      .toReversed()
      .flatMap(({ keys: own, scale, scales: special }) => [
        ...(scale ? (own?.severity ?? []).map((key) => [key, scale] as const) : []),
        ...Object.entries(special ?? {}).map(([name, its]) => [keyOf(name), its] as const),
      ]),
  );
  return { ...formats.reduceRight<Dialect>((outer, inner) => ({ ...outer, ...inner }), {}), keys, scales };
}

const toolWordsIn = (columns: Column[]): string[] =>
  columns
    .filter(({ key }) => key === 'vendor' || key === 'product')
    .flatMap(({ values }) => plainWords(values.join(' ')).split(' '));

/** Fills the roles that the formats, and the earlier parts of a live source, leave open. */
function judgeOpenRoles(
  formats: AlertFormat[],
  given: SlotKeys,
  all: Column[],
  earlier: Judged,
): Pick<Plan, 'keys' | 'assumed' | 'doubt' | 'outboundIf' | 'mixed' | 'judged'> {
  const hasSyslog = (slot: Slot): boolean => all.some(({ key }) => SYSLOG_KEYS[slot]?.includes(key));
  const shown = all.filter(({ key }) => !key.startsWith('syslog') && !formats.some(({ hidden }) => hidden?.test(key)));
  const columns = shown.filter(({ key }) => !earlier.unused.includes(key));
  const kept = keysInRoles(earlier);
  const fresh = columns.filter(({ key }) => !kept.includes(key));
  const mayHaveOwn = formats.at(0)?.vagueSignature && !earlier.roles.signature;
  const own = mayHaveOwn ? findOwnSignature(fresh, given.signature ?? [], toolWordsIn(all)) : undefined;
  const ownKeys = own ? [own.key] : earlier.roles.signature;
  const judgement = judgeColumns(columns, {
    keys: joinKeys(ownKeys ? { signature: ownKeys } : {}, given, keepRoles(earlier)),
    hasTime: hasSyslog('time'),
    hasParty: hasSyslog('hostName') || given.target !== undefined,
  });
  if (own) judgement.loose.unshift(['signature', own.field]);
  judgement.loose.unshift(...listLoose(earlier, columns));
  judgement.spareAddresses.push(
    ...shown.filter((column) => !columns.includes(column) && holdsIpAddresses(column)).map(({ field }) => field),
  );
  const isRemote = judgement.loose.some(([role, field]) => role === 'source' && /remote/i.test(field));
  const directions = [...DIRECTION_KEYS, ...shown.map(({ key }) => key).filter((key) => key.endsWith('direction'))];
  return {
    keys: { direction: isRemote ? directions : [], ...judgement.keys },
    outboundIf: isRemote ? OUTBOUND : undefined,
    // A firewall also logs the connections that it merely let through.
    mixed: formats.some(({ mixed }) => mixed) || shown.some(holdsVerdicts),
    assumed: describeJudgement(judgement),
    doubt: judgement.doubt,
    judged: addJudged(earlier, columns, judgement.keys, given),
  };
}

/** It is too late to ask about a live source's new fields, so those that raise a doubt are left out. */
function judgeAfter(earlier: Judged, formats: AlertFormat[], given: SlotKeys, columns: Column[]) {
  const kept = keysInRoles(earlier);
  // A rotated log may go on with other fields altogether.
  if (!columns.some(({ key }) => kept.includes(key) || earlier.unused.includes(key)))
    return judgeOpenRoles(formats, given, columns, NOTHING_JUDGED);
  const plan = judgeOpenRoles(formats, given, columns, earlier);
  if (!plan.doubt) return plan;
  const trusted = new Set([...kept, ...Object.values(joinKeys(given, PLAIN_KEYS)).flat()]);
  const doubtful = columns.filter(({ key, filled }) => filled && !trusted.has(key)).map(({ key }) => key);
  const unused = [...earlier.unused, ...doubtful];
  return { ...judgeOpenRoles(formats, given, columns, { ...earlier, unused }), doubt: undefined };
}

export function planRecords(formats: AlertFormat[], columns: Column[], earlier = NOTHING_JUDGED): Plan {
  const dialect = mergeFormats(formats);
  const keys = { ...PLAIN_KEYS, ...dialect.keys };
  // An export may leave out the very column that its tool's row counts on.
  const lacksSignature =
    columns.length > 0 &&
    !dialect.mixed &&
    !dialect.alertIf &&
    !columns.some(({ key }) => keys.signature.includes(key));
  const isOpen = formats.every(({ open }) => open) || lacksSignature;
  const plan = isOpen ? judgeAfter(earlier, formats, dialect.keys, columns) : { keys, assumed: [] };
  const outer = dialect.hostIsSensor ? { time: SYSLOG_KEYS.time } : SYSLOG_KEYS;
  return {
    ...dialect,
    ...plan,
    keys: joinKeys(plan.keys, outer, { zone: ZONE_KEYS }),
    fields: columns.map(({ field }) => field),
  };
}
