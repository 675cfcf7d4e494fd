// A real OpenSearch on loopback, from conda-forge's package.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';

const NOBODY = 65534;
const DOCUMENTS_PER_BULK = 20_000;
const JVM_OPTIONS = [
  '-Xms2g',
  '-Xmx2g',
  '-javaagent:agent/opensearch-agent.jar',
  '--add-opens=java.base/java.nio=ALL-UNNAMED',
  '--add-modules=jdk.incubator.vector',
];

async function findFreePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

export const OPENSEARCH_ADVICE =
  'Run `micromamba create -y -p DIR -c conda-forge opensearch`, and set GREYCHAIN_OPENSEARCH to DIR.';

export async function startOpenSearch() {
  const prefix = process.env.GREYCHAIN_OPENSEARCH;
  if (!prefix) throw new Error(OPENSEARCH_ADVICE);
  const home = join(prefix, 'libexec/opensearch');
  const folder = mkdtempSync(join(tmpdir(), 'greychain-opensearch-'));
  const port = await findFreePort();
  for (const name of ['plugins', 'extensions']) mkdirSync(join(home, name), { recursive: true });
  cpSync(join(home, 'config'), join(folder, 'config'), { recursive: true, dereference: true });
  const settings = {
    'discovery.type': 'single-node',
    'network.host': '127.0.0.1',
    'http.port': port,
    'transport.port': await findFreePort(),
    'path.data': join(folder, 'data'),
    'path.logs': join(folder, 'logs'),
    'cluster.routing.allocation.disk.threshold_enabled': false,
    'http.cors.enabled': true,
    'http.cors.allow-origin': '/http:..127.0.0.1:[0-9]+/',
    'http.cors.allow-headers': 'Authorization, Content-Type',
  };
  writeFileSync(join(folder, 'config/opensearch.yml'), JSON.stringify(settings, undefined, 1));
  // The package's own options log into its own folder, which we may not write to.
  writeFileSync(join(folder, 'config/jvm.options'), JVM_OPTIONS.join('\n'));
  // OpenSearch refuses to run as root.
  const user = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : {};
  if (user.uid) execFileSync('chown', ['-R', String(NOBODY), folder]);
  const env = {
    PATH: process.env.PATH,
    OPENSEARCH_JAVA_HOME: join(prefix, 'lib/jvm'),
    OPENSEARCH_PATH_CONF: join(folder, 'config'),
    OPENSEARCH_TMPDIR: folder,
  };
  const server = spawn(join(home, 'bin/opensearch'), { ...user, env, stdio: ['ignore', 'ignore', 'pipe'] });
  let errorOutput = '';
  server.stderr.on('data', (text) => (errorOutput += text));

  const url = `http://127.0.0.1:${port}`;
  async function call(method: string, path: string, body?: object | string): Promise<void> {
    const response = await fetch(`${url}/${path}`, {
      method,
      headers: { 'Content-Type': 'application/json' },
      body: typeof body === 'object' ? JSON.stringify(body) : body,
    });
    const text = await response.text();
    if (!response.ok || text.includes('"errors":true')) throw new Error(text.slice(0, 500));
  }
  while (await call('GET', '_cluster/health?wait_for_status=yellow').catch(() => true)) {
    if (server.exitCode !== null) throw new Error(`OpenSearch did not start: ${errorOutput}`);
    await setTimeout(500);
  }

  return {
    url,
    call,
    create: (index: string, properties: object = {}, shards = 3) =>
      call('PUT', index, {
        settings: { number_of_shards: shards, number_of_replicas: 0, refresh_interval: -1 },
        mappings: { properties },
      }),
    async insert(index: string, documents: Iterable<object>): Promise<void> {
      let lines: string[] = [];
      const send = () => call('POST', `${index}/_bulk?filter_path=errors,items.*.error`, lines.join(''));
      for (const document of documents) {
        if (lines.length === DOCUMENTS_PER_BULK) lines = await send().then(() => []);
        lines.push(`{"index":{}}\n${JSON.stringify(document)}\n`);
      }
      await send();
      await call('POST', `${index}/_refresh`);
    },
    async stop(): Promise<void> {
      server.kill('SIGKILL');
      await once(server, 'exit');
      rmSync(folder, { recursive: true });
    },
  };
}
