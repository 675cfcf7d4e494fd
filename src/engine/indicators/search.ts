// Finds the alerts of one file that name a listed indicator.
import { normaliseHostName } from '../../import/indicators/parse';
import { formatIpv4 } from '../../model/address';
import type { AlertTable } from '../../model/alerts';
import { getEntity, ENTITY_TYPES, type EntityTable } from '../../model/entity';
import type { IndicatorList } from '../../model/indicators';
import type { Checkpoint } from '../../model/task';
import { NONE } from '../../table/columns';
import { getOrCreate, memoize } from '../../table/groups';
import { scanRecordTexts } from '../sources/record-texts';
import type { Source } from '../sources';
import { matchAddress, matchDomain, matchUrl } from './lookup';
import { IndicatorPrefilter } from './prefilter';
import { searchRecordText } from './text-search';

/** For each indicator of one list that is found, the rows that name it. A row may stand twice. */
export type IndicatorHits = Map<string, number[]>;

const DOMAIN_TYPE = ENTITY_TYPES.indexOf('domain');
const URL_TYPE = ENTITY_TYPES.indexOf('url');
const decoder = new TextDecoder();

const getPrefilter = memoize((list: IndicatorList) => new IndicatorPrefilter(list));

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
  const getValue = (entity: number): string => getEntity(entities, entity).value;
  for (let row = 0, at = 0; row < mentionEnd.length; row++) {
    const domains: number[] = [];
    const paths: string[] = [];
    for (; at < mentionEnd[row]; at++) {
      const entity = mentions[at];
      if (type[entity] === DOMAIN_TYPE) domains.push(entity);
      else if (type[entity] === URL_TYPE && list.urls.size) paths.push(getValue(entity));
    }
    for (const domain of domains) {
      const found = getOrCreate(byDomain, domain, () => matchDomain(list, normaliseHostName(getValue(domain)) ?? ''));
      for (const value of found) addHit(hits, value, row);
    }
    for (const path of paths.filter((url) => url.startsWith('/'))) {
      const hosts = [...domains.map(getValue), formatIpv4(table.ends.ipv4[table.columns.target[row]])];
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
  const searches = lists.map((list) => {
    const hits: IndicatorHits = new Map();
    searchEnds(list, table, hits);
    if (table.entities) searchEntities(list, table, table.entities, hits);
    return { list, hits, prefilter: getPrefilter(list) };
  });
  await scanRecordTexts(
    source,
    table,
    (bytes) => (row, start, end) => {
      for (const { list, hits, prefilter } of searches) {
        if (!prefilter.mayMatch(bytes, start, end)) continue;
        for (const value of searchRecordText(list, decoder.decode(bytes.subarray(start, end))))
          addHit(hits, value, row);
      }
    },
    (done) => checkpoint({ doing: `Searching ${source.file.name} for indicators`, done }),
  );
  return searches.map(({ hits }) => hits);
}
