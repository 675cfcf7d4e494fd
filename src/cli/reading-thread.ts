// A thread that reads ranges of one large file.
import { parentPort } from 'node:worker_threads';
import { expose } from 'comlink';
import nodeEndpoint from 'comlink/dist/esm/node-adapter';
import { rangeReader } from '../engine/runtime/range-reader';
import type { SourceOptions } from '../model/source';
import { FileBlob, type FileBlobParts } from './file-blob';

const api = {
  ...rangeReader,
  open: (file: Blob | FileBlobParts, options: SourceOptions) =>
    rangeReader.open(Array.isArray(file) ? FileBlob.fromParts(file) : file, options),
};
export type NodeRangeReader = typeof api;

if (parentPort) expose(api, nodeEndpoint(parentPort));
