// The plant as bands of Purdue levels, each with its zones side by side, and a chain's devices inside them.

interface Area {
  level?: number;
  zone?: string;
  devices: number;
}

interface Spot {
  name: string;
  level?: number;
  zone?: string;
  isInside: boolean;
}

interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

interface PlantDrawing {
  bands: (Box & { name: string })[];
  zones: (Box & { name: string })[];
  chips: Map<string, Box>;
  /** Devices that found no room, by the box that stands for them. */
  folded: (Box & { count: number })[];
  height: number;
}

const [OUTSIDE, UNKNOWN] = [9, -1];
const CHIP = { width: 112, height: 22 };
const [LABEL, PAD, HEAD, MOST_CHIPS, MOST_ZONES] = [70, 6, 16, 8, 5];

const bandName = (level: number): string =>
  level === OUTSIDE ? 'Outside' : level === UNKNOWN ? 'No level' : level === 3.5 ? 'DMZ' : `Level ${level}`;

export function plantDrawing(areas: readonly Area[], spots: readonly Spot[], width: number): PlantDrawing {
  const levelOf = ({ level, isInside = true }: { level?: number; isInside?: boolean }): number =>
    isInside ? (level ?? UNKNOWN) : OUTSIDE;
  const drawing: PlantDrawing = { bands: [], zones: [], chips: new Map(), folded: [], height: 0 };

  for (const level of [...new Set([...areas, ...spots].map(levelOf))].sort((a, b) => b - a)) {
    const here = spots.filter((spot) => levelOf(spot) === level);
    const known = areas.filter((area) => levelOf(area) === level);
    // The chain's own zones come first, and quiet ones fill what room is left. Past that, the rest share the last.
    const names = [...new Set([...here, ...known].map(({ zone }) => zone ?? ''))].slice(0, MOST_ZONES).sort();
    const membersOf = (name: string, i: number): Spot[] =>
      here.filter(({ zone = '' }) => zone === name || (i === names.length - 1 && !names.includes(zone)));
    const wants = names.map((name, i) => Math.max(1, Math.min(3, membersOf(name, i).length)));
    const unit = (width - LABEL) / wants.reduce((sum, want) => sum + want);

    let [x, rows] = [LABEL, 0];
    const top = drawing.height;
    const zones = names.map((name, i) => {
      const box = { x, y: top + PAD / 2, width: wants[i] * unit - PAD, height: 0 };
      const members = membersOf(name, i);
      const slots = Math.min(members.length, MOST_CHIPS);
      const perRow = Math.max(1, Math.min(slots, Math.floor(box.width / (CHIP.width + 4 * PAD))));
      const slot = (at: number): Box => ({
        ...CHIP,
        x: box.x + ((at % perRow) + 0.5) * (box.width / perRow) - CHIP.width / 2,
        y: box.y + HEAD + Math.floor(at / perRow) * (CHIP.height + 2 * PAD),
      });
      members.forEach((member, at) => drawing.chips.set(member.name, slot(Math.min(at, MOST_CHIPS - 1))));
      if (members.length > MOST_CHIPS)
        drawing.folded.push({ ...slot(MOST_CHIPS - 1), count: members.length - MOST_CHIPS + 1 });
      rows = Math.max(rows, Math.ceil(slots / perRow));
      x += box.width + PAD;
      const size = known.find(({ zone = '' }) => zone === name)?.devices;
      return { ...box, name: [name, size && `${size} listed`].filter(Boolean).join(' · ') };
    });
    const height = HEAD + PAD + (rows && rows * (CHIP.height + 2 * PAD) - PAD);
    drawing.zones.push(...zones.map((zone) => ({ ...zone, height: height - PAD })));
    drawing.bands.push({ name: bandName(level), x: 0, y: top, width, height });
    drawing.height += height + PAD;
  }
  return drawing;
}

/** Where the line from one box's centre to another's leaves the first. */
export function exitOf(from: Box, to: Box): [x: number, y: number] {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const share = Math.min((from.width / 2 + 2) / Math.abs(dx), (from.height / 2 + 2) / Math.abs(dy));
  return [from.x + from.width / 2 + dx * share, from.y + from.height / 2 + dy * share];
}
