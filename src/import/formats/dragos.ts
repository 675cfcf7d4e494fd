// The Dragos Platform's notifications, as its API and its CEF templates give them.
import type { AlertFormat } from '../alerts/format';
import { listObjects, toKeys, type RecordFields } from '../fields';
import { matchAnyFields } from '../shape';
import { toCefKeys } from './cef';

/** An asset has a direction. One that has none is what the notification is about. */
function readAssets(record: RecordFields): RecordFields {
  const assets = listObjects(record.assets);
  function describe(isWanted: (directions: unknown[]) => boolean): RecordFields {
    const asset = assets.find(({ directionalities }) => isWanted([directionalities].flat()));
    const attributes = listObjects(asset?.attributes).at(0);
    return { ip: attributes?.['host.ip'], mac: attributes?.['host.mac'], hostname: attributes?.['host.hostname'] };
  }
  return {
    src_asset: describe((directions) => directions.includes('source')),
    dst_asset: describe((directions) => directions.includes('destination')),
    asset: describe((directions) => !directions.includes('source')),
  };
}

const dragosDialect = {
  id: 'dragos',
  keys: {
    time: toKeys('occurredAt createdAt'),
    signature: toKeys('summary'),
    source: [...toKeys('src_asset_ip'), ...toCefKeys('src'), ...toKeys('src_asset_mac')],
    sourceName: toKeys('src_asset_hostname'),
    target: toKeys('dst_asset_ip dst DestinationIP dst_asset_mac'),
    targetName: toKeys('dst_asset_hostname'),
    // Without a destination, it happened on the source.
    host: [...toKeys('asset_ip src_asset_ip'), ...toCefKeys('src')],
    hostName: [],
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
  matches: ({ hasValue }) => hasValue('vendor', /^dragos/i),
  // These hold labels such as `Asset 35`.
  reusedKeys: toCefKeys('sproc dproc'),
};
