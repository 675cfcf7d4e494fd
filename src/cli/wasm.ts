import { fileURLToPath } from 'node:url';
import plain from '@tensorflow/tfjs-backend-wasm/dist/tfjs-backend-wasm.wasm?url&no-inline';
import simd from '@tensorflow/tfjs-backend-wasm/dist/tfjs-backend-wasm-simd.wasm?url&no-inline';
import { locateWasm } from '../engine/runtime/wasm';

const resolveAssetPath = (asset: string): string => fileURLToPath(new URL(`.${asset}`, import.meta.url));
locateWasm({ plain: resolveAssetPath(plain), simd: resolveAssetPath(simd) });
