// The entities of a Sentinel alert: https://learn.microsoft.com/azure/sentinel/entities-reference
import { isFields, type RecordFields } from '../fields';
import {
  addAccount,
  createEmptyEvidence,
  parseSide,
  toNonEmptyString,
  collectStrings,
  type MicrosoftEvidence,
} from './microsoft-evidence';

export function getEntityHostName(entity: unknown): string | undefined {
  if (!isFields(entity)) return undefined;
  const name = toNonEmptyString(entity.HostName);
  const domain = toNonEmptyString(entity.DnsDomain);
  return name && domain && !name.includes('.')
    ? `${name}.${domain}`
    : (name ?? toNonEmptyString(entity.FQDN) ?? toNonEmptyString(entity.NetBiosName));
}

/** Every entity, however deep: one is written out where it is first used, and is a `$ref` after that. */
function collectEntities(list: unknown): RecordFields[] {
  const nodes = [list].filter(isFields);
  for (const node of nodes) for (const child of Object.values(node)) if (isFields(child)) nodes.push(child);
  return nodes.filter((node) => node.Type !== undefined || node.$id !== undefined);
}

export function readSentinelEntities(list: unknown): MicrosoftEvidence {
  const evidence = createEmptyEvidence();
  const entities = collectEntities(list);
  const byId = new Map(entities.map((entity) => [entity.$id, entity]));
  const resolveAddress = (value: unknown): unknown =>
    isFields(value) ? (value.$ref ? byId.get(value.$ref) : value)?.Address : value;
  const listAddresses = (...values: unknown[]): string[] => collectStrings(values.flat().map(resolveAddress));

  for (const entity of entities) {
    const side = parseSide(entity.Roles, entity.Role);
    switch (toNonEmptyString(entity.Type)?.toLowerCase().replace('-', '')) {
      case 'host': {
        const addresses = listAddresses(entity.LastIpAddress, entity.LastExternalIpAddress, entity.IpInterfaces);
        evidence.hosts.push(...collectStrings(getEntityHostName(entity)).map((id) => ({ id, side, addresses })));
        break;
      }
      case 'ip':
        evidence.addresses.push(...collectStrings(entity.Address).map((id) => ({ id, side })));
        break;
      case 'networkconnection':
        for (const id of listAddresses(entity.SourceAddress)) evidence.addresses.push({ id, side: 'source' });
        for (const id of listAddresses(entity.DestinationAddress)) evidence.addresses.push({ id, side: 'target' });
        evidence.ports = { source: entity.SourcePort, target: entity.DestinationPort };
        break;
      case 'account':
        // `Name` may be a display name, so the sign-in name goes first.
        addAccount(
          evidence,
          [entity.UserPrincipalName, entity.AccountName, entity.Name],
          [entity.AadUserId, entity.Sid],
        );
        break;
      case 'mailbox':
        evidence.mailbox.unshift(...collectStrings(entity.MailboxPrimaryAddress));
        break;
      case 'mailmessage':
        evidence.mailbox.push(...collectStrings(entity.Recipient, entity.Sender, entity.P1Sender));
        evidence.url.push(...collectStrings(entity.Urls));
        evidence.addresses.push(...collectStrings(entity.SenderIP).map((id) => ({ id })));
        break;
      case 'file':
        evidence.file.push(...collectStrings(entity.Name));
        break;
      case 'filehash':
        evidence.hash.push(...collectStrings(entity.Value));
        break;
      case 'dns':
        evidence.domain.push(...collectStrings(entity.DomainName));
        break;
      case 'url':
        evidence.url.push(...collectStrings(entity.Url));
    }
  }
  return evidence;
}
