// The twin on labelled public data.
import { readdirSync, readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { csvFormat, csvParse, dsvFormat, mean } from 'd3';
import { getCorpusPath } from '../telemetry';
import { trainTwinOnCsv } from './train-on-csv';

const readText = (name: string): string => gunzipSync(readFileSync(getCorpusPath(name))).toString();

interface Row {
  isAbnormal: boolean;
  isFlagged: boolean;
}

function rateRows(rows: Row[]): { recall: number; falseAlarms: number; f1: number } {
  const abnormal = rows.filter(({ isAbnormal }) => isAbnormal);
  const flagged = rows.filter(({ isFlagged }) => isFlagged).length;
  const hits = abnormal.filter(({ isFlagged }) => isFlagged).length;
  return {
    recall: hits / abnormal.length,
    falseAlarms: (flagged - hits) / (rows.length - abnormal.length),
    f1: (2 * hits) / (flagged + abnormal.length),
  };
}

/** The competition's score: half for the time to detect, and half for the two rates. */
export async function scoreBatadal(): Promise<string> {
  const twin = await trainTwinOnCsv(readText('batadal-normal.csv.gz'));
  const test = readText('batadal-attacks.csv.gz');
  const truth = csvParse(test).map(({ ATT_FLAG }) => ATT_FLAG === '1');
  const flagged = (await twin.labelRows(test)).map((predicted) => predicted !== 'normal');
  const delays = [...truth.keys()].flatMap((start) => {
    if (!truth[start] || truth[start - 1]) return [];
    const attack = flagged.slice(start, [...truth, false].indexOf(false, start));
    return attack.includes(true) ? attack.indexOf(true) / attack.length : 1;
  });
  const { recall, falseAlarms } = rateRows(truth.map((isAbnormal, row) => ({ isAbnormal, isFlagged: flagged[row] })));
  const score = (1 - (mean(delays) ?? NaN)) / 2 + (recall + 1 - falseAlarms) / 4;
  return `S ${score.toFixed(3)}, TPR ${recall.toFixed(3)}, TNR ${(1 - falseAlarms).toFixed(3)}, delays ${delays.map((delay) => delay.toFixed(2)).join(' ')}`;
}

const SKAB_TRAINING_ROWS = 400;
/** The design was not based on these runs, but two of its constants were chosen with them in view. */
const SKAB_SECOND_HALF = /^(?:valve1-\d*[13579]|other-[246])\./;

/** The set's own protocol: learn from a file's first rows, judge the rest, and pool the rows of all files. */
export async function scoreSkab(): Promise<string> {
  const groups = { 'first half': [] as Row[], 'second half': [] as Row[], all: [] as Row[] };
  for (const name of readdirSync(getCorpusPath('skab'))) {
    const table = dsvFormat(';').parse(readText(`skab/${name}`));
    const columns = table.columns.filter((column) => !['anomaly', 'changepoint'].includes(column));
    const twin = await trainTwinOnCsv(csvFormat(table.slice(0, SKAB_TRAINING_ROWS), columns));
    const rest = table.slice(SKAB_TRAINING_ROWS);
    const rows = (await twin.labelRows(csvFormat(rest, columns))).map((predicted, row) => ({
      isAbnormal: Number(rest[row].anomaly) > 0,
      isFlagged: predicted !== 'normal',
    }));
    groups[SKAB_SECOND_HALF.test(name) ? 'second half' : 'first half'].push(...rows);
    groups.all.push(...rows);
  }
  return Object.entries(groups)
    .map(([group, rows]) => {
      const { f1, falseAlarms, recall } = rateRows(rows);
      return `${group}: F1 ${f1.toFixed(3)}, false alarms ${falseAlarms.toFixed(3)}, recall ${recall.toFixed(3)}`;
    })
    .join('\n');
}
