import type { Period } from './time';

export const CRITICALITIES = ['low', 'medium', 'high', 'critical'] as const;
export type Criticality = (typeof CRITICALITIES)[number];

/** What an inventory may know about a device. A missing fact is never evidence against an alert. */
export interface DeviceFacts {
  type?: string;
  os?: string;
  zone?: string;
  /** Purdue level: 0 is the process, 3.5 the DMZ, 4 and 5 the office. */
  level?: number;
  criticality?: Criticality;
  ports?: number[];
  /** `ports` lists only those that a scan found or tried, so any other is unknown, not closed. */
  portsIncomplete?: boolean;
  cves?: string[];
  /** Many machines use this address, as behind NAT or in a VPN pool. */
  shared?: boolean;
}

/** An address that belonged to a device only for a time. */
export interface Lease extends Period {
  address: string;
}

/** One row of an inventory, or several merged into one device. */
export interface Device extends DeviceFacts {
  site: string;
  /** The first is the name that the product shows. */
  names: string[];
  addresses: string[];
  leases?: Lease[];
}

/** Facts for every address in a range. */
export interface Subnet extends DeviceFacts {
  site: string;
  network: string;
}

export interface Inventory {
  devices: Device[];
  subnets: Subnet[];
}

export const getDeviceName = (device: Device): string =>
  device.names[0] ?? device.addresses[0] ?? device.leases?.[0].address ?? '';
