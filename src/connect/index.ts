import type { FeedKind } from '../model/feed';
import { followCluster } from './cluster';
import { followEvents } from './events';
import { followCommand, followFolder } from './files';
import { followUrl } from './polled';
import type { Transport } from './transport';

export const TRANSPORTS: Record<Exclude<FeedKind, 'sample'>, Transport> = {
  url: followUrl,
  events: followEvents,
  folder: followFolder,
  command: followCommand,
  cluster: followCluster,
};
