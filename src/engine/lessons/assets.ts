// Finding a host or an account in a case, and what it does there.
import type { Directory } from '../../analysis/devices/directory';
import type { Folded } from '../../analysis/fold';
import { hostKey } from '../../memory/forget';
import { entityAt, ENTITY_TYPES } from '../../model/entity';
import type { Asset } from '../../model/memory';
import { indexesWhere, NONE } from '../../table/columns';
import { entryOf, groupBy, oncePer } from '../../table/groups';
import { distinct } from '../../table/sets';
import type { LessonBasis } from './basis';

const ACCOUNT = ENTITY_TYPES.indexOf('account');

const indexUnlistedHosts = oncePer((directory: Directory) =>
  groupBy(
    indexesWhere(directory.count, (device) => device >= directory.listed.length && directory.isDevice(device)),
    (device) => hostKey(directory.label(device)),
  ),
);

/** Another case may spell a host's name otherwise. */
export function findHosts({ matcher, folded: { directory } }: LessonBasis, { site, ids }: Asset): number[] {
  const exact = matcher.devicesOf({ site, ids }).filter((device) => !directory.isAccount(device));
  if (exact.length) return exact;
  return ids
    .flatMap((id) => indexUnlistedHosts(directory).get(hostKey(id)) ?? [])
    .filter((device) => !site || [site, ''].includes(directory.site(device)));
}

/** The bursts that name each account, in order. One pass serves every account, since verdicts come one after another. */
const indexAccounts = oncePer(({ files, burstOf }: Folded) => {
  const byName = new Map<string, Set<number>>();
  for (const { table, firstAlert } of files) {
    const { entities } = table;
    if (!entities) continue;
    const byEntity = new Map<number, Set<number>>();
    for (let row = 0, mention = 0; row < entities.mentionEnd.length; row++) {
      for (; mention < entities.mentionEnd[row]; mention++) {
        const entity = entities.mentions[mention];
        const burst = burstOf[firstAlert + row];
        if (entities.type[entity] !== ACCOUNT || burst === NONE) continue;
        entryOf(byEntity, entity, () => entryOf(byName, entityAt(entities, entity).value, () => new Set())).add(burst);
      }
    }
  }
  return new Map(Array.from(byName, ([name, bursts]) => [name, Uint32Array.from(bursts).sort()]));
});

/** The bursts in which a host acts or an account is named, in order of their start. */
export function listActs(basis: LessonBasis, asset: Asset): number[] {
  const { directory, byActor, byTarget } = basis.analysis;
  const [name] = asset.ids;
  const lists =
    asset.type === 'host'
      ? findHosts(basis, asset).map((host) => byActor.of(host))
      : [
          indexAccounts(basis.folded).get(name) ?? [],
          ...directory
            .findUnlisted(name, '')
            .filter((end) => directory.isAccount(end))
            .flatMap((end) => [byActor.of(end), byTarget.of(end)]),
        ];
  return distinct(lists.flatMap((bursts) => [...bursts])).sort((a, b) => a - b);
}

/** The same for one asset, by whichever of its names an entry has it. */
export function identifyAsset(basis: LessonBasis, asset: Asset): string {
  const host = asset.type === 'host' ? findHosts(basis, asset).at(0) : undefined;
  return host === undefined ? [asset.type, asset.site, asset.ids[0]].join('\0') : String(host);
}
