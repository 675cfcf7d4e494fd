// What `greychain --follow` needs to serve a log.
export { DELIVERY_HEADER } from '../../connect/files';
export { isRotatedCopy, readNextPiece, type LogFile } from '../../connect/tail';
export type { Delivery } from '../../connect/transport';
