import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { fileURLToPath } from 'node:url';
import { Command } from '@commander-js/extra-typings';
import { InputError } from '../model/errors';
import { CONTENT_SECURITY_POLICY } from '../model/policy';
import { createRepeatedOption } from './options';
import { servePageFiles } from './page-files';

/** Fixed, because a browser keeps saved cases by origin. */
const DEFAULT_PORT = 4739;
const MAX_PORT = 65_535;

export const serveCommand = new Command('serve')
  .description('serve the page on 127.0.0.1 and print its URL')
  .option('--port <n>', `the port (default ${DEFAULT_PORT})`, parsePort)
  .addOption(createRepeatedOption('--follow <file>', 'also serve a growing log to that page'))
  .action(async ({ port, follow }) => {
    const servePage = servePageFiles(fileURLToPath(new URL('../page', import.meta.url)));
    const logs = follow && (await (await import('./follow')).serveLogs(follow));
    const server = createServer((request, response) => {
      // A header also binds the workers, which the page's own meta tag does not.
      response.setHeader('Content-Security-Policy', `${CONTENT_SECURITY_POLICY}; frame-ancestors 'none'`);
      response.setHeader('X-Content-Type-Options', 'nosniff');
      response.setHeader('Cache-Control', 'no-cache');
      if (logs && request.url === '/follow') logs.handle(request, response);
      else servePage(request, response);
    });
    await listen(server, port);
    console.log(`http://127.0.0.1:${(server.address() as AddressInfo).port}/${logs ? `#follow=${logs.key}` : ''}`);
  });

function parsePort(value: string): number {
  const port = Number(value);
  if (Number.isInteger(port) && port >= 0 && port <= MAX_PORT) return port;
  throw new InputError(`--port takes a number from 0 to ${MAX_PORT}`);
}

/** If no port was chosen and the default one is taken, any free one is used. */
async function listen(server: Server, chosenPort?: number): Promise<void> {
  const port = chosenPort ?? DEFAULT_PORT;
  try {
    await once(server.listen(port, '127.0.0.1'), 'listening');
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (chosenPort !== undefined || code !== 'EADDRINUSE')
      throw new InputError(`cannot listen on port ${port} (${code})`);
    console.error(`Port ${port} is taken, so another is used. Cases saved under port ${port} do not show there.`);
    await listen(server, 0);
  }
}
