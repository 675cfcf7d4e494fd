// Serves sensors' logs to the page that this command serves, and to nothing else.
import { randomBytes, timingSafeEqual } from 'node:crypto';
import { mkdir, open, readdir, readFile, stat, writeFile, type FileHandle } from 'node:fs/promises';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { json } from 'node:stream/consumers';
import { DELIVERY_HEADER, isRotated, nextPiece, type Delivery, type Log } from '../engine/live/served';
import { InputError } from '../model/errors';
import type { Cursor } from '../model/feed';
import { asInputError } from './files';

/** Other users of this machine can reach loopback too. The key is kept, so that an open page outlives a restart. */
async function ownKey(): Promise<string> {
  const [path, fresh] = [
    join(process.env.XDG_STATE_HOME ?? join(homedir(), '.local/state'), 'greychain/follow-key'),
    randomBytes(24).toString('base64url'),
  ];
  await mkdir(dirname(path), { recursive: true })
    .then(() => writeFile(path, fresh, { flag: 'wx', mode: 0o600 }))
    .catch(() => undefined);
  return (await readFile(path, 'utf8').catch(() => '')).trim() || fresh;
}

const logOf =
  (file: FileHandle, size: number): Log =>
  async (from, length) => {
    const bytes = new Uint8Array(Math.max(0, Math.min(length, size - from)));
    return bytes.subarray(0, (await file.read(bytes, 0, bytes.length, from)).bytesRead);
  };

/** All files are opened first, so that a rotation during the reading cannot mix them up. */
async function pieceOf(path: string, cursor?: Cursor): Promise<Delivery | undefined> {
  const files: FileHandle[] = [];
  try {
    files.push(await open(path));
    for (const name of await readdir(dirname(path)))
      if (isRotated(basename(path), name)) files.push(await open(join(dirname(path), name)));
    const [current, ...copies] = await Promise.all(files.map(async (file) => ({ file, info: await file.stat() })));
    const older = copies
      .filter(({ info }) => info.ino !== current.info.ino)
      .sort((a, b) => a.info.mtimeMs - b.info.mtimeMs);
    return await nextPiece(
      [...older, current].map(({ file, info }) => logOf(file, info.size)),
      cursor,
    );
  } finally {
    await Promise.all(files.map((file) => file.close()));
  }
}

export async function follower(paths: string[]) {
  for (const path of paths)
    if (!(await stat(path).catch(asInputError(path))).isFile()) throw new InputError(`${path}: it is not a file`);
  const named = new Map(
    paths.map((path) => [
      paths.filter((other) => basename(other) === basename(path)).length > 1 ? path : basename(path),
      path,
    ]),
  );
  const key = await ownKey();

  function isOurPage({ headers: { host = '', origin, authorization = '' } }: IncomingMessage): boolean {
    const [given, wanted] = [authorization, `Bearer ${key}`].map((text) => Buffer.from(text));
    const isLocal = /^(?:127\.0\.0\.1|localhost):\d+$/.test(host) && (origin ?? `http://${host}`) === `http://${host}`;
    return isLocal && given.length === wanted.length && timingSafeEqual(given, wanted);
  }

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (!isOurPage(request)) return void response.writeHead(401).end();
    if (request.method !== 'POST') return void response.end(JSON.stringify([...named.keys()]));
    const { name, cursor } = (await json(request)) as { name: string; cursor?: Cursor };
    const path = named.get(name);
    if (!path) return void response.writeHead(404).end();
    const { lines, ...said } = (await pieceOf(path, cursor)) ?? {};
    response.writeHead(200, lines && { [DELIVERY_HEADER]: JSON.stringify(said) }).end(lines);
  }

  return {
    key,
    handle: (request: IncomingMessage, response: ServerResponse): void =>
      void answer(request, response).catch(() => response.writeHead(503).end()),
  };
}
