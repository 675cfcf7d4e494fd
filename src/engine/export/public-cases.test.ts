// Every export of the corpus's real cases and vendors' samples: what their consumers accept, and what redaction lets out.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { beforeAll, describe, expect, test } from 'vitest';
import { isBuiltInAccount } from '../../model/entity';
import { createConsumerChecks } from '../../testing/consumers';
import { corpus, createTestCase, exportAsText } from '../../testing/engine';
import { listCorpusCases } from '../../testing/scorecard';
import { EXPORT_FORMATS } from '.';

const ALL = process.env.GREYCHAIN_ALL_CASES;
const SOURCE = new URL('../..', import.meta.url);
const ADDRESS = /\b(?:\d{1,3}\.){3}\d{1,3}\b|\b(?:[\da-f]{1,4}:){4,}|[\da-f]::[\da-f]/g;
/** Hashes, and the ids of techniques, tactics and CVEs, are kept. Numbers are our own times and counts. */
const KEPT = /^(?:[\da-f]+|ta?\d{4}|\d+t\d\d|\d+z)$/;

const listWords = (text) => new Set(text.toLowerCase().match(/[\p{L}\d]{3,}/gu));

function listProductWords() {
  const paths = readdirSync(SOURCE, { recursive: true }).filter((path) => /(?<!test)\.ts$/.test(path));
  const own = paths.filter((path) => !/^(testing|sample)/.test(path));
  return listWords(own.map((path) => readFileSync(new URL(path, SOURCE), 'utf8')).join('\n'));
}

function listSamples(pattern) {
  const folder = join(corpus, 'data/formats');
  return readdirSync(folder)
    .filter((name) => pattern.test(name))
    .map((name) => ({ name, open: () => createTestCase({ name, text: readFileSync(join(folder, name)) }) }));
}

async function readInputs({ sources }) {
  const files = await Promise.all(sources.map(({ file }) => file.blob.arrayBuffer().then(Buffer.from)));
  return files.map((bytes) => String(bytes[0] === 0x1f ? gunzipSync(bytes) : bytes)).join('\n');
}

const cases = corpus
  ? [
      ...listCorpusCases(ALL ? /^(?!plant-(?!0[1-4]))/ : /secrl/),
      ...listSamples(ALL ? /^(?!snort3-headerless)/ : /defender/),
    ]
  : [];

describe.skipIf(!corpus)('the exports of public cases', () => {
  let checks;
  let productWords;
  beforeAll(() => {
    checks = createConsumerChecks(corpus);
    productWords = listProductWords();
  });

  test.each(cases)('$name', { timeout: 120_000 }, async ({ open: openCase }) => {
    const open = await openCase();
    const { snapshot } = open;
    const item = snapshot.getItemId(snapshot.analysis.chains[0] ?? snapshot.getItemForBurst(0));
    const inputWords = listWords(await readInputs(snapshot));
    const authorship = { by: 'Phascogale', note: 'Rang Antechinus', at: snapshot.analysis.bursts.period.end + 1 };
    await open.recordCommand({ type: 'verdict', verdict: 'escalated', subjects: { items: [item] } }, authorship);

    for (const { id: format, takes } of EXPORT_FORMATS) {
      const items = takes === 'top' ? [item] : [];
      const redacted = await exportAsText(open, format, items, { redact: true });
      const isLeak = (word) =>
        inputWords.has(word) && !productWords.has(word) && !KEPT.test(word) && !isBuiltInAccount(word);
      expect([...listWords(redacted)].filter(isLeak), format).toEqual([]);
      expect(redacted.match(ADDRESS), format).toBeNull();
      if (!checks[format]) continue;
      for (const text of [redacted, await exportAsText(open, format, items)])
        expect(() => checks[format](JSON.parse(text)), format).not.toThrow();
    }
  });
});
