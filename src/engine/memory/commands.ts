// Forgetting a baseline and clearing a compromised host or account, as journal entries.
import { toDay } from '../../model/time';
import type { Asset } from '../../model/memory';
import type { DeviceRef } from '../../model/device-ref';
import type { JournalEntry } from '../../model/triage';
import { formatList, quoteText } from '../../model/format';
import { distinct } from '../../table/sets';
import type { CaseSnapshot } from '../case-snapshot';
import { UnchangedError } from '../commands/unchanged-error';

export type MemoryCommand = { type: 'forget'; device: DeviceRef; threat?: string } | { type: 'clear'; assets: Asset[] };

type EntryContent = Pick<JournalEntry, 'action' | 'summary'>;

export function describeMemoryCommand(snapshot: CaseSnapshot, command: MemoryCommand): EntryContent {
  return command.type === 'clear'
    ? describeClearCommand(snapshot, command.assets)
    : describeForgetCommand(snapshot, command.device, command.threat);
}

function describeClearCommand({ feedback }: CaseSnapshot, wanted: Asset[]): EntryContent {
  const isSame = (a: Asset, b: Asset): boolean => a.type === b.type && a.site === b.site && a.ids[0] === b.ids[0];
  const assets = feedback.compromised
    .map(({ asset }) => asset)
    .filter((asset) => wanted.some((other) => isSame(asset, other)));
  if (!assets.length) throw new UnchangedError('It is not marked as compromised.');
  return { action: { type: 'clear', assets }, summary: `Cleared ${formatList(assets.map(({ ids }) => ids[0]))}` };
}

function describeForgetCommand(
  { matcher, folded, derived }: CaseSnapshot,
  { site, ids }: DeviceRef,
  threat?: string,
): EntryContent {
  const aliases = matcher.findDevices({ site, ids }).flatMap((device) => matcher.toDeviceRef(device).ids);
  const until = Math.max(toDay(folded.bursts.period.end), derived.folded.value.memory?.days.at(-1)?.day ?? 0);
  return {
    action: { type: 'forget', device: { site, ids: distinct([...ids, ...aliases]) }, threat, until },
    summary:
      threat === undefined
        ? `Forgot what is normal on ${ids[0]}`
        : `Forgot that ${quoteText(threat)} is normal on ${ids[0]}`,
  };
}
