// Every worker starts here, so that they share one copy of each library. Its name says which part it plays.
import { expose } from 'comlink';
import './wasm';

const WORKER_ROLES = {
  engine: async () => (await import('./engine')).engine,
  compute: async () => (await import('./compute')).compute,
  thread: async () => (await import('../engine/detection/threads')).runJobInline,
};

export type WorkerRole = keyof typeof WORKER_ROLES;
export type WorkerApi<R extends WorkerRole> = Awaited<ReturnType<(typeof WORKER_ROLES)[R]>>;

// Calls wait in the port until the role's code has loaded.
onmessage = ({ ports: [port] }) =>
  void WORKER_ROLES[self.name as WorkerRole]().then((api) => expose(api, port), reportError);
