import { toThreatKey } from '../analysis/fold';
import type { Signature } from '../model/alerts';
import { mergeDismissedBy, type SiteMemory, type RememberedEnd, type RememberedSeries } from '../model/memory';
import { lowerBound, NONE, resizeColumns } from '../table/columns';
import { getOrCreate } from '../table/groups';
import { distinct } from '../table/sets';
import { TupleIndex } from '../table/tuple-index';
import { toEndKey } from './ends';
import type { EntityColumn } from './series-entities';

/** Room for the threats of one site, so that a site and a threat make one number. */
const SITE_STRIDE = 2 ** 20;
/** The first day of a series that has no burst yet. Any real day is earlier. */
const NO_FIRST_DAY = 2 ** 31 - 1;

/** Adds to a memory's lists. What it already holds keeps its number. */
export class MemoryBuilder {
  private readonly sites: string[];
  private readonly threats: Signature[];
  private readonly ends: RememberedEnd[];
  private readonly entities: string[];
  private series: RememberedSeries;
  private readonly threatIds: Map<string, number>;
  private readonly endIds: Map<string, number>;
  private readonly entityIds: Map<string, number>;
  /** The series that it began with are sorted, and so need no index. */
  private readonly sortedCount: number;
  private readonly addedSeries: TupleIndex;

  /** Room for `expectedSeries` more costs no memory until it is used, whereas growing leaves copies behind. */
  constructor({ sites, threats, ends, entities, series }: SiteMemory, expectedSeries = 0) {
    this.sortedCount = series.site.length;
    this.sites = [...sites];
    this.threats = [...threats];
    this.ends = [...ends];
    this.entities = [...entities];
    // Resizing also copies the columns, so the given memory is not changed.
    this.series = resizeColumns(series, this.sortedCount + expectedSeries + 1);
    this.addedSeries = new TupleIndex(expectedSeries);
    this.threatIds = new Map(threats.map(({ name }, id) => [toThreatKey(name), id]));
    this.endIds = new Map(ends.map((end, id) => [toEndKey(end), id]));
    this.entityIds = new Map(entities.map((entity, id) => [entity, id]));
  }

  addThreat(threat: Signature): number {
    const id = getOrCreate(this.threatIds, toThreatKey(threat.name), () => this.threats.push(threat) - 1);
    const known = this.threats[id];
    this.threats[id] = {
      name: known.name < threat.name ? known.name : threat.name,
      attack: distinct([...known.attack, ...threat.attack]).sort(),
      classes: distinct([...known.classes, ...threat.classes]).sort(),
    };
    return id;
  }

  addEnd(end: RememberedEnd): number {
    return getOrCreate(this.endIds, toEndKey(end), () => this.ends.push(end) - 1);
  }

  addSeries(siteName: string, threat: number, source: number, target: number): number {
    if (!this.sites.includes(siteName)) this.sites.push(siteName);
    const site = this.sites.indexOf(siteName);
    const sorted = this.findSortedSeries(site, threat, source, target);
    if (sorted !== NONE) return sorted;
    const count = this.countSeries();
    const id = this.sortedCount + this.addedSeries.add(site * SITE_STRIDE + threat, source, target);
    if (id < count) return id;
    if (id === this.series.site.length) this.series = resizeColumns(this.series, 2 * id);
    this.series.site[id] = site;
    this.series.threat[id] = threat;
    this.series.source[id] = source;
    this.series.target[id] = target;
    this.series.account[id] = NONE;
    this.series.file[id] = NONE;
    this.series.firstDay[id] = NO_FIRST_DAY;
    return id;
  }

  /** Keeps the earliest day and the highest severity of a series. */
  recordBurst(series: number, day: number, severity: number): void {
    this.series.firstDay[series] = Math.min(this.series.firstDay[series], day);
    this.series.severity[series] = Math.max(this.series.severity[series], severity);
  }

  recordPeak(series: number, alerts: number): void {
    this.series.peak[series] = Math.max(this.series.peak[series], alerts);
  }

  /** Keeps the first in order. */
  recordEntity(series: number, column: EntityColumn, entity: string): void {
    const known = this.series[column][series];
    if (known === NONE || entity < this.entities[known])
      this.series[column][series] = getOrCreate(this.entityIds, entity, () => this.entities.push(entity) - 1);
  }

  recordDismissal(series: number, by: number): void {
    this.series.dismissedBy[series] = mergeDismissedBy(this.series.dismissedBy[series], by);
  }

  clearDismissals(series: number): void {
    this.series.dismissedBy[series] = 0;
  }

  forgetUntil(series: number, day: number): void {
    this.series.forgottenUntil[series] = Math.max(this.series.forgottenUntil[series], day);
  }

  finish(): Pick<SiteMemory, 'sites' | 'threats' | 'ends' | 'entities' | 'series'> {
    const { sites, threats, ends, entities } = this;
    return { sites, threats, ends, entities, series: resizeColumns(this.series, this.countSeries()) };
  }

  private countSeries(): number {
    return this.sortedCount + this.addedSeries.size;
  }

  private findSortedSeries(site: number, threat: number, source: number, target: number): number {
    const { series, sortedCount } = this;
    const compare = (id: number): number =>
      series.site[id] - site || series.threat[id] - threat || series.source[id] - source || series.target[id] - target;
    const id = lowerBound(sortedCount, compare, 0);
    return id < sortedCount && compare(id) === 0 ? id : NONE;
  }
}
