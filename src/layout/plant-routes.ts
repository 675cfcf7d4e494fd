// The arrows of the plant map. One that passed behind a device would seem to go by way of it, so each goes around.
import { maxBy } from '../table/order';
import type { Box } from './plant';
import type { Point } from './routes';

/** How far from a box an arrow ends or may pass, and how far from its corner it turns. */
const GAP = 2;
const TURNING_GAP = 7;
const TURN_RADIUS = 10;

const getCentre = ({ x, y, width, height }: Box): Point => [x + width / 2, y + height / 2];
const measureDistance = (a: Point, b: Point): number => Math.hypot(b[0] - a[0], b[1] - a[1]);
const interpolate = (a: Point, b: Point, share: number): Point => [
  a[0] + (b[0] - a[0]) * share,
  a[1] + (b[1] - a[1]) * share,
];

/** The shares of the way from `a` to `b` at which it enters and leaves a box. They are equal or reversed if it misses. */
function clipToBox(a: Point, b: Point, { x, y, width, height }: Box): [enter: number, leave: number] {
  const xs = [x - GAP, x + width + GAP].map((side) => (side - a[0]) / (b[0] - a[0]));
  const ys = [y - GAP, y + height + GAP].map((side) => (side - a[1]) / (b[1] - a[1]));
  return [Math.max(0, Math.min(...xs), Math.min(...ys)), Math.min(1, Math.max(...xs), Math.max(...ys))];
}

function crosses(a: Point, b: Point, box: Box): boolean {
  const [enter, leave] = clipToBox(a, b, box);
  return enter < leave;
}

const listTurningPoints = ({ x, y, width, height }: Box): Point[] =>
  [x - TURNING_GAP, x + width + TURNING_GAP].flatMap((side): Point[] => [
    [side, y + height + TURNING_GAP],
    [side, y - TURNING_GAP],
  ]);

interface Way {
  points: Point[];
  length: number;
}

/** Dijkstra's search over the obstacles' corners. Nothing if they shut the end in. */
function findShortestWay(start: Point, end: Point, obstacles: Box[]): Point[] | undefined {
  const unreached = (point: Point): [Point, Way] => [point, { points: [], length: Infinity }];
  const open = new Map([end, ...obstacles.flatMap(listTurningPoints)].map(unreached));
  open.set(start, { points: [start], length: 0 });
  for (;;) {
    const nearest = maxBy([...open], ([, { length }]) => -length);
    if (!nearest?.[1].points.length) return undefined;
    const [here, way] = nearest;
    if (here === end) return way.points;
    open.delete(here);
    for (const [next, known] of open) {
      const length = way.length + measureDistance(here, next);
      if (length < known.length && !obstacles.some((box) => crosses(here, next, box)))
        open.set(next, { points: [...way.points, next], length });
    }
  }
}

/** From the side of one box to the side of another, with the points at which it turns. */
export function findMoveRoute(from: Box, to: Box, boxes: Box[]): Point[] {
  const [start, end] = [from, to].map(getCentre);
  const others = boxes.filter((box) => ![from, to].some(({ x, y }) => x === box.x && y === box.y));
  // Few boxes are ever in the way, so only those are searched around.
  const obstacles: Box[] = [];
  let points = [start, end];
  for (;;) {
    const inTheWay = others.find((box) => points.slice(1).some((point, at) => crosses(points[at], point, box)));
    const around = inTheWay && findShortestWay(start, end, [...obstacles, inTheWay]);
    if (!around) break;
    obstacles.push(inTheWay);
    points = around;
  }
  const leave = (box: Box, centre: Point, next: Point) => interpolate(centre, next, clipToBox(centre, next, box)[1]);
  return [leave(from, start, points[1]), ...points.slice(1, -1), leave(to, end, points[points.length - 2])];
}

/** As an SVG path, with rounded turns. */
export function formatRoute(points: Point[]): string {
  const approach = (turn: Point, neighbour: Point): string =>
    interpolate(turn, neighbour, Math.min(0.5, TURN_RADIUS / measureDistance(turn, neighbour))).join();
  const turns = points
    .slice(1, -1)
    .map((turn, at) => `L${approach(turn, points[at])}Q${turn.join()} ${approach(turn, points[at + 2])}`);
  return `M${points[0].join()}${turns.join('')}L${points[points.length - 1].join()}`;
}
