// How one tool's records are read: by the formats of the tools that wrote and carried them, else by inference.
import { toFieldKey } from '../../model/field-names';
import type { InferredRoles } from '../../model/source';
import { normaliseWords } from '../../model/format';
import { describeRoleAssignment } from '../column-choice';
import { holdsIpAddresses, type ColumnProfile } from '../column-profile';
import type { RecordFields } from '../fields';
import { judgePortSeparator, type PortSeparator } from '../ports';
import {
  addInferredRoles,
  carryOverRoles,
  listAssignedKeys,
  listGuessedRoles,
  NO_EARLIER_ROLES,
} from './earlier-roles';
import { mergeSlotKeys, type AlertFormat, type AlertDialect, type FieldSlot, type SlotKeys } from './format';
import { inferAlertColumns } from './infer';
import { findVendorSignatureColumn, holdsFirewallActions } from './infer/signature';
import { DIRECTION_KEYS, STANDARD_KEYS, ZONE_KEYS } from './field-names';

export interface AlertPlan extends AlertDialect {
  keys: SlotKeys;
  /** The fields that its first records have. */
  fields: string[];
  portSeparator?: PortSeparator;
  assumed: string[];
  doubt?: string;
  judged?: InferredRoles;
}

export const SYSLOG_HOST_KEY = toFieldKey('syslogHost');
/** The header of a syslog line stands in only where the record says nothing. */
const SYSLOG_KEYS: SlotKeys = { time: [toFieldKey('syslogTime')], hostName: [SYSLOG_HOST_KEY] };
const SYSLOG_HEADER = /^syslog(?!message)/;
const OUTBOUND = /^(?:out|egress)/i;

/** A record as its plan's keys see it. */
export const addComputedFields = ({ computeFields }: AlertDialect, record: RecordFields): RecordFields =>
  computeFields ? { ...record, ...computeFields(record) } : record;

/** One dialect of several, the innermost first: a vendor's record, in CEF, in Splunk. */
function mergeFormats(formats: AlertFormat[]): AlertDialect & { keys: SlotKeys } {
  const [inner = {}, ...outer] = formats.map((format) => format.keys ?? {});
  const reused = formats.at(0)?.reusedKeys ?? [];
  const carried = Object.entries(mergeSlotKeys(...outer)).map(
    ([slot, slotKeys]) => [slot, slotKeys.filter((key) => !reused.includes(key))] as const,
  );
  const namesOwnHost = formats.at(0)?.hostIsSensor === false;
  const kept = carried.filter(([slot]) => !namesOwnHost || (slot !== 'host' && slot !== 'hostName'));
  const keys = mergeSlotKeys(inner, Object.fromEntries(kept));
  const formatWithOwnTime = formats.find(({ ownTime }) => ownTime);
  if (formatWithOwnTime) keys.time = formatWithOwnTime.keys?.time;
  const scales = Object.fromEntries(
    formats
      .toReversed()
      .flatMap(({ keys: ownKeys, scale, scales: scaleByField }) => [
        ...(scale ? (ownKeys?.severity ?? []).map((key) => [key, scale] as const) : []),
        ...Object.entries(scaleByField ?? {}).map(([field, fieldScale]) => [toFieldKey(field), fieldScale] as const),
      ]),
  );
  return { ...formats.reduceRight<AlertDialect>((outer, inner) => ({ ...outer, ...inner }), {}), keys, scales };
}

const listToolWords = (columns: ColumnProfile[]): string[] =>
  columns
    .filter(({ key }) => key === 'vendor' || key === 'product')
    .flatMap(({ values }) => normaliseWords(values.join(' ')).split(' '));

