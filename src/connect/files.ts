// Logs on this machine: in a folder that the analyst picked, or served by `greychain --follow`.
import { InputError } from '../model/errors';
import type { FeedAccess, FeedCursor, ServedFile } from '../model/feed';
import { readBody, readResponseText, request } from './http';
import { RetryableError } from './retry';
import { isRotatedCopy, readNextLines, type LogFile } from './tail';
import { createOneOffConnection, type FeedConnection, type FeedDelivery, type Transport } from './transport';
import { sleep } from './wait';

type ReadDelivery = (
  address: string,
  cursor: FeedCursor | undefined,
  connection: FeedConnection,
) => Promise<FeedDelivery | undefined>;

const pollLog = (readDelivery: ReadDelivery): Transport =>
  async function* ({ address, cursor }, connection) {
    for (;;) {
      const delivery = await readDelivery(address, cursor, connection);
      connection.report('live');
      if (delivery) {
        cursor = delivery.cursor;
        yield delivery;
      } else await sleep(connection.timing.filePollMs, connection.signal);
    }
  };

async function openInFolder(handle: FileSystemFileHandle): Promise<LogFile> {
  const file = await handle.getFile();
  return {
    name: file.name,
    size: file.size,
    modified: file.lastModified,
    read: async (from, length) => new Uint8Array(await file.slice(from, from + length).arrayBuffer()),
  };
}

export const followFolder = pollLog(async (name, cursor, { folder }) => {
  if (!folder) throw new InputError('choose its folder again; a browser does not keep that permission');
  try {
    // Opened first, so that a rotation during the listing shows among the copies.
    const current = await openInFolder(await folder.getFileHandle(name));
    const copies: LogFile[] = [];
    for await (const entry of folder.values())
      if (entry.kind === 'file' && isRotatedCopy(name, entry.name)) copies.push(await openInFolder(entry));
    return await readNextLines(current, copies, cursor);
  } catch (error) {
    // The browser refuses a file that was written to since it was opened, so that is only a matter of asking again.
    if ((error as Error).name === 'NotReadableError') return undefined;
    throw (error as Error).name === 'NotFoundError' ? new RetryableError(`${name} is not in the folder.`) : error;
  }
});

/** The header in which the command says all of a delivery but its lines. */
export const DELIVERY_HEADER = 'Greychain-Delivery';

const getFollowUrl = (): string => new URL('/follow', globalThis.location.origin).href;

export const followCommand = pollLog(async (path, cursor, connection) => {
  const body = JSON.stringify({ name: path, cursor });
  const options = { method: 'POST', body, allowedStatuses: [401, 404] };
  const response = await request(getFollowUrl(), connection, options).catch((error: unknown) => {
    if (!(error instanceof RetryableError)) throw error;
    throw new RetryableError(
      `The command cannot serve ${path}. Is greychain --follow running, and may it read the file?`,
    );
  });
  const lines = await readBody(response, connection);
  if (!response.ok) throw new InputError(`start greychain --follow ${path}, and open the address that it prints`);
  const header = response.headers.get(DELIVERY_HEADER);
  return header ? { ...(JSON.parse(header) as FeedDelivery), lines } : undefined;
});

export async function listServedFiles(access: FeedAccess): Promise<ServedFile[]> {
  const connection = createOneOffConnection(access);
  return JSON.parse(await readResponseText(await request(getFollowUrl(), connection), connection)) as ServedFile[];
}
