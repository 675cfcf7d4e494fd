import fc from 'fast-check';
import { expect, test } from 'vitest';
import { layOutPlant } from './plant';
import { findMoveRoute } from './plant-routes';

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

const toDevices = (places) =>
  places.map((place, i) => ({ name: `host ${i}`, ...place, isInside: true, isController: false, steps: 1 }));

test('a device that is alone in its zone has as much room for its name as the others', () => {
  const devices = toDevices([...'abcccdeee'].map((zone) => ({ zone })));
  const { chips } = layOutPlant([{ zone: 'f', devices: 3 }], devices, { width: 760, height: 400 });
  expect(new Set([...chips.values()].map(({ width }) => width)).size).toBe(1);
});

test('no arrow passes behind a device', () => {
  const place = fc.record({ level: fc.integer({ min: 1, max: 3 }), zone: fc.constantFrom(...'abcd') });
  const places = fc.array(place, { minLength: 2, maxLength: 40, size: 'max' });
  const room = fc.record({ width: fc.integer({ min: 300, max: 1400 }), height: fc.integer({ min: 200, max: 700 }) });
  const listPointsAlong = (route) =>
    route
      .slice(1)
      .flatMap(([x, y], at) =>
        Array.from({ length: 100 }, (_, i) => [x + ((route[at][0] - x) * i) / 100, y + ((route[at][1] - y) * i) / 100]),
      );
  const holds = (box, [x, y]) => box.x < x && x < box.x + box.width && box.y < y && y < box.y + box.height;
  fc.assert(
    fc.property(places, room, (places, room) => {
      const boxes = [...layOutPlant([], toDevices(places), room).chips.values()];
      const [from] = boxes;
      const targets = boxes.filter(({ x, y }) => x !== from.x || y !== from.y);
      const points = targets.flatMap((to) => listPointsAlong(findMoveRoute(from, to, boxes)));
      expect(points.filter((point) => boxes.some((box) => holds(box, point)))).toEqual([]);
    }),
  );
});
