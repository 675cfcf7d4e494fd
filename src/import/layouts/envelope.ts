// An API wraps its records in an object. One record may hold a list too, so what stands beside the list decides.
import { toCanonicalAddress } from '../../model/address';
import { toFieldKey } from '../../model/field-names';
import { isFields, parseJson } from '../fields';
import { parseTimeText } from '../time/parse';

export interface JsonEnvelope {
  /** How many brackets are open around each record. */
  depth: number;
  /** The names of the cells, if each record is a list. */
  columns?: string[];
}

const USUAL_LIST =
  /^(?:hits|results?|values?|records|resources|rows|affecteditems|items|data|content|alerts|events|findings|detections|devices|assets|hosts)$/;
/** Only an alert or a device has one of these. */
const RECORD_KEY = /(?:signature|hostname|fqdn|computername|devicename|(?:rule|alert|threat)name|severity)s?$/;
const COLUMN_LIST = /"(?:columns|fields)"\s*:\s*(\[[^[\]]*\])/;
const TOKEN = /"([^"\\\n]*(?:\\.[^"\\\n]*)*)"(\s*:)?|[[\]{}]|\d[\d.]*/g;
const MAX_LIST_DEPTH = 4;

interface RecordList {
  key: string;
  depth: number;
  /** Its items are lists. */
  hasRows: boolean;
}

/** The lists of records in a text's first value, and the keys and values outside those. */
function scanStructure(text: string): { lists: RecordList[]; beside: [key: string, value: string][] } {
  const lists: RecordList[] = [];
  const beside: [string, string][] = [];
  const open: string[] = [];
  let key = '';
  let previous = '';
  for (const [token, quoted, colon] of text.matchAll(TOKEN)) {
    if (colon) key = quoted;
    else if (token === '[' || token === '{') {
      if (previous === '[' && open.length <= MAX_LIST_DEPTH)
        lists.push({ key: toFieldKey(key), depth: open.length, hasRows: token === '[' });
      open.push(token);
    } else if (token === ']' || token === '}') {
      if (previous === '[' && open.length <= MAX_LIST_DEPTH)
        lists.push({ key: toFieldKey(key), depth: open.length, hasRows: false });
      open.pop();
      if (!open.length) break;
    } else if (open.length <= MAX_LIST_DEPTH && !open.slice(0, -1).includes('['))
      beside.push([toFieldKey(key), quoted ?? token]);
    previous = token;
  }
  return { lists, beside };
}

/** Log Analytics, Splunk and Elasticsearch's SQL name the columns once, and then give rows. */
function findColumnNames(text: string): string[] | undefined {
  const columns = parseJson(COLUMN_LIST.exec(text)?.[1] ?? '');
  if (!Array.isArray(columns)) return undefined;
  return columns.map((column) => String(isFields(column) ? (column.name ?? column.ColumnName) : column));
}

export function findJsonEnvelope(text: string): JsonEnvelope | undefined {
  const { lists, beside } = scanStructure(text);
  const rows = lists.find(({ key, hasRows }) => hasRows && USUAL_LIST.test(key));
  const columns = rows && findColumnNames(text);
  if (rows && columns) return { depth: rows.depth, columns };

  const hasTime = beside.some(([key, value]) => /time|date|^ts$|at$/.test(key) && parseTimeText(value));
  const isAboutOne = beside.some(([key, value]) => RECORD_KEY.test(key) || toCanonicalAddress(value));
  const hasTitle = beside.some(([key]) => /(?:name|title|message|msg|description)$/.test(key));
  const usual = lists.find(({ key }) => USUAL_LIST.test(key));
  if (usual) return isAboutOne && (hasTime || hasTitle) ? undefined : { depth: usual.depth };
  // Under any other name, a list holds the records only if the object around it is the whole file.
  const isAlone = !/\}\r?\n\{/.test(text);
  return lists.length && isAlone && !isAboutOne && !(hasTime && hasTitle) ? { depth: lists[0].depth } : undefined;
}
