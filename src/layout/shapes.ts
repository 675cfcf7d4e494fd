// What a drawing is made of. The page and the SVG export each turn these into elements, with their own colours.
import type { Severity } from '../model/alerts';

export type Colour = 'text' | 'muted' | 'line' | 'surface' | 'grey' | 'accent' | 'danger' | 'danger-soft' | 'warning';

export interface Font {
  size: number;
  isBold?: boolean;
}

export interface TextShape extends Font {
  text: string;
  x: number;
  /** The middle of the line. */
  y: number;
  colour: Colour;
  anchor?: 'middle' | 'end';
}

export interface PathShape {
  d: string;
  fill?: Colour;
  stroke?: Colour;
  width?: number;
  isDotted?: boolean;
}

export interface ShapeGroup {
  paths: PathShape[];
  labels: TextShape[];
}

export const createCirclePath = (x: number, y: number, r: number): string =>
  `M${x - r},${y}a${r},${r} 0 1,0 ${2 * r},0a${r},${r} 0 1,0 ${-2 * r},0z`;

export const createDiamondPath = (x: number, y: number, r: number): string =>
  `M${x - r},${y}l${r},${-r} ${r},${r} ${-r},${r}z`;

export function createRectanglePath(x: number, y: number, width: number, height: number, radius = 0): string {
  const across = width - 2 * radius;
  const down = height - 2 * radius;
  const turn = (dx: number, dy: number): string =>
    radius ? `a${radius},${radius} 0 0,1 ${dx * radius},${dy * radius}` : '';
  return `M${x + radius},${y}h${across}${turn(1, 1)}v${down}${turn(-1, 1)}h${-across}${turn(-1, -1)}v${-down}${turn(1, -1)}z`;
}

/** The length of a dot and of the gap after it. */
export const DOT_PATTERN = [2, 3];

export function getSeverityColour(severity: Severity): 'danger' | 'warning' | 'muted' {
  if (severity === 'critical' || severity === 'high') return 'danger';
  return severity === 'medium' ? 'warning' : 'muted';
}

/** SVG attributes, in React's spelling. */
export const toPathAttributes = (
  { d, fill, stroke, width, isDotted }: PathShape,
  resolveColour: (colour: Colour) => string,
) => ({
  d,
  fill: fill ? resolveColour(fill) : 'none',
  stroke: stroke && resolveColour(stroke),
  strokeWidth: width,
  strokeDasharray: isDotted ? DOT_PATTERN.join(' ') : undefined,
});

export const toTextAttributes = (
  { x, y, size, isBold, colour, anchor }: TextShape,
  resolveColour: (colour: Colour) => string,
) => ({
  x,
  y: y + 0.35 * size,
  fontSize: size,
  fontWeight: isBold ? 'bold' : undefined,
  fill: resolveColour(colour),
  textAnchor: anchor,
});
