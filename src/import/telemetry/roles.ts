// Which columns of a table of telemetry hold its time, its ends and its label, by their names and first values.
import { isMac, isPlaceholder, parseIdentifier } from '../../model/address';
import { findFieldByName, toFieldKey } from '../../model/field-names';
import {
  LABEL_COLUMN_PATTERNS,
  TELEMETRY_ROLES,
  type Telemetry,
  type TelemetryRole,
  type ColumnUse,
} from '../../model/telemetry';
import { STANDARD_KEYS } from '../alerts/field-names';
import { toKeys } from '../fields';
import type { FileLayout } from '../layouts/layout';
import { isInstant, isNumeric, isTimeOfDay } from '../column-profile';

const TIME_KEYS = [
  ...STANDARD_KEYS.time,
  ...toKeys(`start_time start first_seen created_date_time created_at created creation_time occurred_at logged_at
    received_at receive_time seen_at when last_seen start_date stime flow_start frame.time t_stamp t date`),
];
const ENDPOINT_SUFFIX = '(?:service|device|node|endpoint)?(?:ip|ipv4|addr|address|host|hostname|name|device|mac)*s?';
const compileEndpointPattern = (short: string, sides: string): RegExp =>
  new RegExp(`^(?:${short}(?:ip|addr|address|mac)s?|(?:ip|ipv4|eth|id)?(?:${sides})h?${ENDPOINT_SUFFIX})$`);
const SOURCE = compileEndpointPattern('s', 'src|scr|source|orig|origin|client|sender|from');
const TARGET = compileEndpointPattern('[dr]', 'dst|des|dest|destination|target|resp|server|receiver|to');
const DEVICE = /^(?:device|host|asset|node|machine|controller|plc|computer)(?:id|name|ip)?$|^ip(?:address)?$/;
/** These often mean something else, and count only in last place or if they hold a word for normal. */
const AMBIGUOUS_LABEL = /^(?:attack|result|target|outcome|type|category|traffic|anomaly|status|y)$/;
/** These count anywhere if they hold only yes and no. */
const FLAG_LABEL = /^(?:attack|anomaly)$/;
/** A tag, a value, and perhaps a quality, a unit and a description. */
const MAX_TAG_VALUE_COLUMNS = 6;
const NORMAL = /^(?:normal|benign|natural)/i;

export const listSampleValues = ({ sample }: FileLayout, field: string): string[] =>
  sample.map((record) => record.get(field) ?? '').filter((value) => !isPlaceholder(value));

export function isTrueForMost(values: string[], test: (value: string) => boolean): boolean {
  return values.filter(test).length > values.length / 2;
}

const isAddress = (value: string): boolean => !isNumeric(value) && parseIdentifier(value)?.kind === 'address';
export const hasNormalLabel = (layout: FileLayout, field: string): boolean =>
  listSampleValues(layout, field).some((value) => NORMAL.test(value));

function findTimeFields(layout: FileLayout, unassigned: string[]): Pick<Telemetry['roles'], 'time' | 'date'> {
  const named = TIME_KEYS.flatMap((key) => unassigned.filter((field) => toFieldKey(field) === key));
  const findFieldHolding = (fields: string[], test: (value: string) => boolean) =>
    fields.find((field) => isTrueForMost(listSampleValues(layout, field), test));
  const isDate = (value: string): boolean => !isNumeric(value) && isInstant(value);
  const clock = findFieldHolding(named, isTimeOfDay);
  const date = findFieldHolding(unassigned, isDate);
  if (clock && date) return { time: clock, date };
  const isIncreasing = (field: string): boolean => {
    const cells = listSampleValues(layout, field);
    if (!isTrueForMost(cells, isNumeric)) return false;
    const values = cells.filter(isNumeric).map((value) => Number(value.replace(',', '.')));
    return values.every((value, i) => value >= (values[i - 1] ?? 0)) && values[values.length - 1] > values[0];
  };
  return { time: findFieldHolding(named, isInstant) ?? date ?? named.find(isIncreasing) };
}

