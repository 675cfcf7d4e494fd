// Finding accounts, files, hashes and the like in a file's table of entities.
import { parseEntities } from '../../import/alerts/parse-entities';
import { getEntity, ENTITY_TYPES, type EntityTable, type EntityType } from '../../model/entity';
import { findIndexes, lowerBound } from '../../table/columns';
import { memoize } from '../../table/groups';
import { createTextTest } from './values';

/** One character for each byte, so that a place in it is a place in the table. */
const decodeEntityText = memoize(({ text }: EntityTable) => new TextDecoder('latin1').decode(text).toLowerCase());

/** The entities that may hold a text. A file may name a million, so they are not decoded one by one. */
function findCandidates(table: EntityTable, wanted: string): Iterable<number> {
  const longestPart = wanted.split(/[^ -~]+/).reduce((a, b) => (b.length > a.length ? b : a));
  if (!longestPart) return findIndexes(table.count, () => true);
  const text = decodeEntityText(table);
  const found: number[] = [];
  for (let at = text.indexOf(longestPart); at >= 0;) {
    const entity = lowerBound(table.count, (other) => table.textEnd[other], at + 1);
    if (entity === table.count) break;
    found.push(entity);
    at = text.indexOf(longestPart, table.textEnd[entity]);
  }
  return found;
}

/** Other spellings of a value: `CORP\Ana` is the account `ana`, and `bad[.]example` a domain. */
function listAlternativeSpellings(value: string, type: EntityType): string[] {
  const isSpelledOtherwise = type === 'account' || type === 'file' ? /[\\@]/ : /\[[.:]\]|^hxxp/i;
  if (type === 'hash' || !isSpelledOtherwise.test(value)) return [];
  return parseEntities(type, value.replace(/^=/, '')).flatMap((entity) =>
    entity.type === type ? `=${entity.value}` : [],
  );
}

/** Marks the entities of these types that match a value. */
export function markEntities(table: EntityTable, types: readonly EntityType[], value: string): Uint8Array {
  const marks = new Uint8Array(table.count);
  function mark(spelling: string, among: readonly EntityType[]): void {
    const matches = createTextTest(spelling);
    // Of an address in a range, only a dot is sure to be in the text.
    const sure = spelling.replace(/^=/, '').replace(/^[\d.]+\/\d+$/, '.');
    for (const entity of findCandidates(table, sure.toLowerCase())) {
      if (among.includes(ENTITY_TYPES[table.type[entity]]) && matches(getEntity(table, entity).value))
        marks[entity] = 1;
    }
  }
  mark(value, types);
  for (const type of types) for (const spelling of listAlternativeSpellings(value, type)) mark(spelling, [type]);
  return marks;
}

/** Sets `marks` for each of a file's alerts that names a marked entity. */
export function markMentions({ mentions, mentionEnd }: EntityTable, entities: Uint8Array, marks: Uint8Array): void {
  if (!entities.includes(1)) return;
  const count = mentionEnd.at(-1) ?? 0;
  let row = 0;
  for (let mention = 0; mention < count; mention++) {
    if (!entities[mentions[mention]]) continue;
    while (mentionEnd[row] <= mention) row++;
    marks[row] = 1;
  }
}
