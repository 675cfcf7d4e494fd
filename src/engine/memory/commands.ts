// The analyst's word on what the site's memory holds, as journal entries.
import { toDay } from '../../memory/sightings';
import type { Asset } from '../../model/memory';
import type { DeviceRef, Entry } from '../../model/triage';
import { listed, quoted } from '../../model/words';
import { distinct } from '../../table/sets';
import type { Picture } from '../picture';
import { Unchanged } from '../unchanged';

export type MemoryCommand = { type: 'forget'; device: DeviceRef; threat?: string } | { type: 'clear'; assets: Asset[] };

type Described = Pick<Entry, 'action' | 'summary'>;

export function describeMemoryCommand(picture: Picture, command: MemoryCommand): Described {
  return command.type === 'clear' ? clear(picture, command.assets) : forget(picture, command.device, command.threat);
}

function clear({ lessons }: Picture, wanted: Asset[]): Described {
  const isSame = (a: Asset, b: Asset): boolean => a.type === b.type && a.site === b.site && a.ids[0] === b.ids[0];
  const assets = lessons.compromised
    .map(({ asset }) => asset)
    .filter((asset) => wanted.some((other) => isSame(asset, other)));
  if (!assets.length) throw new Unchanged('It is not marked as compromised.');
  return { action: { type: 'clear', assets }, summary: `Cleared ${listed(assets.map(({ ids }) => ids[0]))}` };
}

function forget({ matcher, folded, derived }: Picture, { site, ids }: DeviceRef, threat?: string): Described {
  const aliases = matcher.devicesOf({ site, ids }).flatMap((device) => matcher.refOf(device).ids);
  const until = Math.max(toDay(folded.bursts.period.end), derived.folded.value.memory?.days.at(-1)?.day ?? 0);
  return {
    action: { type: 'forget', device: { site, ids: distinct([...ids, ...aliases]) }, threat, until },
    summary:
      threat === undefined
        ? `Forgot what is normal on ${ids[0]}`
        : `Forgot that ${quoted(threat)} is normal on ${ids[0]}`,
  };
}
