import { expect, test } from 'vitest';
import { EMPTY_MEMORY, packSighting } from '../model/memory';
import { runAtOnce } from '../model/task';
import { NONE } from '../table/columns';
import { compactMemory } from './compact';

/** One threat on each of so many hosts, on each of 63 days. */
function createMemory(hosts) {
  const ids = Int32Array.from({ length: hosts }, (_, id) => id);
  const fill = (value) => new Int32Array(hosts).fill(value);
  const day = { series: new Uint32Array(ids), sightings: new Uint32Array(hosts).fill(packSighting(1, 0, 0)) };
  return {
    ...EMPTY_MEMORY,
    sites: [''],
    threats: [{ name: 'Software update check', attack: [], classes: [] }],
    ends: Array.from(ids, (id) => `host-${String(id).padStart(5, '0')}`),
    series: {
      site: fill(0),
      threat: fill(0),
      source: fill(NONE),
      target: ids,
      severity: new Uint8Array(hosts),
      peak: new Uint32Array(hosts).fill(1),
      account: fill(NONE),
      file: fill(NONE),
      firstDay: fill(1),
      forgottenUntil: fill(0),
      dismissedBy: fill(0),
    },
    days: Array.from({ length: 63 }, (_, i) => ({ ...day, day: i + 1 })),
  };
}

test.each([
  [1_000, 63],
  [2_000, 50],
  [5_000, 35],
  [25_000, 32],
])('a site with %i series a day keeps its latest %i days', (hosts, count) => {
  const { days } = runAtOnce(compactMemory(createMemory(hosts)));
  expect([days.length, days.at(-1).day]).toEqual([count, 63]);
});
