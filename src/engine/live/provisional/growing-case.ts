// Stages 1 to 3 for new alerts alone, on top of one analysis of the whole case.
import { indexMarks, type PreparedAnalysis } from '../../../analysis/analyse';
import { BurstIndex } from '../../../analysis/burst-index';
import { SUPPLIED_WEIGHT } from '../../../analysis/constants';
import { findActors, type AnalysisContext } from '../../../analysis/context';
import { EntityIndex } from '../../../analysis/entities';
import { BURST_FEATURES, computeBurstFeatures } from '../../../analysis/evidence/burst';
import { computeWeightedSum, createFeatureVector } from '../../../analysis/evidence/features';
import { foldCaseAlerts, toThreatKey, type FoldedAlerts } from '../../../analysis/fold';
import { createReasonChooser } from '../../../analysis/grey';
import type { AnalysisTools } from '../../../analysis/input';
import { UNUSUAL_PRIOR } from '../../../analysis/link/candidates';
import type { Classification } from '../../../catalog/classification';
import { LIMITS } from '../../../model/limits';
import { noCheckpoint } from '../../../model/task';
import type { CaseContents } from '../../case';
import {
  collectCorrections,
  createMatcher,
  listStepMatches,
  type DerivedState,
  type ProvisionalUpdate,
} from '../../derive';
import { GrowingGroups } from './groups';
import { GrowingBaseline } from './growing-baseline';
import { GrowingBursts, type BurstChanges } from './growing-bursts';
import { extendMatrix } from './matrix';
import type { NewRows } from './new-rows';
import { relinkChains } from './relink';

const MAX_ROOM = 200_000;

/** How many alerts may be added provisionally. That bounds the drift, however fast they come. */
export const countRoom = ({ burstByAlert: { length } }: FoldedAlerts): number =>
  Math.min(MAX_ROOM, Math.ceil(length / 2), LIMITS.alerts - length);

export class GrowingCase {
  room: number;
  private readonly bursts: GrowingBursts;
  private readonly baseline: GrowingBaseline;
  private readonly groups: Record<'actor' | 'target' | 'threat' | 'alert', GrowingGroups>;
  private burstByAlert?: Int32Array;

  constructor(settled: DerivedState) {
    const { folded } = settled.folded.value;
    const { context } = settled.prepared.value;
    const { bursts, directory, threats } = folded;
    this.room = countRoom(folded);
    this.bursts = new GrowingBursts(settled.prepared.value, this.room);
    this.baseline = new GrowingBaseline(context.baseline, this.room);
    this.groups = {
      actor: new GrowingGroups(context.byActor.keys, directory.count),
      target: new GrowingGroups(bursts.target, directory.count),
      threat: new GrowingGroups(bursts.threat, threats.length),
      alert: new GrowingGroups(folded.burstByAlert, bursts.count),
    };
  }

  /** Nothing if the new rows repeat each other. */
  async add(
    previous: DerivedState,
    rows: NewRows,
    { document, sources }: CaseContents,
    tools: AnalysisTools,
  ): Promise<ProvisionalUpdate | undefined> {
    const before = previous.folded.value;
    const prepared = previous.prepared.value;
    const inputs = { alerts: rows.tails, inventories: [], edits: [], matrixDevices: [] };
    const news = await foldCaseAlerts(inputs, tools, noCheckpoint, { ...before.folded, threats: prepared.threats });
    if (news.files.some(({ repeats }) => repeats) || news.threats.length > LIMITS.signatures) return undefined;
    const corrections = collectCorrections(previous.entries);
    const added = news.threats.slice(prepared.threats.length);
    const known = prepared.context.classifications;
    const classified = await tools.classify(added, ({ name }) => corrections.get(toThreatKey(name)));
    // What has been worked out for the threats and the devices stays good while they are the same objects.
    const isSame = !added.length && news.directory.count === before.folded.directory.count;
    const classifications = isSame ? known : [...known, ...classified];

    this.room -= rows.count;
    const changes = this.bursts.add(news.bursts, findActors(news.bursts, news.directory, classifications));
    const folded = this.fold(before.folded, rows, news, changes);
    const anchors = before.anchors.extend(folded, sources, listStepMatches(document.journal));
    const matcher = createMatcher(folded, anchors);
    const wasUnusual = new Set(prepared.unlinked.unusual.map(changes.renumber));
    const findSeeds = ({ priors }: AnalysisContext): number[] =>
      changes.touched.flatMap(({ burst, hasNewStart }) =>
        hasNewStart || (priors[burst] >= UNUSUAL_PRIOR && !wasUnusual.has(burst)) ? burst : [],
      );
    return {
      folded: { ...before, folded, anchors, matcher, settled: before.settled ?? before.folded },
      prepare: (given) => this.prepare(prepared, folded, classifications, indexMarks(given), changes),
      link: (context, unlinked) =>
        relinkChains(context, unlinked, previous.analysed.value, changes, findSeeds(context)),
    };
  }

