// Darktrace's model breaches and AI Analyst's events, as its API and its syslog give them.
import { toCanonicalAddress } from '../../model/address';
import { toFieldKey } from '../../model/field-names';
import type { AlertFormat, SlotKeys } from '../alerts/format';
import { listObjects, toKeys, type RecordFields } from '../fields';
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
  port: toKeys('activity.port'),
  account: toKeys('activity.account'),
  domain: toKeys('activity.domain'),
};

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
  return { activity: { from, to, port, domain, account } };
}

/** What the connection was stands only in the values that met the model's filters. */
function readBreach(record: RecordFields): RecordFields {
  const filters = listObjects(record.triggeredComponents).flatMap((part) => listObjects(part.triggeredFilters));
  const findValue = (type: string): unknown =>
    filters
      .filter(({ filterType }) => toFieldKey(String(filterType)) === toFieldKey(type))
      .map(({ trigger }) => listObjects(trigger).at(0)?.value)
      .find(Boolean);
  const device = listObjects(record.device).at(0);
  // A table has no nested values, and is read by its columns.
  if (!device) return {};
  const isIncoming = findValue('Direction') === 'in';
  const ip = findValue(isIncoming ? 'Source IP' : 'Destination IP');
  const connection = {
    peer: ip ? { ip } : undefined,
    isIncoming,
    port: findValue('Destination port'),
    domain: findValue('Connection hostname'),
  };
  const activity = describeActivity(device, connection);
  return CLOUD_ACCOUNT.test(String(device.hostname)) ? { ...activity, device: { ...device, hostname: '' } } : activity;
}

export const darktraceFormat: AlertFormat = {
  id: 'darktrace',
  matches: matchAnyFields('pbid model.then.name|model.name'),
  keys: {
    ...ACTIVITY_KEYS,
    time: toKeys('time creationTime'),
    signature: toKeys('model.then.name model.name'),
    subkind: toKeys('model.then.name model.name'),
    host: toKeys('device.ip device.macaddress'),
    hostName: toKeys('device.hostname'),
    severity: toKeys('model.then.priority model.priority'),
    technique: toKeys('mitreTechniques.techniqueID model.then.mitre.techniques model.mitre.techniques'),
    class: toKeys('model.then.tags model.tags'),
  },
  computeFields: readBreach,
  // Unlike an IDS rule's, its priority rises with the danger.
  scale: '1-5',
  skipIf: SYSTEM_MODEL,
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
    host: toKeys('breachDevices.ip'),
    hostName: [],
    severity: toKeys('category'),
    tactic: toKeys('mitreTactics'),
    class: [],
  },
  computeFields: readAnalystEvent,
  severities: { compliance: 'low', suspicious: 'high' },
};

/** Its `dvc` is the device that breached the model, and not the sensor. */
export const darktraceCefFormat: AlertFormat = {
  id: 'darktrace',
  matches: ({ hasValue }) => hasValue('vendor', /^darktrace$/i),
  keys: { subkind: toKeys('name'), source: toCefKeys('src dvc'), sourceName: toCefKeys('shost dvchost') },
  skipIf: SYSTEM_MODEL,
  hostIsSensor: false,
};
