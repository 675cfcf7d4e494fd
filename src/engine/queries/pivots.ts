// The page of a host, an address, an account, a hash or a domain, and finding such pages by a word.
import { describeDevice } from '../../analysis/explain/victims';
import { isGreyed } from '../../analysis/grey';
import { NO_DEVICE } from '../../model/alerts';
import { getEntity, ENTITY_TYPES, type EntityTable } from '../../model/entity';
import { InputError } from '../../model/errors';
import { formatExactTerm, type Pivot } from '../../model/pivot';
import { noCheckpoint } from '../../model/task';
import { findIndexes, NONE } from '../../table/columns';
import { getOrCreate, groupBy } from '../../table/groups';
import { compareText, findHighest } from '../../table/order';
import type { CaseSnapshot } from '../case-snapshot';
import { getAlertChronology, searchAlerts } from '../search';
import { findDevice, findMatchingDevices } from '../search/devices';
import { markEntities } from '../search/entities';
import { listPositiveTerms, parseSearch, type SearchTerm } from '../search/parse';
import { listInboxRows, type InboxRow } from './inbox';
import { dividePeriod, TIMELINE_BINS, type TimelineBin } from './timeline';

const MOST_LISTED = 8;
/** Each file has up to three hashes, which would crowd out every account. */
const MOST_OF_ONE_TYPE = 3;
/** "Seen with" adds up the entities that each file names most often. */
const MOST_ENTITIES_PER_FILE = 50;
/** How many matches of a word are ranked, to choose the few that are offered. */
const MOST_CANDIDATES = 200;

/** For each file, how many of these alerts name each of its entities. */
function countMentions(snapshot: CaseSnapshot, alerts: Uint32Array): Map<EntityTable, Float64Array> {
  const counts = new Map<EntityTable, Float64Array>();
  for (let at = 0; at < alerts.length;) {
    const { table, firstAlert } = snapshot.locateAlert(alerts[at]).file;
    const { entities } = table;
    const own = entities && getOrCreate(counts, entities, () => new Float64Array(entities.count));
    // The alerts that follow are mostly of the same file.
    for (; alerts[at] >= firstAlert && alerts[at] < firstAlert + table.count; at++) {
      if (!own) continue;
      const row = alerts[at] - firstAlert;
      const end = entities.mentionEnd[row];
      for (let mention = row ? entities.mentionEnd[row - 1] : 0; mention < end; mention++)
        own[entities.mentions[mention]]++;
    }
  }
  return counts;
}

function countEntities(snapshot: CaseSnapshot, alerts: Uint32Array): { pivot: Pivot; alerts: number }[] {
  const counts = new Map<string, { pivot: Pivot; alerts: number }>();
  for (const [table, mentioned] of countMentions(snapshot, alerts)) {
    for (const entity of findHighest(mentioned, MOST_ENTITIES_PER_FILE)) {
      const pivot = getEntity(table, entity);
      getOrCreate(counts, `${pivot.type} ${pivot.value}`, () => ({ pivot, alerts: 0 })).alerts += mentioned[entity];
    }
  }
  return [...counts.values()].sort((a, b) => b.alerts - a.alerts);
}

function tallyAlerts({ analysis, anchors, folded }: CaseSnapshot, alerts: Uint32Array) {
  const { bursts, directory, threats, greyReasons } = analysis;
  const { time } = getAlertChronology(folded);
  const { parts, findPart } = dividePeriod(bursts.period, TIMELINE_BINS);
  const bins = parts.map((part): TimelineBin => ({ ...part, greyed: 0, other: 0 }));
  const byThreat = new Float64Array(threats.length);
  const byDevice = new Float64Array(directory.count);
  const hasBurst = new Uint8Array(bursts.count);
  for (let i = 0; i < alerts.length; i++) {
    const burst = folded.burstByAlert[alerts[i]];
    const weight = anchors.getAlertWeight(alerts[i]);
    const bin = bins[findPart(time[alerts[i]])];
    if (isGreyed(greyReasons[burst])) bin.greyed += weight;
    else bin.other += weight;
    hasBurst[burst] = 1;
    byThreat[bursts.threat[burst]] += weight;
    byDevice[bursts.target[burst]] += weight;
    if (bursts.source[burst] !== NONE) byDevice[bursts.source[burst]] += weight;
  }
  const period = alerts.length ? { start: time[alerts[0]], end: time[alerts[alerts.length - 1]] } : undefined;
  return { bins, period, byThreat, byDevice, hasBurst };
}

