import { expect, test } from 'vitest';
import { tools, toUploads } from '../../testing/engine';
import { rememberDays, ROUTINE_ROWS, formatDayCsv } from '../../testing/memory';
import { ATTACK_ROWS } from '../../testing/triage';
import { Case } from '../case';
import { SiteMemories } from './site-memories';

/** What `MemoryStore` promises, without IndexedDB. The browser tests use the real one. */
function createStorage() {
  const records = new Map();
  let revisions = 0;
  return {
    list: async () => [...records.values()],
    read: async (id, which) => records.get(id)?.files?.[which],
    async write(id, revision, listing, files) {
      if (records.get(id)?.revision !== revision) return false;
      records.set(id, { id, revision: String(++revisions), listing, files: { ...records.get(id)?.files, ...files } });
      return true;
    },
    async delete(id, mayReturn) {
      if (mayReturn) records.delete(id);
      else records.set(id, { id, revision: 'deleted' });
    },
  };
}

/** A tab with a new case. */
async function openTab(storage, ...files) {
  const warnings = [];
  const memories = new SiteMemories(
    () => storage,
    (text) => warnings.push(text),
  );
  const open = await Case.open(tools);
  open.completeInputs = (next, before) => memories.attachMemory(next, before);
  async function save() {
    await open.change({ changed: open.snapshot.document.changed + 1 });
    memories.scheduleLearning(open.snapshot);
    await memories.flushLearning();
  }
  await open.add(toUploads(files));
  const countRecalledDays = () => open.snapshot.sources.find(({ memory }) => memory)?.memory.days.length;
  return { open, memories, save, warnings, countRecalledDays };
}

async function createStorageWithDays(count) {
  const storage = createStorage();
  for (let day = 0; day < count; day++) await (await openTab(storage, formatDayCsv(day))).save();
  return storage;
}

const countStoredDays = async (storage) =>
  (await storage.list()).flatMap(({ listing }) => Number(/on (\d+) day/.exec(listing?.summary)?.[1]) || []);
const readLatestText = async (storage) => (await storage.read((await storage.list())[0].id, 'latest')).text();

test('the next case starts with the memory, which is the one that the command line makes', async () => {
  const storage = await createStorageWithDays(3);
  expect(await readLatestText(storage)).toBe(await rememberDays(3));
  const scan = Array.from({ length: 50 }, (_, host) => [40, 'Port scan', '10.0.1.1', `10.0.7.${host + 1}`]);
  expect(
    (await openTab(storage, formatDayCsv(3, [...ROUTINE_ROWS, ...ATTACK_ROWS, ...scan]))).countRecalledDays(),
  ).toBe(3);
});

test('another site with the same addresses and some of the same alerts gets a memory of its own', async () => {
  const storage = await createStorageWithDays(2);
  const other = await openTab(
    storage,
    formatDayCsv(
      2,
      ROUTINE_ROWS.map((row) => (row[1].startsWith('TLS') ? row.with(1, 'DNS query') : row)),
    ),
  );
  await other.save();
  expect([other.countRecalledDays(), await countStoredDays(storage)]).toEqual([undefined, [2, 1]]);
});

test('a site’s name decides, also when it is given late, and the wrong memory keeps nothing', async () => {
  const storage = await createStorageWithDays(2);
  const before = await readLatestText(storage);
  const north = await openTab(storage, formatDayCsv(2));
  await north.save();
  await north.open.configure('file1', { site: 'North' });
  await north.save();
  expect([north.countRecalledDays(), await readLatestText(storage)]).toEqual([undefined, before]);
  const named = (site) => openTab(storage, { text: formatDayCsv(3, ATTACK_ROWS), options: { site } });
  expect([(await named('North')).countRecalledDays(), (await named('South')).countRecalledDays()]).toEqual([
    1,
    undefined,
  ]);
});

test('a file that is removed from its case is taken out of the memory', async () => {
  const storage = await createStorageWithDays(2);
  const { open, save } = await openTab(storage, formatDayCsv(2), formatDayCsv(9, ATTACK_ROWS));
  await save();
  await open.remove('file2');
  await save();
  expect(await readLatestText(storage)).toBe(await rememberDays(3));
});

test('two tabs that learn at once both count', async () => {
  const storage = await createStorageWithDays(2);
  const tabs = await Promise.all([2, 3].map((day) => openTab(storage, formatDayCsv(day))));
  await Promise.all(tabs.map(({ save }) => save()));
  expect(await readLatestText(storage)).toBe(await rememberDays(4));
});

test('a memory that is removed from a case stays out, and a deleted one does not come back', async () => {
  const storage = await createStorageWithDays(2);
  const { open, memories, save, countRecalledDays } = await openTab(storage, formatDayCsv(2));
  await save();
  await open.remove(open.snapshot.sources.at(-1).file.name);
  await open.add(toUploads([formatDayCsv(3)]));
  await save();
  expect([countRecalledDays(), await countStoredDays(storage)]).toEqual([undefined, [2]]);
  const [{ id }] = await storage.list();
  await memories.choose(open, { id });
  await storage.delete(id);
  await save();
  expect([countRecalledDays(), await countStoredDays(storage)]).toEqual([2, []]);
});

test('a dropped memory takes the place of the browser’s, and is kept', async () => {
  const storage = await createStorageWithDays(1);
  const { open, save, countRecalledDays } = await openTab(storage, formatDayCsv(4));
  await open.add(toUploads([await rememberDays(3)]));
  await save();
  expect([open.snapshot.sources.length, countRecalledDays(), await countStoredDays(storage)]).toEqual([2, 3, [1, 4]]);
  expect((await openTab(storage, formatDayCsv(5))).countRecalledDays()).toBe(4);
});

test('a storage that fails costs the case nothing, and says so once', async () => {
  const storage = { ...(await createStorageWithDays(1)), read: async () => new Blob(['{']) };
  const { open, save, warnings } = await openTab(storage, formatDayCsv(1));
  await save();
  await save();
  expect(open.snapshot.sources).toHaveLength(1);
  expect(warnings).toEqual([expect.stringContaining('goes without'), expect.stringContaining('has not learned')]);
});
