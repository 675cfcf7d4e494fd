import { INDUSTRIAL_PROTOCOLS } from './industrial';

const FIRST_REGISTERED = 1024;
/** Databases, remote desktops, proxies and web servers. */
const COMMON = [1433, 1521, 2323, 3128, 3306, 3389, 5432, 5900, 5901, 5985, 5986, 8000, 8080, 8443];
/** From here operating systems give ports to clients, so a service's number there may be chance. */
const FIRST_EPHEMERAL = 32768;

const IS_SERVICE = new Uint8Array(2 ** 16).fill(1, 1, FIRST_REGISTERED);
for (const port of [...COMMON, ...INDUSTRIAL_PROTOCOLS.flatMap(({ ports }) => ports)])
  if (port < FIRST_EPHEMERAL) IS_SERVICE[port] = 1;

/** Whether a port is one that a server listens on, not one that a client was given. */
export const isServicePort = (port: number): boolean => IS_SERVICE[port] === 1;

/** 0 is no port at all. */
export const isClientPort = (port: number): boolean => port > 0 && !isServicePort(port);