function findEndpointFields(layout: FileLayout, unassigned: string[]): Pick<Telemetry['roles'], 'source' | 'target'> {
  const isEndpoint = (field: string): boolean =>
    !isTrueForMost(listSampleValues(layout, field), isNumeric) || /(?:id|name)$/.test(toFieldKey(field));
  const isSecondBest = (field: string): number => Number(toFieldKey(field).includes('mac'));
  const named = (pattern: RegExp) =>
    unassigned
      .toSorted((a, b) => isSecondBest(a) - isSecondBest(b))
      .find((field) => pattern.test(toFieldKey(field)) && isEndpoint(field));
  const source = named(SOURCE);
  const target = named(TARGET) ?? named(DEVICE);
  if (source ?? target) return { source, target };
  const addresses = unassigned.filter((field) =>
    isTrueForMost(listSampleValues(layout, field), (value) => isAddress(value) && !isMac(value)),
  );
  return addresses.length > 1 ? { source: addresses[0], target: addresses[1] } : { target: addresses.at(0) };
}

export function findTagValueFields(unassigned: string[]): Pick<Telemetry['roles'], 'tag' | 'value'> {
  const [tag, value] = [
    /^(?:tag|point|signal|var|variable|sensor|item|metric|node)(?:name|id|path)?$|^name$/,
    /^(?:var|tag|real|float|numeric|process)?(?:value|val)$|^(?:reading|pv|wert)$/,
  ].map((pattern) => unassigned.find((field) => pattern.test(toFieldKey(field))));
  return tag && value && unassigned.length <= MAX_TAG_VALUE_COLUMNS ? { tag, value } : {};
}

export function findLabelField(layout: FileLayout, unassigned = layout.fields): string | undefined {
  const ambiguous = unassigned.filter((field) => AMBIGUOUS_LABEL.test(toFieldKey(field)));
  const last = unassigned.at(-1);
  return (
    LABEL_COLUMN_PATTERNS.flatMap((pattern) => unassigned.filter((field) => pattern.test(toFieldKey(field)))).at(0) ??
    ambiguous.find((field) => hasNormalLabel(layout, field)) ??
    ambiguous.find(
      (field) =>
        FLAG_LABEL.test(toFieldKey(field)) &&
        listSampleValues(layout, field).every((value) => /^(?:[01](?:[.,]0)?|true|false)$/i.test(value)),
    ) ??
    (last && (ambiguous.includes(last) || layout.nominal?.includes(last) || hasNormalLabel(layout, last))
      ? last
      : undefined)
  );
}

/** The analyst's choices, and proposals for the roles that they leave open. */
export function inferTelemetryRoles(layout: FileLayout, uses: Record<string, ColumnUse> = {}): Telemetry['roles'] {
  // A choice may be about another of several tables.
  const chosen = Object.entries(uses).flatMap(([name, use]) => {
    const field = findFieldByName(layout.fields, name);
    return field === undefined ? [] : { field, use };
  });
  let unassigned = layout.fields.filter((field) => !chosen.some((choice) => choice.field === field));
  const roles: Telemetry['roles'] = {};
  const propose = (proposal: Telemetry['roles']): void => {
    for (const role of TELEMETRY_ROLES) roles[role] ??= proposal[role];
    unassigned = unassigned.filter((field) => !Object.values(roles).includes(field));
  };
  propose(Object.fromEntries(chosen.map(({ field, use }) => [use as TelemetryRole, field])));
  const times = findTimeFields(layout, roles.time ? [roles.time, ...unassigned] : unassigned);
  if (times.time === (roles.time ?? times.time)) propose(times);
  propose({ label: findLabelField(layout, unassigned) });
  propose(findTagValueFields(unassigned));
  const isBytes = (value: string): boolean => !isNumeric(value) || value.length > 11;
  propose({
    payload: unassigned.find(
      (field) =>
        /(?:payload|^pdu|^raw|^data)(?:hex|data|bytes)?$|^hex$/.test(toFieldKey(field)) &&
        isTrueForMost(listSampleValues(layout, field), isBytes),
    ),
  });
  propose(findEndpointFields(layout, unassigned));
  return roles;
}

/** Says whether a time column counts seconds from some start, in place of naming instants. */
export const isRelativeTime = (layout: FileLayout, field: string): boolean =>
  isTrueForMost(
    listSampleValues(layout, field),
    (value) => isNumeric(value) && Number(value.replace(',', '.')) < 1e8 && !isInstant(value),
  );
