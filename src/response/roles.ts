// What a device means to the running process. In doubt it is taken for a controller: the cost of that is a phone call.
import type { Analysis } from '../analysis/analyse';
import { PRIVATE } from '../analysis/devices/directory';
import { classOf, levelOfDevice, type DeviceClass } from '../catalog/device-classes';
import { isControlProtocol, PROTOCOLS } from '../catalog/industrial';
import { anyOf } from '../catalog/vocabulary';
import { plainWords } from '../model/words';
import { entryOf, oncePer } from '../table/groups';

export type Role = DeviceClass | 'safety' | 'possibleController' | 'unknown';

/** A type for each role, in words from which the same role is read again. */
export const ROLE_TYPES: Partial<Record<Role, string>> = {
  safety: 'safety system',
  controller: 'controller',
  possibleController: 'possible controller',
  supervisory: 'operator or engineering station',
  gateway: 'gateway',
  office: 'computer',
};

const SAFETY = anyOf('safety|sis|esd|fire and gas|burner management|(?:protection|protective) relay');
const CONTROL_PORTS = new Set(PROTOCOLS.flatMap(({ ports, general }) => (general ? [] : ports)));
const HIGHEST_CONTROL_LEVEL = 1;

export const isControllerRole = (role: Role): boolean =>
  role === 'controller' || role === 'safety' || role === 'possibleController';

/** Cutting such a device off, or locking its users out, blinds the operators or stops the process. */
export const touchesProcess = (role: Role): boolean => role === 'supervisory' || isControllerRole(role);

export class Roles {
  private readonly known = new Map<number, Role>();
  /** 1 for each device that alerts show being spoken to as a controller. A scan shows nothing of its target. */
  private readonly addressed: Uint8Array;
  private listedControllers?: number[];

  constructor(private readonly analysis: Analysis) {
    const { bursts, classifications, directory } = analysis;
    const isControl = classifications.map(
      (threat) =>
        (threat.control !== undefined || threat.kind === 'physical-effect' || isControlProtocol(threat)) &&
        threat.tactic !== 'discovery' &&
        threat.tactic !== 'reconnaissance',
    );
    this.addressed = new Uint8Array(directory.count);
    for (let burst = 0; burst < bursts.count; burst++)
      if (isControl[bursts.threat[burst]]) this.addressed[bursts.target[burst]] = 1;
  }

  get(device: number): Role {
    const { directory } = this.analysis;
    if (directory.places[device] > PRIVATE || directory.isAccount(device)) return 'unknown';
    return entryOf(this.known, device, () => this.judge(device));
  }

  /** Quick for any number of devices, since only the inventory's and those spoken to as controllers are looked at. */
  isKnownController(device: number): boolean {
    const mayBe = device < this.analysis.directory.listed.length || this.addressed[device] === 1;
    return mayBe && isControllerRole(this.get(device));
  }

  listControllers(): number[] {
    this.listedControllers ??= [...this.analysis.directory.listed.keys()].filter((device) =>
      this.isKnownController(device),
    );
    return this.listedControllers;
  }

  private judge(device: number): Role {
    const { directory, matrix } = this.analysis;
    const facts = directory.facts(device);
    // A name such as `plc01` is all that is known of a device without a type.
    const type = facts.type ?? directory.label(device).replace(/\d+/g, ' ');
    const listedAs = classOf(facts);
    if (SAFETY.test(plainWords(`${type} ${facts.zone ?? ''}`))) return 'safety';
    if (listedAs === 'controller') return type === ROLE_TYPES.possibleController ? 'possibleController' : listedAs;
    if (listedAs === 'supervisory') return 'supervisory';
    const showsSigns =
      (levelOfDevice(facts) ?? Infinity) <= HIGHEST_CONTROL_LEVEL ||
      facts.ports?.some((port) => CONTROL_PORTS.has(port)) ||
      matrix.conflicts.get(device)?.code === 'usedAsController';
    if (showsSigns) return 'possibleController';
    if (listedAs) return listedAs;
    const namedAs = classOf({ type });
    if (namedAs === 'controller' || this.addressed[device]) return 'possibleController';
    return namedAs === 'supervisory' ? namedAs : 'unknown';
  }
}

export const findRoles = oncePer((analysis: Analysis) => new Roles(analysis));
