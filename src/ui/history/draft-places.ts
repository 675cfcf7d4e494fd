// Where in the open case a draft was typed.
import { formatEnds, type ChainNode } from '../../model/chain';
import { formatUtcTime } from '../../model/time';
import { NEW_DEVICE, type DraftOwner } from '../state/draft-keys';
import { queryEngine } from '../state/engine';
import { select, showFile, showItem } from '../state/selection';

interface DraftPlace {
  title: string;
  /** Missing if the place is gone. */
  show?: () => void;
}

const describeNode = (node: ChainNode): string => `${node.threat} ${formatEnds(node)}, ${formatUtcTime(node.start)}`;

async function findStep(id: string): Promise<DraftPlace> {
  const item = await queryEngine('inboxItem', id);
  if (item) return { title: item.title, show: () => showItem(item) };
  const node = await queryEngine('node', id);
  if (node) return { title: describeNode(node), show: () => select({ view: 'Alerts', nodeId: id }) };
  return { title: 'A step that has changed or left the case' };
}

async function findRule(id: string): Promise<DraftPlace> {
  const rule = (await queryEngine('rules')).find((other) => other.id === id);
  if (rule)
    return { title: `The rule for ${rule.text}`, show: () => select({ dialog: { type: 'rule', replaces: id } }) };
  const node = await queryEngine('node', id);
  if (!node) return { title: 'A rule that is no longer in force, or whose step has changed' };
  return { title: `A new rule for ${describeNode(node)}`, show: () => select({ dialog: { type: 'rule', node: id } }) };
}

async function findDevice(name: string): Promise<DraftPlace> {
  if (name === NEW_DEVICE) return { title: 'A new device', show: () => select({ view: 'Devices', device: undefined }) };
  if (!(await queryEngine('device', name))) return { title: `The device ${name}, which is no longer in the case` };
  return { title: `The device ${name}`, show: () => select({ view: 'Devices', device: name }) };
}

async function findTwin(name: string): Promise<DraftPlace> {
  const title = `The twin ${name}`;
  const { sources } = await queryEngine('overview');
  if (sources.some((source) => source.name === name)) return { title, show: () => showFile(name) };
  return { title: `${title}, which is no longer in the case` };
}

const FINDERS = { step: findStep, rule: findRule, device: findDevice, twin: findTwin };

export const findDraftPlace = ({ type, id }: DraftOwner): Promise<DraftPlace> => FINDERS[type](id);
