import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** Changes with any source file or library, which the version number does not. */
function computeBuildFingerprint(): string {
  const sources = readdirSync('src', { recursive: true, encoding: 'utf8' }).filter((path) => path.endsWith('.ts'));
  const hash = createHash('sha256').update(readFileSync('package-lock.json'));
  for (const path of sources.sort()) hash.update(readFileSync(join('src', path)));
  return hash.digest('hex');
}

/** For Vite's `define`. */
export const BUILD_CONSTANTS = { BUILD_FINGERPRINT: JSON.stringify(computeBuildFingerprint()) };
