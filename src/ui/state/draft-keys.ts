// A draft's key says which field of what it was typed into. Cases store these keys, so none may change.
import { NOTICE_QUESTIONS, NOTICE_TIMES } from '../../model/nis2';

/** `id` is a step's (behind a `c` if its chain is meant), a rule's or its step's, or a device's or a twin's name. */
export interface DraftOwner {
  type: 'step' | 'rule' | 'device' | 'twin';
  id: string;
}

export const DEVICE_FIELDS = {
  name: 'Name',
  site: 'Site',
  addresses: 'Addresses',
  type: 'Type, such as PLC or HMI',
  os: 'Operating system',
  zone: 'Zone',
  level: 'Purdue level',
  criticality: 'Criticality',
  ports: 'Open ports',
  cves: 'CVEs',
  shared: 'Many machines use this address',
};
export type DeviceField = keyof typeof DEVICE_FIELDS;

/** Each is followed by the name of a twin's tag. */
export const TAG_FIELDS = { low: 'Lowest', high: 'Highest', device: 'Controller of' };
export type TagField = keyof typeof TAG_FIELDS;

/** The name of a device that is being added. */
export const NEW_DEVICE = '';

export const getItemDraftKey = (field: string, nodeId: string): string => `${field} c${nodeId}`;
export const getStepNoteKey = (nodeId: string): string => `note ${nodeId}`;
/** Without a part, the key of the rule's note. */
export const getRuleDraftKey = (id: string, part?: string): string => `rule ${id}${part ? ` ${part}` : ''}`;
export const getDeviceDraftKey = (name: string, field: DeviceField): string => `device ${field} ${name}`;
export const getTwinDraftKey = (twin: string, offeredRule: object, field: 'name' | 'text'): string =>
  `twin ${field} ${JSON.stringify([twin, offeredRule])}`;
export const getTagDraftKey = (twin: string, tag: string, field: TagField): string =>
  `twin ${field} ${JSON.stringify([twin, tag])}`;

export const listDeviceDraftKeys = (name: string): string[] =>
  (Object.keys(DEVICE_FIELDS) as DeviceField[]).map((field) => getDeviceDraftKey(name, field));

const getLabel = (labels: Record<string, string>, field: string): string =>
  Object.hasOwn(labels, field) ? labels[field] : field;

/** The twin's name, and the tag's if the draft is about one. */
function parseTwinKey(json: string): { twin: string; tag?: string } {
  try {
    const [twin, subject] = JSON.parse(json) as unknown[];
    return { twin: String(twin), tag: typeof subject === 'string' ? subject : undefined };
  } catch {
    return { twin: '' };
  }
}

/** Takes any text, since a case file may come from anywhere. */
export function parseDraftKey(key: string): { owner: DraftOwner; label: string } {
  const [first, second = '', ...words] = key.split(' ');
  const rest = words.join(' ');
  if (first === 'rule') return { owner: { type: 'rule', id: second }, label: rest.replace(/^\d+\. /, '') || 'Note' };
  if (first === 'device') return { owner: { type: 'device', id: rest }, label: getLabel(DEVICE_FIELDS, second) };
  if (first === 'twin') {
    const { twin, tag } = parseTwinKey(rest);
    const label = getLabel({ name: 'Name', text: 'Rule', ...TAG_FIELDS }, second);
    return { owner: { type: 'twin', id: twin }, label: tag === undefined ? label : `${label} ${tag}` };
  }
  return {
    owner: { type: 'step', id: second },
    label: getLabel({ note: 'Note', ...NOTICE_QUESTIONS, ...NOTICE_TIMES }, first),
  };
}
