// Defender XDR's AlertEvidence table: one record for each file, process, user or machine of an alert.
// https://learn.microsoft.com/defender-xdr/advanced-hunting-alertevidence-table
import { ENTITY_TYPES } from '../../model/entity';
import { getOrCreate } from '../../table/groups';
import type { AlertFormat } from '../alerts/format';
import { isFields, toKeys, type RecordFields } from '../fields';
import { forEachRecord } from '../layouts/layout';
import {
  addAccount,
  AddressBook,
  parseEmbeddedJson,
  EVIDENCE_KEYS,
  createEmptyEvidence,
  parseSide,
  summariseEvidence,
  collectStrings,
} from './microsoft-evidence';
import type { MicrosoftEvidence } from './microsoft-evidence';
import { readSentinelEntities } from './sentinel-entities';

const unwrap = (record: RecordFields): RecordFields => (isFields(record.properties) ? record.properties : record);
const getAlertKey = (row: RecordFields): string => JSON.stringify([row.AlertId, row.Title]);

export const defenderFormat: AlertFormat = {
  id: 'defender',
  matches: ({ has }) => has('AlertId Title EntityType|ServiceSource'),
  keys: {
    ...EVIDENCE_KEYS,
    time: toKeys('Timestamp TimeGenerated'),
    signature: toKeys('Title'),
    tactic: toKeys('Categories Category'),
    class: [],
  },
  relatesRecords: true,
  transformFields:
    `AlertId Title Category Categories EntityType EvidenceRole EvidenceDirection AdditionalFields DeviceName LocalIP
    RemoteIP RemoteUrl AccountName AccountUpn AccountSid AccountObjectId FileName SHA1 SHA256`.split(/\s+/),

  // Only some of an alert's records name its machine, so a first pass finds it, and all of them share one step.
  async createTransform(layout) {
    const alerts = new Map<string, MicrosoftEvidence>();
    await forEachRecord(layout, (record) => {
      const row = unwrap(record);
      addRow(getOrCreate(alerts, getAlertKey(row), createEmptyEvidence), row);
    });
    const book = new AddressBook();
    for (const evidence of alerts.values()) book.learn(evidence);
    const summaries = new Map<string, RecordFields>();
    return (record) => {
      const row = unwrap(record);
      const alert = getAlertKey(row);
      const createSummary = () =>
        summariseEvidence(alerts.get(alert) ?? createEmptyEvidence(), row.Categories ?? row.Category, book);
      return { ...row, ...getOrCreate(summaries, alert, createSummary) };
    };
  },
};

function addRow(evidence: MicrosoftEvidence, row: RecordFields): void {
  const side = parseSide(row.EvidenceDirection);
  const extra = readSentinelEntities(parseEmbeddedJson(row.AdditionalFields));
  const local = collectStrings(row.LocalIP);
  const machine = collectStrings(row.DeviceName);
  // On any other row, the direction is that of its own entity, not of the machine that saw it.
  const machineSide = row.EntityType === 'Machine' ? side : undefined;
  const id = machine.at(0) ?? extra.hosts.at(0)?.id;
  const host = id && { id, side: machineSide, addresses: [...local, ...(extra.hosts.at(0)?.addresses ?? [])] };
  if (host && machine.length && row.EvidenceRole === 'Impacted') evidence.hosts.unshift(host);
  else if (host) evidence.hosts.push(host);
  else evidence.hosts.push(...local.map((address) => ({ id: address, addresses: local })));
  evidence.addresses.push(...collectStrings(row.RemoteIP).map((address) => ({ id: address, side })));

  addAccount(evidence, [row.AccountUpn, row.AccountName], [row.AccountObjectId, row.AccountSid]);
  evidence.file.push(...collectStrings(row.FileName));
  evidence.hash.push(...collectStrings(row.SHA1, row.SHA256));
  evidence.url.push(...collectStrings(row.RemoteUrl));
  for (const type of ENTITY_TYPES) evidence[type].push(...extra[type]);
}
