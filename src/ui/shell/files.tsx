import { transfer } from 'comlink';
import { fromEvent, type FileWithPath } from 'file-selector';
import { useEffect, useState, type ChangeEvent } from 'react';
import type { DroppedFileInput } from '../../worker/api';
import { addFiles, notifyError } from '../state/actions';

/** Each costs the browser a file handle. */
const MOST_OPEN_STREAMS = 64;

/** Opens the newest files at once, before anything can write to them. engine/sources/dropped-file.ts copies them from there. */
function openStreams(files: DroppedFileInput[]): DroppedFileInput[] {
  const newest = files.toSorted((a, b) => b.file.lastModified - a.file.lastModified).slice(0, MOST_OPEN_STREAMS);
  const streams = newest.map((dropped) => {
    dropped.size = dropped.file.size;
    // A pipe reads its first chunk without being asked.
    return (dropped.stream = dropped.file.stream().pipeThrough(new TransformStream<Uint8Array, Uint8Array>()));
  });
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
        .then((files) => addFiles(openStreams((files as FileWithPath[]).map(toNamedFile))))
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
    if (files.length) void addFiles(openStreams(files.map((file) => ({ file, name: file.name }))));
  }
  return (
    <label className="button file">
      Add files
      <input id={FILE_INPUT_ID} type="file" multiple onChange={onChange} />
    </label>
  );
}
