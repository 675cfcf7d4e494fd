import { PAPER_EXAMPLE } from '../src/sample';
import { readReleasedFile } from '../src/testing/released';
import { add, chains, downloaded, expect, history, saveState, steps, test } from './fixtures';

const button = (page, name) => page.getByRole('button', { name, exact: true });
const show = (page, name) => page.getByRole('group', { name: 'Show' }).getByRole('button', { name }).click();
const shownItem = (page) => page.getByRole('region', { name: 'Selected item' });
const noteField = (page) => page.getByLabel('Note for the next verdict');
const row = (page, text) => page.getByRole('row').filter({ hasText: text }).first();

function table(name, rows) {
  const lines = rows.map(([minute, ...rest]) => `${1772409600 + 60 * minute},${rest.join()},high\n`);
  return { name, text: `time,signature,source,target,severity\n${lines.join('')}` };
}

/** One attack in a network of its own, some days after the one before. */
const attack = (net) =>
  [
    [0, 'Phishing attachment', `203.0.113.${net}`, `10.${net}.1.1`],
    [5, 'Encoded PowerShell', '', `10.${net}.1.1`],
    [12, 'SMB exploit', `10.${net}.1.1`, `10.${net}.2.1`],
    [20, 'Credential dumping', '', `10.${net}.2.1`],
  ].map(([minute, ...rest]) => [minute + 5000 * net, ...rest]);

/** The network of the chain that is shown. */
const shownNet = async (page) => /10\.(\d)\./.exec(await shownItem(page).getByRole('heading').innerText())[1];

test('a verdict closes one chain with its own note, exports that chain, and leaves later alerts open', async ({
  page,
}) => {
  await add(page, table('alerts.csv', [...attack(1), ...attack(2)]));
  await expect(chains(page)).toHaveCount(2);
  const first = await shownNet(page);
  await page.keyboard.type('wAbout the first\nj');
  await expect(shownItem(page).getByRole('heading')).not.toContainText(`10.${first}.`);
  await expect(noteField(page)).toHaveValue('');
  const second = await shownNet(page);
  // The note still waits for its verdict after a reload.
  await expect(saveState(page)).toHaveText('Saved');
  await page.reload();
  await expect(noteField(page)).toHaveValue('About the first');
  await page.keyboard.press('j');
  await expect(noteField(page)).toHaveValue('');

  await button(page, 'Escalated').dblclick({ delay: 120 });
  await expect(noteField(page)).toHaveValue('About the first');
  await page.keyboard.press('X');
  await expect(page.getByRole('dialog').getByRole('status')).toContainText(
    new RegExp(`just judged.*10\\.${second}\\.`),
  );
  const picture = await downloaded(page, () => page.getByRole('button', { name: /^SVG/ }).click());
  expect([picture.includes(`10.${second}.2.1`), picture.includes(`10.${first}.2.1`)]).toEqual([true, false]);
  await expect(chains(page)).toHaveCount(1);

  await page.keyboard.type('n');
  for (const [key, reason] of Object.entries({
    s: 'The chain starts here',
    g: 'It is not greyed',
    o: 'open already',
  })) {
    await page.keyboard.press(key);
    await expect(page.getByText(reason)).toBeVisible();
  }
  await page.keyboard.type('*');
  await expect(page.getByText('These apply to every “Phishing attachment”')).toBeVisible();
  await page.keyboard.type('f');
  await expect(await history(page)).toHaveText([
    /^False positive.*except 1 alert.*About the first/,
    /^Escalated(?!.*About)/,
  ]);

  await page.keyboard.press('1');
  const [minute, ...last] = attack(Number(second)).at(-1);
  await add(page, table('later.csv', [[minute + 1, ...last]]));
  await chains(page).filter({ hasText: 'reopened: 1 new' }).getByRole('button').click();
  await expect(shownItem(page)).toContainText('It was escalated, and has gained 1 alert since');
  await expect(steps(page).last()).toContainText('1 not judged');
});

test('commands leave alone what is not on the screen, and what was judged can be found', async ({ page }) => {
  await add(page, ...PAPER_EXAMPLE);
  await expect(steps(page)).toHaveCount(3);
  await page.keyboard.press('3');
  await row(page, 'Threat3').click();
  await page.keyboard.type('xm');
  await expect(page.getByText('Select the chain to merge it into')).toBeVisible();
  await page.keyboard.press('1');
  await expect(button(page, 'Merge with 1 step marked elsewhere')).toBeVisible();
  await button(page, 'True positive').click();
  await expect(chains(page)).toHaveCount(0);

  await page.keyboard.press('2');
  await row(page, 'Threat2').click();
  await page.getByLabel('Search the alerts').fill('state:greyed');
  await page.keyboard.press('Enter');
  await page.keyboard.press('Escape');
  await page.keyboard.press('f');
  await expect(page.getByText('Select an observed step or a chain first')).toBeVisible();
  await expect(row(page, 'Threat3')).not.toContainText('True positive');
  await row(page, 'Threat3').click();
  await page.keyboard.type('4f2d');
  await expect(page.getByText('It is not linked to another alert')).toBeVisible();
  await page.keyboard.type('a1');
  await show(page, 'Closed');
  await expect(page.getByRole('list', { name: 'Lone alerts' })).toContainText(/Threat3.*Authorised/);

  await page.keyboard.type('nr');
  await page.getByLabel('Why is it known?').fill('A test');
  await page
    .getByRole('dialog')
    .locator('form')
    .evaluate((form) => [form.requestSubmit(), form.requestSubmit()]);
  await expect(chains(page)).toContainText([/as judged.*True positive/]);
  await expect(page.getByText('already in force')).toBeHidden();
  await expect(await history(page)).toContainText([/^Known activity/, /^Authorised/, /^True positive/]);
  await expect(await history(page)).toHaveCount(3);
});

