import { findViolations } from './accessibility';
import { add, expect, steps, test } from './fixtures';

const DAY = 24 * 60;
const ATTACK = [
  [0, 'Phishing attachment', '203.0.113.1', '10.0.1.1', 'CORP\\ana'],
  [5, 'Encoded PowerShell', '', '10.0.1.1', 'ana'],
  [12, 'SMB exploit', '10.0.1.1', '10.0.2.1', ''],
  [20, 'Credential dumping', '', '10.0.2.1', ''],
  [26, 'PsExec service', '10.0.2.1', '10.0.3.1', ''],
  [31, 'Event log cleared', '', '10.0.3.1', ''],
  [40, 'S7 CPU stop', '10.0.3.1', '10.0.4.1', ''],
];
const REPEATS = Array.from({ length: 30 }, (_, i) => [
  20 * DAY * (i + 1),
  'Ransomware note',
  '',
  `10.9.0.${i + 1}`,
  '',
]);
/** Urgent signatures are never mixed, so these are more rows than one page has. */
const URGENT = Array.from({ length: 62 }, (_, i) => [
  20 * DAY * (i + 40),
  `Mimikatz kind ${i}`,
  '',
  `10.8.0.${i + 1}`,
  '',
]);

const toLines = (rows, severity) =>
  rows.map(([minute, ...rest]) => `${1572409600 + 60 * minute},${rest.join()},${severity}\n`);
const FILES = [
  {
    name: 'a file with a long name.csv',
    text: [
      'time,signature,source,target,user,severity\n',
      ...toLines([...ATTACK, ...REPEATS], 'high'),
      ...toLines(URGENT, 'critical'),
    ].join(''),
  },
  { name: 'devices.csv', text: 'name,ip,type,zone\npc,10.0.1.1,workstation,office\nplc-1,10.0.4.1,PLC,cell\n' },
];

test('the overview, the inbox, pivots and the dashboard work by keyboard, and Back retraces the way', async ({
  page,
}) => {
  const press = (name) => page.getByRole('button', { name }).first().press('Enter');
  const heading = (name) => expect(page.getByRole('heading', { name }).first()).toBeVisible();
  const expectAccessible = async () => expect(await findViolations(page, 'main')).toEqual([]);
  await add(page, ...FILES);
  const parties = page.getByRole('group', { name: 'Hosts and accounts' }).getByRole('button');
  await expect(parties).toContainText([
    /203\.0\.113\.1, outside/,
    /1\. pc, workstation.*ana/,
    /2\. 10\.0\.2\.1/,
    /3\. 10\.0\.3\.1/,
    /4\. plc-1, PLC/,
  ]);
  await parties.nth(3).press('ArrowDown');
  await page.keyboard.press('Enter');
  await expect(steps(page)).toContainText([/7\. S7 CPU stop/]);
  await page.keyboard.type('nP');
  await heading('plc-1 PLC');
  await expect(page.getByRole('list', { name: 'Its chains' })).toContainText('Phishing on pc');
  await expectAccessible();

  await page.keyboard.press('/');
  await page.getByLabel('Search the alerts').fill('ana OR plc-1');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('main').getByRole('status')).toHaveText('3 alerts');
  await press(/^ana$/);
  await heading('ana account');
  await page.goBack();
  await expect(page.getByLabel('Search the alerts')).toHaveValue('ana OR plc-1');
  // Past the empty search.
  await page.goBack();
  await page.goBack();
  await heading('plc-1 PLC');
  await page.goBack();
  await expect(steps(page)).toHaveCount(1);
  await page.goForward();
  await heading('plc-1 PLC');

  await page.keyboard.press('h');
  await expect(page.getByRole('region', { name: 'Devices at risk' }).getByRole('row').nth(1)).toContainText('plc-1');
  await expectAccessible();
  await press('Rule for Ransomware note');
  await expect(page.getByRole('dialog')).toContainText('Ransomware note');
  await page.keyboard.press('Escape');
  await press(/^64 open/);

  // The attack is at the very start of the case.
  const counts = page.getByRole('group', { name: 'Show' });
  const start = page.getByRole('slider', { name: 'Start of the time range' });
  await expect(start).toBeAttached();
  await page.keyboard.press('z');
  await expect(start).toBeFocused();
  await page.keyboard.press('Tab');
  await page.keyboard.press('Home');
  await expect(counts).toContainText(/Open 1\D/);
  await page.keyboard.press('End');
  await expect(counts).toContainText('Open 64');

  await page.keyboard.type('j'.repeat(63));
  await heading('Ransomware note');
  await expect(steps(page)).toHaveCount(30);
  await page.keyboard.press('f');
  await expect(counts).toContainText(/Open 63.*Closed 1/);

  await page.setViewportSize({ width: 1093, height: 614 });
  const [tabs, name] = await Promise.all([
    page.getByLabel('Views').boundingBox(),
    page.getByTitle('Cases').boundingBox(),
  ]);
  expect(name.x >= tabs.x + tabs.width || name.y >= tabs.y + tabs.height).toBe(true);

  await page.keyboard.press('6');
  await press('Add a device');
  await page.keyboard.type('PC\n');
  await expect(page.getByRole('alert')).toContainText('already lists');
  await page.getByLabel('Name', { exact: true }).fill('spare-plc');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('row').filter({ hasText: 'spare-plc' })).toBeVisible();
});

test('a long list of steps is drawn whole', async ({ page }) => {
  const rows = Array.from(
    { length: 60 },
    (_, i) => `${1773482400 + 60 * i},Ransomware note written,pc-${i},pc-${i + 1}`,
  );
  await add(page, { name: 'worm.csv', text: `time,signature,source,target\n${rows.join('\n')}\n` });
  await expect(steps(page)).toHaveCount(60);
});
