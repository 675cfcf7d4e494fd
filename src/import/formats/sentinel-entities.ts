// The entities of a Sentinel alert: https://learn.microsoft.com/azure/sentinel/entities-reference
import { isFields, type Fields } from '../fields';
import { addAccount, noEvidence, sideOf, textOf, textsOf, type Evidence } from './evidence';

export function hostNameOf(entity: unknown): string | undefined {
  if (!isFields(entity)) return undefined;
  const [name, domain] = [textOf(entity.HostName), textOf(entity.DnsDomain)];
  return name && domain && !name.includes('.')
    ? `${name}.${domain}`
    : (name ?? textOf(entity.FQDN) ?? textOf(entity.NetBiosName));
}

/** Every entity, however deep: one is written out where it is first used, and is a `$ref` after that. */
function allEntities(list: unknown): Fields[] {
  const nodes = [list].filter(isFields);
  for (const node of nodes) for (const child of Object.values(node)) if (isFields(child)) nodes.push(child);
  return nodes.filter((node) => node.Type !== undefined || node.$id !== undefined);
}

export function readEntities(list: unknown): Evidence {
  const evidence = noEvidence();
  const entities = allEntities(list);
  const byId = new Map(entities.map((entity) => [entity.$id, entity]));
  const addressOf = (value: unknown): unknown =>
    isFields(value) ? (value.$ref ? byId.get(value.$ref) : value)?.Address : value;
  const addressesIn = (...values: unknown[]): string[] => textsOf(values.flat().map(addressOf));

  for (const entity of entities) {
    const side = sideOf(entity.Roles, entity.Role);
    switch (textOf(entity.Type)?.toLowerCase().replace('-', '')) {
      case 'host': {
        const addresses = addressesIn(entity.LastIpAddress, entity.LastExternalIpAddress, entity.IpInterfaces);
        evidence.hosts.push(...textsOf(hostNameOf(entity)).map((id) => ({ id, side, addresses })));
        break;
      }
      case 'ip':
        evidence.addresses.push(...textsOf(entity.Address).map((id) => ({ id, side })));
        break;
      case 'networkconnection':
        for (const id of addressesIn(entity.SourceAddress)) evidence.addresses.push({ id, side: 'source' });
        for (const id of addressesIn(entity.DestinationAddress)) evidence.addresses.push({ id, side: 'target' });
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
        evidence.mailbox.unshift(...textsOf(entity.MailboxPrimaryAddress));
        break;
      case 'mailmessage':
        evidence.mailbox.push(...textsOf(entity.Recipient, entity.Sender, entity.P1Sender));
        evidence.url.push(...textsOf(entity.Urls));
        evidence.addresses.push(...textsOf(entity.SenderIP).map((id) => ({ id })));
        break;
      case 'file':
        evidence.file.push(...textsOf(entity.Name));
        break;
      case 'filehash':
        evidence.hash.push(...textsOf(entity.Value));
        break;
      case 'dns':
        evidence.domain.push(...textsOf(entity.DomainName));
        break;
      case 'url':
        evidence.url.push(...textsOf(entity.Url));
    }
  }
  return evidence;
}
