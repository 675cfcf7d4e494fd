// The baselines, run in a worker of the same browser. They only load; they analyse nothing.
import { AsyncDuckDB, DuckDBDataProtocol, VoidLogger } from '@duckdb/duckdb-wasm';
import Papa from 'papaparse';

/** DuckDB-Wasm from its start until the file is a table. */
async function loadWithDuckDb(file) {
  const database = new AsyncDuckDB(new VoidLogger(), new Worker('duckdb-browser-eh.worker.js'));
  await database.instantiate(new URL('duckdb-eh.wasm', location.href).href);
  await database.registerFileHandle('alerts.csv', file, DuckDBDataProtocol.BROWSER_FILEREADER, true);
  const connection = await database.connect();
  const created = await connection.query(`CREATE TABLE alerts AS FROM read_csv('alerts.csv')`);
  return Number(created.get(0).Count);
}

/** Papa Parse fed decoded chunks, its quickest correct mode, into columns of times, numbers and dictionary codes. */
async function loadWithPapa(file) {
  const parser = new Papa.Parser({ delimiter: ',', newline: '\n' });
  let rest = '';
  let count = 0;
  let capacity = 2 ** 16;
  let dictionaries;
  let columns;
  function add(row) {
    if (!columns) {
      dictionaries = row.map((name) => (name.endsWith('port') ? undefined : new Map()));
      columns = row.map((_, i) => (i ? new Uint32Array(capacity) : new Float64Array(capacity)));
      return;
    }
    if (count === capacity) {
      capacity *= 2;
      columns = columns.map((column) => {
        const larger = new column.constructor(capacity);
        larger.set(column);
        return larger;
      });
    }
    columns[0][count] = row[0].length === 10 ? 1000 * row[0] : Date.parse(row[0]);
    for (let i = 1; i < columns.length; i++) {
      let id = dictionaries[i] ? dictionaries[i].get(row[i]) : Number(row[i]);
      if (id === undefined) dictionaries[i].set(row[i], (id = dictionaries[i].size));
      columns[i][count] = id;
    }
    count++;
  }
  for await (const text of file.stream().pipeThrough(new TextDecoderStream())) {
    const { data, meta } = parser.parse(rest + text, 0, true);
    rest = (rest + text).slice(meta.cursor);
    data.forEach(add);
  }
  return count;
}

/** `JSON.parse` on every line, keeping nothing. */
async function parseEachLine(file) {
  let rest = '';
  let count = 0;
  for await (const text of file.stream().pipeThrough(new TextDecoderStream())) {
    const lines = (rest + text).split('\n');
    rest = lines.pop();
    for (const line of lines) if (JSON.parse(line)) count++;
  }
  return count;
}

const PEERS = { 'DuckDB-Wasm': loadWithDuckDb, 'Papa Parse': loadWithPapa, 'JSON.parse': parseEachLine };

onmessage = async ({ data: { peer, file } }) => {
  const start = performance.now();
  try {
    const rows = await PEERS[peer](file);
    postMessage(rows > 0 ? { ms: performance.now() - start } : { error: `${peer} read no rows` });
  } catch (error) {
    postMessage({ error: String(error) });
  }
};
