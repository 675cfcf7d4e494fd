import { expect, test } from 'vitest';
import { noCheckpoint } from '../../model/task';
import { generateSamplePlant } from '../../sample';
import { warmUpLinking } from './warm-up';

const [, inventory] = generateSamplePlant();

test('the rehearsal of the linking has chains to link', async () => {
  const open = await warmUpLinking(inventory, noCheckpoint);
  expect(open?.snapshot.analysis.chains.length).toBeGreaterThan(0);
});

test('it ends once there is real work', async () => {
  await expect(warmUpLinking(inventory, () => Promise.reject(new Error('busy')))).rejects.toThrow('busy');
});
