import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { PAPER_EXAMPLE, generateSamplePlant } from '../src/sample';
import { toGraInput } from '../src/testing/gra';
import { findViolations } from './accessibility';
import { add, chains, expect, downloadExport, manyAlerts, steps, test } from './fixtures';

const PAGE = new URL('../dist/page/', import.meta.url);
const example = JSON.parse(readFileSync(new URL('../src/testing/gra-example.json', import.meta.url), 'utf8'));

test('the paper’s example gives its chain, with one hop recovered and one alert greyed', async ({ page }) => {
  await add(page, ...PAPER_EXAMPLE);
  await expect(chains(page)).toHaveCount(1);
  await expect(steps(page)).toContainText([/Threat2.*D3.*D5/s, /Threat2.*D3.*D4/s, /Threat3.*D4/s]);
  await expect(steps(page).filter({ hasText: 'recovered' })).toContainText([/D3.*D4/s]);
  await page.keyboard.press('3');
  await expect(page.getByRole('row').filter({ hasText: 'Threat3' })).toContainText(['D3']);
});

test('WebGL draws the worked example to 1e-5', async ({ page }) => {
  const script = `assets/${readdirSync(new URL('assets', PAGE)).find((name) => name.startsWith('main'))}`;
  const handle = await page.evaluateHandle((path) => {
    const { port1, port2 } = new MessageChannel();
    new Worker(`${path}?own`, { type: 'module', name: 'compute' }).postMessage(null, [port2]);
    return port1;
  }, script);
  await expect.poll(() => page.workers().some((each) => each.url().endsWith('?own'))).toBe(true);
  const worker = page.workers().find((each) => each.url().endsWith('?own'));
  await worker.evaluate(() => {
    const { drawElements } = WebGL2RenderingContext.prototype;
    WebGL2RenderingContext.prototype.drawElements = function (...parts) {
      globalThis.draws = (globalThis.draws ?? 0) + 1;
      drawElements.apply(this, parts);
    };
  });
  const { A, E, ...sizes } = toGraInput(example, 'overall');
  const { backend, grades } = await handle.evaluate(
    (compute, input) =>
      new Promise((resolve) => {
        compute.onmessage = ({ data: { value } }) => resolve({ ...value, grades: [...value.grades] });
        const value = { ...input, A: Float32Array.from(input.A), E: Float32Array.from(input.E) };
        compute.postMessage({ id: '1', type: 'APPLY', path: ['grade'], argumentList: [{ type: 'RAW', value }] });
      }),
    { ...sizes, A: [...A], E: [...E] },
  );
  expect(backend).toBe('WebGL');
  expect(await worker.evaluate(() => globalThis.draws)).toBeGreaterThan(3);
  example.gradesOverallReference.flat().forEach((grade, i) => expect(Math.abs(grades[i] - grade)).toBeLessThan(1e-5));
});

test('the built page works from a sub-path of a plain host, and its policy forbids eval', async ({ page }) => {
  const TYPES = {
    html: 'text/html',
    js: 'text/javascript',
    css: 'text/css',
    wasm: 'application/wasm',
    svg: 'image/svg+xml',
  };
  const host = createServer(({ url }, response) => {
    const path = url.replace('/tools/soc/', '') || 'index.html';
    if (path.startsWith('/')) return response.writeHead(404).end();
    const body =
      path === 'probe.js'
        ? 'try { eval("1") } catch ({ name }) { document.title = name }'
        : readFileSync(new URL(path, PAGE));
    response.writeHead(200, { 'content-type': TYPES[path.split('.').at(-1)] }).end(body);
  });
  await new Promise((resolve) => host.listen(0, '127.0.0.1', resolve));
  await page.goto(`http://127.0.0.1:${host.address().port}/tools/soc/`);
  await page.getByRole('button', { name: 'Open the sample plant' }).click();
  await expect(steps(page).filter({ hasText: 'recovered' })).toContainText([/jump.*eng-02/s]);
  await expect(page.getByLabel('Compute back end')).toHaveText('WebGL');
  await page.addScriptTag({ url: 'probe.js' });
  await expect(page).toHaveTitle('EvalError');
  host.close();
});

test('an unusable file names its cause, a bad row its line, and the rest stays', async ({ page }) => {
  await add(page, ...generateSamplePlant());
  await expect(chains(page).first()).toBeVisible();
  await add(
    page,
    { name: 'empty.csv', text: '' },
    { name: 'odd.csv', text: 'time,signature,host\n1773482400,a,b\nsoon,a,b\n' },
  );
  await expect(page.getByText(/empty\.csv.*it is empty/)).toBeVisible();
  await expect(chains(page).first()).toBeVisible();
  await page.keyboard.press('8');
  await expect(page.getByRole('region', { name: 'odd.csv' })).toContainText(/3.*soon/s);
});

