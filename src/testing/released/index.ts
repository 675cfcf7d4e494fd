import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { gunzipSync } from 'node:zlib';

export const releasedPath = (name) => fileURLToPath(new URL(name, import.meta.url));

export function releasedFile(name) {
  const bytes = readFileSync(releasedPath(name));
  return name.endsWith('.gz') ? gunzipSync(bytes) : bytes;
}

/** A report's judged records, as `source:record`, each with its judgement. */
export function judgedRecords({ nodes }) {
  const judged = {};
  for (const { judgement, evidence } of nodes.filter(({ judgement }) => judgement)) {
    const { verdict, note, by, at } = judgement;
    for (const { source, records } of evidence)
      for (const record of records) judged[`${source}:${record}`] = { verdict, note, by, at };
  }
  return judged;
}

/** The recovered steps of a report that an analyst has confirmed, as `source>target`. */
export const confirmedSteps = ({ nodes }) =>
  nodes
    .filter(({ hypothesis }) => hypothesis?.confirmedBy !== undefined)
    .map(({ source, target }) => `${source}>${target}`);
