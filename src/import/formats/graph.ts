// The alerts of Microsoft Graph's security API (alerts_v2).
// https://learn.microsoft.com/en-us/graph/api/resources/security-alert?view=graph-rest-1.0
import type { AlertFormat } from '../alerts/format';
import { isFields, names, type Fields } from '../fields';
import { forEachRecord } from '../layouts/layout';
import { showing } from '../shape';
import {
  addAccount,
  AddressBook,
  embedded,
  EVIDENCE_KEYS,
  noEvidence,
  sideOf,
  summarise,
  textsOf,
  type Evidence,
} from './evidence';

const objectsIn = (...values: unknown[]): Fields[] => values.flat().filter(isFields);

/** Each type of evidence has fields of its own, so the type itself is not needed. */
function readEvidence(record: Fields): Evidence {
  const evidence = noEvidence();
  const addressesOf = (value: unknown): string[] =>
    textsOf(
      value,
      objectsIn(value).map(({ ipAddress }) => ipAddress),
    );
  for (const item of objectsIn(embedded(record.evidence))) {
    const side = sideOf(item.roles);
    const addresses = textsOf(item.ipInterfaces, item.lastIpAddress, item.lastExternalIpAddress);
    for (const id of textsOf(item.deviceDnsName, item.hostName).slice(0, 1)) {
      if (textsOf(item.roles).includes('compromised')) evidence.hosts.unshift({ id, side, addresses });
      else evidence.hosts.push({ id, side, addresses });
    }
    for (const id of textsOf(item.ipAddress, item.senderIp)) evidence.addresses.push({ id, side });
    for (const id of addressesOf(item.sourceAddress)) evidence.addresses.push({ id, side: 'source' });
    for (const id of addressesOf(item.destinationAddress)) evidence.addresses.push({ id, side: 'target' });
    if (item.destinationPort) evidence.ports = { source: item.sourcePort, target: item.destinationPort };
    for (const user of objectsIn(item.userAccount))
      addAccount(evidence, [user.userPrincipalName, user.accountName], [user.azureAdUserId, user.userSid]);
    for (const file of objectsIn(item.fileDetails, item.imageFile, item.parentProcessImageFile)) {
      evidence.file.push(...textsOf(file.fileName));
      evidence.hash.push(...textsOf(file.sha256, file.sha1));
    }
    const senders = objectsIn(item.p1Sender, item.p2Sender).map(({ emailAddress }) => emailAddress);
    evidence.mailbox.push(...textsOf(item.primaryAddress, item.recipientEmailAddress, senders));
    evidence.domain.push(...textsOf(item.domainName));
    evidence.url.push(...textsOf(item.url, item.urls));
  }
  return evidence;
}

export const graph: AlertFormat = {
  id: 'graph',
  matches: showing('title providerAlertId serviceSource|firstActivityDateTime'),
  keys: {
    ...EVIDENCE_KEYS,
    time: names('firstActivityDateTime createdDateTime'),
    signature: names('title'),
    tactic: names('category'),
    class: names('threatFamilyName'),
  },
  reshapes: ['evidence', 'category'],
  async reshaper(layout) {
    const book = new AddressBook();
    await forEachRecord(layout, (record) => book.learn(readEvidence(record)));
    return (record) => ({ ...record, ...summarise(readEvidence(record), record.category, book) });
  },
};
