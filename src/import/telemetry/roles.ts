// Which columns of a table of telemetry hold its time, its ends and its label, by their names and first values.
import { isMac, isPlaceholder, parseIdentifier } from '../../model/address';
import { fieldCalled, keyOf } from '../../model/names';
import { LABEL_NAMES, TELEMETRY_ROLES, type Telemetry, type TelemetryRole, type Use } from '../../model/telemetry';
import { PLAIN_KEYS } from '../alerts/names';
import { names } from '../fields';
import type { Layout } from '../layouts/layout';
import { isInstant, isNumeric, isTimeOfDay } from '../profile';

const TIME_KEYS = [
  ...PLAIN_KEYS.time,
  ...names(`start_time start first_seen created_date_time created_at created creation_time occurred_at logged_at
    received_at receive_time seen_at when last_seen start_date stime flow_start frame.time t_stamp t date`),
];
const WHAT = '(?:service|device|node|endpoint)?(?:ip|ipv4|addr|address|host|hostname|name|device|mac)*s?';
const endPattern = (short: string, sides: string): RegExp =>
  new RegExp(`^(?:${short}(?:ip|addr|address|mac)s?|(?:ip|ipv4|eth|id)?(?:${sides})h?${WHAT})$`);
const SOURCE = endPattern('s', 'src|scr|source|orig|origin|client|sender|from');
const TARGET = endPattern('[dr]', 'dst|des|dest|destination|target|resp|server|receiver|to');
const DEVICE = /^(?:device|host|asset|node|machine|controller|plc|computer)(?:id|name|ip)?$|^ip(?:address)?$/;
/** These often mean something else, and count only in last place or if they hold a word for normal. */
const LOOSE_LABEL = /^(?:attack|result|target|outcome|type|category|traffic|anomaly|status|y)$/;
/** These count anywhere if they hold only yes and no. */
const FLAG_LABEL = /^(?:attack|anomaly)$/;
/** A tag, a value, and perhaps a quality, a unit and a description. */
const MOST_BESIDE_READINGS = 6;
const NORMAL = /^(?:normal|benign|natural)/i;

export const valuesIn = ({ sample }: Layout, field: string): string[] =>
  sample.map((record) => record.get(field) ?? '').filter((value) => !isPlaceholder(value));

export function mostly(values: string[], test: (value: string) => boolean): boolean {
  return values.filter(test).length > values.length / 2;
}

const isAddress = (value: string): boolean => !isNumeric(value) && parseIdentifier(value)?.kind === 'address';
export const showsNormal = (layout: Layout, field: string): boolean =>
  valuesIn(layout, field).some((value) => NORMAL.test(value));

function timeIn(layout: Layout, free: string[]): Pick<Telemetry['roles'], 'time' | 'date'> {
  const named = TIME_KEYS.flatMap((key) => free.filter((field) => keyOf(field) === key));
  const holding = (fields: string[], test: (value: string) => boolean) =>
    fields.find((field) => mostly(valuesIn(layout, field), test));
  const isDate = (value: string): boolean => !isNumeric(value) && isInstant(value);
  const [clock, date] = [holding(named, isTimeOfDay), holding(free, isDate)];
  if (clock && date) return { time: clock, date };
  const counts = (field: string): boolean => {
    const values = valuesIn(layout, field).map((value) => Number(value.replace(',', '.')));
    return values.every((value, i) => value >= (values[i - 1] ?? 0)) && values[values.length - 1] > values[0];
  };
  return { time: holding(named, isInstant) ?? date ?? named.find(counts) };
}

function endsIn(layout: Layout, free: string[]): Pick<Telemetry['roles'], 'source' | 'target'> {
  const isEnd = (field: string): boolean =>
    !mostly(valuesIn(layout, field), isNumeric) || /(?:id|name)$/.test(keyOf(field));
  const isSecondBest = (field: string): number => Number(keyOf(field).includes('mac'));
  const named = (pattern: RegExp) =>
    free
      .toSorted((a, b) => isSecondBest(a) - isSecondBest(b))
      .find((field) => pattern.test(keyOf(field)) && isEnd(field));
  const [source, target] = [named(SOURCE), named(TARGET) ?? named(DEVICE)];
  if (source ?? target) return { source, target };
  const addresses = free.filter((field) =>
    mostly(valuesIn(layout, field), (value) => isAddress(value) && !isMac(value)),
  );
  return addresses.length > 1 ? { source: addresses[0], target: addresses[1] } : { target: addresses.at(0) };
}

export function readingsIn(free: string[]): Pick<Telemetry['roles'], 'tag' | 'value'> {
  const [tag, value] = [
    /^(?:tag|point|signal|var|variable|sensor|item|metric|node)(?:name|id|path)?$|^name$/,
    /^(?:var|tag|real|float|numeric|process)?(?:value|val)$|^(?:reading|pv|wert)$/,
  ].map((pattern) => free.find((field) => pattern.test(keyOf(field))));
  return tag && value && free.length <= MOST_BESIDE_READINGS ? { tag, value } : {};
}

export function labelIn(layout: Layout, free = layout.fields): string | undefined {
  const loose = free.filter((field) => LOOSE_LABEL.test(keyOf(field)));
  const last = free.at(-1);
  return (
    LABEL_NAMES.flatMap((pattern) => free.filter((field) => pattern.test(keyOf(field)))).at(0) ??
    loose.find((field) => showsNormal(layout, field)) ??
    loose.find(
      (field) =>
        FLAG_LABEL.test(keyOf(field)) &&
        valuesIn(layout, field).every((value) => /^(?:[01](?:[.,]0)?|true|false)$/i.test(value)),
    ) ??
    (last && (loose.includes(last) || layout.nominal?.includes(last) || showsNormal(layout, last)) ? last : undefined)
  );
}

/** The analyst's choices, and proposals for the roles that they leave open. */
export function rolesOf(layout: Layout, uses: Record<string, Use> = {}): Telemetry['roles'] {
  // A choice may be about another of several tables.
  const chosen = Object.entries(uses).flatMap(([name, use]) => {
    const field = fieldCalled(layout.fields, name);
    return field === undefined ? [] : { field, use };
  });
  let free = layout.fields.filter((field) => !chosen.some((choice) => choice.field === field));
  const roles: Telemetry['roles'] = {};
  const propose = (proposal: Telemetry['roles']): void => {
    for (const role of TELEMETRY_ROLES) roles[role] ??= proposal[role];
    free = free.filter((field) => !Object.values(roles).includes(field));
  };
  propose(Object.fromEntries(chosen.map(({ field, use }) => [use as TelemetryRole, field])));
  const times = timeIn(layout, roles.time ? [roles.time, ...free] : free);
  if (times.time === (roles.time ?? times.time)) propose(times);
  propose({ label: labelIn(layout, free) });
  propose(readingsIn(free));
  const isBytes = (value: string): boolean => !isNumeric(value) || value.length > 11;
  propose({
    payload: free.find(
      (field) =>
        /(?:payload|^pdu|^raw|^data)(?:hex|data|bytes)?$|^hex$/.test(keyOf(field)) &&
        mostly(valuesIn(layout, field), isBytes),
    ),
  });
  propose(endsIn(layout, free));
  return roles;
}

/** Says whether a time column counts seconds from some start, in place of naming instants. */
export const isRelative = (layout: Layout, field: string): boolean =>
  mostly(
    valuesIn(layout, field),
    (value) => isNumeric(value) && Number(value.replace(',', '.')) < 1e8 && !isInstant(value),
  );