/** Fills the roles that the formats, and the earlier parts of a live source, leave open. */
function inferOpenRoles(
  formats: AlertFormat[],
  given: SlotKeys,
  all: ColumnProfile[],
  earlier: InferredRoles,
): Pick<AlertPlan, 'keys' | 'assumed' | 'doubt' | 'outboundIf' | 'mixed' | 'judged'> {
  const hasSyslog = (slot: FieldSlot): boolean => all.some(({ key }) => SYSLOG_KEYS[slot]?.includes(key));
  const shown = all.filter(({ key }) => !SYSLOG_HEADER.test(key) && !formats.some(({ hidden }) => hidden?.test(key)));
  const columns = shown.filter(({ key }) => !earlier.unused.includes(key));
  const kept = listAssignedKeys(earlier);
  const fresh = columns.filter(({ key }) => !kept.includes(key));
  const mayHaveOwn = formats.find(({ keys }) => keys?.signature)?.vagueSignature && !earlier.roles.signature;
  const own = mayHaveOwn ? findVendorSignatureColumn(fresh, given.signature ?? [], listToolWords(all)) : undefined;
  const ownKeys = own ? [own.key] : earlier.roles.signature;
  const assignment = inferAlertColumns(columns, {
    keys: mergeSlotKeys(ownKeys ? { signature: ownKeys } : {}, given, carryOverRoles(earlier)),
    hasTime: hasSyslog('time'),
    hasParty: hasSyslog('hostName') || given.target !== undefined,
  });
  if (own) assignment.guessed.unshift(['signature', own.field]);
  assignment.guessed.unshift(...listGuessedRoles(earlier, columns));
  assignment.spareAddresses.push(
    ...shown.filter((column) => !columns.includes(column) && holdsIpAddresses(column)).map(({ field }) => field),
  );
  const isRemote = assignment.guessed.some(([role, field]) => role === 'source' && /remote/i.test(field));
  const directions = [...DIRECTION_KEYS, ...shown.map(({ key }) => key).filter((key) => key.endsWith('direction'))];
  return {
    keys: { direction: isRemote ? directions : [], ...assignment.keys },
    outboundIf: isRemote ? OUTBOUND : undefined,
    // A firewall also logs the connections that it merely let through.
    mixed: formats.some(({ mixed }) => mixed) || shown.some(holdsFirewallActions),
    assumed: describeRoleAssignment(assignment),
    doubt: assignment.doubt,
    judged: addInferredRoles(earlier, columns, assignment.keys, given),
  };
}

/** It is too late to ask about a live source's new fields, so those that raise a doubt are left out. */
function inferWithEarlierRoles(
  earlier: InferredRoles,
  formats: AlertFormat[],
  given: SlotKeys,
  columns: ColumnProfile[],
) {
  const kept = listAssignedKeys(earlier);
  // A rotated log may go on with other fields altogether.
  if (!columns.some(({ key }) => kept.includes(key) || earlier.unused.includes(key)))
    return inferOpenRoles(formats, given, columns, NO_EARLIER_ROLES);
  const plan = inferOpenRoles(formats, given, columns, earlier);
  if (!plan.doubt) return plan;
  const trusted = new Set([...kept, ...Object.values(mergeSlotKeys(given, STANDARD_KEYS)).flat()]);
  const doubtful = columns.filter(({ key, filled }) => filled && !trusted.has(key)).map(({ key }) => key);
  const unused = [...earlier.unused, ...doubtful];
  return { ...inferOpenRoles(formats, given, columns, { ...earlier, unused }), doubt: undefined };
}

export function planRecords(formats: AlertFormat[], columns: ColumnProfile[], earlier = NO_EARLIER_ROLES): AlertPlan {
  const dialect = mergeFormats(formats);
  const keys = { ...STANDARD_KEYS, ...dialect.keys };
  // An export may leave out the very column that its tool's format counts on.
  const lacksSignature =
    columns.length > 0 &&
    !dialect.mixed &&
    !dialect.alertIf &&
    !columns.some(({ key }) => keys.signature.includes(key));
  const isOpen = formats.every(({ open }) => open) || lacksSignature;
  const plan: Pick<AlertPlan, 'keys' | 'assumed'> = isOpen
    ? inferWithEarlierRoles(earlier, formats, dialect.keys, columns)
    : { keys, assumed: [] };
  const portKeys = [plan.keys.port, plan.keys.sourcePort].flat();
  const portCells = columns.filter(({ key }) => portKeys.includes(key)).flatMap(({ cells }) => cells);
  const outer = dialect.hostIsSensor === undefined ? SYSLOG_KEYS : { time: SYSLOG_KEYS.time };
  return {
    ...dialect,
    ...plan,
    keys: mergeSlotKeys(plan.keys, outer, { zone: ZONE_KEYS }),
    portSeparator: judgePortSeparator(portCells),
    fields: columns.map(({ field }) => field),
  };
}