test('a double click or a second Enter connects once, and replays once', async ({ page }) => {
  await button(page, 'Replay it as a stream').dblclick();
  await expect(page.getByRole('group', { name: 'Live sources' })).toBeVisible();
  await page.keyboard.press('8');
  const pauses = page.getByRole('main').getByRole('button', { name: /^(Pause|Resume)$/ });
  await expect(pauses).toHaveCount(1);
  await pauses.dblclick();
  await expect(pauses).toHaveText('Resume');
  await button(page, 'Add a live source').click();
  await button(page, 'A polled URL').click();
  await page.getByLabel('Address').fill(new URL('notice.txt', page.url()).href);
  await button(page, 'Connect').evaluate((connect) => [connect.click(), connect.click()]);
  await expect(page.getByRole('dialog')).toBeHidden();

  await expect(pauses).toHaveCount(2);
});

test('a device’s form names what it cannot read, and keeps each edit', async ({ page }) => {
  await add(page, table('alerts.csv', attack(1)), {
    name: 'devices.csv',
    text: 'name,ip,type\npc,10.1.1.1,workstation\n',
  });
  await expect(chains(page)).toHaveCount(1);
  await page.keyboard.press('6');
  await row(page, 'pc').click();
  async function save(fields) {
    for (const [label, value] of Object.entries(fields)) await page.getByLabel(label, { exact: true }).fill(value);
    await button(page, 'Save').click();
  }
  await button(page, 'Edit').click();
  await save({ Name: 'desk', 'Open ports': '445, 70000' });
  await expect(page.getByRole('alert')).toContainText('“70000” is not a port');
  // What was typed outlasts a reload, and History leads back to it.
  await expect(saveState(page)).toHaveText('Saved');
  await page.reload();
  await button(page, 'History').click();
  await button(page, 'The device pc').click();
  await expect(page.getByLabel('Open ports')).toHaveValue('445, 70000');
  await save({ 'Open ports': '445', CVEs: 'MS17-010' });
  await expect(page.getByRole('alert')).toContainText('“MS17-010” is not a CVE id');
  await save({ CVEs: 'cve-2017-0144' });
  await expect(page.getByRole('heading', { name: 'desk' })).toBeVisible();
  await button(page, 'Edit').click();
  await add(page, { name: 'scan.csv', text: 'ip,os,ports\n10.1.1.1,Windows 10,3389\n' });
  await expect(row(page, 'desk')).toContainText('Windows 10');
  await save({ Zone: 'office' });
  await expect(page.getByLabel('Details')).toContainText(/Windows 10.*office.*445 and 3389.*CVE-2017-0144/);
});

test('alerts raised from a new table of the same name leave the earlier ones, and are not explained by it', async ({
  page,
}) => {
  const flows = readReleasedFile('flows.csv.gz').toString();
  async function raiseFrom(text) {
    await add(page, { name: 'today.csv', text });
    await expect(page.getByRole('heading', { name: 'today.csv' })).toBeVisible();
    await raise();
  }
  async function raise() {
    await page.getByRole('button', { name: /^model/ }).click();
    await button(page, 'Raise alerts from today.csv').click();
    await button(page, 'Triage').nth(1).click();
    await page.keyboard.press('2');
    await expect(page.getByRole('row').nth(1)).toBeVisible();
  }
  const count = page.getByRole('main').getByRole('status');
  await add(page, { name: 'model', text: readReleasedFile('automl.model.json.gz') });
  await expect(button(page, 'Export the detector')).toBeVisible();
  await raiseFrom(flows);
  const raised = parseInt(await count.innerText());
  await page.getByRole('row').nth(1).click();
  await expect(page.getByRole('region', { name: 'Why it fired' })).toBeVisible();
  await page.keyboard.type('e0');
  await raise();
  await expect(count).toHaveText(`${raised} alerts`);
  await expect(row(page, 'Escalated')).toBeVisible();

  await page.keyboard.press('8');
  await page.getByRole('region', { name: 'today.csv', exact: true }).getByRole('button', { name: 'Remove' }).click();
  await expect(page.getByRole('region', { name: 'today.csv', exact: true })).toBeHidden();
  await raiseFrom(flows.replaceAll('2026-05-07', '2026-05-14'));
  await expect(count).toHaveText(`${2 * raised} alerts`);
  await row(page, 'Escalated').click();
  await expect(page.getByText('that it was raised from')).toBeVisible();
  await expect(page.getByRole('row').filter({ hasText: /05-14.*Escalated/ })).toHaveCount(0);
});

test('a double click trains one detector, which stays out of a case that is opened meanwhile', async ({ page }) => {
  const rows = Array.from(
    { length: 600 },
    (_, i) => `${(i % 3) + Math.sin(i)},${Math.cos(i)},${i % 3 ? 'normal' : 'attack'}\n`,
  );
  await add(page, { name: 'flows.csv', text: `size,noise,label\n${rows.join('')}` });
  await page.getByLabel('Seconds at most').fill('5');
  await button(page, 'Train').dblclick();
  await page.getByTitle('Cases').click();
  await button(page, 'Start an empty case').click();
  await expect(button(page, 'Open the sample plant')).toBeVisible();
  await button(page, 'Add it to that case').click();
  await expect(button(page, 'Export the detector')).toBeVisible();
  await expect(page.getByRole('region', { name: 'Training' })).toBeHidden();
  await expect(page.getByRole('button', { name: /^flows-automl/ })).toHaveCount(1);
  await page.getByTitle('Cases').click();
  await expect(page.getByRole('dialog').getByRole('button', { name: /^Delete/ })).toHaveCount(1);
});
