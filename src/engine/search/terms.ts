// For each term of a search, a mark on the alerts for which it holds.
import { isGreyed } from '../../analysis/grey';
import { SEVERITIES } from '../../model/alerts';
import { ENTITY_TYPES, type EntityType } from '../../model/entity';
import { InputError } from '../../model/errors';
import type { Checkpoint } from '../../model/task';
import { quoteText } from '../../model/format';
import { NONE } from '../../table/columns';
import type { CaseSnapshot } from '../case-snapshot';
import { findMatchingDevices } from './devices';
import { markEntities, markMentions } from './entities';
import { invertMarks, markByKey } from './marks';
import { markAlertsWithField } from './original-fields';
import type { SearchTerm } from './parse';
import { markBySeries, type MarkedValues } from './series';
import {
  checkAddress,
  checkHash,
  HIGHEST_PORT,
  createTextTest,
  parseChoiceTerm,
  parsePortTerm,
  parseTimeTerm,
} from './values';

export interface SearchContext {
  snapshot: CaseSnapshot;
  /** In which times without a zone are read. */
  zone: string;
  checkpoint: Checkpoint;
}

const createMarks = ({ folded }: CaseSnapshot): Uint8Array => new Uint8Array(folded.burstByAlert.length);

function markRange(snapshot: CaseSnapshot, column: 'port' | 'severity', low: number, high = low): Uint8Array {
  const marks = createMarks(snapshot);
  const markedValues = new Uint8Array(HIGHEST_PORT + 1).fill(1, low, high + 1);
  for (const { table, firstAlert } of snapshot.folded.files)
    markByKey(marks.subarray(firstAlert), table.columns[column], markedValues);
  return marks;
}

function markPeriod(snapshot: CaseSnapshot, start: number, end: number): Uint8Array {
  const marks = createMarks(snapshot);
  for (const { table, firstAlert } of snapshot.folded.files) {
    const { time } = table.columns;
    for (let row = 0; row < time.length; row++) if (time[row] >= start && time[row] <= end) marks[firstAlert + row] = 1;
  }
  return marks;
}

function markThreats({ analysis }: CaseSnapshot, { value }: SearchTerm): Uint8Array {
  const matches = createTextTest(value);
  return Uint8Array.from(analysis.threats, ({ name }) => Number(matches(name)));
}

function markDevices({ analysis: { directory } }: CaseSnapshot, term: SearchTerm): Uint8Array {
  checkAddress(term);
  const isForAccounts = term.field === 'account' || term.field === 'mailbox';
  const marks = new Uint8Array(directory.count);
  for (const device of findMatchingDevices(directory, term.value))
    if (!isForAccounts || directory.isAccount(device)) marks[device] = 1;
  return marks;
}

function markEnds(snapshot: CaseSnapshot, term: SearchTerm): MarkedValues {
  const devices = markDevices(snapshot, term);
  return { source: devices, target: devices };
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

function markUngreyed(snapshot: CaseSnapshot): Uint8Array {
  const { burstByAlert } = snapshot.folded;
  const { greyReasons } = snapshot.analysis;
  const marks = createMarks(snapshot);
  for (let alert = 0; alert < marks.length; alert++)
    if (burstByAlert[alert] !== NONE && !isGreyed(greyReasons[burstByAlert[alert]])) marks[alert] = 1;
  return marks;
}

export async function markTerm({ snapshot, zone, checkpoint }: SearchContext, term: SearchTerm): Promise<Uint8Array> {
  const { folded } = snapshot;
  const { field, value } = term;
  switch (field) {
    case undefined: {
      const marks = markBySeries(folded, { threat: markThreats(snapshot, term), ...markEnds(snapshot, term) });
      return addMentions(snapshot, term, ENTITY_TYPES, marks);
    }
    case 'signature':
      return markBySeries(folded, { threat: markThreats(snapshot, term) });
    case 'src':
      return markBySeries(folded, { source: markDevices(snapshot, term) });
    case 'dst':
      return markBySeries(folded, { target: markDevices(snapshot, term) });
    case 'device':
      return markBySeries(folded, markEnds(snapshot, term));
    case 'account':
    case 'mailbox':
      return addMentions(snapshot, term, [field], markBySeries(folded, markEnds(snapshot, term)));
    case 'hash':
      checkHash(term);
      return addMentions(snapshot, term, [field], createMarks(snapshot));
    case 'file':
    case 'domain':
    case 'url':
      return addMentions(snapshot, term, [field], createMarks(snapshot));
    case 'port':
      return markRange(snapshot, 'port', ...parsePortTerm(term));
    case 'severity':
      return markRange(snapshot, 'severity', parseChoiceTerm(term, SEVERITIES));
    case 'after':
      return markPeriod(snapshot, parseTimeTerm(term, zone), Infinity);
    case 'before':
      return markPeriod(snapshot, -Infinity, parseTimeTerm(term, zone));
    case 'state': {
      const wantsGreyed = parseChoiceTerm(term, ['observed', 'greyed']) === 1;
      return wantsGreyed ? invertMarks(markUngreyed(snapshot)) : markUngreyed(snapshot);
    }
    case 'chain':
      return markChain(snapshot, value);
    default:
      return markAlertsWithField(snapshot, field, value, checkpoint);
  }
}
