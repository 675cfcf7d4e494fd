// Every worker starts here, so that they share one copy of each library. Its name says which part it plays.
import { expose } from 'comlink';
import './wasm';

const ROLES = {
  engine: async () => (await import('./engine')).engine,
  compute: async () => (await import('./compute')).compute,
  thread: async () => (await import('../engine/detection/threads')).callHere,
};

export type Role = keyof typeof ROLES;
export type Player<R extends Role> = Awaited<ReturnType<(typeof ROLES)[R]>>;

// Calls wait in the port until the role's code has loaded.
onmessage = ({ ports: [port] }) => void ROLES[self.name as Role]().then((api) => expose(api, port), reportError);
