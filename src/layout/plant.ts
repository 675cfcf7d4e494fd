// The plant as bands of Purdue levels, each with its zones side by side, and a chain's devices inside them.
import { formatCount } from '../model/format';
import { distinct } from '../table/sets';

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
const QUIET_ZONE_WIDTH = 50;
const MOST_CHIPS = 8;
const MOST_ZONES = 6;
/** A zone with many of the chain's devices gets this many times the spare width of a quiet one. */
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

/** Each zone with some of the chain's devices first gets room for one's name. */
function shareWidth(width: number, deviceCounts: number[]): number[] {
  const sum = (values: number[]): number => values.reduce((total, value) => total + value);
  const least = deviceCounts.map((count) => (count ? CHIP.width + 2 * PAD : QUIET_ZONE_WIDTH));
  const spare = width - sum(least);
  const units = spare < 0 ? least : deviceCounts.map((count) => Math.min(MOST_WIDTH_UNITS, 1 + count));
  return least.map((own, i) => own + (spare * units[i]) / sum(units));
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
    const widths = shareWidth(
      width - BAND_NAME_WIDTH,
      boxes.map(({ members }) => members.length),
    );

    let x = BAND_NAME_WIDTH;
    let rows = 0;
    const top = drawing.height;
    const zones = boxes.map(({ name, members, size }, i) => {
      const box = { x, y: top + PAD / 2, width: widths[i] - PAD, height: 0 };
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
