import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import sirv from 'sirv';
import { InputError } from '../model/errors';
import { CONTENT_SECURITY_POLICY } from '../model/policy';
import { REPEATED_OPTION, STRING_OPTION } from './options';

/** Fixed, because a browser keeps saved cases by origin. */
const DEFAULT_PORT = 4739;

export async function serve(args: string[]): Promise<void> {
  const { values } = parseArgs({ args, options: { port: STRING_OPTION, follow: REPEATED_OPTION } });
  const port = Number(values.port ?? DEFAULT_PORT);
  if (!Number.isInteger(port) || port < 0 || port > 65535)
    throw new InputError('--port takes a number from 0 to 65535');

  const serveStatic = sirv(fileURLToPath(new URL('../page', import.meta.url)), { etag: true });
  const followed = values.follow && (await (await import('./follow')).serveLogs(values.follow));
  const server = createServer((request, response) => {
    // A header also binds the workers, which the page's own meta tag does not.
    response.setHeader('Content-Security-Policy', `${CONTENT_SECURITY_POLICY}; frame-ancestors 'none'`);
    response.setHeader('X-Content-Type-Options', 'nosniff');
    response.setHeader('Cache-Control', 'no-cache');
    if (followed && request.url === '/follow') followed.handle(request, response);
    else serveStatic(request, response);
  });
  const listen = (on: number) => once(server.listen(on, '127.0.0.1'), 'listening');
  await listen(port).catch((error: NodeJS.ErrnoException) => {
    if (values.port !== undefined || error.code !== 'EADDRINUSE')
      throw new InputError(`cannot listen on port ${port} (${error.code})`);
    console.error(`Port ${port} is taken, so another is used. Cases saved under port ${port} do not show there.`);
    return listen(0);
  });
  console.log(
    `http://127.0.0.1:${(server.address() as AddressInfo).port}/${followed ? `#follow=${followed.key}` : ''}`,
  );
}
