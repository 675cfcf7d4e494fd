// What an export says about where it came from.
import type { Chain } from '../analysis/rank';
import type { Audit } from '../model/case';
import { deviceName } from '../model/inventory';
import { VERDICTS, withoutRows, type Action, type Entry, type Match } from '../model/triage';
import { VERSION } from '../model/version';
import { capitalised } from '../model/words';
import type { Picture } from './picture';
import { secureSource } from './stored';
import { nodeOf } from './views';

/** What some chosen chains are made of. An export of them tells of nothing else. */
export interface Scope {
  bursts: Set<number>;
  threats: Set<string>;
  devices: Set<string>;
  entities: Set<string>;
}

export function scopeOf(picture: Picture, chains: readonly Chain[]): Scope {
  const steps = chains.flatMap((chain) => chain.steps);
  const nodes = steps.map((step) => nodeOf(picture, step));
  const observed = steps.filter(({ recovery }) => !recovery);
  const { entities } = picture.analysis;
  return {
    bursts: new Set(steps.map((step) => (step.recovery?.needed ?? step).burst)),
    threats: new Set(nodes.map(({ threat }) => threat)),
    devices: new Set(nodes.flatMap(({ source, target }) => (source === null ? [target] : [source, target]))),
    entities: new Set(observed.flatMap(({ burst }) => entities.inBurst(burst)).map((id) => entities.entity(id).value)),
  };
}

export async function buildAudit(picture: Picture, scope?: Scope): Promise<Audit> {
  const sources: Audit['sources'] = [];
  for (const source of picture.sources)
    sources.push({ name: source.file.name, sha256: (await secureSource(source)).sha256, options: source.options });
  const entries = scope ? picture.entries.flatMap((entry) => narrow(entry, picture, scope) ?? []) : picture.entries;
  return { product: VERSION, settings: picture.document.settings, sources, inForce: entries.map(withoutRows) };
}

/** The part of an entry that concerns the scope, if any does. */
function narrow(entry: Entry, picture: Picture, scope: Scope): Entry | undefined {
  const { action } = entry;
  // A rule or a correction may have shaped these chains, but its note was written about something else.
  if (!('steps' in action)) return bearsOn(action, scope) ? { ...entry, note: '' } : undefined;
  const steps = action.steps.filter((match) =>
    picture.matcher.burstsOf(match).some((burst) => scope.bursts.has(burst)),
  );
  if (!steps.length) return undefined;
  if (steps.length === action.steps.length) return entry;
  if (action.type !== 'verdict')
    return { ...entry, summary: `${capitalised(action.type)}, with other items`, action: { ...action, steps } };
  const keyOf = ({ threat, start, end }: Pick<Match, 'threat' | 'start' | 'end'>): string =>
    `${threat} ${start} ${end}`;
  const kept = new Set(steps.map(keyOf));
  const chains = action.chains.filter((chain) => chain.steps.some((step) => kept.has(keyOf(step))));
  const summary = `${action.verdict ? VERDICTS[action.verdict] : 'Opened again'}, with other items`;
  return { ...entry, summary, action: { ...action, steps, chains } };
}

function bearsOn(action: Exclude<Action, { steps: Match[] }>, { threats, devices, entities }: Scope): boolean {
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
      return devices.has(deviceName(action.device));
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
