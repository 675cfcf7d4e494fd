// What an export says about where it came from.
import type { Chain } from '../../analysis/rank';
import type { AuditRecord } from '../../model/case';
import { getDeviceName } from '../../model/inventory';
import {
  VERDICTS,
  isSignatureMatch,
  omitFingerprints,
  type JournalAction,
  type JournalEntry,
  type StepMatch,
} from '../../model/triage';
import { VERSION } from '../../model/version';
import { capitalise } from '../../model/format';
import type { CaseSnapshot } from '../case-snapshot';
import { toCanonicalJson } from '../merge/canonical-json';
import { copyAndHashSource } from '../saving/stored-case';
import { buildNodeView } from '../queries/nodes';

/** What some chosen chains are made of. An export of them mentions nothing else. */
export interface ChainScope {
  bursts: Set<number>;
  threats: Set<string>;
  devices: Set<string>;
  entities: Set<string>;
}

export function computeChainScope(snapshot: CaseSnapshot, chains: readonly Chain[]): ChainScope {
  const steps = chains.flatMap((chain) => chain.steps);
  const nodes = steps.map((step) => buildNodeView(snapshot, step));
  const observed = steps.filter(({ recovery }) => !recovery);
  const { entities } = snapshot.analysis;
  return {
    bursts: new Set(steps.map((step) => (step.recovery?.needed ?? step).burst)),
    threats: new Set(nodes.map(({ threat }) => threat)),
    devices: new Set(nodes.flatMap(({ source, target }) => (source === null ? [target] : [source, target]))),
    entities: new Set(
      observed.flatMap(({ burst }) => entities.listInBurst(burst)).map((id) => entities.getEntity(id).value),
    ),
  };
}

export async function buildAudit(snapshot: CaseSnapshot, scope?: ChainScope): Promise<AuditRecord> {
  const sources: AuditRecord['sources'] = [];
  for (const source of snapshot.sources)
    sources.push({ name: source.file.name, sha256: (await copyAndHashSource(source)).sha256, options: source.options });
  const entries = scope
    ? snapshot.entries.flatMap((entry) => narrowEntryToScope(entry, snapshot, scope) ?? [])
    : snapshot.entries;
  const record = {
    product: VERSION,
    settings: snapshot.document.settings,
    sources,
    inForce: entries.map(omitFingerprints),
  };
  // A case that was read from a file has its keys in another order, and must give the same bytes.
  return JSON.parse(toCanonicalJson(record)) as AuditRecord;
}

/** The part of an entry that concerns the scope, if any does. */
function narrowEntryToScope(entry: JournalEntry, snapshot: CaseSnapshot, scope: ChainScope): JournalEntry | undefined {
  const { action } = entry;
  // A rule or a correction may have shaped these chains, but its note was written about something else.
  if (!('steps' in action)) return isActionInScope(action, scope) ? { ...entry, note: '' } : undefined;
  const steps = action.steps.filter((match) =>
    snapshot.matcher.findBursts(match).some((burst) => scope.bursts.has(burst)),
  );
  if (!steps.length) return undefined;
  // A step that a confirmation spared has no alerts to be in the scope by, but is no other item.
  const spared = action.steps.filter((match) => match.rows?.length === 0 && !isSignatureMatch(match));
  if (steps.length + spared.length === action.steps.length) return { ...entry, action: { ...action, steps } };
  if (action.type !== 'verdict')
    return { ...entry, summary: `${capitalise(action.type)}, with other items`, action: { ...action, steps } };
  const toStepKey = ({ threat, start, end }: Pick<StepMatch, 'threat' | 'start' | 'end'>): string =>
    `${threat} ${start} ${end}`;
  const kept = new Set(steps.map(toStepKey));
  const chains = action.chains.filter((chain) => chain.steps.some((step) => kept.has(toStepKey(step))));
  const summary = `${action.verdict ? VERDICTS[action.verdict] : 'Opened again'}, with other items`;
  return { ...entry, summary, action: { ...action, steps, chains } };
}

function isActionInScope(
  action: Exclude<JournalAction, { steps: StepMatch[] }>,
  { threats, devices, entities }: ChainScope,
): boolean {
  switch (action.type) {
    case 'rule': {
      const { threat, source, target } = action.rule;
      const ends = [source, target].flatMap((end) => end ?? []);
      return ends.length ? ends.some(({ ids }) => devices.has(ids[0])) : threats.has(threat ?? '');
    }
    case 'cell':
      return devices.has(action.cell.device);
    case 'correct':
      return threats.has(action.threat);
    case 'device':
      return devices.has(getDeviceName(action.device));
    case 'contain':
      return action.device ? devices.has(action.device.ids[0]) : entities.has(action.entity?.value ?? '');
    case 'forget':
      return devices.has(action.device.ids[0]);
    case 'clear':
      return action.assets.every(({ ids }) => devices.has(ids[0]));
    case 'remove-rule':
    case 'twin':
    case 'undo':
      return false;
  }
}
