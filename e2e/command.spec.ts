import { execFileSync, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { PAPER_EXAMPLE, generateSamplePlant } from '../src/sample';
import { generateSampleTelemetry } from '../src/sample/telemetry';
import { expect, steps, test } from './fixtures';
import { CLI, serve } from './server';

let folder;
test.beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), 'greychain-'));
  for (const { name, text } of PAPER_EXAMPLE) writeFileSync(join(folder, name), text);
});
test.afterEach(() => rmSync(folder, { recursive: true }));

const PAPER = PAPER_EXAMPLE.map(({ name }) => name);
const run = (parts, command = CLI) =>
  spawnSync(process.execPath, [command, ...parts], { cwd: folder, encoding: 'utf8' });
const listStates = ({ stdout }) =>
  JSON.parse(stdout)
    .nodes.map(({ state }) => state)
    .sort();
const PAPER_STATES = ['greyed', 'observed', 'observed', 'observed', 'recovered'];

test('analyze prints the report, or writes another format to a file', () => {
  expect(listStates(run(['analyze', ...PAPER]))).toEqual(PAPER_STATES);
  expect(run(['analyze', ...PAPER, '--format', 'stix', '--out', 'out.json'])).toMatchObject({ status: 0, stdout: '' });
  expect(JSON.parse(readFileSync(join(folder, 'out.json'), 'utf8')).type).toBe('bundle');
});

test('the report gives the SHA-256 of each file', () => {
  const { audit } = JSON.parse(run(['analyze', ...PAPER]).stdout);
  expect(audit.sources).toMatchObject(
    PAPER_EXAMPLE.map(({ name, text }) => ({ name, sha256: createHash('sha256').update(text).digest('hex') })),
  );
});

test('a thread that throws or ends is an error with its cause', () => {
  cpSync(dirname(CLI), join(folder, 'cli'), { recursive: true });
  writeFileSync(join(folder, 'package.json'), '{"type":"module"}');
  for (const [script, cause] of [
    ['throw new Error("no memory")', 'no memory'],
    ['process.exit(0)', 'it ended early, with status 0'],
  ]) {
    writeFileSync(join(folder, 'cli/compute-thread.js'), script);
    const { status, stdout, stderr } = run(['analyze', ...PAPER], join(folder, 'cli', basename(CLI)));
    expect([status, stdout]).toEqual([1, '']);
    expect(stderr).toContain(`greychain: a computing thread failed: ${cause}\n`);
    expect(stderr).not.toMatch(/^\s+at /m);
  }
});

test('a doubt is an error that names the option, which then settles it', () => {
  writeFileSync(join(folder, 'a.csv'), 'time,signature,host\n03/04/2026 10:00,a,b\n');
  expect(run(['analyze', 'a.csv'])).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringContaining('--date-order'),
  });
  expect(run(['analyze', 'a.csv', '--date-order', 'dmy']).stdout).toContain('2026-04-03T10:00');
  expect(run(['analyze', 'absent.csv'])).toMatchObject({ status: 1, stderr: expect.stringContaining('absent.csv') });
});

test('the help covers every command, and a mistyped option is an error', () => {
  expect(run(['--help'])).toMatchObject({ status: 0, stdout: expect.stringMatching(/--port.*--redact.*--budget/s) });
  for (const [options, message] of [
    [['--fromat', 'csv'], "unknown option '--fromat'"],
    [['--rho', '2'], '--rho takes a number from 0.001 to 1, not “2”'],
    [['--out', '--redact'], '--out needs a value'],
  ]) {
    const stderr = expect.stringContaining(`greychain: ${message}`);
    expect(run(['analyze', ...PAPER, ...options])).toMatchObject({ status: 1, stdout: '', stderr });
  }
});

test('train, detect and analyze lead from telemetry to a chain', () => {
  for (const { name, text } of [...generateSampleTelemetry(), ...generateSamplePlant()])
    writeFileSync(join(folder, name), text);
  expect(run(['train', 'sample-flows.csv'])).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/sample-flows.csv: .*labels/),
  });
  expect(run(['train', 'sample-exercise.csv', '--label', 'nope']).stderr).toContain('there is no column “nope”');
  expect(run(['train', 'sample-exercise.csv', '--detector', 'automl', '--budget', '8', '--out', 'model']).status).toBe(
    0,
  );
  expect(run(['detect', 'sample-flows.csv', 'model']).status).toBe(1);
  expect(run(['detect', 'model', 'sample-flows.csv', '--out', 'found.csv']).status).toBe(0);
  const [found, flows] = ['found.csv', 'sample-flows.csv'].map((name) =>
    readFileSync(join(folder, name), 'utf8').split('\n'),
  );
  expect([found[0].slice(0, 18), found.length]).toEqual(['record,label,score', flows.length]);
  const { stdout } = run([
    'analyze',
    'sample-alerts.csv',
    'sample-inventory.csv',
    'found.csv',
    'model',
    '--format',
    'stix',
  ]);
  expect(stdout).toContain('Beacon (detector)');
});

/** Without its `prepare` script. `npm test` has just run that, and the other tests are using what it built. */
function copyCheckout(copy) {
  const filter = (path) => !['node_modules', '.git'].includes(basename(path));
  cpSync(fileURLToPath(new URL('..', import.meta.url)), copy, { recursive: true, filter });
  const manifest = JSON.parse(readFileSync(join(copy, 'package.json'), 'utf8'));
  writeFileSync(join(copy, 'package.json'), JSON.stringify({ ...manifest, scripts: {} }));
  return copy;
}

test('the packed product serves the page and analyses, outside the checkout', async ({ page }) => {
  const npm = (cwd, ...parts) => execFileSync('npm', [...parts, '--silent'], { cwd, encoding: 'utf8' });
  const packed = npm(copyCheckout(join(folder, 'checkout')), 'pack', '--pack-destination', folder);
  writeFileSync(join(folder, 'package.json'), '{}');
  npm(folder, 'install', '--offline', `./${packed.trim().split('\n').at(-1)}`);
  const installed = join(folder, 'node_modules/.bin/greychain');
  expect(listStates(run(['analyze', ...PAPER], installed))).toEqual(PAPER_STATES);
  const { url, stop } = await serve([installed]);
  await page.goto(url);
  await page.getByRole('button', { name: 'Open the paper’s example' }).click();
  await expect(steps(page)).toHaveCount(3);
  stop();
});
