import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isRotated, nextPiece } from './tail';

const logOf = (text) => async (from, length) => new TextEncoder().encode(text).slice(from, from + length);

async function drained(files, state) {
  for (let piece; (piece = await nextPiece(files.map(logOf), state.cursor));) {
    // As a saved case would hold it.
    state.cursor = JSON.parse(JSON.stringify(piece.cursor));
    state.text += new TextDecoder().decode(piece.lines);
    if (piece.gap) state.gaps++;
  }
  return state;
}

test('half-written lines and any number of rotations lose and double nothing', async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.constantFrom('line', 'line', 'half', 'rotate', 'read'), { maxLength: 60 }),
      async (acts) => {
        const files = ['first\n'];
        const state = await drained(files, { text: '', gaps: 0 });
        for (const [i, act] of [...acts, 'line', 'read'].entries()) {
          if (act === 'read') await drained(files, state);
          else files[files.length - 1] += act === 'half' ? `part ${i} ` : `${'é'.repeat(40 * i)} ${i}\n`;
          if (act === 'rotate') files.push('');
        }
        expect([state.text, state.gaps]).toEqual([files.join(''), 0]);
      },
    ),
    { seed: 1, numRuns: 200 },
  );
});

test('a file that is replaced with no copy left is read from its start, with a gap', async () => {
  expect(await drained(['c\nd\ne\n'], await drained(['a\nb\n'], { text: '', gaps: 0 }))).toMatchObject({
    text: 'a\nb\nc\nd\ne\n',
    gaps: 1,
  });
});

test('rotated copies are known by name', () => {
  const others = [
    'eve.json.1',
    'eve.json-20260304',
    'eve-2026-03-04.json',
    'eve.json',
    'eve.json.2.gz',
    'eve-dns.json',
    'fast.log.1',
  ];
  expect(others.filter((name) => isRotated('eve.json', name))).toEqual(others.slice(0, 3));
});
