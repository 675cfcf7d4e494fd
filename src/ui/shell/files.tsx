import { transfer } from 'comlink';
import { fromEvent, type FileWithPath } from 'file-selector';
import { useEffect, useState, type ChangeEvent } from 'react';
import { createYielder } from '../../model/task';
import type { DroppedFileInput } from '../../worker/api';
import { addFiles, notifyError } from '../state/actions';

/** Each costs the browser a file handle. */
const MOST_OPEN_STREAMS = 64;

/** Opens the newest files at once, before anything can write to them. engine/sources/dropped-file.ts copies them from there. */
async function openStreams(files: DroppedFileInput[]): Promise<DroppedFileInput[]> {
  // A file's date and its stream each wait for another process, and hundreds of them would freeze the page.
  const yieldToPage = createYielder();
  const dated: { dropped: DroppedFileInput; modified: number }[] = [];
  for (const dropped of files) {
    dated.push({ dropped, modified: dropped.file.lastModified });
    await yieldToPage();
  }
  const streams: ReadableStream<Uint8Array>[] = [];
  for (const { dropped } of dated.sort((a, b) => b.modified - a.modified).slice(0, MOST_OPEN_STREAMS)) {
    dropped.size = dropped.file.size;
    // A pipe reads its first chunk without being asked.
    dropped.stream = dropped.file.stream().pipeThrough(new TransformStream<Uint8Array, Uint8Array>());
    streams.push(dropped.stream);
    await yieldToPage();
  }
  return transfer(files, streams);
}

/** Takes files and folders dropped anywhere on the page. Says whether some are being dragged over it. */
export function useFileDrop(): boolean {
  const [isOver, setOver] = useState(false);
  useEffect(() => {
    const listeners = new AbortController();
    const on = (type: 'dragover' | 'dragleave' | 'drop', handle: (event: DragEvent) => void): void =>
      addEventListener(
        type,
        (event) => {
          if (!event.dataTransfer?.types.includes('Files')) return;
          event.preventDefault();
          handle(event);
        },
        listeners,
      );
    on('dragover', () => setOver(true));
    on('dragleave', ({ relatedTarget }) => setOver(relatedTarget !== null));
    on('drop', (event) => {
      setOver(false);
      const toNamedFile = (file: FileWithPath) => ({
        file,
        name: (file.relativePath ?? file.name).replace(/^\.?\//, ''),
      });
      fromEvent(event)
        .then((files) => openStreams((files as FileWithPath[]).map(toNamedFile)))
        .then(addFiles)
        .catch(notifyError);
    });
    return () => listeners.abort();
  }, []);
  return isOver;
}

export const FILE_INPUT_ID = 'add-files';

export function FileButton() {
  function onChange({ currentTarget: input }: ChangeEvent<HTMLInputElement>): void {
    const files = [...(input.files ?? [])];
    // Or choosing the same file again would do nothing.
    input.value = '';
    if (files.length)
      void openStreams(files.map((file) => ({ file, name: file.name })))
        .then(addFiles)
        .catch(notifyError);
  }
  return (
    <label className="button file">
      Add files
      <input id={FILE_INPUT_ID} type="file" multiple onChange={onChange} />
    </label>
  );
}