  private fold(before: FoldedAlerts, rows: NewRows, news: FoldedAlerts, changes: BurstChanges): FoldedAlerts {
    const { bursts } = this.bursts.createView(false);
    const { past } = before;
    const { threats, identifyMore } = news;
    const directory = news.directory.count > before.directory.count ? news.directory : before.directory;
    const files = rows.files.map(({ file }) => file);
    const own = { bursts, files, burstByAlert: this.mapAlerts(before, rows, news, changes) };
    this.groups.target.update(bursts.target, directory.count, changes.firstMoved);
    this.groups.threat.update(bursts.threat, threats.length, changes.firstMoved);
    return {
      ...before,
      ...own,
      directory,
      identifyMore,
      threats,
      entities: new EntityIndex(own, before.entities),
      past: past && {
        ...past,
        bursts: this.bursts.createView(true).bursts,
        stepsFrom: changes.renumber(past.stepsFrom),
      },
    };
  }

  /** The burst of each alert. Like the bursts' columns, it is only copied if something in it moves. */
  private mapAlerts(before: FoldedAlerts, rows: NewRows, news: FoldedAlerts, changes: BurstChanges): Int32Array {
    const { touched, renumber, firstMoved } = changes;
    const old = before.burstByAlert;
    const total = old.length + rows.count;
    const grown = rows.files.find(({ file, before }) => file.table.count !== before?.table.count);
    const firstNew = grown ? grown.file.firstAlert + (grown.before?.table.count ?? 0) : old.length;
    let unchanged = firstMoved < before.bursts.count ? 0 : firstNew;
    while (unchanged < firstNew && old[unchanged] < firstMoved) unchanged++;
    if (!this.burstByAlert || unchanged < old.length) {
      this.burstByAlert = new Int32Array(total + this.room);
      this.burstByAlert.set(old.subarray(0, unchanged));
    }
    const burstByAlert = this.burstByAlert.subarray(0, total);
    let next = 0;
    for (const { file, before } of rows.files) {
      for (let row = Math.max(0, unchanged - file.firstAlert); row < file.table.count; row++) {
        burstByAlert[file.firstAlert + row] =
          before && row < before.table.count
            ? renumber(old[before.firstAlert + row])
            : touched[news.burstByAlert[next++]].burst;
      }
    }
    this.groups.alert.update(burstByAlert, before.bursts.count + news.bursts.count, unchanged);
    return burstByAlert;
  }

  /** Only the bursts that the news has touched are weighed again. */
  private prepare(
    before: PreparedAnalysis,
    { bursts: own, past, directory, entities, threats }: FoldedAlerts,
    classifications: Classification[],
    marks: AnalysisContext['marks'],
    changes: BurstChanges,
  ): PreparedAnalysis {
    const { weights, matrix } = before.context;
    const { bursts, actors, priors, greyReasons } = this.bursts.createView(past !== undefined);
    const counted = { bursts, past, directory, actors, classifications };
    const context: AnalysisContext = {
      ...counted,
      entities,
      baseline: this.baseline.add(counted, changes),
      byActor: new BurstIndex(own, actors.subarray(0, own.count), directory.count),
      byTarget: new BurstIndex(own, own.target, directory.count),
      matrix: extendMatrix(matrix, threats.length, directory),
      weights,
      marks,
      priors,
    };
    this.groups.actor.update(context.byActor.keys, directory.count, changes.firstMoved);

    const touched = changes.touched.map(({ burst }) => burst);
    const x = createFeatureVector(BURST_FEATURES);
    const chooseReason = createReasonChooser(context);
    for (const burst of touched) {
      priors[burst] = computeWeightedSum(weights.burst, computeBurstFeatures(context, burst, x));
      if (marks.has(burst)) priors[burst] += SUPPLIED_WEIGHT;
      greyReasons[burst] = chooseReason(burst, -Infinity);
    }
    const unusual = Uint32Array.from(new Set([...before.unlinked.unusual.map(changes.renumber), ...touched]))
      .filter((burst) => priors[burst] >= UNUSUAL_PRIOR)
      .sort();
    return { context, unlinked: { unusual, greyReasons: greyReasons.subarray(0, own.count) }, threats, bursts: own };
  }
}
