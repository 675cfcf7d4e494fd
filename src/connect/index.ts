import type { FeedKind } from '../model/feed';
import { fromCluster } from './cluster';
import type { Transport } from './delivery';
import { fromEvents } from './events';
import { fromCommand, fromFolder } from './files';
import { fromUrl } from './polled';

export const TRANSPORTS: Record<Exclude<FeedKind, 'sample'>, Transport> = {
  url: fromUrl,
  events: fromEvents,
  folder: fromFolder,
  command: fromCommand,
  cluster: fromCluster,
};
