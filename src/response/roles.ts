// What a device means to the running process. In doubt it is taken for a controller: the cost of that is a phone call.
import type { Analysis } from '../analysis/analyse';
import { memoizeByMatrix } from '../analysis/context';
import { PRIVATE } from '../analysis/devices/directory';
import { getDeviceClass, getPurdueLevel, type DeviceClass } from '../catalog/device-classes';
import { isControlProtocol, INDUSTRIAL_PROTOCOLS } from '../catalog/industrial';
import { compileWordPattern } from '../catalog/vocabulary';
import { normaliseWords } from '../model/format';
import { getOrCreate } from '../table/groups';

export type DeviceRole = DeviceClass | 'safety' | 'possibleController' | 'unknown';

/** A type for each role, in words from which the same role is read again. */
export const ROLE_TYPES: Partial<Record<DeviceRole, string>> = {
  safety: 'safety system',
  controller: 'controller',
  possibleController: 'possible controller',
  supervisory: 'operator’s station or other supervisory device',
  gateway: 'gateway',
  office: 'computer or other IT equipment',
};

const SAFETY = compileWordPattern('safety|sis|esd|fire and gas|burner management|(?:protection|protective) relay');
const CONTROL_PORTS = new Set(INDUSTRIAL_PROTOCOLS.flatMap(({ ports, general }) => (general ? [] : ports)));
const HIGHEST_CONTROL_LEVEL = 1;

export const isControllerRole = (role: DeviceRole): boolean =>
  role === 'controller' || role === 'safety' || role === 'possibleController';

/** Cutting such a device off, or locking its users out, blinds the operators or stops the process. */
export const touchesProcess = (role: DeviceRole): boolean => role === 'supervisory' || isControllerRole(role);

export class DeviceRoles {
  private readonly roleByDevice = new Map<number, DeviceRole>();
  /** 1 for each device that alerts show being spoken to as a controller. A scan shows nothing of its target. */
  private readonly getsControlTraffic: Uint8Array;
  private listedControllers?: number[];

  constructor(private readonly analysis: Analysis) {
    const { bursts, classifications, directory } = analysis;
    const isControl = classifications.map(
      (threat) =>
        (threat.control !== undefined || threat.kind === 'physical-effect' || isControlProtocol(threat)) &&
        threat.tactic !== 'discovery' &&
        threat.tactic !== 'reconnaissance',
    );
    this.getsControlTraffic = new Uint8Array(directory.count);
    for (const burst of analysis.baseline.firstBursts)
      if (burst < bursts.count && isControl[bursts.threat[burst]]) this.getsControlTraffic[bursts.target[burst]] = 1;
  }

  get(device: number): DeviceRole {
    const { directory } = this.analysis;
    if (directory.places[device] > PRIVATE || directory.isAccount(device)) return 'unknown';
    return getOrCreate(this.roleByDevice, device, () => this.inferRole(device));
  }

  /** Quick for any number of devices, since only the inventory's and those spoken to as controllers are looked at. */
  isKnownController(device: number): boolean {
    const mayBe = device < this.analysis.directory.listed.length || this.getsControlTraffic[device] === 1;
    return mayBe && isControllerRole(this.get(device));
  }

  listControllers(): number[] {
    this.listedControllers ??= [...this.analysis.directory.listed.keys()].filter((device) =>
      this.isKnownController(device),
    );
    return this.listedControllers;
  }

  private inferRole(device: number): DeviceRole {
    const { directory, matrix } = this.analysis;
    const facts = directory.facts(device);
    // A name such as `plc01` is all that is known of a device without a type.
    const type = facts.type ?? directory.label(device).replace(/\d+/g, ' ');
    const listedAs = getDeviceClass(facts);
    if (SAFETY.test(normaliseWords(`${type} ${facts.zone ?? ''}`))) return 'safety';
    if (listedAs === 'controller') return type === ROLE_TYPES.possibleController ? 'possibleController' : listedAs;
    if (listedAs === 'supervisory') return 'supervisory';
    const showsSigns =
      (getPurdueLevel(facts) ?? Infinity) <= HIGHEST_CONTROL_LEVEL ||
      facts.ports?.some((port) => CONTROL_PORTS.has(port)) ||
      matrix.conflicts.get(device)?.code === 'usedAsController';
    if (showsSigns) return 'possibleController';
    if (listedAs) return listedAs;
    const namedAs = getDeviceClass({ type });
    if (namedAs === 'controller' || this.getsControlTraffic[device]) return 'possibleController';
    return namedAs === 'supervisory' ? namedAs : 'unknown';
  }
}

export const getDeviceRoles = memoizeByMatrix((analysis: Analysis) => new DeviceRoles(analysis));
