// For each term of a search, a mark on the alerts for which it holds.
import { isGreyed } from '../../analysis/grey';
import { SEVERITIES } from '../../model/alerts';
import { ENTITY_TYPES, type EntityType } from '../../model/entity';
import { InputError } from '../../model/errors';
import type { Checkpoint } from '../../model/task';
import { quoted } from '../../model/words';
import { NONE } from '../../table/columns';
import type { Picture } from '../picture';
import { markDevices } from './devices';
import { markEntities, markMentions } from './entities';
import { alertsWithField } from './original';
import type { Term } from './parse';
import { checkAddress, createTextTest, readChoice, readPorts, readTime } from './values';

export interface SearchContext {
  picture: Picture;
  /** In which times without a zone are read. */
  zone: string;
  checkpoint: Checkpoint;
}

type Part = 'threat' | 'source' | 'target';

/** Marks each row whose key is marked. */
function markBy(keys: Int32Array, marked: Uint8Array, marks: Uint8Array = new Uint8Array(keys.length)): Uint8Array {
  if (marked.includes(1))
    for (let row = 0; row < keys.length; row++) if (keys[row] !== NONE) marks[row] |= marked[keys[row]];
  return marks;
}

function markRange({ folded }: Picture, column: 'time' | 'port' | 'severity', low: number, high = low): Uint8Array {
  const marks = new Uint8Array(folded.burstOf.length);
  for (const { table, firstAlert } of folded.files) {
    const values = table.columns[column];
    for (let row = 0; row < values.length; row++)
      if (values[row] >= low && values[row] <= high) marks[firstAlert + row] = 1;
  }
  return marks;
}

function markParts({ analysis, folded }: Picture, term: Term, parts: Part[], isDevice?: (device: number) => boolean) {
  const { bursts, directory, threats } = analysis;
  const holds = new Uint8Array(bursts.count);
  const ends = parts.filter((part) => part !== 'threat');
  if (ends.length) {
    checkAddress(term);
    const named = markDevices(directory, term.value);
    const devices = isDevice ? named.map((mark, device) => Number(mark && isDevice(device))) : named;
    for (const end of ends) markBy(bursts[end], devices, holds);
  }
  if (parts.includes('threat')) {
    const matches = createTextTest(term.value);
    markBy(
      bursts.threat,
      Uint8Array.from(threats, ({ name }) => Number(matches(name))),
      holds,
    );
  }
  return markBy(folded.burstOf, holds);
}

/** Adds the alerts that name such an entity. */
function addMentions(
  { folded }: Picture,
  { value }: Term,
  types: readonly EntityType[],
  marks: Uint8Array,
): Uint8Array {
  for (const {
    table: { entities },
    firstAlert,
  } of folded.files) {
    if (entities) markMentions(entities, markEntities(entities, types, value), marks.subarray(firstAlert));
  }
  return marks;
}

function markChain(picture: Picture, id: string): Uint8Array {
  const chain = picture.storyCalled(id);
  if (!chain) throw new InputError(`There is no chain ${quoted(id)}.`);
  const holds = new Uint8Array(picture.analysis.bursts.count);
  for (const { burst, recovery } of chain.steps) if (!recovery) holds[burst] = 1;
  return markBy(picture.folded.burstOf, holds);
}

export async function markTerm({ picture, zone, checkpoint }: SearchContext, term: Term): Promise<Uint8Array> {
  const { burstOf } = picture.folded;
  const { directory, greyReasons } = picture.analysis;
  const { field, value } = term;
  switch (field) {
    case undefined:
      return addMentions(picture, term, ENTITY_TYPES, markParts(picture, term, ['threat', 'source', 'target']));
    case 'signature':
      return markParts(picture, term, ['threat']);
    case 'src':
      return markParts(picture, term, ['source']);
    case 'dst':
      return markParts(picture, term, ['target']);
    case 'device':
      return markParts(picture, term, ['source', 'target']);
    case 'account':
    case 'mailbox': {
      const asEnd = markParts(picture, term, ['source', 'target'], (device) => directory.isAccount(device));
      return addMentions(picture, term, [field], asEnd);
    }
    case 'file':
    case 'hash':
    case 'domain':
    case 'url':
      return addMentions(picture, term, [field], new Uint8Array(burstOf.length));
    case 'port':
      return markRange(picture, 'port', ...readPorts(term));
    case 'severity':
      return markRange(picture, 'severity', readChoice(term, SEVERITIES));
    case 'after':
      return markRange(picture, 'time', readTime(term, zone), Infinity);
    case 'before':
      return markRange(picture, 'time', -Infinity, readTime(term, zone));
    case 'state': {
      const wantsGreyed = readChoice(term, ['observed', 'greyed']) === 1;
      return markBy(
        burstOf,
        greyReasons.map((reason) => Number(isGreyed(reason) === wantsGreyed)),
      );
    }
    case 'chain':
      return markChain(picture, value);
    default:
      return alertsWithField(picture, field, value, checkpoint);
  }
}
