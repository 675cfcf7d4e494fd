import { expect, test } from 'vitest';
import { layOutPlant } from './plant';

test('a device is never drawn under another zone’s name, and no zone is left out in silence', () => {
  const areas = Array.from({ length: 9 }, (_, i) => ({ level: 1, zone: `cell-${i}`, devices: 4 }));
  const devices = areas
    .slice(0, 7)
    .map(({ level, zone }) => ({ name: `plc of ${zone}`, level, zone, isInside: true, isController: true, steps: 1 }));
  const { zones, chips } = layOutPlant(areas, devices, { width: 1200, height: 400 });
  const findZone = ({ x }) => zones.find((zone) => zone.x <= x && x < zone.x + zone.width);
  expect(devices.map(({ name }) => findZone(chips.get(name)).name)).toEqual([
    ...[0, 1, 2, 3, 4].map((i) => `cell-${i}`),
    '4 more zones',
    '4 more zones',
  ]);
  expect(zones.at(-1).size).toBe(16);
});
