export { locateWasm } from '../../compute/wasm-files';
