// The alerts of Microsoft Graph's security API (alerts_v2).
// https://learn.microsoft.com/en-us/graph/api/resources/security-alert?view=graph-rest-1.0
import type { AlertFormat } from '../alerts/format';
import { isFields, toKeys, type RecordFields } from '../fields';
import { forEachRecord } from '../layouts/layout';
import { matchAnyFields } from '../shape';
import {
  addAccount,
  AddressBook,
  parseEmbeddedJson,
  EVIDENCE_KEYS,
  createEmptyEvidence,
  parseSide,
  summariseEvidence,
  collectStrings,
  type MicrosoftEvidence,
} from './microsoft-evidence';

const collectObjects = (...values: unknown[]): RecordFields[] => values.flat().filter(isFields);

/** Each type of evidence has fields of its own, so the type itself is not needed. */
function readEvidence(record: RecordFields): MicrosoftEvidence {
  const evidence = createEmptyEvidence();
  const listAddresses = (value: unknown): string[] =>
    collectStrings(
      value,
      collectObjects(value).map(({ ipAddress }) => ipAddress),
    );
  for (const item of collectObjects(parseEmbeddedJson(record.evidence))) {
    const side = parseSide(item.roles);
    const addresses = collectStrings(item.ipInterfaces, item.lastIpAddress, item.lastExternalIpAddress);
    for (const id of collectStrings(item.deviceDnsName, item.hostName).slice(0, 1)) {
      if (collectStrings(item.roles).includes('compromised')) evidence.hosts.unshift({ id, side, addresses });
      else evidence.hosts.push({ id, side, addresses });
    }
    for (const id of collectStrings(item.ipAddress, item.senderIp)) evidence.addresses.push({ id, side });
    for (const id of listAddresses(item.sourceAddress)) evidence.addresses.push({ id, side: 'source' });
    for (const id of listAddresses(item.destinationAddress)) evidence.addresses.push({ id, side: 'target' });
    if (item.destinationPort) evidence.ports = { source: item.sourcePort, target: item.destinationPort };
    for (const user of collectObjects(item.userAccount))
      addAccount(evidence, [user.userPrincipalName, user.accountName], [user.azureAdUserId, user.userSid]);
    for (const file of collectObjects(item.fileDetails, item.imageFile, item.parentProcessImageFile)) {
      evidence.file.push(...collectStrings(file.fileName));
      evidence.hash.push(...collectStrings(file.sha256, file.sha1));
    }
    const senders = collectObjects(item.p1Sender, item.p2Sender).map(({ emailAddress }) => emailAddress);
    evidence.mailbox.push(...collectStrings(item.primaryAddress, item.recipientEmailAddress, senders));
    evidence.domain.push(...collectStrings(item.domainName));
    evidence.url.push(...collectStrings(item.url, item.urls));
  }
  return evidence;
}

export const microsoftGraphFormat: AlertFormat = {
  id: 'graph',
  matches: matchAnyFields('title providerAlertId serviceSource|firstActivityDateTime'),
  keys: {
    ...EVIDENCE_KEYS,
    time: toKeys('firstActivityDateTime createdDateTime'),
    signature: toKeys('title'),
    tactic: toKeys('category'),
    class: toKeys('threatFamilyName'),
  },
  relatesRecords: true,
  transformFields: ['evidence', 'category'],
  async createTransform(layout) {
    const book = new AddressBook();
    await forEachRecord(layout, (record) => book.learn(readEvidence(record)));
    return (record) => ({ ...record, ...summariseEvidence(readEvidence(record), record.category, book) });
  },
};
