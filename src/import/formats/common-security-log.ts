// Sentinel's table of CEF messages: https://learn.microsoft.com/azure/sentinel/cef-name-mapping
import type { AlertFormat } from '../alerts/format';
import { toKeys, type RecordFields } from '../fields';
import { matchAnyFields } from '../shape';
import { parseTimeText } from '../time/parse';
import { cefSyntax, cefFormat } from './cef';
import { addPairs } from './key-values';

/** Gives a row the fields by which CEF's vendors are recognised and read. */
function restoreCef(row: RecordFields): RecordFields {
  const record: RecordFields = {
    syntax: cefSyntax.id,
    vendor: row.DeviceVendor,
    product: row.DeviceProduct,
    eventClass: row.DeviceEventClassID,
    name: row.Activity,
    severity: row.LogSeverity,
  };
  for (const [field, value] of Object.entries(row)) {
    // `Type` is the table's name, and would be taken for the vendor's.
    if (value === '' || value === null || field === 'Type') continue;
    record[field === 'DeviceEventCategory' ? 'cat' : field] = value;
    if (field.endsWith('Label') && typeof value === 'string') record[value] ??= row[field.slice(0, -5)];
  }
  if (typeof row.AdditionalExtensions === 'string') addPairs(record, row.AdditionalExtensions, /(?:^|;)([\w.-]+)=/g);
  // The sender's own time is better only if its zone is known. `TimeGenerated` is in UTC, and seconds later.
  for (const field of ['StartTime', 'ReceiptTime', 'start']) {
    if (!record.DeviceTimeZone && !parseTimeText(String(record[field]))?.zoned) record[field] = undefined;
  }
  return record;
}

export const commonSecurityLogFormat: AlertFormat = {
  ...cefFormat,
  id: 'common-security-log',
  matches: matchAnyFields('DeviceVendor Activity|DeviceEventClassID LogSeverity|TimeGenerated'),
  hidden:
    /^(?:activity|computer|collectorhostname|additionalextensions|sourcesystem|device(?:vendor|product|eventclassid))$/,
  keys: {
    time: toKeys('StartTime ReceiptTime TimeGenerated'),
    zone: toKeys('DeviceTimeZone'),
    source: toKeys('SourceIP SourceMACAddress'),
    sourceName: toKeys('SourceHostName'),
    target: toKeys('DestinationIP DestinationMACAddress'),
    targetName: toKeys('DestinationHostName'),
    host: toKeys('DeviceAddress'),
    hostName: toKeys('DeviceName'),
    sourcePort: toKeys('SourcePort'),
    port: toKeys('DestinationPort'),
    count: toKeys('EventCount'),
    account: toKeys('DestinationUserName SourceUserName'),
    file: toKeys('FileName DestinationProcessName SourceProcessName'),
    url: toKeys('RequestURL'),
  },
  transformFields:
    `DeviceVendor DeviceProduct DeviceEventClassID DeviceEventCategory DeviceTimeZone Activity LogSeverity
    AdditionalExtensions StartTime ReceiptTime Type`.split(/\s+/),
  createTransform: () => restoreCef,
};
