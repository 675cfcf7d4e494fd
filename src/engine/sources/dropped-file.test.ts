import { expect, test } from 'vitest';
import { copyBlob } from '../../model/blobs';
import { Case } from '../case';
import { exportAsText, tools } from '../../testing/engine';
import { DroppedFile, resolvePlainBlob, switchToSavedBlob } from './dropped-file';
import { createSmallFileReader } from './small-files';

/** Too large to be copied at once. */
const TEXT = `time,signature,host,notes\n${`2026-03-02T08:00:00Z,Port scan,plc,${'x'.repeat(1000)}\n`.repeat(33_000)}`;

/** A file that, as in Chromium, cannot be read once it has changed. `later` is what its open stream then gives. */
function drop(later = TEXT, copyFromDisk?, text = TEXT, readIfSmall?) {
  const disk = { hasChanged: false };
  const refuse = () => Promise.reject(new TypeError('network error'));
  const watch = (blob) =>
    Object.assign(blob, {
      slice: (...range) => watch(Blob.prototype.slice.apply(blob, range)),
      arrayBuffer: () => (disk.hasChanged ? refuse() : Blob.prototype.arrayBuffer.call(blob)),
      text: () => (disk.hasChanged ? refuse() : Blob.prototype.text.call(blob)),
      stream: () =>
        disk.hasChanged ? new ReadableStream({ type: 'bytes', pull: refuse }) : Blob.prototype.stream.call(blob),
    });
  const stream = later ? new Blob([later]).stream() : new ReadableStream({ pull: refuse });
  const blob = DroppedFile.from({ name: 'log', file: watch(new Blob([text])), stream }, copyFromDisk, readIfSmall);
  return { disk, blob };
}

test('a large log that grows as it is read is taken as it arrived', async () => {
  const { disk, blob } = drop(`${TEXT}one more line\n`);
  disk.hasChanged = true;
  expect((await new Response(blob.slice(5).stream()).text()) === TEXT.slice(5)).toBe(true);
  expect(await blob.slice(5).slice(0, 9).text()).toBe('signature');
  expect((await resolvePlainBlob(blob)).size).toBe(TEXT.length);
});

test('one that cannot be copied is read from its disk, and then from the saved case', async () => {
  const { disk, blob } = drop(null);
  expect((await resolvePlainBlob(blob)).size).toBe(TEXT.length);
  await switchToSavedBlob(blob, async () => new Blob([TEXT]));
  disk.hasChanged = true;
  expect(await blob.slice(0, 4).text()).toBe('time');
});

test.each([
  ['cut short', TEXT.slice(0, -1)],
  ['written anew', TEXT.replaceAll('plc', 'hmi')],
])('one that is %s before it is copied is named, and never taken for what was read', async (_, later) => {
  // It changes once it has been read.
  const { disk, blob } = drop(later, (file) => {
    disk.hasChanged = true;
    return copyBlob(file);
  });
  const open = await Case.open(tools);
  await open.add([{ name: 'log', blob, modified: 0 }]);
  await expect(exportAsText(open, 'json')).rejects.toThrow('log was rewritten before it could be copied');
});

test('one that is edited after it was read is taken from its copy', async () => {
  const { disk, blob } = drop(TEXT.replace('plc', 'hmi'), copyBlob);
  await (await Case.open(tools)).add([{ name: 'log', blob, modified: 0 }]);
  await blob.backing.copy();
  disk.hasChanged = true;
  expect((await (await resolvePlainBlob(blob)).text()) === TEXT).toBe(true);
});

const SMALL_TEXT = TEXT.slice(0, 10_000);

test('a small file is read once, and leaves the memory when it is copied', async () => {
  const { disk, blob } = drop(null, undefined, SMALL_TEXT, createSmallFileReader());
  await blob.backing.secure();
  disk.hasChanged = true;
  expect(await blob.slice(5, 14).text()).toBe('signature');
  expect(await new Response(blob.slice(5).stream()).text()).toBe(SMALL_TEXT.slice(5));
  expect(await (await resolvePlainBlob(blob)).text()).toBe(SMALL_TEXT);
  expect(blob.backing.inMemory).toBeUndefined();
  expect(await blob.text()).toBe(SMALL_TEXT);
});

test('a small log that grows before its turn is taken from its stream', async () => {
  const { disk, blob } = drop(`${SMALL_TEXT}one more line\n`, copyBlob, SMALL_TEXT, createSmallFileReader());
  disk.hasChanged = true;
  expect(await blob.text()).toBe(SMALL_TEXT);
});

test('the small files of a drop take only so much memory', async () => {
  const readIfSmall = createSmallFileReader(5);
  const read = await Promise.all(['ab', 'cdef', 'ghi'].map(async (text) => readIfSmall(new Blob([text]))));
  expect(read.map((bytes) => bytes?.length)).toEqual([2, undefined, 3]);
});
