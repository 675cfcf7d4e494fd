/** The workers' whole script. A page and a worker both have it, since on file:// neither may use the other's URL. */
declare function greychainWorker(): void;

let url: string | undefined;

export function startScript(name: string): Worker {
  url ??= URL.createObjectURL(new Blob([String(greychainWorker), ';greychainWorker()'], { type: 'text/javascript' }));
  return new Worker(url, { name });
}
