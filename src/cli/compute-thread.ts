// A thread that loads tfjs and hashes the files, while the main one reads and analyses them.
import { createHash } from 'node:crypto';
import { parentPort } from 'node:worker_threads';
import { expose } from 'comlink';
import nodeEndpoint from 'comlink/dist/esm/node-adapter';
import { gradeForTransfer, warmUpBackend, type Grader } from '../engine/runtime/grader';
import { FileBlob, type FileBlobParts } from './file-blob';
import './wasm';

// A failure to warm up happens again, and is reported, when the matrix is asked for.
const ready = warmUpBackend().catch(() => undefined);

const grade: Grader = async (input) => {
  await ready;
  return gradeForTransfer(input);
};

/** Node's own is three times as fast as the one in wasm that a browser needs. */
async function computeSha256(file: FileBlobParts): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of FileBlob.fromParts(file).stream()) hash.update(chunk);
  return hash.digest('hex');
}

const api = { grade, computeSha256 };
export type NodeCompute = typeof api;

if (parentPort) expose(api, nodeEndpoint(parentPort));
