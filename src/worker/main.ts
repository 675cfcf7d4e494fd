// Every worker starts here, so that they share one copy of each library. Its name says which role it has.
import { expose } from 'comlink';
import type { WorkerApis, WorkerRole } from './api';
import './wasm';

const API_LOADERS: { [R in WorkerRole]: () => Promise<WorkerApis[R]> } = {
  engine: async () => (await import('./engine')).engine,
  compute: async () => (await import('./compute')).compute,
  thread: async () => (await import('../engine/detection/threads')).runJobInline,
  reader: async () => (await import('../engine/runtime/range-reader')).rangeReader,
};

// Calls wait in the port until the role's code has loaded.
onmessage = ({ ports: [port] }) =>
  void API_LOADERS[self.name as WorkerRole]().then((api) => expose(api, port), reportError);
