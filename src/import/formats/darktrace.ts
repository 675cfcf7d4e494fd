// Darktrace's model breaches and AI Analyst's events, as its API and its syslog give them.
import { toCanonicalAddress } from '../../model/address';
import { toFieldKey } from '../../model/field-names';
import { distinct } from '../../table/sets';
import { STANDARD_KEYS } from '../alerts/field-names';
import type { AlertFormat, SlotKeys } from '../alerts/format';
import { createValueFinder, listObjects, toKeys, type RecordFields, type ValueFinder } from '../fields';
import { matchAnyFields } from '../shape';
import { toCefKeys } from './cef';

/** The appliance's reports on its own health. */
const SYSTEM_MODEL = /^System ?(?:::|\/)/;
/** A cloud account is a device to Darktrace, with a name such as `SaaS::Office365: ana@corp.example`. */
const CLOUD_ACCOUNT = /^SaaS::[^:]*: ?(.+)/;

/** The fields that `describeActivity` gives. */
const ACTIVITY_KEYS: SlotKeys = {
  source: toKeys('activity.from.ip activity.from.mac'),
  sourceName: toKeys('activity.from.hostname'),
  target: toKeys('activity.to.ip activity.to.mac'),
  targetName: toKeys('activity.to.hostname'),
  host: toKeys('activity.device.ip activity.device.mac'),
  hostName: toKeys('activity.device.hostname'),
  port: toKeys('activity.port'),
  account: toKeys('activity.account'),
  domain: toKeys('activity.domain'),
};

type EndRole = 'source' | 'sourceName' | 'target' | 'targetName';

interface Connection {
  peer?: RecordFields;
  isIncoming?: boolean;
  port?: unknown;
  domain?: unknown;
}

/** An alert is about one device, which acted unless the connection came in. */
function describeActivity(device: RecordFields = {}, { peer, isIncoming, port, domain }: Connection): RecordFields {
  const account = CLOUD_ACCOUNT.exec(String(device.hostname ?? device.identifier))?.[1];
  const own = account ? undefined : { ip: device.ip, mac: device.macaddress ?? device.mac, hostname: device.hostname };
  const [from, to] = isIncoming || !peer ? [peer, own] : [own, peer];
  return { activity: { from, to, device: own, port, domain, account } };
}

/** For a record that gives the connection's ends in fields of their own. The device stands in for a missing end. */
function describeEnds(device: RecordFields, findValue: ValueFinder, keys: Record<EndRole, string[]>): RecordFields {
  const [source, target] = (['source', 'target'] as const).map((side) => {
    const end = { ip: findValue(keys[side]), hostname: findValue(keys[`${side}Name`]) };
    return (end.ip ?? end.hostname) ? end : undefined;
  });
  const isDevice = (end: RecordFields): boolean => (end.ip ? end.ip === device.ip : end.hostname === device.hostname);
  const otherTarget = target && !isDevice(target) ? target : undefined;
  if (source && !isDevice(source)) return describeActivity(otherTarget ?? device, { peer: source, isIncoming: true });
  return describeActivity(device, { peer: otherTarget });
}

/** What the connection was stands only in the values that met the filters of one of the model's components. */
function readConnection({ triggeredFilters }: RecordFields) {
  const findValue = (type: string): unknown =>
    listObjects(triggeredFilters)
      .filter(({ filterType }) => toFieldKey(String(filterType)) === toFieldKey(type))
      .map(({ trigger }) => listObjects(trigger).at(0)?.value)
      .find(Boolean);
  const isIncoming = findValue('Direction') === 'in';
  const ip = findValue(isIncoming ? 'Source IP' : 'Destination IP');
  return { ip, isIncoming, port: findValue('Destination port'), domain: findValue('Connection hostname') };
}

