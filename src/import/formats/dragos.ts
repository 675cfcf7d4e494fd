// The Dragos Platform's notifications, as its API and its CEF templates give them.
import type { AlertFormat } from '../alerts/format';
import { listObjects, toKeys, type RecordFields } from '../fields';
import { matchAnyFields } from '../shape';
import { toCefKeys } from './cef';

/** Several assets become a list, as in a cell that names several ends. */
function describeAssets(assets: RecordFields[]): RecordFields | undefined {
  const ends = assets.map(({ attributes }) => {
    const host = listObjects(attributes).at(0);
    return { ip: host?.['host.ip'], mac: host?.['host.mac'], hostname: host?.['host.hostname'] };
  });
  if (ends.length < 2) return ends.at(0);
  return { ip: ends.map(({ ip, mac, hostname }) => [ip, hostname, mac].flat().find(Boolean)).join() };
}

/** An asset has a direction. One that has none is what the notification is about. */
function readAssets(record: RecordFields): RecordFields {
  const assets = listObjects(record.assets);
  const has = ({ directionalities }: RecordFields, direction: string): boolean =>
    [directionalities].flat().includes(direction);
  // Both ends of a conversation may have both directions.
  const actor = assets.find((asset) => has(asset, 'source'));
  const isTarget = (asset: RecordFields): boolean => asset !== actor && has(asset, 'destination');
  return {
    src_asset: describeAssets(assets.filter((asset) => has(asset, 'source') && !isTarget(asset))),
    dst_asset: describeAssets(assets.filter(isTarget)),
    asset: describeAssets(assets.filter((asset) => !has(asset, 'source'))),
  };
}

const dragosDialect = {
  id: 'dragos',
  keys: {
    time: toKeys('occurredAt createdAt'),
    signature: toKeys('summary'),
    source: [...toKeys('src_asset_ip'), ...toCefKeys('src'), ...toKeys('src_asset_mac')],
    sourceName: toKeys('src_asset_hostname'),
    target: [...toKeys('dst_asset_ip'), ...toCefKeys('dst'), ...toKeys('dst_asset_mac')],
    targetName: toKeys('dst_asset_hostname'),
    // Without a destination, it happened on the source.
    host: [...toKeys('asset_ip asset_mac src_asset_ip'), ...toCefKeys('src'), ...toKeys('src_asset_mac')],
    hostName: toKeys('asset_hostname'),
    severity: toKeys('severity'),
    technique: toKeys('attack_technique threatInfo.technique'),
    tactic: toKeys('attack_tactic threatInfo.tactic'),
  },
  scale: '1-5',
  hostIsSensor: false,
} satisfies Partial<AlertFormat>;

export const dragosFormat: AlertFormat = {
  ...dragosDialect,
  matches: matchAnyFields('detectorId occurredAt summary'),
  computeFields: readAssets,
};

export const dragosCefFormat: AlertFormat = {
  ...dragosDialect,
  matches: ({ isFrom }) => isFrom('vendor', /^dragos/i),
  // These hold labels such as `Asset 35`.
  reusedKeys: toCefKeys('sproc dproc'),
};
