import type { SeededRandom } from './seeded-random';

export interface SiteDevice {
  name: string;
  address: string;
  role: SiteRole;
  type: string;
  os: string;
  level: number;
  zone: string;
  ports: string;
}

const WINDOWS = '445;3389';
const LINUX = '22;443';
const ROLES = {
  desk: ['Workstation', 'Windows 11', 4, WINDOWS],
  server: ['Server', 'Windows Server 2022', 4, WINDOWS],
  linux: ['Server', 'Debian 12', 4, LINUX],
  portal: ['VPN gateway', 'Linux', 3.5, LINUX],
  jump: ['Jump host', 'Windows Server 2019', 3.5, WINDOWS],
  station: ['Engineering workstation', 'Windows 10', 3, WINDOWS],
  scada: ['SCADA server', 'Windows Server 2019', 3, WINDOWS],
  hmi: ['HMI', 'Windows 10', 2, WINDOWS],
  gadget: ['IoT gateway', 'Linux', 2, '22;23;443'],
  plc: ['PLC', 'firmware', 1, '102;502;20000'],
} satisfies Record<string, [type: string, os: string, level: number, ports: string]>;
export type SiteRole = keyof typeof ROLES;

/** The addresses above are left for machines that the inventory lacks. */
const SUBNET_SIZE = 199;

export class Site {
  readonly devices: SiteDevice[] = [];
  private readonly zones: string[] = [];

  constructor(
    private readonly rng: SeededRandom,
    readonly hasPlant: boolean,
    isLarge = false,
    private readonly network = rng.integer(1, 99),
  ) {
    const size = isLarge ? rng.logUniform(20, 150) : rng.logUniform(1, 12);
    const hasDmz = rng.chance(0.8);
    this.add('desk', 'office', Math.round(4 * size));
    this.add('server', rng.pick(['office', 'servers']), rng.integer(2, 5));
    this.add('linux', rng.pick(['office', 'servers']), rng.integer(2, 5));
    this.add('portal', 'dmz', rng.integer(1, 3));
    if (!hasPlant) return;
    if (hasDmz) this.add('jump', 'dmz', rng.integer(1, 2));
    this.add('station', 'operations', rng.integer(1, 4));
    this.add('scada', 'operations', rng.integer(1, 3));
    for (let cell = rng.integer(1, 1 + size / 2); cell > 0; cell--) {
      this.add('hmi', `cell-${cell}`, rng.integer(1, 2));
      this.add('gadget', `cell-${cell}`, rng.integer(1, 4));
      this.add('plc', `cell-${cell}`, rng.integer(2, 6));
    }
  }

  listDevices(...roles: SiteRole[]): SiteDevice[] {
    return this.devices.filter(({ role }) => roles.includes(role));
  }

  pickDevice(...roles: SiteRole[]): SiteDevice {
    return this.rng.pick(this.listDevices(...roles));
  }

  get hosts(): SiteDevice[] {
    return this.devices.filter(({ role }) => role !== 'plc');
  }

  /** An address on the internet. */
  pickExternalAddress(): string {
    return `${this.rng.pick(['192.0.2', '198.51.100', '203.0.113'])}.${this.rng.integer(1, 254)}`;
  }

  /** A machine on the site's network that the inventory does not know. */
  pickUnlistedAddress(): string {
    return `10.${this.network}.${this.rng.pick([1, 250])}.${this.rng.integer(200, 250)}`;
  }

  private add(role: SiteRole, zone: string, count: number): void {
    const [type, os, level, ports] = ROLES[role];
    if (!this.zones.includes(zone)) this.zones.push(zone);
    for (let i = 0; i < count; i++) {
      const number = this.devices.length + 1;
      const network = this.network + Math.floor(this.devices.length / SUBNET_SIZE);
      const address = `10.${network}.${this.zones.indexOf(zone) + 1}.${1 + (this.devices.length % SUBNET_SIZE)}`;
      this.devices.push({ name: `${role}-${number}`, address, role, type, os, level, zone, ports });
    }
  }
}

export const isWindows = ({ os }: SiteDevice): boolean => os.startsWith('Windows');
