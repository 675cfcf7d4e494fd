// Sentinel's table of CEF messages: https://learn.microsoft.com/azure/sentinel/cef-name-mapping
import type { AlertFormat } from '../alerts/format';
import { names, type Fields } from '../fields';
import { showing } from '../shape';
import { readSpelling } from '../time/spellings';
import { cef, cefAlerts } from './cef';
import { addPairs } from './key-values';

/** Gives a row the fields by which CEF's vendors are recognised and read. */
function restoreCef(row: Fields): Fields {
  const record: Fields = {
    syntax: cef.id,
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
    if (!record.DeviceTimeZone && !readSpelling(String(record[field]))?.zoned) record[field] = undefined;
  }
  return record;
}

export const commonSecurityLog: AlertFormat = {
  ...cefAlerts,
  id: 'common-security-log',
  matches: showing('DeviceVendor Activity|DeviceEventClassID LogSeverity|TimeGenerated'),
  hidden:
    /^(?:activity|computer|collectorhostname|additionalextensions|sourcesystem|device(?:vendor|product|eventclassid))$/,
  keys: {
    time: names('StartTime ReceiptTime TimeGenerated'),
    zone: names('DeviceTimeZone'),
    source: names('SourceIP SourceMACAddress'),
    sourceName: names('SourceHostName'),
    target: names('DestinationIP DestinationMACAddress'),
    targetName: names('DestinationHostName'),
    host: names('DeviceAddress'),
    hostName: names('DeviceName'),
    sourcePort: names('SourcePort'),
    port: names('DestinationPort'),
    count: names('EventCount'),
    account: names('DestinationUserName SourceUserName'),
    file: names('FileName DestinationProcessName SourceProcessName'),
    url: names('RequestURL'),
  },
  reshapes: `DeviceVendor DeviceProduct DeviceEventClassID DeviceEventCategory DeviceTimeZone Activity LogSeverity
    AdditionalExtensions StartTime ReceiptTime Type`.split(/\s+/),
  reshaper: () => restoreCef,
};
