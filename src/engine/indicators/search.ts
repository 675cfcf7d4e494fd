// Finds the alerts of one file that name a listed indicator.
import { refang } from '../../import/alerts/parse-entities';
import { normaliseHostName } from '../../import/indicators/parse';
import { formatIpv4 } from '../../model/address';
import type { AlertTable } from '../../model/alerts';
import { getEntity, ENTITY_TYPES, type EntityTable } from '../../model/entity';
import type { IndicatorList } from '../../model/indicators';
import type { Checkpoint } from '../../model/task';
import { NONE } from '../../table/columns';
import { getOrCreate } from '../../table/groups';
import { scanRecordTexts } from '../sources/record-texts';
import type { Source } from '../sources';
import { matchAddress, matchDomain, matchUrl, hasUrlOn } from './lookup';

/** For each indicator of one list that is found, the rows that name it. A row may stand twice. */
export type IndicatorHits = Map<string, number[]>;

/** A dotted name or address, or a hash. Each starts only where a word does. */
const NAME_OR_HASH = /(?<![\w-])(?:([\w-]+(?:\.[\w-]+){1,127})|[\da-f]{32,128}(?!\w))/gi;
const AFTER_HOST = /(?::\d{1,5})?(?:[/?][^\s"'<>|\\]{0,2000})?/y;
const MAILBOX = /(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+){1,127}/g;
const DOMAIN_TYPE = ENTITY_TYPES.indexOf('domain');
const URL_TYPE = ENTITY_TYPES.indexOf('url');
const decoder = new TextDecoder();

/** Undoes JSON's escapes, as far as they hide where a word starts or a URL goes on. */
function unescapeJson(text: string): string {
  if (!text.includes('\\')) return text;
  return text
    .replaceAll('\\/', '/')
    .replaceAll('\\u0026', '&')
    .replace(/\\[\\nrt]/g, ' ');
}

/** A URL in a CSV row or a sentence runs on into what follows it, so it is tried up to each place where it may end. */
function listUrlCandidates(url: string): string[] {
  const cuts = Array.from(url.matchAll(/[,;)\]]|\.$/g), ({ index }) => url.slice(0, index));
  return [url, ...cuts.slice(0, 8)];
}

/** Ranges are left to the ends and to URLs: elsewhere a version such as 120.0.0.0 would fall into one. */
function searchText(list: IndicatorList, text: string, found: (value: string) => void): void {
  NAME_OR_HASH.lastIndex = 0;
  for (let match; (match = NAME_OR_HASH.exec(text));) {
    const value = match[0].toLowerCase();
    const host = match.at(1);
    const isName = host !== undefined && /[a-z]$/.test(value);
    if (isName) matchDomain(list, value).forEach(found);
    else if (host && text.endsWith('://', match.index)) matchAddress(list, value).forEach(found);
    else if (list.values.has(value)) found(value);
    if (!list.urls.size || !hasUrlOn(list, value)) continue;
    AFTER_HOST.lastIndex = NAME_OR_HASH.lastIndex;
    const rest = AFTER_HOST.exec(text)?.[0] ?? '';
    for (const url of listUrlCandidates(value + rest)) matchUrl(list, url).forEach(found);
  }
  if (!text.includes('@')) return;
  for (const [mailbox] of text.toLowerCase().matchAll(MAILBOX)) if (list.values.has(mailbox)) found(mailbox);
}

function searchEnds(list: IndicatorList, { ends, columns, count }: AlertTable, hits: IndicatorHits): void {
  const byEnd = new Map<number, string[]>();
  for (let end = 0; end < ends.ipv4.length; end++) {
    const { address, name } = ends.labelled.get(end) ?? { address: formatIpv4(ends.ipv4[end]) };
    const found = address ? matchAddress(list, address) : [];
    const domain = name && normaliseHostName(name);
    if (domain) found.push(...matchDomain(list, domain));
    if (found.length) byEnd.set(end, found);
  }
  if (!byEnd.size) return;
  for (const side of [columns.source, columns.target])
    for (let row = 0; row < count; row++)
      if (side[row] !== NONE) for (const value of byEnd.get(side[row]) ?? []) addHit(hits, value, row);
}

/** What the text alone does not show: a name that is not in ASCII, and a URL whose host and path are two fields. */
function searchEntities(list: IndicatorList, table: AlertTable, entities: EntityTable, hits: IndicatorHits): void {
  const { mentions, mentionEnd, type } = entities;
  const byDomain = new Map<number, string[]>();
  const valueAt = (entity: number): string => getEntity(entities, entity).value;
  for (let row = 0, at = 0; row < mentionEnd.length; row++) {
    const domains: number[] = [];
    const paths: string[] = [];
    for (; at < mentionEnd[row]; at++) {
      const entity = mentions[at];
      if (type[entity] === DOMAIN_TYPE) domains.push(entity);
      else if (type[entity] === URL_TYPE && list.urls.size) paths.push(valueAt(entity));
    }
    for (const domain of domains) {
      const found = getOrCreate(byDomain, domain, () => matchDomain(list, normaliseHostName(valueAt(domain)) ?? ''));
      for (const value of found) addHit(hits, value, row);
    }
    for (const path of paths.filter((url) => url.startsWith('/'))) {
      const hosts = [...domains.map(valueAt), formatIpv4(table.ends.ipv4[table.columns.target[row]])];
      for (const value of hosts.flatMap((host) => matchUrl(list, host + path))) addHit(hits, value, row);
    }
  }
}

function addHit(hits: IndicatorHits, value: string, row: number): void {
  const rows = getOrCreate(hits, value, () => []);
  if (rows.at(-1) !== row) rows.push(row);
}

/** Reads the file again, since an indicator may stand in any field, such as a command line or a DNS answer. */
export async function searchFileForIndicators(
  source: Source,
  table: AlertTable,
  lists: IndicatorList[],
  checkpoint: Checkpoint,
): Promise<IndicatorHits[]> {
  const all = lists.map((list) => {
    const hits: IndicatorHits = new Map();
    searchEnds(list, table, hits);
    if (table.entities) searchEntities(list, table, table.entities, hits);
    return hits;
  });
  await scanRecordTexts(
    source,
    table,
    (bytes) => (row, start, end) => {
      const text = refang(unescapeJson(decoder.decode(bytes.subarray(start, end))));
      lists.forEach((list, i) => searchText(list, text, (value) => addHit(all[i], value, row)));
    },
    (done) => checkpoint({ doing: `Searching ${source.file.name} for indicators`, done }),
  );
  return all;
}
