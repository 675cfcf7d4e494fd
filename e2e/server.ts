import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';

export const CLI = fileURLToPath(new URL('../dist/cli/greychain.js', import.meta.url));

/** Starts the real `greychain` command on a free port. */
export async function serve(command = [process.execPath, CLI], port = '0'): Promise<{ url: string; stop: () => void }> {
  const server = spawn(command[0], [...command.slice(1), '--port', port], { stdio: ['ignore', 'pipe', 'inherit'] });
  const [line] = (await once(server.stdout, 'data')) as [Buffer];
  return { url: line.toString().trim(), stop: () => server.kill() };
}
