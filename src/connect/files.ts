// Logs on this machine: in a folder that the analyst picked, or served by `greychain --follow`.
import { InputError } from '../model/errors';
import { pause, type Delivery, type Transport } from './delivery';
import { request, Setback } from './http';
import { isRotated, nextPiece, type Log } from './tail';

const EVERY = 200;

async function logsIn(folder: FileSystemDirectoryHandle, name: string): Promise<Log[]> {
  const copies: File[] = [];
  for await (const entry of folder.values())
    if (entry.kind === 'file' && isRotated(name, entry.name)) copies.push(await entry.getFile());
  const files = [
    ...copies.sort((a, b) => a.lastModified - b.lastModified),
    await (await folder.getFileHandle(name)).getFile(),
  ];
  return files.map(
    (file) => async (from, length) => new Uint8Array(await file.slice(from, from + length).arrayBuffer()),
  );
}

export const fromFolder: Transport = async function* ({ address, cursor }, { folder, signal, tell }) {
  if (!folder) throw new InputError('choose its folder again; a browser does not keep that permission');
  for (;;) {
    const delivery = await logsIn(folder, address)
      .then((logs) => nextPiece(logs, cursor))
      .catch((error: Error) => {
        // The browser refuses a file that was written to since it was opened, so that is only a matter of asking again.
        if (error.name === 'NotReadableError') return undefined;
        throw error.name === 'NotFoundError' ? new Setback(`${address} is not in the folder.`) : error;
      });
    tell();
    if (delivery) yield ({ cursor } = delivery);
    else await pause(EVERY, signal);
  }
};

/** The header in which the command says all of a delivery but its lines. */
export const DELIVERY_HEADER = 'Greychain-Delivery';

export const fromCommand: Transport = async function* ({ address, cursor }, link) {
  const url = new URL('/follow', globalThis.location.origin).href;
  for (;;) {
    const response = await request(
      url,
      link,
      { method: 'POST', body: JSON.stringify({ name: address, cursor }) },
      [401, 404],
    ).catch((error: unknown) => {
      throw error instanceof Setback
        ? new Setback(`The command cannot serve ${address}. Is greychain --follow running, and may it read the file?`)
        : error;
    });
    if (!response.ok) throw new InputError(`start greychain --follow ${address}, and open the address that it prints`);
    link.tell();
    const said = response.headers.get(DELIVERY_HEADER);
    const delivery = said && { ...(JSON.parse(said) as Delivery), lines: new Uint8Array(await response.arrayBuffer()) };
    if (delivery) yield ({ cursor } = delivery);
    await pause(EVERY, link.signal);
  }
};

/** The names of the files that the command serves. */
export async function servedFiles(authorization: string): Promise<string[]> {
  const link = { authorization, signal: new AbortController().signal, tell: () => undefined };
  return (await request(new URL('/follow', globalThis.location.origin).href, link)).json() as Promise<string[]>;
}
