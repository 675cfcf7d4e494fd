interface WasmFiles {
  plain: string;
  simd: string;
}

export let wasmFiles: WasmFiles | undefined;

/** Says where the wasm files are, without loading tfjs. Left alone, it would look for them on a CDN. */
export const locateWasm = (files: WasmFiles): void => void (wasmFiles = files);
