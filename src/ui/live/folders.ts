/** Chromium's browsers alone can read a file again as it grows. */
export const canPickFolders = 'showDirectoryPicker' in window;

/** Undefined if the analyst cancels. */
export const pickFolder = (): Promise<FileSystemDirectoryHandle | undefined> =>
  (window as unknown as { showDirectoryPicker(): Promise<FileSystemDirectoryHandle> })
    .showDirectoryPicker()
    .catch(() => undefined);

export async function listFolderFiles(folder: FileSystemDirectoryHandle): Promise<string[]> {
  const names: string[] = [];
  for await (const entry of folder.values()) if (entry.kind === 'file') names.push(entry.name);
  return names.sort();
}
