import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import type { RequestListener } from 'node:http';
import { join, sep } from 'node:path';
import { lookup } from 'mrmime';

interface PageFile {
  bytes: Buffer;
  type: string;
  etag: string;
}

function readPageFile(path: string): PageFile {
  const bytes = readFileSync(path);
  const type = lookup(path) ?? 'application/octet-stream';
  return {
    bytes,
    type: type.startsWith('text/') ? `${type}; charset=utf-8` : type,
    etag: `"${createHash('sha256').update(bytes).digest('base64url')}"`,
  };
}

/** Serves a folder from memory, so that an open page still gets its code after an upgrade has replaced the files. */
export function servePageFiles(folder: string): RequestListener {
  const files = new Map<string, PageFile>();
  for (const name of readdirSync(folder, { recursive: true, encoding: 'utf8' })) {
    const path = join(folder, name);
    if (statSync(path).isFile()) files.set(`/${name.replaceAll(sep, '/')}`, readPageFile(path));
  }
  return ({ url = '/', headers }, response) => {
    const [path] = url.split('?');
    const file = files.get(path === '/' ? '/index.html' : path);
    if (!file) response.writeHead(404).end();
    else if (headers['if-none-match'] === file.etag) response.writeHead(304).end();
    else response.writeHead(200, { 'Content-Type': file.type, ETag: file.etag }).end(file.bytes);
  };
}
