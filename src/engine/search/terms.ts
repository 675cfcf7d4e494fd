// For each term of a search, a mark on the alerts for which it holds.
import { isGreyed } from '../../analysis/grey';
import { SEVERITIES } from '../../model/alerts';
import { ENTITY_TYPES, type EntityType } from '../../model/entity';
import { InputError } from '../../model/errors';
import type { Checkpoint } from '../../model/task';
import { quoteText } from '../../model/format';
import { NONE } from '../../table/columns';
import type { CaseSnapshot } from '../case-snapshot';
import { markDevices } from './devices';
import { markEntities, markMentions } from './entities';
import { markAlertsWithField } from './original-fields';
import type { SearchTerm } from './parse';
import { checkAddress, createTextTest, parseChoiceTerm, parsePortTerm, parseTimeTerm } from './values';

export interface SearchContext {
  snapshot: CaseSnapshot;
  /** In which times without a zone are read. */
  zone: string;
  checkpoint: Checkpoint;
}

type BurstField = 'threat' | 'source' | 'target';

/** Marks each row whose key is marked. */
function markBy(keys: Int32Array, marked: Uint8Array, marks: Uint8Array = new Uint8Array(keys.length)): Uint8Array {
  if (marked.includes(1))
    for (let row = 0; row < keys.length; row++) if (keys[row] !== NONE) marks[row] |= marked[keys[row]];
  return marks;
}

function markRange(
  { folded }: CaseSnapshot,
  column: 'time' | 'port' | 'severity',
  low: number,
  high = low,
): Uint8Array {
  const marks = new Uint8Array(folded.burstByAlert.length);
  for (const { table, firstAlert } of folded.files) {
    const values = table.columns[column];
    for (let row = 0; row < values.length; row++)
      if (values[row] >= low && values[row] <= high) marks[firstAlert + row] = 1;
  }
  return marks;
}

function markBurstFields(
  { analysis, folded }: CaseSnapshot,
  term: SearchTerm,
  parts: BurstField[],
  isDevice?: (device: number) => boolean,
) {
  const { bursts, directory, threats } = analysis;
  const burstMarks = new Uint8Array(bursts.count);
  const ends = parts.filter((part) => part !== 'threat');
  if (ends.length) {
    checkAddress(term);
    const named = markDevices(directory, term.value);
    const devices = isDevice ? named.map((mark, device) => Number(mark && isDevice(device))) : named;
    for (const end of ends) markBy(bursts[end], devices, burstMarks);
  }
  if (parts.includes('threat')) {
    const matches = createTextTest(term.value);
    markBy(
      bursts.threat,
      Uint8Array.from(threats, ({ name }) => Number(matches(name))),
      burstMarks,
    );
  }
  return markBy(folded.burstByAlert, burstMarks);
}

/** Adds the alerts that name such an entity. */
function addMentions(
  { folded }: CaseSnapshot,
  { value }: SearchTerm,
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

function markChain(snapshot: CaseSnapshot, id: string): Uint8Array {
  const chain = snapshot.findItemById(id);
  if (!chain) throw new InputError(`There is no chain ${quoteText(id)}.`);
  const burstMarks = new Uint8Array(snapshot.analysis.bursts.count);
  for (const { burst, recovery } of chain.steps) if (!recovery) burstMarks[burst] = 1;
  return markBy(snapshot.folded.burstByAlert, burstMarks);
}

export async function markTerm({ snapshot, zone, checkpoint }: SearchContext, term: SearchTerm): Promise<Uint8Array> {
  const { burstByAlert: burstOf } = snapshot.folded;
  const { directory, greyReasons } = snapshot.analysis;
  const { field, value } = term;
  switch (field) {
    case undefined:
      return addMentions(snapshot, term, ENTITY_TYPES, markBurstFields(snapshot, term, ['threat', 'source', 'target']));
    case 'signature':
      return markBurstFields(snapshot, term, ['threat']);
    case 'src':
      return markBurstFields(snapshot, term, ['source']);
    case 'dst':
      return markBurstFields(snapshot, term, ['target']);
    case 'device':
      return markBurstFields(snapshot, term, ['source', 'target']);
    case 'account':
    case 'mailbox': {
      const asEnd = markBurstFields(snapshot, term, ['source', 'target'], (device) => directory.isAccount(device));
      return addMentions(snapshot, term, [field], asEnd);
    }
    case 'file':
    case 'hash':
    case 'domain':
    case 'url':
      return addMentions(snapshot, term, [field], new Uint8Array(burstOf.length));
    case 'port':
      return markRange(snapshot, 'port', ...parsePortTerm(term));
    case 'severity':
      return markRange(snapshot, 'severity', parseChoiceTerm(term, SEVERITIES));
    case 'after':
      return markRange(snapshot, 'time', parseTimeTerm(term, zone), Infinity);
    case 'before':
      return markRange(snapshot, 'time', -Infinity, parseTimeTerm(term, zone));
    case 'state': {
      const wantsGreyed = parseChoiceTerm(term, ['observed', 'greyed']) === 1;
      return markBy(
        burstOf,
        greyReasons.map((reason) => Number(isGreyed(reason) === wantsGreyed)),
      );
    }
    case 'chain':
      return markChain(snapshot, value);
    default:
      return markAlertsWithField(snapshot, field, value, checkpoint);
  }
}
