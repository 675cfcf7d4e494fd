// What `greychain --follow` needs to serve a log.
export { DELIVERY_HEADER } from '../../connect/files';
export { isRotatedCopy, readNextLines, type LogFile } from '../../connect/tail';
export type { FeedDelivery } from '../../connect/transport';
