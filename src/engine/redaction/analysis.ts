// An analysis with the same numbers, and none of the site's words. Nothing here is spread from the original: whoever
// adds a field to it must decide here whether that holds text from the alerts, the inventory or the analyst.
import type { Analysis } from '../../analysis/analyse';
import type { RecalledMemory } from '../../analysis/baseline/recalled-memory';
import { DeviceDirectory } from '../../analysis/devices/directory';
import { EntityIndex } from '../../analysis/entities';
import type { Reason } from '../../analysis/explain/reason';
import type { Step } from '../../analysis/link/step';
import type { ThreatMatrix } from '../../analysis/matrix';
import type { Chain } from '../../analysis/rank';
import { extractCves } from '../../catalog/cves';
import { getPurdueLevel } from '../../catalog/device-classes';
import { parsePlatform } from '../../catalog/platforms';
import type { Entity } from '../../model/entity';
import type { DeviceFacts } from '../../model/inventory';
import { formatCount } from '../../model/format';
import { coversName } from '../../response/indicators';
import { getDeviceRoles, ROLE_TYPES } from '../../response/roles';
import { NONE } from '../../table/columns';
import { getOrCreate } from '../../table/groups';
import type { Pseudonyms } from './pseudonyms';

export function redactAnalysis(original: Analysis, pseudonyms: Pseudonyms): Analysis {
  const directory = new RedactedDirectory(original, pseudonyms);
  return {
    directory,
    entities: new RedactedEntities(original, pseudonyms),
    threats: original.threats.map((_, threat) => ({ name: pseudonyms.nameThreat(threat), attack: [], classes: [] })),
    matrix: redactMatrix(original.matrix, directory),
    marks: new Map(
      Array.from(original.marks, ([burst, marks]) => [
        burst,
        marks.flatMap((mark) => redactMark(mark, burst, original, pseudonyms) ?? []),
      ]),
    ),
    chains: original.chains.map(redactChain),
    past: original.past && redactPast(original.past, pseudonyms),
    rules: [],
    // These give only numbers, and the catalogue's own words.
    bursts: original.bursts,
    classifications: original.classifications,
    actors: original.actors,
    baseline: original.baseline,
    byActor: original.byActor,
    byTarget: original.byTarget,
    weights: original.weights,
    priors: original.priors,
    lowered: original.lowered,
    greyReasons: original.greyReasons,
    nearbyAnchors: original.nearbyAnchors,
    greyReasonsAlone: original.greyReasonsAlone,
  };
}

function redactPast(
  { bursts, stepsFrom, days, oftenDismissed, isAccepted }: RecalledMemory,
  pseudonyms: Pseudonyms,
): RecalledMemory {
  const dismissed = Array.from(
    oftenDismissed,
    ([threat, sites]) => [threat, sites.map((site) => pseudonyms.nameSite(site))] as const,
  );
  return { bursts, stepsFrom, days, oftenDismissed: new Map(dismissed), isAccepted };
}

/** An inventory's cells are free text, so each is replaced by the catalogue's reading of it. */
function redactFacts(original: Analysis, pseudonyms: Pseudonyms, device: number): DeviceFacts {
  const facts = original.directory.facts(device);
  return {
    type: ROLE_TYPES[getDeviceRoles(original).get(device)],
    os: parsePlatform(facts.os),
    zone: pseudonyms.nameZone(device),
    level: getPurdueLevel(facts),
    criticality: facts.criticality,
    ports: facts.ports,
    portsIncomplete: facts.portsIncomplete,
    cves: facts.cves?.flatMap(extractCves),
    shared: facts.shared,
  };
}

class RedactedDirectory extends DeviceDirectory {
  readonly #original: Analysis;
  readonly #pseudonyms: Pseudonyms;

  constructor(original: Analysis, pseudonyms: Pseudonyms) {
    const { listed, sites, places } = original.directory;
    const siteNames = new Map(sites.map((site) => [site, pseudonyms.nameSite(site)]));
    super(
      listed.map(({ site }, device) => ({
        ...redactFacts(original, pseudonyms, device),
        site: siteNames.get(site) ?? '',
        names: [pseudonyms.nameDevice(device)],
        addresses: [],
      })),
      [...siteNames.values()],
    );
    this.places = places;
    this.#original = original;
    this.#pseudonyms = pseudonyms;
  }

