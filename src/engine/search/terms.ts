// For each term of a search, a mark on the alerts for which it holds.
import { isGreyed } from '../../analysis/grey';
import { GREY_REASONS } from '../../analysis/grey-reasons';
import { SEVERITIES } from '../../model/alerts';
import { ENTITY_TYPES, type EntityType } from '../../model/entity';
import { InputError } from '../../model/errors';
import type { Checkpoint } from '../../model/task';
import { quoteText } from '../../model/format';
import type { CaseSnapshot } from '../case-snapshot';
import { markDevices } from './devices';
import { markEntities, markMentions } from './entities';
import { markByBurstKey } from './marks';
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

const createMarks = ({ folded }: CaseSnapshot): Uint8Array => new Uint8Array(folded.burstByAlert.length);

function markRange(snapshot: CaseSnapshot, column: 'time' | 'port' | 'severity', low: number, high = low): Uint8Array {
  const marks = createMarks(snapshot);
  for (const { table, firstAlert } of snapshot.folded.files) {
    const values = table.columns[column];
    for (let row = 0; row < values.length; row++)
      if (values[row] >= low && values[row] <= high) marks[firstAlert + row] = 1;
  }
  return marks;
}

function markBurstFields(
  snapshot: CaseSnapshot,
  term: SearchTerm,
  fields: BurstField[],
  isDevice?: (device: number) => boolean,
): Uint8Array {
  const { bursts, directory, threats } = snapshot.analysis;
  const { burstByAlert } = snapshot.folded;
  const marks = createMarks(snapshot);
  const ends = fields.filter((field) => field !== 'threat');
  if (ends.length) {
    checkAddress(term);
    const named = markDevices(directory, term.value);
    const devices = isDevice ? named.map((mark, device) => Number(mark && isDevice(device))) : named;
    for (const end of ends) markByBurstKey(marks, burstByAlert, bursts[end], devices);
  }
  if (fields.includes('threat')) {
    const matches = createTextTest(term.value);
    const markedThreats = Uint8Array.from(threats, ({ name }) => Number(matches(name)));
    markByBurstKey(marks, burstByAlert, bursts.threat, markedThreats);
  }
  return marks;
}

/** Adds the alerts that name such an entity. */
function addMentions(
  { folded }: CaseSnapshot,
  { value }: SearchTerm,
  types: readonly EntityType[],
  marks: Uint8Array,
): Uint8Array {
  for (const { table, firstAlert } of folded.files) {
    const { entities } = table;
    if (entities) markMentions(entities, markEntities(entities, types, value), marks.subarray(firstAlert));
  }
  return marks;
}

function markChain(snapshot: CaseSnapshot, id: string): Uint8Array {
  const chain = snapshot.findItemById(id);
  if (!chain) throw new InputError(`There is no chain ${quoteText(id)}.`);
  const marks = createMarks(snapshot);
  for (const { burst, recovery } of chain.steps)
    if (!recovery) for (const alert of snapshot.getBurstAlerts(burst)) marks[alert] = 1;
  return marks;
}

function markState(snapshot: CaseSnapshot, wantsGreyed: boolean): Uint8Array {
  const marks = createMarks(snapshot);
  const markedReasons = Uint8Array.from(GREY_REASONS.keys(), (reason) => Number(isGreyed(reason) === wantsGreyed));
  markByBurstKey(marks, snapshot.folded.burstByAlert, snapshot.analysis.greyReasons, markedReasons);
  return marks;
}

export async function markTerm({ snapshot, zone, checkpoint }: SearchContext, term: SearchTerm): Promise<Uint8Array> {
  const { directory } = snapshot.analysis;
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
      return addMentions(snapshot, term, [field], createMarks(snapshot));
    case 'port':
      return markRange(snapshot, 'port', ...parsePortTerm(term));
    case 'severity':
      return markRange(snapshot, 'severity', parseChoiceTerm(term, SEVERITIES));
    case 'after':
      return markRange(snapshot, 'time', parseTimeTerm(term, zone), Infinity);
    case 'before':
      return markRange(snapshot, 'time', -Infinity, parseTimeTerm(term, zone));
    case 'state':
      return markState(snapshot, parseChoiceTerm(term, ['observed', 'greyed']) === 1);
    case 'chain':
      return markChain(snapshot, value);
    default:
      return markAlertsWithField(snapshot, field, value, checkpoint);
  }
}
