interface WasmFiles {
  plain: string;
  simd: string;
}

export let wasmFiles: WasmFiles | undefined;

/** Says where the wasm files are, without loading tfjs. Left alone, it would look for them on a CDN. */
export function locateWasm(files: WasmFiles): void {
  wasmFiles = files;
}