export async function queryEntity(snapshot: CaseSnapshot, { type, value }: Pivot) {
  const { directory, threats } = snapshot.analysis;
  const device = type === 'device' ? findDevice(directory, value) : undefined;
  const isAccount = device !== undefined && directory.isAccount(device);
  const text = formatExactTerm(isAccount ? 'account' : type, value);
  const alerts = await searchAlerts({ snapshot, zone: 'UTC', checkpoint: noCheckpoint }, text);
  const { bins, period, byThreat, byDevice, hasBurst } = tallyAlerts(snapshot, alerts);

  // A device may be in a chain by a recovered step alone.
  const containsPivot = ({ subject, bursts }: InboxRow): boolean =>
    bursts.some((burst) => hasBurst[burst]) ||
    ('steps' in subject && subject.steps.some(({ source, target }) => source === device || target === device));
  const rows = listInboxRows(snapshot, '');
  const chains = rows.chains.filter(containsPivot);
  const lone = rows.lone.filter(containsPivot);
  const describe = (some: InboxRow[]) => some.slice(0, MOST_LISTED).map((row) => row.describe());
  const peers = findHighest(byDevice, MOST_LISTED).map((peer) => ({
    pivot: { type: 'device', value: directory.name(peer) } satisfies Pivot,
    alerts: byDevice[peer],
  }));
  const isOther = ({ pivot }: { pivot: Pivot }): boolean => pivot.value !== value && pivot.value !== NO_DEVICE;
  const entitiesByType = groupBy(countEntities(snapshot, alerts).filter(isOther), ({ pivot }) => pivot.type);
  const entities = [...entitiesByType.values()].flatMap((alike) => alike.slice(0, MOST_OF_ONE_TYPE));
  return {
    value,
    kind: device === undefined ? type : describeDevice(snapshot.analysis, device),
    /** Of a device of the site. */
    facts:
      device !== undefined && directory.isDevice(device)
        ? { ...directory.facts(device), ...directory.listed.at(device) }
        : undefined,
    search: text,
    alerts: bins.reduce((sum, { greyed, other }) => sum + greyed + other, 0),
    greyed: bins.reduce((sum, { greyed }) => sum + greyed, 0),
    period,
    bins,
    chains: describe(chains),
    lone: describe(lone),
    unlisted: Math.max(0, chains.length - MOST_LISTED) + Math.max(0, lone.length - MOST_LISTED),
    signatures: findHighest(byThreat, MOST_LISTED).map((threat) => ({
      name: threats[threat].name,
      alerts: byThreat[threat],
    })),
    related: [...peers.filter(isOther), ...entities],
  };
}

function findPivots({ analysis: { directory }, folded }: CaseSnapshot, { field, value }: SearchTerm): Pivot[] {
  const listFirstMarked = (marks: Uint8Array): number[] => [
    ...findIndexes(marks.length, (at) => marks[at] === 1).subarray(0, MOST_CANDIDATES),
  ];
  const devices =
    !field || ['src', 'dst', 'device'].includes(field)
      ? findMatchingDevices(directory, value).slice(0, MOST_CANDIDATES)
      : [];
  const types = ENTITY_TYPES.filter((type) => !field || type === field);
  const entities = folded.files.flatMap(({ table: { entities: table } }) =>
    table && types.length ? listFirstMarked(markEntities(table, types, value)).map((at) => getEntity(table, at)) : [],
  );
  const ends = devices.map((device): Pivot => ({
    type: directory.isAccount(device) ? 'account' : 'device',
    value: directory.name(device),
  }));
  return [...ends, ...entities];
}

/** What the words of a search name, the closest match first. Nothing for a search that cannot be read. */
export function queryMatchingPivots(snapshot: CaseSnapshot, text: string): Pivot[] {
  let terms: SearchTerm[];
  try {
    terms = listPositiveTerms(parseSearch(text));
  } catch (error) {
    if (error instanceof InputError) return [];
    throw error;
  }
  const matches = terms
    .filter(({ value }) => value)
    .flatMap((term) =>
      findPivots(snapshot, term).map((pivot) => ({ pivot, excess: pivot.value.length - term.value.length })),
    )
    .sort(
      (a, b) =>
        a.excess - b.excess || compareText(a.pivot.type, b.pivot.type) || compareText(a.pivot.value, b.pivot.value),
    );
  const byPivot = groupBy(matches, ({ pivot }) => `${pivot.type} ${pivot.value}`);
  return [...byPivot.values()].slice(0, MOST_LISTED).map(([{ pivot }]) => pivot);
}
