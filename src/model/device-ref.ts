/** A device by all that is known to identify it, so that it is still found when an inventory comes or goes. */
export interface DeviceRef {
  site: string;
  /** The first is the name to show. */
  ids: string[];
}
