// The thread that computes the matrix.
import { parentPort } from 'node:worker_threads';
import { expose } from 'comlink';
import nodeEndpoint from 'comlink/dist/esm/node-adapter';
import { gradeMatrix, warmUpBackend } from '../engine/runtime/grader';
import './wasm';

// A failure happens again, and is reported, when the first matrix is asked for.
await warmUpBackend().catch(() => undefined);
if (parentPort) expose(gradeMatrix, nodeEndpoint(parentPort));
