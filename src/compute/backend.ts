import * as tf from '@tensorflow/tfjs';
import { setWasmPaths } from '@tensorflow/tfjs-backend-wasm';
import { wasmFiles } from './wasm-files';

export type ComputeBackend = 'WebGL' | 'wasm';

/** A software renderer is about twenty times slower than wasm, which shows above this many element operations. */
const SOFTWARE_WEBGL_WORK = 1_000_000;

let isConfigured = false;

function configure(): void {
  if (isConfigured) return;
  if (!wasmFiles) throw new Error('The wasm files have not been located.');
  isConfigured = true;
  tf.enableProdMode();
  // With threads, wasm hangs on a page that is cross-origin isolated.
  tf.env().set('WASM_HAS_MULTITHREAD_SUPPORT', false);
  setWasmPaths({
    'tfjs-backend-wasm.wasm': wasmFiles.plain,
    'tfjs-backend-wasm-simd.wasm': wasmFiles.simd,
    'tfjs-backend-wasm-threaded-simd.wasm': wasmFiles.simd,
  });
}

let renderer: 'hardware' | 'software' | 'none' | undefined;

function probeRenderer(): NonNullable<typeof renderer> {
  const gl = typeof OffscreenCanvas === 'undefined' ? null : new OffscreenCanvas(1, 1).getContext('webgl2');
  // Half floats would cost the grades their third decimal.
  if (!gl?.getExtension('EXT_color_buffer_float')) return 'none';
  const info = gl.getExtension('WEBGL_debug_renderer_info');
  const name = String(gl.getParameter(info?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER));
  gl.getExtension('WEBGL_lose_context')?.loseContext();
  return /swiftshader|llvmpipe|software|basic render/i.test(name) ? 'software' : 'hardware';
}

/** The best back end for a job of this many element operations. */
export function chooseBackend(work: number): ComputeBackend {
  renderer ??= probeRenderer();
  return renderer === 'hardware' || (renderer === 'software' && work <= SOFTWARE_WEBGL_WORK) ? 'WebGL' : 'wasm';
}

/** Does ahead of time what any job will need. */
export async function warmUpBackend(): Promise<void> {
  await startBackend(Infinity);
}

/** Starts the best back end for such a job, or else wasm, and says which it is. */
export async function startBackend(work: number): Promise<ComputeBackend> {
  configure();
  if (chooseBackend(work) === 'WebGL' && (await tf.setBackend('webgl'))) {
    // tfjs would hand small tensors to its CPU back end.
    tf.env().set('WEBGL_CPU_FORWARD', false);
    // WEBGL_USE_SHAPES_UNIFORMS would save compiling, but must stay off. With it, tfjs 4.22 reuses the shader of a tensor
    // that lies in its texture row by row for one that is too long and was folded, and reads the wrong cells.
    return 'WebGL';
  }
  return startWasm();
}

/** For work in many small steps, where a GPU's round trips would cost more than it saves. */
export async function startWasm(): Promise<ComputeBackend> {
  configure();
  if (await tf.setBackend('wasm')) return 'wasm';
  throw new Error('WebAssembly could not be started.');
}

/** The elements of one tensor operation. Many more would not fit a texture or wasm's memory. */
export const TILE_ELEMENTS = 2 ** 21;
