// The plant as bands of Purdue levels, each with its zones side by side, and a chain's devices inside them.
import { formatCount } from '../model/format';
import { distinct } from '../table/sets';
import type { Point } from './routes';

interface PlantZone {
  level?: number;
  zone?: string;
  devices: number;
}

interface PlantDevice {
  name: string;
  level?: number;
  zone?: string;
  isInside: boolean;
  isController: boolean;
  steps: number;
}

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

interface PlantLayout {
  bands: (Box & { name: string })[];
  /** `size` is how many devices the inventory has there. */
  zones: (Box & { name: string; size: number })[];
  chips: Map<string, Box>;
  /** Devices that found no room, by the box that stands for them. */
  folded: (Box & { count: number })[];
  height: number;
  /** How many rows of devices it has, over all bands. */
  rows: number;
}

/** These stand in for a Purdue level, to sort above and below the real ones. */
const OUTSIDE = 9;
const UNKNOWN = -1;
const CHIP = { width: 112, height: 22 };
const BAND_NAME_WIDTH = 70;
const PAD = 6;
const ZONE_NAME_HEIGHT = 16;
const MOST_CHIPS = 8;
const MOST_ZONES = 6;
/** A zone with many of the chain's devices is this many times as wide as a quiet one. */
const MOST_WIDTH_UNITS = 5;
/** Above each row of devices, where there is room for it: arrows need some length to be seen. */
const MOST_EXTRA_GAP = 26;

const BAND_NAMES: Partial<Record<number, string>> = { [OUTSIDE]: 'Outside', [UNKNOWN]: 'No level', 3.5: 'DMZ' };

/** A zone that has no room for all names its controllers, and then the devices with the most steps. */
const compareImportance = (a: PlantDevice, b: PlantDevice): number =>
  Number(b.isController) - Number(a.isController) || b.steps - a.steps;

/** The zones of one level. The chain's own come first, and quiet ones fill what room is left. The rest share the last box. */
function listZoneBoxes(devices: PlantDevice[], areas: PlantZone[]) {
  const all = distinct([...devices, ...areas].map(({ zone }) => zone ?? ''));
  const named = all.slice(0, all.length > MOST_ZONES ? MOST_ZONES - 1 : MOST_ZONES).sort();
  const others = all.slice(named.length);
  const toBox = (name: string, zones: string[]) => ({
    name,
    members: devices.filter(({ zone = '' }) => zones.includes(zone)),
    size: areas.reduce((sum, { zone = '', devices: count }) => sum + (zones.includes(zone) ? count : 0), 0),
  });
  const boxes = named.map((name) => toBox(name, [name]));
  return others.length ? [...boxes, toBox(formatCount(others.length, 'more zone'), others)] : boxes;
}

export function layOutPlant(
  areas: readonly PlantZone[],
  chainDevices: readonly PlantDevice[],
  room: Pick<Box, 'width' | 'height'>,
): PlantLayout {
  const tight = stackBands(areas, chainDevices, room.width, 0);
  const extraGap = Math.min(MOST_EXTRA_GAP, Math.floor((room.height - tight.height) / tight.rows));
  return extraGap > 0 ? stackBands(areas, chainDevices, room.width, extraGap) : tight;
}

function stackBands(
  areas: readonly PlantZone[],
  chainDevices: readonly PlantDevice[],
  width: number,
  extraGap: number,
): PlantLayout {
  const rowHeight = CHIP.height + 2 * PAD + extraGap;
  const getLevel = ({ level, isInside = true }: { level?: number; isInside?: boolean }): number =>
    isInside ? (level ?? UNKNOWN) : OUTSIDE;
  const drawing: PlantLayout = { bands: [], zones: [], chips: new Map(), folded: [], height: 0, rows: 0 };

  for (const level of [...new Set([...areas, ...chainDevices].map(getLevel))].sort((a, b) => b - a)) {
    const here = chainDevices.filter((device) => getLevel(device) === level);
    const known = areas.filter((area) => getLevel(area) === level);
    const boxes = listZoneBoxes(here, known);
    const widthUnits = boxes.map(({ members }) => Math.min(MOST_WIDTH_UNITS, 1 + members.length));
    const unit = (width - BAND_NAME_WIDTH) / widthUnits.reduce((sum, units) => sum + units);

    let x = BAND_NAME_WIDTH;
    let rows = 0;
    const top = drawing.height;
    const zones = boxes.map(({ name, members, size }, i) => {
      const box = { x, y: top + PAD / 2, width: widthUnits[i] * unit - PAD, height: 0 };
      if (members.length > MOST_CHIPS) members.sort(compareImportance);
      const slots = Math.min(members.length, MOST_CHIPS);
      const perRow = Math.max(1, Math.min(slots, Math.floor(box.width / (CHIP.width + 4 * PAD))));
      const chipWidth = Math.min(CHIP.width, box.width - PAD);
      const getSlot = (at: number): Box => ({
        width: chipWidth,
        height: CHIP.height,
        x: box.x + ((at % perRow) + 0.5) * (box.width / perRow) - chipWidth / 2,
        y: box.y + ZONE_NAME_HEIGHT + extraGap / 2 + Math.floor(at / perRow) * rowHeight,
      });
      members.forEach((member, at) => drawing.chips.set(member.name, getSlot(Math.min(at, MOST_CHIPS - 1))));
      if (members.length > MOST_CHIPS)
        drawing.folded.push({ ...getSlot(MOST_CHIPS - 1), count: members.length - MOST_CHIPS + 1 });
      rows = Math.max(rows, Math.ceil(slots / perRow));
      x += box.width + PAD;
      return { ...box, name, size };
    });
    const height = ZONE_NAME_HEIGHT + PAD + (rows && rows * rowHeight - PAD);
    drawing.zones.push(...zones.map((zone) => ({ ...zone, height: height - PAD })));
    drawing.bands.push({ name: BAND_NAMES[level] ?? `Level ${level}`, x: 0, y: top, width, height });
    drawing.height += height + PAD;
    drawing.rows += rows;
  }
  return drawing;
}

const getCentre = ({ x, y, width, height }: Box): Point => [x + width / 2, y + height / 2];

/** Where the line from a box's centre to a point leaves the box. */
function findExitPoint(box: Box, [toX, toY]: Point): Point {
  const [x, y] = getCentre(box);
  const share = Math.min((box.width / 2 + 2) / Math.abs(toX - x), (box.height / 2 + 2) / Math.abs(toY - y));
  return [x + (toX - x) * share, y + (toY - y) * share];
}

/** An arrow's path. It bends around the boxes of its own row or column, or it would seem to go by way of them. */
export function createMovePath(from: Box, to: Box, boxes: Box[]): string {
  const isBetween = (box: Box, along: 'x' | 'y', across: 'x' | 'y'): boolean =>
    box[across] === from[across] &&
    box[across] === to[across] &&
    (box[along] - from[along]) * (box[along] - to[along]) < 0;
  const [[x1, y1], [x2, y2]] = [from, to].map(getCentre);
  const bend: Point = [(x1 + x2) / 2, (y1 + y2) / 2];
  if (boxes.some((box) => isBetween(box, 'y', 'x'))) bend[0] -= 1.1 * from.width;
  else if (boxes.some((box) => isBetween(box, 'x', 'y'))) bend[1] += 1.6 * from.height;
  return `M${findExitPoint(from, bend).join()}Q${bend.join()} ${findExitPoint(to, bend).join()}`;
}
