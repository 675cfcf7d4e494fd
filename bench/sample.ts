// `npm run sample`: trains the detector that the sample plant ships with.
import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CLI } from '../e2e/server';
import { sampleTelemetry } from '../src/sample/telemetry';
import { FOLDER } from './inputs';

const [{ name, text }] = sampleTelemetry();
mkdirSync(FOLDER, { recursive: true });
writeFileSync(join(FOLDER, name), text);
execFileSync(process.execPath, [CLI, 'train', join(FOLDER, name), '--out', 'src/sample/detector.json'], {
  stdio: 'inherit',
});
