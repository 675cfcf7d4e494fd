// Tools that run Sigma rules over Windows event logs, and the fields that those events have.
import type { AlertFormat, SlotKeys } from '../alerts/format';
import { toKeys, toNestedKeys, type RecordFields } from '../fields';
import { matchAnyFields } from '../shape';
import { splitLabelled } from './key-values';

/** The data of a Security or Sysmon event, below any of these paths. */
export const buildWindowsKeys = (paths: string) =>
  ({
    source: toNestedKeys(paths, 'IpAddress SourceIp SourceAddress'),
    target: toNestedKeys(paths, 'DestinationIp DestAddress'),
    sourcePort: toNestedKeys(paths, 'IpPort SourcePort'),
    port: toNestedKeys(paths, 'DestinationPort DestPort'),
    account: toNestedKeys(paths, 'TargetUserName User SubjectUserName'),
    file: toNestedKeys(paths, 'Image NewProcessName ParentImage SourceImage TargetImage ImageLoaded TargetFilename'),
    hash: toNestedKeys(paths, 'Hashes'),
    domain: toNestedKeys(paths, 'QueryName'),
  }) satisfies SlotKeys;

/** Turns cells that list `Key: value` pairs into objects, as they are in the tool's JSON. */
function expandLists(record: RecordFields, fields: string[], separator: RegExp): RecordFields {
  const expanded = { ...record };
  for (const field of fields)
    if (typeof record[field] === 'string') expanded[field] = splitLabelled(record[field], separator);
  return expanded;
}

const CHAINSAW_LISTS = ['Event Data'];
const chainsawData = buildWindowsKeys('Event_Data document.data.Event.EventData .');

// https://github.com/WithSecureLabs/chainsaw
export const chainsawFormat: AlertFormat = {
  id: 'chainsaw',
  matches: matchAnyFields('timestamp detections Event_ID|Record_ID', 'timestamp name document.kind'),
  keys: {
    ...chainsawData,
    signature: toKeys('detections name'),
    hostName: toKeys('Computer document.data.Event.System.Computer'),
    severity: toKeys('level'),
    count: [],
    class: toKeys('tags'),
  },
  transformFields: CHAINSAW_LISTS,
  createTransform: () => (record) => expandLists(record, CHAINSAW_LISTS, /\r?\n/),
};

const HAYABUSA_LISTS = ['Details', 'ExtraFieldInfo', 'AllFieldInfo'];
const hayabusaData = buildWindowsKeys(HAYABUSA_LISTS.join(' '));

// https://github.com/Yamato-Security/hayabusa/wiki/Timeline-Output
export const hayabusaFormat: AlertFormat = {
  id: 'hayabusa',
  matches: matchAnyFields('Timestamp RuleTitle Computer Channel'),
  keys: {
    ...hayabusaData,
    signature: toKeys('RuleTitle'),
    source: [...toNestedKeys('Details', 'SrcIP'), ...hayabusaData.source],
    target: [...toNestedKeys('Details', 'TgtIP'), ...hayabusaData.target],
    sourcePort: [...toNestedKeys('Details', 'SrcPort'), ...hayabusaData.sourcePort],
    port: [...toNestedKeys('Details', 'TgtPort'), ...hayabusaData.port],
    severity: toKeys('Level'),
    technique: toKeys('MitreTags'),
    account: [...toNestedKeys('Details', 'TgtUser SrcUser'), ...hayabusaData.account],
    file: [...toNestedKeys('Details', 'Proc SrcProc TgtProc Path'), ...hayabusaData.file],
  },
  transformFields: HAYABUSA_LISTS,
  createTransform: () => (record) => expandLists(record, HAYABUSA_LISTS, / ¦ |\r?\n/),
};
