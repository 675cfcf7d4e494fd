import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { gunzipSync } from 'node:zlib';

export const getReleasedPath = (name) => fileURLToPath(new URL(name, import.meta.url));

export function readReleasedFile(name) {
  const bytes = readFileSync(getReleasedPath(name));
  return name.endsWith('.gz') ? gunzipSync(bytes) : bytes;
}

/** A report's judged records, as `source:record`, each with its judgement. */
export function collectJudgedRecords({ nodes }) {
  const judged = {};
  for (const { judgement, evidence } of nodes.filter(({ judgement }) => judgement)) {
    const { verdict, note, by, at } = judgement;
    for (const { source, records } of evidence)
      for (const record of records) judged[`${source}:${record}`] = { verdict, note, by, at };
  }
  return judged;
}

/** The recovered steps of a report that an analyst has confirmed, as `source>target`. */
export const listConfirmedSteps = ({ nodes }) =>
  nodes
    .filter(({ hypothesis }) => hypothesis?.confirmedBy !== undefined)
    .map(({ source, target }) => `${source}>${target}`);
