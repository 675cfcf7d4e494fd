// Takes the place of script.ts in the one-file build, where the workers' script has no URL of its own.

/** The workers' whole script. src/build/one-file.ts puts it into the page. */
declare function greychainWorker(): void;

let url: string | undefined;

export function startScript(name: string): Worker {
  url ??= URL.createObjectURL(new Blob([String(greychainWorker), ';greychainWorker()'], { type: 'text/javascript' }));
  return new Worker(url, { name });
}
