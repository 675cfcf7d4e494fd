// Defender XDR's AlertEvidence table: one record for each file, process, user or machine of an alert.
// https://learn.microsoft.com/defender-xdr/advanced-hunting-alertevidence-table
import { ENTITY_TYPES } from '../../model/entity';
import { entryOf } from '../../table/groups';
import type { AlertFormat } from '../alerts/format';
import { isFields, names, type Fields } from '../fields';
import { forEachRecord } from '../layouts/layout';
import { addAccount, AddressBook, embedded, EVIDENCE_KEYS, noEvidence, sideOf, summarise, textsOf } from './evidence';
import type { Evidence } from './evidence';
import { readEntities } from './sentinel-entities';

const unwrap = (record: Fields): Fields => (isFields(record.properties) ? record.properties : record);
const alertOf = (row: Fields): string => JSON.stringify([row.AlertId, row.Title]);

export const defender: AlertFormat = {
  id: 'defender',
  matches: ({ has }) => has('AlertId Title EntityType|ServiceSource'),
  keys: {
    ...EVIDENCE_KEYS,
    time: names('Timestamp TimeGenerated'),
    signature: names('Title'),
    tactic: names('Categories Category'),
    class: [],
  },
  reshapes:
    `AlertId Title Category Categories EntityType EvidenceRole EvidenceDirection AdditionalFields DeviceName LocalIP
    RemoteIP RemoteUrl AccountName AccountUpn AccountSid AccountObjectId FileName SHA1 SHA256`.split(/\s+/),

  // Only some of an alert's records name its machine, so a first pass finds it, and all of them share one step.
  async reshaper(layout) {
    const alerts = new Map<string, Evidence>();
    await forEachRecord(layout, (record) => {
      const row = unwrap(record);
      addRow(entryOf(alerts, alertOf(row), noEvidence), row);
    });
    const book = new AddressBook();
    for (const evidence of alerts.values()) book.learn(evidence);
    const summaries = new Map<string, Fields>();
    return (record) => {
      const row = unwrap(record);
      const alert = alertOf(row);
      const summary = () => summarise(alerts.get(alert) ?? noEvidence(), row.Categories ?? row.Category, book);
      return { ...row, ...entryOf(summaries, alert, summary) };
    };
  },
};

function addRow(evidence: Evidence, row: Fields): void {
  const side = sideOf(row.EvidenceDirection);
  const extra = readEntities(embedded(row.AdditionalFields));
  const [local, machine] = [textsOf(row.LocalIP), textsOf(row.DeviceName)];
  // On any other row, the direction is that of its own entity, not of the machine that saw it.
  const machineSide = row.EntityType === 'Machine' ? side : undefined;
  const id = machine.at(0) ?? extra.hosts.at(0)?.id;
  const host = id && { id, side: machineSide, addresses: [...local, ...(extra.hosts.at(0)?.addresses ?? [])] };
  if (host && machine.length && row.EvidenceRole === 'Impacted') evidence.hosts.unshift(host);
  else if (host) evidence.hosts.push(host);
  else evidence.hosts.push(...local.map((address) => ({ id: address, addresses: local })));
  evidence.addresses.push(...textsOf(row.RemoteIP).map((address) => ({ id: address, side })));

  addAccount(evidence, [row.AccountUpn, row.AccountName], [row.AccountObjectId, row.AccountSid]);
  evidence.file.push(...textsOf(row.FileName));
  evidence.hash.push(...textsOf(row.SHA1, row.SHA256));
  evidence.url.push(...textsOf(row.RemoteUrl));
  for (const type of ENTITY_TYPES) evidence[type].push(...extra[type]);
}
