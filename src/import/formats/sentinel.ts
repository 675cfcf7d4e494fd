// Microsoft Sentinel's SecurityAlert table.
import type { AlertFormat } from '../alerts/format';
import { isFields, toKeys, type RecordFields } from '../fields';
import { forEachRecord } from '../layouts/layout';
import {
  AddressBook,
  parseEmbeddedJson,
  EVIDENCE_KEYS,
  summariseEvidence,
  toNonEmptyString,
  collectStrings,
  type MicrosoftEvidence,
} from './microsoft-evidence';
import { readSentinelEntities } from './sentinel-entities';

export const sentinelFormat: AlertFormat = {
  id: 'sentinel',
  matches: ({ has, fields }) =>
    has('AlertName|DisplayName') && (has('CompromisedEntity') || fields.some((field) => /^entities/i.test(field))),
  keys: {
    ...EVIDENCE_KEYS,
    // The alert is generated some time after what it reports.
    time: toKeys('StartTime TimeGenerated'),
    signature: toKeys('AlertName DisplayName'),
    severity: toKeys('AlertSeverity Severity'),
    finding: toKeys('alert_and_ends'),
    technique: toKeys('SubTechniques Techniques'),
  },
  relatesRecords: true,
  transformFields: ['Entities', 'ExtendedProperties', 'CompromisedEntity', 'Tactics', 'SystemAlertId'],
  async createTransform(layout) {
    const book = new AddressBook();
    await forEachRecord(layout, (record) => book.learn(readEvidence(record)));
    return (record) => {
      const summary = summariseEvidence(readEvidence(record), record.Tactics, book);
      // Each change of status is a new row. One that names other ends is kept, so that no device is lost.
      const id = toNonEmptyString(record.SystemAlertId);
      return { ...record, ...summary, alert_and_ends: id && JSON.stringify([id, summary.from, summary.to]) };
    };
  },
};

function readEvidence(record: RecordFields): MicrosoftEvidence {
  const evidence = readSentinelEntities(parseEmbeddedJson(record.Entities));
  // Defender for IoT names both ends.
  const extended = parseEmbeddedJson(record.ExtendedProperties);
  if (isFields(extended) && toNonEmptyString(extended.SourceDeviceAddress)) {
    evidence.hosts = [];
    evidence.addresses = [
      ...collectStrings(extended.SourceDeviceAddress).map((id) => ({ id, side: 'source' as const })),
      ...collectStrings(extended.DestinationDeviceAddress).map((id) => ({ id, side: 'target' as const })),
    ];
    return evidence;
  }
  const compromised = toNonEmptyString(record.CompromisedEntity);
  if (compromised) addCompromised(evidence, compromised);
  return evidence;
}

/** `CompromisedEntity` is a display name of any type: a machine, an address or an account. */
function addCompromised(evidence: MicrosoftEvidence, name: string): void {
  const getFirstLabel = (text: string): string => text.toLowerCase().split(/[.@](?=\D)/)[0];
  const isNamed = (other: string): boolean => getFirstLabel(other) === getFirstLabel(name);
  const host = evidence.hosts.find(({ id, addresses }) => isNamed(id) || addresses?.includes(name));
  if (/[@\\]/.test(name)) evidence.account.unshift(name);
  else if (host) evidence.hosts.unshift(host);
  else if (!evidence.account.some(isNamed) && !(name.includes(' ') && evidence.account.length))
    evidence.hosts.unshift({ id: name });
}
