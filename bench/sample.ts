// `npm run sample`: trains the detectors that the sample plant ships with.
import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CLI } from '../e2e/server';
import { samplePlant } from '../src/sample';
import { sampleProcess, sampleTelemetry } from '../src/sample/telemetry';
import { FOLDER } from './inputs';

mkdirSync(FOLDER, { recursive: true });
const [flows, readings, inventory] = [sampleTelemetry()[0], sampleProcess()[0], samplePlant()[1]].map(
  ({ name, text }) => {
    writeFileSync(join(FOLDER, name), text);
    return join(FOLDER, name);
  },
);
const train = (...args: string[]) => execFileSync(process.execPath, [CLI, 'train', ...args], { stdio: 'inherit' });
train(flows, '--out', 'src/sample/detector.json');
train(readings, '--detector', 'twin', '--inventory', inventory, '--out', 'src/sample/twin.json');
