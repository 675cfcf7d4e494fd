import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isRotatedCopy, readNextLines } from './tail';

async function drain(texts, dates, state) {
  const files = texts.map((text, i) => {
    const bytes = new TextEncoder().encode(text);
    const read = async (from, length) => bytes.slice(from, from + length);
    return { name: `log.${i}`, size: bytes.length, modified: dates[i], read };
  });
  for (let piece; (piece = await readNextLines(files.at(-1), files.slice(0, -1), state.cursor));) {
    // As a saved case would hold it.
    state.cursor = JSON.parse(JSON.stringify(piece.cursor));
    state.lines.push(...new TextDecoder().decode(piece.lines).split('\n').filter(Boolean));
    if (piece.gap) state.gaps++;
  }
}

test('half-written lines, rotations, holes and touched copies lose and double nothing', async () => {
  const act = fc.constantFrom('line', 'line', 'half', 'rotate', 'truncate', 'touch', 'read');
  await fc.assert(
    fc.asyncProperty(fc.array(act, { maxLength: 60 }), async (acts) => {
      const texts = ['before we began\n', ''];
      const dates = [-2, -1];
      const state = { lines: [], gaps: 0 };
      await drain(texts, dates, state);
      for (const [i, act] of [...acts, 'line', 'read'].entries()) {
        const last = texts.length - 1;
        if (act === 'read') await drain(texts, dates, state);
        else if (act === 'touch') dates[i % last] = i;
        else {
          texts[last] += act === 'half' ? `part ${i} ` : `${'é'.repeat(40 * i)} ${i}\n`;
          dates[last] = i;
        }
        if (act === 'rotate' || act === 'truncate') {
          texts.push(act === 'rotate' ? '' : '\0'.repeat(Buffer.byteLength(texts[last])));
          dates.push(i);
        }
      }
      const written = texts.slice(1).join('').replaceAll('\0', '').split('\n').filter(Boolean);
      expect([state.lines.sort(), state.gaps]).toEqual([written.sort(), 0]);
    }),
    { seed: 1, numRuns: 100 },
  );
});

test('rotated copies are known by name', () => {
  const copies = ['eve.json.1', 'eve.json-20260304', 'eve-2026-03-04.json', 'eve.json.2.gz'];
  const others = ['eve.json', 'eve.json.gz', 'eve-dns.json', 'fast.log.1'];
  expect([...copies, ...others].filter((name) => isRotatedCopy('eve.json', name))).toEqual(copies);
});
