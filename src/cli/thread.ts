// A thread of the pool that trains and runs detectors.
import { parentPort } from 'node:worker_threads';
import { expose } from 'comlink';
import nodeEndpoint from 'comlink/dist/esm/node-adapter';
import { runJobInline } from '../engine/detection/threads';
import './wasm';

if (parentPort) expose(runJobInline, nodeEndpoint(parentPort));
