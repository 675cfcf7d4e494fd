import { createHash } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { gunzipMembers } from './gzip-members';

const unpacked = async (bytes) => Buffer.from(await new Response(await gunzipMembers(new Blob([bytes]))).arrayBuffer());
const noise = (length) => createHash('shake256', { outputLength: length }).update('seed').digest();

test('members are joined, wherever they end in the pieces that are read', async () => {
  const member = fc.oneof(
    fc.integer({ min: 65_480, max: 65_540 }).map(noise),
    fc.nat(3000).map((lines) => Buffer.from('an alert\n'.repeat(lines))),
  );
  await fc.assert(
    fc.asyncProperty(fc.array(member, { minLength: 1, maxLength: 4 }), async (members) => {
      const packed = Buffer.concat(members.map((bytes) => gzipSync(bytes)));
      expect((await unpacked(packed)).equals(Buffer.concat(members))).toBe(true);
    }),
    { seed: 1, numRuns: 150 },
  );
});

test('a cut or a changed byte is never read in silence', async () => {
  const members = ['first line\n', 'second line\n'].map((text) => gzipSync(text, { level: 0 }));
  const packed = Buffer.concat(members);
  for (let at = 1; at < packed.length; at++) {
    if (at !== members[0].length) await expect(unpacked(packed.subarray(0, at)), `cut at ${at}`).rejects.toThrow();
    const changed = packed.map((byte, i) => (i === at ? byte ^ 1 : byte));
    expect(['first line\nsecond line\n', 'refused']).toContain(await unpacked(changed).then(String, () => 'refused'));
  }
});
