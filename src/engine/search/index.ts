import type { Analysis } from '../../analysis/analyse';
import type { Folded } from '../../analysis/fold';
import { isGreyed } from '../../analysis/grey';
import { SEVERITIES } from '../../model/alerts';
import { InputError } from '../../model/errors';
import type { Checkpoint } from '../../model/task';
import { gather, indexesWhere, NONE } from '../../table/columns';
import { ascendingOrder } from '../../table/order';
import { oncePer } from '../../table/groups';
import type { Picture } from '../picture';
import { devicesMatching } from './devices';
import { alertsWithField } from './original';
import { parseSearch, textTest, timeIn, type Term } from './parse';

/** Every alert's time, and the alerts in order of time. */
export const chronologyOf = oncePer(({ files, burstOf }: Folded) => {
  const time = files.length === 1 ? files[0].table.columns.time : new Float64Array(burstOf.length);
  if (files.length > 1) for (const { table, firstAlert } of files) time.set(table.columns.time, firstAlert);
  const all = ascendingOrder(time);
  const hasRepeats = files.some(({ repeats }) => repeats);
  return {
    time,
    order: hasRepeats
      ? gather(
          all,
          indexesWhere(all.length, (at) => burstOf[all[at]] !== NONE),
        )
      : all,
  };
});

const latest = oncePer<Analysis, { text?: string; alerts?: Promise<Uint32Array> }>(() => ({}));

/** The alerts that match a search, in order of time. The last result is kept, for paging. */
export function search(picture: Picture, text: string, checkpoint: Checkpoint): Promise<Uint32Array> {
  const kept = latest(picture.analysis);
  if (kept.text !== text || !kept.alerts) {
    kept.text = text;
    kept.alerts = run(picture, parseSearch(text), checkpoint);
    kept.alerts.catch(() => (kept.text = undefined));
  }
  return kept.alerts;
}

async function run(picture: Picture, terms: Term[], checkpoint: Checkpoint): Promise<Uint32Array> {
  let alerts = chronologyOf(picture.folded).order;
  for (const term of terms) alerts = keep(alerts, await marksFor(picture, term, checkpoint), term.negated ? 0 : 1);
  return alerts;
}

function keep(alerts: Uint32Array, marks: Uint8Array, wanted: number): Uint32Array {
  const kept = new Uint32Array(alerts.length);
  let count = 0;
  for (let i = 0; i < alerts.length; i++) if (marks[alerts[i]] === wanted) kept[count++] = alerts[i];
  return kept.subarray(0, count);
}

/** Marks each row whose key is marked. */
function markBy(keys: Int32Array, marked: Uint8Array, marks = new Uint8Array(keys.length)): Uint8Array {
  if (marked.includes(1))
    for (let row = 0; row < keys.length; row++) if (keys[row] !== NONE) marks[row] |= marked[keys[row]];
  return marks;
}

/** 1 for each alert for which a term holds. */
async function marksFor(picture: Picture, term: Term, checkpoint: Checkpoint): Promise<Uint8Array> {
  const { files, burstOf } = picture.folded;
  const { bursts, directory, threats, greyReasons } = picture.analysis;
  const { field, value } = term;

  const inRange = (column: 'time' | 'port' | 'severity', low: number, high = low): Uint8Array => {
    const marks = new Uint8Array(burstOf.length);
    for (const { table, firstAlert } of files) {
      const values = table.columns[column];
      for (let row = 0; row < values.length; row++)
        if (values[row] >= low && values[row] <= high) marks[firstAlert + row] = 1;
    }
    return marks;
  };
  const inParts = (...parts: ('threat' | 'source' | 'target')[]): Uint8Array => {
    const holds = new Uint8Array(bursts.count);
    const ends = parts.filter((part) => part !== 'threat');
    const devices = ends.length ? devicesMatching(directory, value) : new Uint8Array();
    for (const end of ends) markBy(bursts[end], devices, holds);
    if (parts.includes('threat'))
      markBy(bursts.threat, Uint8Array.from(threats.map(({ name }) => name).map(textTest(value)), Number), holds);
    return markBy(burstOf, holds);
  };
  const oneOf = (options: readonly string[]): number => {
    const at = options.indexOf(value.toLowerCase());
    if (at < 0) throw new InputError(`${field}: takes one of ${options.join(', ')}.`);
    return at;
  };

  switch (field) {
    case undefined:
      return inParts('threat', 'source', 'target');
    case 'signature':
      return inParts('threat');
    case 'src':
      return inParts('source');
    case 'dst':
      return inParts('target');
    case 'device':
      return inParts('source', 'target');
    case 'port':
      return inRange('port', Number(value));
    case 'severity':
      return inRange('severity', oneOf(SEVERITIES));
    case 'after':
      return inRange('time', timeIn(term), Infinity);
    case 'before':
      return inRange('time', -Infinity, timeIn(term));
    case 'state': {
      const wantsGreyed = oneOf(['observed', 'greyed']) === 1;
      return markBy(
        burstOf,
        greyReasons.map((standing) => Number(isGreyed(standing) === wantsGreyed)),
      );
    }
    case 'chain': {
      const holds = new Uint8Array(bursts.count);
      for (const { burst, recovery } of picture.storyCalled(value)?.steps ?? []) if (!recovery) holds[burst] = 1;
      return markBy(burstOf, holds);
    }
    default:
      return alertsWithField(picture, field, value, checkpoint);
  }
}
