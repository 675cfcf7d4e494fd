// The plant as bands of Purdue levels, each with its zones side by side, and a chain's devices inside them.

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
  zones: (Box & { name: string; size?: number })[];
  chips: Map<string, Box>;
  /** Devices that found no room, by the box that stands for them. */
  folded: (Box & { count: number })[];
  height: number;
}

/** These stand in for a Purdue level, to sort above and below the real ones. */
const OUTSIDE = 9;
const UNKNOWN = -1;
const CHIP = { width: 112, height: 22 };
const BAND_NAME_WIDTH = 70;
const PAD = 6;
const ZONE_NAME_HEIGHT = 16;
const MOST_CHIPS = 8;
const MOST_ZONES = 5;

const BAND_NAMES: Partial<Record<number, string>> = { [OUTSIDE]: 'Outside', [UNKNOWN]: 'No level', 3.5: 'DMZ' };

/** A zone that has no room for all names its controllers, and then the devices with the most steps. */
const compareImportance = (a: PlantDevice, b: PlantDevice): number =>
  Number(b.isController) - Number(a.isController) || b.steps - a.steps;

export function layOutPlant(
  areas: readonly PlantZone[],
  chainDevices: readonly PlantDevice[],
  width: number,
): PlantLayout {
  const getLevel = ({ level, isInside = true }: { level?: number; isInside?: boolean }): number =>
    isInside ? (level ?? UNKNOWN) : OUTSIDE;
  const drawing: PlantLayout = { bands: [], zones: [], chips: new Map(), folded: [], height: 0 };

  for (const level of [...new Set([...areas, ...chainDevices].map(getLevel))].sort((a, b) => b - a)) {
    const here = chainDevices.filter((device) => getLevel(device) === level);
    const known = areas.filter((area) => getLevel(area) === level);
    // The chain's own zones come first, and quiet ones fill what room is left. Past that, the rest share the last.
    const names = [...new Set([...here, ...known].map(({ zone }) => zone ?? ''))].slice(0, MOST_ZONES).sort();
    const listMembers = (name: string, i: number): PlantDevice[] =>
      here.filter(({ zone = '' }) => zone === name || (i === names.length - 1 && !names.includes(zone)));
    const widthUnits = names.map((name, i) => Math.max(1, Math.min(3, listMembers(name, i).length)));
    const unit = (width - BAND_NAME_WIDTH) / widthUnits.reduce((sum, units) => sum + units);

    let x = BAND_NAME_WIDTH;
    let rows = 0;
    const top = drawing.height;
    const zones = names.map((name, i) => {
      const box = { x, y: top + PAD / 2, width: widthUnits[i] * unit - PAD, height: 0 };
      const members = listMembers(name, i);
      if (members.length > MOST_CHIPS) members.sort(compareImportance);
      const slots = Math.min(members.length, MOST_CHIPS);
      const perRow = Math.max(1, Math.min(slots, Math.floor(box.width / (CHIP.width + 4 * PAD))));
      const getSlot = (at: number): Box => ({
        ...CHIP,
        x: box.x + ((at % perRow) + 0.5) * (box.width / perRow) - CHIP.width / 2,
        y: box.y + ZONE_NAME_HEIGHT + Math.floor(at / perRow) * (CHIP.height + 2 * PAD),
      });
      members.forEach((member, at) => drawing.chips.set(member.name, getSlot(Math.min(at, MOST_CHIPS - 1))));
      if (members.length > MOST_CHIPS)
        drawing.folded.push({ ...getSlot(MOST_CHIPS - 1), count: members.length - MOST_CHIPS + 1 });
      rows = Math.max(rows, Math.ceil(slots / perRow));
      x += box.width + PAD;
      const size = known.find(({ zone = '' }) => zone === name)?.devices;
      return { ...box, name, size };
    });
    const height = ZONE_NAME_HEIGHT + PAD + (rows && rows * (CHIP.height + 2 * PAD) - PAD);
    drawing.zones.push(...zones.map((zone) => ({ ...zone, height: height - PAD })));
    drawing.bands.push({ name: BAND_NAMES[level] ?? `Level ${level}`, x: 0, y: top, width, height });
    drawing.height += height + PAD;
  }
  return drawing;
}

/** Where the line from one box's centre to another's leaves the first. */
export function findExitPoint(from: Box, to: Box): [x: number, y: number] {
  const dx = to.x - from.x;
  const dy = to.y - from.y;
  const share = Math.min((from.width / 2 + 2) / Math.abs(dx), (from.height / 2 + 2) / Math.abs(dy));
  return [from.x + from.width / 2 + dx * share, from.y + from.height / 2 + dy * share];
}
