// How one tool's records are read: by the rows of the tools that wrote and carried them, else by judgement.
import { keyOf } from '../../model/names';
import { describeJudgement } from '../choice';
import type { Column } from '../profile';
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

/** Fills the roles that the formats leave open. */
function judgeOpenRoles(
  formats: AlertFormat[],
  given: SlotKeys,
  all: Column[],
): Pick<Plan, 'keys' | 'assumed' | 'doubt' | 'outboundIf' | 'mixed'> {
  const hasSyslog = (slot: Slot): boolean => all.some(({ key }) => SYSLOG_KEYS[slot]?.includes(key));
  const columns = all.filter(
    ({ key }) => !key.startsWith('syslog') && !formats.some(({ hidden }) => hidden?.test(key)),
  );
  const own = formats.at(0)?.vagueSignature ? findOwnSignature(columns, given.signature ?? []) : undefined;
  const judgement = judgeColumns(columns, {
    keys: joinKeys(own ? { signature: [own.key] } : {}, given),
    hasTime: hasSyslog('time'),
    hasParty: hasSyslog('hostName') || given.target !== undefined,
  });
  if (own) judgement.loose.unshift(['signature', own.field]);
  const isRemote = judgement.loose.some(([role, field]) => role === 'source' && /remote/i.test(field));
  return {
    keys: { direction: isRemote ? DIRECTION_KEYS : [], ...judgement.keys },
    outboundIf: isRemote ? OUTBOUND : undefined,
    // A firewall also logs the connections that it merely let through.
    mixed: formats.some(({ mixed }) => mixed) || columns.some(holdsVerdicts),
    assumed: describeJudgement(judgement),
    doubt: judgement.doubt,
  };
}

export function planRecords(formats: AlertFormat[], columns: Column[]): Plan {
  const dialect = mergeFormats(formats);
  const keys = { ...PLAIN_KEYS, ...dialect.keys };
  // An export may leave out the very column that its tool's row counts on.
  const lacksSignature =
    columns.length > 0 &&
    !dialect.mixed &&
    !dialect.alertIf &&
    !columns.some(({ key }) => keys.signature.includes(key));
  const isOpen = formats.every(({ open }) => open) || lacksSignature;
  const plan = isOpen ? judgeOpenRoles(formats, dialect.keys, columns) : { keys, assumed: [] };
  const outer = dialect.hostIsSensor ? { time: SYSLOG_KEYS.time } : SYSLOG_KEYS;
  return {
    ...dialect,
    ...plan,
    keys: joinKeys(plan.keys, outer, { zone: ZONE_KEYS }),
    fields: columns.map(({ field }) => field),
  };
}
