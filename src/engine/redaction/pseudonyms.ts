// Pseudonyms are serial numbers, not computed from the name, so no guess at a name can be checked against one.
import type { Analysis } from '../../analysis/analyse';
import { LISTED, NOWHERE, PRIVATE, PUBLIC } from '../../analysis/devices/directory';
import type { FoldedAlerts } from '../../analysis/fold';
import { NetworkRoutes } from '../../analysis/link/routes';
import { NO_DEVICE } from '../../model/alerts';
import { isBuiltInAccount, type Entity } from '../../model/entity';
import { formatPseudonym } from '../../model/pseudonym';
import { NONE } from '../../table/columns';
import { getOrCreate } from '../../table/groups';
import { compareText } from '../../table/order';

const PLACE_NAMES: Partial<Record<number, string>> = {
  [PRIVATE]: 'private',
  [PUBLIC]: 'outside',
  [NOWHERE]: 'broadcast',
};

/**
 * What a redacted export calls each thing. Numbers go by first appearance, file by file, so they are the same in every
 * format and for every chain, and stay when more alerts are added.
 */
export class Pseudonyms {
  private readonly numbers = new Map<string, Map<string, number>>();
  private readonly devices: (string | undefined)[];
  private readonly routes: NetworkRoutes;

  constructor(
    private readonly analysis: Analysis,
    folded: FoldedAlerts,
    /** The outside addresses and domains that keep their names. */
    private readonly disclosed: ReadonlySet<string>,
  ) {
    const { bursts, directory, past, threats } = analysis;
    this.devices = new Array<undefined>(directory.count);
    this.routes = new NetworkRoutes(analysis);
    // The whole inventory is counted first, so that no number passes to another device when one gets its first alert.
    for (const device of directory.listed.keys()) {
      this.name('asset', directory.name(device));
      this.nameZone(device);
    }
    for (const burst of orderByFirstFile(folded)) {
      this.nameThreat(bursts.threat[burst]);
      if (bursts.source[burst] !== NONE) this.addDevice(bursts.source[burst], true);
      this.addDevice(bursts.target[burst], true);
      this.addEntities(burst);
    }
    // The key comes from another instance, so whatever an export may name must have its number by now.
    if (past) for (let burst = past.stepsFrom; burst < past.bursts.start.length; burst++) this.addEntities(burst);
    for (const threat of threats.keys()) this.nameThreat(threat);
    for (let device = 0; device < directory.count; device++) this.addDevice(device, false);
  }

  nameDevice(device: number): string {
    return this.devices[device] ?? '';
  }

  /** A site without a name stays without one. */
  nameSite(site: string): string {
    return site && this.name('site', site);
  }

  /** The inventory's zone, else the subnet that stands in for one. */
  nameZone(device: number): string | undefined {
    const zone = this.analysis.directory.isDevice(device) ? this.routes.getPosition(device).zone : undefined;
    return zone === undefined ? undefined : this.name('zone', zone);
  }

  /** No word of a signature is kept, since any may be a name. The catalogue's reading of it takes its place. */
  nameThreat(threat: number): string {
    const { name, protocol, cves } = this.analysis.classifications[threat];
    const details = [
      protocol,
      ...cves,
      `signature ${this.assignNumber('signature', this.analysis.threats[threat].name)}`,
    ];
    return `${name} (${details.filter(Boolean).join(', ')})`;
  }

  nameEntity({ type, value }: Entity): string {
    if (type === 'hash' || (type === 'account' && isBuiltInAccount(value))) return value;
    if (type === 'domain') return this.nameDomain(value);
    // The `$` marks a machine's own account.
    return this.name(type, value) + (type === 'account' && value.endsWith('$') ? '$' : '');
  }

  name(kind: string, original: string): string {
    return formatPseudonym(kind, this.assignNumber(kind, original));
  }

  /** For the site to keep, so that it can tell what a recipient is asking about. */
  *listKey(): Generator<[pseudonym: string, original: string]> {
    for (const [kind, numbers] of this.numbers)
      for (const [original, number] of numbers)
        yield [kind === 'signature' ? `signature ${number}` : formatPseudonym(kind, number), original];
  }

  /** What stands before the disclosed part is dropped: malware puts the victim's name there. */
  private nameDomain(domain: string): string {
    const pseudonym = this.name('domain', domain);
    const suffixes = domain.split('.').map((_, i, labels) => labels.slice(i).join('.'));
    return suffixes.find((suffix) => this.disclosed.has(suffix)) ?? pseudonym;
  }

  private assignNumber(kind: string, original: string): number {
    const numbers = getOrCreate(this.numbers, kind, () => new Map());
    return getOrCreate(numbers, original, () => numbers.size + 1);
  }

  private addEntities(burst: number): void {
    const { entities } = this.analysis;
    for (const id of entities.listInBurst(burst)) this.nameEntity(entities.getEntity(id));
  }

  private addDevice(device: number, hasAlerts: boolean): void {
    if (this.devices[device] !== undefined) return;
    this.devices[device] = this.chooseDeviceName(device, hasAlerts);
    this.nameZone(device);
  }

  private chooseDeviceName(device: number, hasAlerts: boolean): string {
    const { directory } = this.analysis;
    const label = directory.label(device);
    if (directory.isAccount(device))
      return this.nameEntity({ type: label.includes('@') ? 'mailbox' : 'account', value: label });
    if (label === NO_DEVICE) return label;
    if (!hasAlerts) return this.name(directory.places[device] === LISTED ? 'asset' : 'other', directory.name(device));
    // An address that is kept takes a number too, so that the others' do not depend on what is disclosed.
    const pseudonym = this.name(PLACE_NAMES[directory.places[device]] ?? 'device', directory.name(device));
    return directory.places[device] === PUBLIC && this.disclosed.has(label.toLowerCase()) ? label : pseudonym;
  }
}

/** The bursts by the first file that has them, then by time, and then by content: never by the order of the rows. */
function orderByFirstFile({ files, burstByAlert, bursts, directory }: FoldedAlerts): number[] {
  const firstFile = new Int32Array(bursts.count);
  for (let file = files.length - 1; file >= 0; file--) {
    const { firstAlert, table } = files[file];
    for (const burst of burstByAlert.subarray(firstAlert, firstAlert + table.count))
      if (burst !== NONE) firstFile[burst] = file;
  }
  const getName = (device: number): string => (device === NONE ? '' : directory.name(device));
  return Array.from(firstFile.keys()).sort(
    (a, b) =>
      firstFile[a] - firstFile[b] ||
      bursts.start[a] - bursts.start[b] ||
      bursts.threat[a] - bursts.threat[b] ||
      compareText(getName(bursts.source[a]), getName(bursts.source[b])) ||
      compareText(getName(bursts.target[a]), getName(bursts.target[b])),
  );
}
