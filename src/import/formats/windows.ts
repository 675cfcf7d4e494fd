// Tools that run Sigma rules over Windows event logs, and the fields that those events have.
import type { AlertFormat, SlotKeys } from '../alerts/format';
import { names, under, type Fields } from '../fields';
import { showing } from '../shape';
import { splitLabelled } from './key-values';

/** The data of a Security or Sysmon event, below any of these paths. */
export const windowsKeys = (paths: string) =>
  ({
    source: under(paths, 'IpAddress SourceIp SourceAddress'),
    target: under(paths, 'DestinationIp DestAddress'),
    sourcePort: under(paths, 'IpPort SourcePort'),
    port: under(paths, 'DestinationPort DestPort'),
    account: under(paths, 'TargetUserName User SubjectUserName'),
    file: under(paths, 'Image NewProcessName ParentImage SourceImage TargetImage ImageLoaded TargetFilename'),
    hash: under(paths, 'Hashes'),
    domain: under(paths, 'QueryName'),
  }) satisfies SlotKeys;

/** Turns cells that list `Key: value` pairs into objects, as they are in the tool's JSON. */
function expand(record: Fields, fields: string[], separator: RegExp): Fields {
  const expanded = { ...record };
  for (const field of fields)
    if (typeof record[field] === 'string') expanded[field] = splitLabelled(record[field], separator);
  return expanded;
}

const CHAINSAW_LISTS = ['Event Data'];
const chainsawData = windowsKeys('Event_Data document.data.Event.EventData .');

// https://github.com/WithSecureLabs/chainsaw
export const chainsaw: AlertFormat = {
  id: 'chainsaw',
  matches: showing('timestamp detections Event_ID|Record_ID', 'timestamp name document.kind'),
  keys: {
    ...chainsawData,
    signature: names('detections name'),
    hostName: names('Computer document.data.Event.System.Computer'),
    severity: names('level'),
    count: [],
    class: names('tags'),
  },
  reshapes: CHAINSAW_LISTS,
  reshaper: () => (record) => expand(record, CHAINSAW_LISTS, /\r?\n/),
};

const HAYABUSA_LISTS = ['Details', 'ExtraFieldInfo', 'AllFieldInfo'];
const hayabusaData = windowsKeys(HAYABUSA_LISTS.join(' '));

// https://github.com/Yamato-Security/hayabusa/wiki/Timeline-Output
export const hayabusa: AlertFormat = {
  id: 'hayabusa',
  matches: showing('Timestamp RuleTitle Computer Channel'),
  keys: {
    ...hayabusaData,
    signature: names('RuleTitle'),
    source: [...under('Details', 'SrcIP'), ...hayabusaData.source],
    target: [...under('Details', 'TgtIP'), ...hayabusaData.target],
    sourcePort: [...under('Details', 'SrcPort'), ...hayabusaData.sourcePort],
    port: [...under('Details', 'TgtPort'), ...hayabusaData.port],
    severity: names('Level'),
    technique: names('MitreTags'),
    account: [...under('Details', 'TgtUser SrcUser'), ...hayabusaData.account],
    file: [...under('Details', 'Proc SrcProc TgtProc Path'), ...hayabusaData.file],
  },
  reshapes: HAYABUSA_LISTS,
  reshaper: () => (record) => expand(record, HAYABUSA_LISTS, / ¦ |\r?\n/),
};
