// What `greychain --follow` needs to serve a log.
export type { Delivery } from '../../connect/delivery';
export { DELIVERY_HEADER } from '../../connect/files';
export { isRotated, nextPiece, type Log } from '../../connect/tail';
