// Microsoft Sentinel's SecurityAlert table.
import type { AlertFormat } from '../alerts/format';
import { isFields, names, type Fields } from '../fields';
import { forEachRecord } from '../layouts/layout';
import { AddressBook, embedded, EVIDENCE_KEYS, summarise, textOf, textsOf, type Evidence } from './evidence';
import { readEntities } from './sentinel-entities';

export const sentinel: AlertFormat = {
  id: 'sentinel',
  matches: ({ has, fields }) =>
    has('AlertName|DisplayName') && (has('CompromisedEntity') || fields.some((field) => /^entities/i.test(field))),
  keys: {
    ...EVIDENCE_KEYS,
    // The alert is generated some time after what it reports.
    time: names('StartTime TimeGenerated'),
    signature: names('AlertName DisplayName'),
    severity: names('AlertSeverity Severity'),
    finding: names('alert_and_ends'),
    technique: names('SubTechniques Techniques'),
  },
  reshapes: ['Entities', 'ExtendedProperties', 'CompromisedEntity', 'Tactics', 'SystemAlertId'],
  async reshaper(layout) {
    const book = new AddressBook();
    await forEachRecord(layout, (record) => book.learn(evidenceIn(record)));
    return (record) => {
      const summary = summarise(evidenceIn(record), record.Tactics, book);
      // Each change of status is a new row. One that names other ends is kept, so that no device is lost.
      const id = textOf(record.SystemAlertId);
      return { ...record, ...summary, alert_and_ends: id && JSON.stringify([id, summary.from, summary.to]) };
    };
  },
};

function evidenceIn(record: Fields): Evidence {
  const evidence = readEntities(embedded(record.Entities));
  // Defender for IoT names both ends.
  const extended = embedded(record.ExtendedProperties);
  if (isFields(extended) && textOf(extended.SourceDeviceAddress)) {
    evidence.hosts = [];
    evidence.addresses = [
      ...textsOf(extended.SourceDeviceAddress).map((id) => ({ id, side: 'source' as const })),
      ...textsOf(extended.DestinationDeviceAddress).map((id) => ({ id, side: 'target' as const })),
    ];
    return evidence;
  }
  const compromised = textOf(record.CompromisedEntity);
  if (compromised) addCompromised(evidence, compromised);
  return evidence;
}

/** `CompromisedEntity` is a display name of any type: a machine, an address or an account. */
function addCompromised(evidence: Evidence, name: string): void {
  const firstLabel = (text: string): string => text.toLowerCase().split(/[.@](?=\D)/)[0];
  const isNamed = (other: string): boolean => firstLabel(other) === firstLabel(name);
  const host = evidence.hosts.find(({ id, addresses }) => isNamed(id) || addresses?.includes(name));
  if (/[@\\]/.test(name)) evidence.account.unshift(name);
  else if (host) evidence.hosts.unshift(host);
  else if (!evidence.account.some(isNamed) && !(name.includes(' ') && evidence.account.length))
    evidence.hosts.unshift({ id: name });
}
