// `npm run sample`: trains the detectors that the sample plant ships with.
import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CLI } from '../e2e/server';
import { generateSamplePlant } from '../src/sample';
import { generateSampleProcess, generateSampleTelemetry } from '../src/sample/telemetry';
import { BENCH_FOLDER } from './inputs';

mkdirSync(BENCH_FOLDER, { recursive: true });
const [flows, readings, inventory] = [
  generateSampleTelemetry()[0],
  generateSampleProcess()[0],
  generateSamplePlant()[1],
].map(({ name, text }) => {
  writeFileSync(join(BENCH_FOLDER, name), text);
  return join(BENCH_FOLDER, name);
});
const train = (...args: string[]) => execFileSync(process.execPath, [CLI, 'train', ...args], { stdio: 'inherit' });
train(flows, '--out', 'src/sample/detector.json');
train(readings, '--detector', 'twin', '--inventory', inventory, '--out', 'src/sample/twin.json');
