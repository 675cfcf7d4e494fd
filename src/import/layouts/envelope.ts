// An API wraps its records in an object. One record may hold a list too, so what stands beside the list decides.
import { canonicalAddress } from '../../model/address';
import { keyOf } from '../../model/names';
import { isFields, parseJson } from '../fields';
import { readSpelling } from '../time/spellings';

export interface Envelope {
  /** How many brackets are open around each record. */
  depth: number;
  /** The names of the cells, if each record is a list. */
  columns?: string[];
}

const USUAL_LIST =
  /^(?:hits|results?|values?|records|resources|rows|affecteditems|items|data|alerts|events|findings|detections|devices|assets|hosts)$/;
/** Only an alert or a device has one of these. */
const RECORD_KEY = /(?:signature|hostname|fqdn|computername|devicename|(?:rule|alert|threat)name|severity)s?$/;
const COLUMN_LIST = /"(?:columns|fields)"\s*:\s*(\[[^[\]]*\])/;
const TOKEN = /"([^"\\\n]*(?:\\.[^"\\\n]*)*)"(\s*:)?|[[\]{}]|\d[\d.]*/g;
const DEEPEST_LIST = 4;

interface List {
  key: string;
  depth: number;
  /** Its items are lists. */
  hasRows: boolean;
}

/** The lists of records in a text's first value, and the keys and values outside those. */
function outline(text: string): { lists: List[]; beside: [key: string, value: string][] } {
  const lists: List[] = [];
  const beside: [string, string][] = [];
  const open: string[] = [];
  let key = '';
  let previous = '';
  for (const [token, quoted, colon] of text.matchAll(TOKEN)) {
    if (colon) key = quoted;
    else if (token === '[' || token === '{') {
      if (previous === '[' && open.length <= DEEPEST_LIST)
        lists.push({ key: keyOf(key), depth: open.length, hasRows: token === '[' });
      open.push(token);
    } else if (token === ']' || token === '}') {
      if (previous === '[' && open.length <= DEEPEST_LIST)
        lists.push({ key: keyOf(key), depth: open.length, hasRows: false });
      open.pop();
      if (!open.length) break;
    } else if (open.length <= DEEPEST_LIST && !open.slice(0, -1).includes('['))
      beside.push([keyOf(key), quoted ?? token]);
    previous = token;
  }
  return { lists, beside };
}

/** Log Analytics, Splunk and Elasticsearch's SQL name the columns once, and then give rows. */
function columnsIn(text: string): string[] | undefined {
  const columns = parseJson(COLUMN_LIST.exec(text)?.[1] ?? '');
  if (!Array.isArray(columns)) return undefined;
  return columns.map((column) => String(isFields(column) ? (column.name ?? column.ColumnName) : column));
}

export function findEnvelope(text: string): Envelope | undefined {
  const { lists, beside } = outline(text);
  const rows = lists.find(({ key, hasRows }) => hasRows && USUAL_LIST.test(key));
  const columns = rows && columnsIn(text);
  if (rows && columns) return { depth: rows.depth, columns };

  const hasTime = beside.some(([key, value]) => /time|date|^ts$|at$/.test(key) && readSpelling(value));
  const isAboutOne = beside.some(([key, value]) => RECORD_KEY.test(key) || canonicalAddress(value));
  const hasTitle = beside.some(([key]) => /(?:name|title|message|msg|description)$/.test(key));
  const usual = lists.find(({ key }) => USUAL_LIST.test(key));
  if (usual) return isAboutOne && (hasTime || hasTitle) ? undefined : { depth: usual.depth };
  // Under any other name, a list holds the records only if the object around it is the whole file.
  const isAlone = !/\}\r?\n\{/.test(text);
  return lists.length && isAlone && !isAboutOne && !(hasTime && hasTitle) ? { depth: lists[0].depth } : undefined;
}
