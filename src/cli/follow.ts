// Serves sensors' logs to the page that this command serves, and to nothing else.
import { randomBytes, timingSafeEqual } from 'node:crypto';
import { mkdir, open, readdir, readFile, stat, writeFile, type FileHandle } from 'node:fs/promises';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { json } from 'node:stream/consumers';
import {
  DELIVERY_HEADER,
  isRotatedCopy,
  readNextLines,
  type FeedDelivery,
  type LogFile,
} from '../engine/live/log-server';
import { InputError } from '../model/errors';
import { matchesServedFile, type FeedCursor, type ServedFile } from '../model/feed';
import { rethrowAsInputError } from './files';

/** Other users of this machine can reach loopback too. The key is stored, so that an open page survives a restart. */
async function loadKey(): Promise<string> {
  const path = join(process.env.XDG_STATE_HOME ?? join(homedir(), '.local/state'), 'greychain/follow-key');
  const newKey = randomBytes(24).toString('base64url');
  await mkdir(dirname(path), { recursive: true })
    .then(() => writeFile(path, newKey, { flag: 'wx', mode: 0o600 }))
    .catch(() => undefined);
  return (await readFile(path, 'utf8').catch(() => '')).trim() || newKey;
}

/** All files are opened first, so that a rotation during the reading cannot mix them up. */
export async function readLog(path: string, cursor?: FeedCursor): Promise<FeedDelivery | undefined> {
  const handles: FileHandle[] = [];
  async function openLog(name: string): Promise<LogFile & { inode: number }> {
    const handle = await open(join(dirname(path), name));
    handles.push(handle);
    const { size, mtimeMs: modified, ino: inode } = await handle.stat();
    const read: LogFile['read'] = async (from, length) => {
      const bytes = new Uint8Array(Math.max(0, Math.min(length, size - from)));
      return bytes.subarray(0, (await handle.read(bytes, 0, bytes.length, from)).bytesRead);
    };
    return { name, size, modified, inode, read };
  }
  try {
    const current = await openLog(basename(path));
    const copies: LogFile[] = [];
    for (const entry of await readdir(dirname(path), { withFileTypes: true })) {
      if (entry.isDirectory() || !isRotatedCopy(current.name, entry.name)) continue;
      const copy = await openLog(entry.name);
      if (copy.inode !== current.inode) copies.push(copy);
    }
    return await readNextLines(current, copies, cursor);
  } finally {
    await Promise.all(handles.map((handle) => handle.close()));
  }
}

export async function serveLogs(paths: string[]) {
  for (const path of paths)
    if (!(await stat(path).catch(rethrowAsInputError(path))).isFile())
      throw new InputError(`${path}: it is not a file`);
  const files = paths.map((path): ServedFile => {
    const isAmbiguous = paths.filter((other) => basename(other) === basename(path)).length > 1;
    return { name: isAmbiguous ? path : basename(path), path: resolve(path) };
  });
  const key = await loadKey();

  function isOurPage({ headers: { host = '', origin, authorization = '' } }: IncomingMessage): boolean {
    const given = Buffer.from(authorization);
    const wanted = Buffer.from(`Bearer ${key}`);
    const isLocal = /^(?:127\.0\.0\.1|localhost):\d+$/.test(host) && (origin ?? `http://${host}`) === `http://${host}`;
    return isLocal && given.length === wanted.length && timingSafeEqual(given, wanted);
  }

  async function respond(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (!isOurPage(request)) return void response.writeHead(401).end();
    if (request.method !== 'POST') return void response.end(JSON.stringify(files));
    const { name, cursor } = (await json(request)) as { name: string; cursor?: FeedCursor };
    const file = files.find((served) => matchesServedFile(name, served));
    if (!file) return void response.writeHead(404).end();
    const delivery = await readLog(file.path, cursor);
    const { lines, ...rest } = delivery ?? {};
    response.writeHead(200, delivery && { [DELIVERY_HEADER]: JSON.stringify(rest) }).end(lines);
  }

  return {
    key,
    handle: (request: IncomingMessage, response: ServerResponse): void =>
      void respond(request, response).catch(() => response.writeHead(503).end()),
  };
}