test('columns in doubt are asked about once', async ({ page }) => {
  const file = (name, day) => ({
    name,
    text: `wann,was,wo\n2026-03-${day} 10:00,Odd packet here,10.0.0.1\n2026-03-${day} 11:00,Port scan seen,10.0.0.2\n`,
  });
  await add(page, file('a.csv', 14));
  for (const [field, role] of Object.entries({ wann: 'time', was: 'signature', wo: 'target' }))
    await page.getByLabel(`Role of ${field}`).selectOption(role);
  await page.getByRole('dialog').locator('button.primary').click();
  const lone = page.getByRole('list', { name: 'Lone alerts' }).getByRole('listitem');
  await expect(lone).toHaveCount(2);
  await add(page, file('b.csv', 25));
  await page.keyboard.press('2');
  await expect(page.getByRole('row').filter({ hasText: 'Port scan' })).toHaveCount(2);
});

test('a load can be cancelled, and the table reaches the last of a million rows', async ({ page }, info) => {
  const path = info.outputPath('many.csv');
  writeFileSync(path, manyAlerts(1_000_000).text);
  // From within the page, since the load may be over before a click from outside arrives.
  await page.evaluate(() => {
    new MutationObserver((_, observer) => {
      const cancel = [...document.querySelectorAll('button')].find(({ textContent }) => textContent === 'Cancel');
      if (cancel) observer.disconnect();
      cancel?.click();
    }).observe(document.body, { childList: true, subtree: true });
  });
  await page.getByLabel('Add files').setInputFiles(path);
  await expect(page.getByText('Cancelled. Nothing has changed.')).toBeVisible();
  await expect(page.getByLabel('Progress')).toBeHidden();
  await expect(page.getByRole('button', { name: 'Open the sample plant' })).toBeVisible();
  await page.getByLabel('Add files').setInputFiles(path);
  await expect(page.getByLabel('Inbox')).toBeVisible();
  await page.keyboard.press('2');
  await expect(page.getByRole('row').nth(3)).toBeVisible();
  await page.getByRole('grid').evaluate((table) => (table.scrollTop = table.scrollHeight));
  await expect(page.getByRole('row').filter({ hasText: 'the very last' })).toBeInViewport();
});

/** Until the engine has had its turn and the page has drawn, twice over without a change. */
async function waitUntilDrawn(page) {
  const seen = [];
  while (seen.length < 3 || new Set(seen.slice(-3)).size > 1) {
    await page.workers()[0].evaluate(() => new Promise((resolve) => setTimeout(resolve)));
    await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve))));
    seen.push(await page.evaluate(() => document.body.innerHTML));
  }
}

test('hostile signatures stay text in every view and in the report', async ({ page, context }) => {
  const markup = '<img src=x onerror=alert(1)>';
  await add(page, {
    name: `${markup}.csv`,
    text: `time,signature,src,dst\n1773482400,${markup},a,b\n1773482460,=cmd|calc!A0,b,<img>\n`,
  });
  await expect(steps(page)).toContainText([markup, '=cmd|calc!A0']);
  const report = await context.newPage();
  await report.setContent(String(await downloadExport(page, /HTML/)));
  await expect(report.locator('body')).toContainText(markup);
  await expect(report.locator('img, script')).toHaveCount(0);
  // A tab behind another draws only once a second.
  await report.close();
  await page.keyboard.press('t');
  await expect(chains(page)).toHaveCount(0);
  for (const key of '1234567890') {
    await page.keyboard.press(key);
    await waitUntilDrawn(page);
    await expect(page.locator('img[src=x], img:not([src])')).toHaveCount(0);
  }
});

test('axe finds nothing serious in either theme', async ({ page }) => {
  test.slow();
  async function check(screen, landmark) {
    await expect(landmark.first(), screen).toBeVisible();
    await waitUntilDrawn(page);
    const serious = (await findViolations(page)).filter(({ impact }) => impact === 'serious' || impact === 'critical');
    expect.soft(serious, screen).toEqual([]);
  }
  await check('welcome', page.getByRole('button', { name: 'Open the sample plant' }));
  await add(page, ...generateSamplePlant());
  const dialog = page.getByRole('dialog');
  const view = (name) => page.locator(`main.${name}`).getByText(/\w/);
  const screens = [
    ['1', steps(page)],
    ['n', page.getByLabel('This step only')],
    ['v', page.getByRole('button', { name: /map/i, pressed: true })],
    ['r', dialog.getByText('It matches')],
    ['t', page.getByRole('button', { name: 'Undo' })],
    ...['alerts', 'greyed', 'matrix', 'threats', 'devices', 'rules', 'sources', 'history'].map((name, i) => [
      `${i + 2}`,
      view(name),
    ]),
    ['?', dialog],
    ['X', dialog.getByRole('button', { name: /^JSON/ })],
  ];
  await expect(steps(page).first()).toBeVisible();
  for (const [key, landmark] of screens) {
    if (await dialog.isVisible()) await page.keyboard.press('Escape');
    await page.keyboard.press(key);
    await check(key, landmark);
  }
});
