// Microsoft's alerts list their evidence, and seldom say who did what to whom. Sentinel, Defender and Graph share this.
import { getAddressScope, toCanonicalAddress } from '../../model/address';
import { ENTITY_TYPES, type EntityType } from '../../model/entity';
import type { SlotKeys } from '../alerts/format';
import { toKeys, parseJson, type RecordFields } from '../fields';

/** A machine or an address in an alert. */
export interface EvidenceParty {
  /** A machine's name, or an address. */
  id: string;
  side?: 'source' | 'target';
  /** The addresses of a machine. */
  addresses?: string[];
}

export interface MicrosoftEvidence extends Record<EntityType, string[]> {
  hosts: EvidenceParty[];
  addresses: EvidenceParty[];
  /** Pairs of a directory's id and the account's name. Some alerts give only the id. */
  accountIds: [id: string, name: string][];
  ports: { source?: unknown; target?: unknown };
}

export const createEmptyEvidence = (): MicrosoftEvidence => ({
  hosts: [],
  addresses: [],
  accountIds: [],
  ports: {},
  account: [],
  mailbox: [],
  file: [],
  hash: [],
  domain: [],
  url: [],
});

/** The fields that `summariseEvidence` gives. */
export const EVIDENCE_KEYS: SlotKeys = {
  source: toKeys('from'),
  target: toKeys('to'),
  sourceName: [],
  targetName: [],
  host: [],
  hostName: [],
  sourcePort: toKeys('from_port'),
  port: toKeys('to_port'),
  ...Object.fromEntries(ENTITY_TYPES.map((type) => [type, toKeys(`named_${type}`)])),
};

/** A cell that holds JSON as text, or already as a value. */
export const parseEmbeddedJson = (cell: unknown): unknown => (typeof cell === 'string' ? parseJson(cell) : cell);

export const toNonEmptyString = (value: unknown): string | undefined =>
  typeof value === 'string' && value ? value : undefined;

export const collectStrings = (...values: unknown[]): string[] =>
  values.flat().flatMap((value) => toNonEmptyString(value) ?? []);

/** The side that an entity's roles or direction put it on. */
export function parseSide(...roles: unknown[]): EvidenceParty['side'] {
  const text = collectStrings(...roles).join();
  if (/source|attacker/i.test(text)) return 'source';
  return /destination|attacked|target/i.test(text) ? 'target' : undefined;
}

/** Adds an account under the first of its names, else of its ids. */
export function addAccount(evidence: MicrosoftEvidence, accountNames: unknown[], ids: unknown[]): void {
  const name = collectStrings(...accountNames).at(0);
  evidence.account.push(...collectStrings(name, ...ids).slice(0, 1));
  if (name) for (const id of collectStrings(...ids)) evidence.accountIds.push([id, name]);
}

const toShortName = (name: string): string => toCanonicalAddress(name) ?? name.toLowerCase().split('.')[0];

function isPrivate({ id }: EvidenceParty): boolean {
  const address = toCanonicalAddress(id);
  return address !== undefined && getAddressScope(address) === 'private';
}

/** Learns from a whole file which machine has which address, since one alert gives a name and the next an address. */
export class AddressBook {
  private readonly owners = new Map<string, string | undefined>();
  private readonly accounts = new Map<string, string>();

  learn({ hosts, accountIds }: MicrosoftEvidence): void {
    for (const [id, name] of accountIds) this.accounts.set(id, name);
    for (const { id, addresses = [] } of hosts) {
      for (const address of addresses) {
        const isSole = !this.owners.has(address) || toShortName(this.owners.get(address) ?? '') === toShortName(id);
        this.owners.set(address, isSole ? id : undefined);
      }
    }
  }

  resolveAccount(id: string): string {
    return this.accounts.get(id) ?? id;
  }

  findHostName(address: string): string | undefined {
    return this.owners.get(address);
  }
}

/** Whether the machine called the other party. Its tactic tells, or else that it names a web address. */
function isOutbound({ url, domain }: MicrosoftEvidence, tactics: unknown): boolean {
  const text = JSON.stringify(tactics ?? '');
  if (/lateral.?movement|initial.?access|credential.?access/i.test(text)) return false;
  return /command.?and.?control|exfiltration/i.test(text) || url.length + domain.length > 0;
}

function findEndpoints(
  evidence: MicrosoftEvidence,
  tactics: unknown,
  book: AddressBook,
): (EvidenceParty | undefined)[] {
  const { hosts } = evidence;
  const findOwner = (address: string) => hosts.find((host) => host.addresses?.includes(address))?.id;
  const addresses = evidence.addresses.map((party) => ({ ...party, id: findOwner(party.id) ?? party.id }));
  const parties = [...hosts, ...addresses];
  const listOtherParties = (one?: EvidenceParty): EvidenceParty[] =>
    parties.filter(({ id }) => !one || toShortName(book.findHostName(id) ?? id) !== toShortName(one.id));
  const isAboutPerson = !hosts.length && evidence.account.length + evidence.mailbox.length > 0;

  const source = parties.find(({ side }) => side === 'source');
  const target = listOtherParties(source).find(({ side }) => side === 'target');
  if (source)
    return [source, target ?? listOtherParties(source).find((party) => hosts.includes(party) || !isAboutPerson)];
  if (target) return [listOtherParties(target).at(0), target];
  if (isAboutPerson) return [addresses.at(0), undefined];

  const inside = addresses.filter(isPrivate);
  const outbound = isOutbound(evidence, tactics);
  // With nothing else to go by, two addresses stand in the order of their connection.
  if (!hosts.length && inside.length !== 1) return addresses.slice(0, 2);
  const own = hosts.at(0) ?? inside[0];
  const other = listOtherParties(own).at(0);
  return outbound && other ? [own, other] : [other, own];
}

/** An alert's ends and entities, under the names of `EVIDENCE_KEYS`. The machine that it is about comes first. */
export function summariseEvidence(evidence: MicrosoftEvidence, tactics: unknown, book: AddressBook): RecordFields {
  const [from, to] = findEndpoints(evidence, tactics, book).map(
    (party) => party && (book.findHostName(party.id) ?? party.id),
  );
  const entities = ENTITY_TYPES.map((type): [string, string[]] => [`named_${type}`, evidence[type]]);
  return {
    from,
    to,
    from_port: evidence.ports.source,
    to_port: evidence.ports.target,
    ...Object.fromEntries(entities),
    named_account: evidence.account.map((id) => book.resolveAccount(id)),
  };
}