function readBreach(record: RecordFields): RecordFields {
  const connections = listObjects(record.triggeredComponents).map(readConnection);
  const main = connections.find(({ ip }) => ip) ?? connections.find(({ port }) => port);
  const peers = connections.filter(({ ip, isIncoming }) => ip && isIncoming === main?.isIncoming);
  const connection = {
    ...main,
    peer: peers.length ? { ip: distinct(peers.map(({ ip }) => ip)).join() } : undefined,
    domain: connections.map(({ domain }) => domain),
  };
  const device = listObjects(record.device).at(0);
  if (device) return describeActivity(device, connection);
  // In a table, the device's fields are columns, and so are those of the other end.
  const findValue = createValueFinder(record);
  const [ip, mac, hostname] = toKeys('device.ip device.macaddress device.hostname').map((key) => findValue([key]));
  return describeEnds({ ip, mac, hostname }, findValue, STANDARD_KEYS);
}

export const darktraceFormat: AlertFormat = {
  id: 'darktrace',
  matches: matchAnyFields('pbid model.then.name|model.name'),
  keys: {
    ...ACTIVITY_KEYS,
    port: [...toKeys('activity.port'), ...STANDARD_KEYS.port],
    time: toKeys('time creationTime'),
    signature: toKeys('model.then.name model.name'),
    subkind: toKeys('model.then.name model.name'),
    severity: toKeys('model.then.priority model.priority'),
    technique: toKeys('mitreTechniques.techniqueID model.then.mitre.techniques model.mitre.techniques'),
    class: toKeys('model.then.tags model.tags'),
  },
  computeFields: readBreach,
  // Unlike an IDS rule's, its priority rises with the danger.
  scale: '1-5',
  skipIf: SYSTEM_MODEL,
  hostIsSensor: false,
};

/** Its details are tables for people to read, whose rows have a label and a type. */
function readAnalystEvent(record: RecordFields): RecordFields {
  const rows = listObjects(record.details).flatMap(({ contents }) => listObjects(contents));
  const listParties = (label: RegExp): RecordFields[] =>
    rows
      .filter(({ key, type }) => ['device', 'externalHost'].includes(String(type)) && label.test(String(key)))
      .flatMap(({ values }) => listObjects(values));
  const device = listObjects(record.breachDevices).at(0);
  const isOther = ({ ip }: RecordFields): boolean => Boolean(ip) && ip !== device?.ip;
  const sources = listParties(/^source/i);
  const isIncoming = sources.length > 0 && sources.every((party) => isOther(party) && party.did !== device?.did);
  const peers = isIncoming ? sources : listParties(/^(?!source|null$)/i).filter(isOther);
  const externalNames = rows
    .filter(({ type }) => type === 'externalHost')
    .flatMap(({ values }) => listObjects(values).map(({ hostname }) => hostname));
  return describeActivity(device, {
    peer: peers.length ? { ip: peers.map(({ ip }) => ip).join() } : undefined,
    isIncoming,
    port: rows.find(({ key }) => key === 'Destination port')?.values,
    domain: externalNames.filter((name) => typeof name === 'string' && !toCanonicalAddress(name)),
  });
}

export const darktraceAnalystFormat: AlertFormat = {
  id: 'darktrace',
  matches: matchAnyFields('summariser aiaScore title'),
  keys: {
    ...ACTIVITY_KEYS,
    // It is written up hours after what it describes.
    time: toKeys('periods.start createdAt'),
    signature: toKeys('title'),
    severity: toKeys('category'),
    tactic: toKeys('mitreTactics'),
    class: [],
  },
  computeFields: readAnalystEvent,
  severities: { compliance: 'low', suspicious: 'high' },
  hostIsSensor: false,
};

const CEF_END_KEYS = {
  source: toCefKeys('src'),
  sourceName: toCefKeys('shost'),
  target: toCefKeys('dst'),
  targetName: toCefKeys('dhost'),
};

export const darktraceCefFormat: AlertFormat = {
  id: 'darktrace',
  matches: ({ isFrom }) => isFrom('vendor', /^darktrace$/i),
  keys: { ...ACTIVITY_KEYS, subkind: toKeys('name') },
  reusedKeys: Object.values(CEF_END_KEYS).flat(),
  // Its `dvc` is the device that breached the model, and not the sensor.
  computeFields(record) {
    const findValue = createValueFinder(record);
    const device = { ip: findValue(toCefKeys('dvc')), hostname: findValue(toCefKeys('dvchost')) };
    return describeEnds(device, findValue, CEF_END_KEYS);
  },
  skipIf: SYSTEM_MODEL,
  hostIsSensor: false,
};
