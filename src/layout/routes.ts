// Edges between cards on a grid. They run in the gaps, where each has a track of its own.
import { getOrCreate } from '../table/groups';

export const CARD_SIZE = { width: 180, height: 82 };
export const CARD_GAP = { x: 44, y: 20 };
/** How far from a card's middle an edge meets its side. They differ, so that facing cards share no line. */
const PORTS = { leave: { right: 10, left: 22 }, enter: { left: -10, right: -22 } };

export type Point = [x: number, y: number];

export interface GridCell {
  column: number;
  row: number;
  /** Its centre. */
  x: number;
  y: number;
}

/** Hands out the tracks in the gaps. The edges of one card share theirs. */
class TrackAllocator {
  private readonly users = new Map<number, GridCell[]>();

  constructor(private readonly width: number) {}

  /** Its distance from the gap's start, which is known once all have been reserved. */
  reserve(gap: number, user: GridCell): () => number {
    const users = getOrCreate(this.users, gap, () => []);
    if (!users.includes(user)) users.push(user);
    // Arrow heads need room at both sides.
    const margin = this.width / 5;
    return () => margin + ((users.indexOf(user) + 1) * (this.width - 2 * margin)) / (users.length + 1);
  }
}

function planRoute(
  from: GridCell,
  to: GridCell,
  verticalTracks: TrackAllocator,
  horizontalTracks: TrackAllocator,
): () => Point[] {
  const across = Math.sign(to.column - from.column);
  const down = Math.sign(to.row - from.row);
  if (Math.abs(to.column - from.column) + Math.abs(to.row - from.row) === 1) {
    // Two cards may lead to each other.
    const sideOffset = across + down < 0 ? 5 : 0;
    const side = (cell: GridCell, sign: number): Point => [
      cell.x + (sign * across * CARD_SIZE.width) / 2 + sideOffset * down,
      cell.y + (sign * down * CARD_SIZE.height) / 2 + sideOffset * across,
    ];
    return () => [side(from, 1), side(to, -1)];
  }
  const leave = across > 0 ? 'right' : 'left';
  const enter = across < 0 ? 'right' : 'left';
  const getSideX = ({ x }: GridCell, side: 'left' | 'right'): number =>
    x + ((side === 'left' ? -1 : 1) * CARD_SIZE.width) / 2;
  function reserveTrackBeside(cell: GridCell, side: 'left' | 'right'): () => number {
    const offset = verticalTracks.reserve(cell.column + Number(side === 'right'), from);
    return () => getSideX(cell, side) - (side === 'left' ? CARD_GAP.x : 0) + offset();
  }
  const start: Point = [getSideX(from, leave), from.y + PORTS.leave[leave]];
  const end: Point = [getSideX(to, enter), to.y + PORTS.enter[enter]];
  const first = reserveTrackBeside(from, leave);
  if (Math.abs(to.column - from.column) <= 1) return () => [start, [first(), start[1]], [first(), end[1]], end];

  const last = reserveTrackBeside(to, enter);
  const below = horizontalTracks.reserve(from.row, from);
  return () => {
    const y = from.y + CARD_SIZE.height / 2 + below();
    return [start, [first(), start[1]], [first(), y], [last(), y], [last(), end[1]], end];
  };
}

/** For each pair, the way from the side of one card to the side of the other. */
export function findRoutes(pairs: [from: GridCell, to: GridCell][]): Point[][] {
  const verticalTracks = new TrackAllocator(CARD_GAP.x);
  const horizontalTracks = new TrackAllocator(CARD_GAP.y);
  return pairs.map(([from, to]) => planRoute(from, to, verticalTracks, horizontalTracks)).map((route) => route());
}
