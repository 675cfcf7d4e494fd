// Finding a host or an account in a case, and what it does there.
import type { DeviceDirectory } from '../../analysis/devices/directory';
import type { FoldedAlerts } from '../../analysis/fold';
import { toHostKey } from '../../memory/ends';
import { getEntity, ENTITY_TYPES } from '../../model/entity';
import type { Asset } from '../../model/memory';
import { findIndexes, NONE } from '../../table/columns';
import { getOrCreate, groupBy, memoize } from '../../table/groups';
import { distinct } from '../../table/sets';
import type { FeedbackInputs } from './inputs';

const ACCOUNT = ENTITY_TYPES.indexOf('account');

const indexUnlistedHosts = memoize((directory: DeviceDirectory) =>
  groupBy(
    findIndexes(directory.count, (device) => device >= directory.listed.length && directory.isDevice(device)),
    (device) => toHostKey(directory.label(device)),
  ),
);

/** Another case may spell a host's name otherwise. */
export function findAssetHosts({ matcher, folded: { directory } }: FeedbackInputs, { site, ids }: Asset): number[] {
  const exact = matcher.findDevices({ site, ids }).filter((device) => !directory.isAccount(device));
  if (exact.length) return exact;
  return ids
    .flatMap((id) => indexUnlistedHosts(directory).get(toHostKey(id)) ?? [])
    .filter((device) => !site || [site, ''].includes(directory.site(device)));
}

/** The bursts that name each account, with repeats. One pass serves every account, since verdicts come one after another. */
export const indexAccounts = memoize(({ files, burstByAlert }: FoldedAlerts) => {
  const byName = new Map<string, number[]>();
  const getAccountBursts = (name: string) => getOrCreate(byName, name, () => []);
  for (const { table, firstAlert } of files) {
    const { entities } = table;
    if (!entities) continue;
    const byEntity = new Array<number[] | undefined>(entities.count);
    for (let row = 0, mention = 0; row < entities.mentionEnd.length; row++) {
      for (; mention < entities.mentionEnd[row]; mention++) {
        const entity = entities.mentions[mention];
        const burst = burstByAlert[firstAlert + row];
        if (entities.type[entity] !== ACCOUNT || burst === NONE) continue;
        (byEntity[entity] ??= getAccountBursts(getEntity(entities, entity).value)).push(burst);
      }
    }
  }
  return new Map(Array.from(byName, ([name, bursts]) => [name, new Uint32Array(bursts)]));
});

/** The bursts in which a host acts or an account is named, in no order and with repeats. */
export function* visitAssetBursts(inputs: FeedbackInputs, asset: Asset): Generator<number> {
  const { directory, byActor, byTarget } = inputs.analysis;
  if (asset.type === 'host') {
    for (const host of findAssetHosts(inputs, asset)) yield* byActor.find(host);
    return;
  }
  const [name] = asset.ids;
  yield* indexAccounts(inputs.folded).get(name) ?? [];
  for (const end of directory.findUnlisted(name, '').filter((found) => directory.isAccount(found))) {
    yield* byActor.find(end);
    yield* byTarget.find(end);
  }
}

/** In order of their start. */
export const listAssetBursts = (inputs: FeedbackInputs, asset: Asset): number[] =>
  distinct(visitAssetBursts(inputs, asset)).sort((a, b) => a - b);

/** A key that is the same for one asset, whichever of its names an entry uses. */
export function identifyAsset(inputs: FeedbackInputs, asset: Asset): string {
  const host = asset.type === 'host' ? findAssetHosts(inputs, asset).at(0) : undefined;
  return host === undefined ? [asset.type, asset.site, asset.ids[0]].join('\0') : String(host);
}
