import { fileURLToPath } from 'node:url';
import plain from '@tensorflow/tfjs-backend-wasm/dist/tfjs-backend-wasm.wasm?url&no-inline';
import simd from '@tensorflow/tfjs-backend-wasm/dist/tfjs-backend-wasm-simd.wasm?url&no-inline';
import { locateWasm } from '../engine/wasm';

const beside = (asset: string): string => fileURLToPath(new URL(`.${asset}`, import.meta.url));
locateWasm({ plain: beside(plain), simd: beside(simd) });