  override get count(): number {
    return this.#original.directory.count;
  }

  override isAccount(device: number): boolean {
    return this.#original.directory.isAccount(device);
  }

  override name(device: number): string {
    return this.label(device);
  }

  override label(device: number): string {
    return this.#pseudonyms.nameDevice(device);
  }

  override site(device: number): string {
    const { directory } = this.#original;
    return this.sites[directory.sites.indexOf(directory.site(device))] ?? '';
  }

  override facts(device: number): DeviceFacts {
    return this.listed[device] ?? redactFacts(this.#original, this.#pseudonyms, device);
  }
}

class RedactedEntities extends EntityIndex {
  readonly #original: EntityIndex;
  readonly #pseudonyms: Pseudonyms;

  constructor({ entities, bursts }: Analysis, pseudonyms: Pseudonyms) {
    super({ files: [], bursts, burstByAlert: new Int32Array() });
    this.#original = entities;
    this.#pseudonyms = pseudonyms;
  }

  override getEntity(id: number): Entity {
    const entity = this.#original.getEntity(id);
    return { type: entity.type, value: this.#pseudonyms.nameEntity(entity) };
  }

  override listInBurst(burst: number): number[] {
    return this.#original.listInBurst(burst);
  }

  override isAccount(id: number): boolean {
    return this.#original.isAccount(id);
  }

  override measureSpread(...args: Parameters<EntityIndex['measureSpread']>) {
    return this.#original.measureSpread(...args);
  }
}

function redactMatrix(matrix: ThreatMatrix, directory: DeviceDirectory): ThreatMatrix {
  const columns = matrix.columns.map(({ name, devices, class: deviceClass, platform, outside }) => {
    const profile = { devices, class: deviceClass, platform, outside };
    // A pool's name is our own.
    if (!devices.length) return { ...profile, name, facts: {} };
    const others = devices.length > 1 ? ` and ${formatCount(devices.length - 1, 'device')} like it` : '';
    return { ...profile, name: directory.name(devices[0]) + others, facts: directory.facts(devices[0]) };
  });
  const measured = Array.from(matrix.measured, ([threat, { features, means, normals }]) => {
    const row = {
      features: features.map((_, i) => `feature ${i + 1}`),
      means,
      normals: normals.map((normal) => ({ means: normal.means })),
    };
    return [threat, row] as const;
  });
  return {
    columns,
    measured: new Map(measured),
    given: new Map(Array.from(matrix.given, ([cell, { level }]) => [cell, { threat: '', device: '', level }])),
    columnByDevice: matrix.columnByDevice,
    grades: matrix.grades,
    normalised: matrix.normalised,
    neutralGrade: matrix.neutralGrade,
    distances: matrix.distances,
    levels: matrix.levels,
    futile: matrix.futile,
    conflicts: matrix.conflicts,
  };
}

/** Only a match of an indicator is kept, under the name that the matching end or entity now has. */
function redactMark(mark: Reason, burst: number, original: Analysis, pseudonyms: Pseudonyms): Reason | undefined {
  if (mark.code !== 'indicator') return undefined;
  const { bursts, directory, entities } = original;
  const ends = [bursts.source[burst], bursts.target[burst]].filter((end) => end !== NONE);
  const end = ends.find((device) => coversName(mark.value, directory.label(device)));
  const named = entities.listInBurst(burst).map((id) => entities.getEntity(id));
  const entity = named.find(({ value }) => coversName(mark.value, value));
  let value = 'withheld';
  if (end !== undefined) value = pseudonyms.nameDevice(end);
  else if (entity) value = pseudonyms.nameEntity(entity);
  return { code: 'indicator', list: 'withheld', value };
}

/** A chain's only text is the name of whoever confirmed a recovered step. */
function redactChain(chain: Chain): Chain {
  if (!chain.steps.some(({ recovery }) => recovery?.confirmedBy)) return chain;
  const copies = new Map<Step, Step>();
  const copy = (step: Step): Step =>
    step.recovery?.confirmedBy
      ? getOrCreate(copies, step, () => ({ ...step, recovery: step.recovery && { ...step.recovery, confirmedBy: '' } }))
      : step;
  const links = chain.links.map((link) => ({ ...link, from: copy(link.from), to: copy(link.to) }));
  return { ...chain, steps: chain.steps.map(copy), links };
}
