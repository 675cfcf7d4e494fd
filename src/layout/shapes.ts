// What a drawing is made of. The page and the SVG export each turn these into elements, with their own colours.
import type { Severity } from '../model/alerts';

export type Colour = 'text' | 'muted' | 'line' | 'surface' | 'accent' | 'danger' | 'danger-soft' | 'warning';

export interface Font {
  size: number;
  isBold?: boolean;
}

export interface Label extends Font {
  text: string;
  x: number;
  /** The middle of the line. */
  y: number;
  colour: Colour;
  anchor?: 'middle' | 'end';
}

export interface Path {
  d: string;
  fill?: Colour;
  stroke?: Colour;
  width?: number;
  isDotted?: boolean;
}

export interface Figure {
  paths: Path[];
  labels: Label[];
}

export const circle = (x: number, y: number, r: number): string =>
  `M${x - r},${y}a${r},${r} 0 1,0 ${2 * r},0a${r},${r} 0 1,0 ${-2 * r},0z`;

export const diamond = (x: number, y: number, r: number): string => `M${x - r},${y}l${r},${-r} ${r},${r} ${-r},${r}z`;

export const rectangle = (x: number, y: number, width: number, height: number): string =>
  `M${x},${y}h${width}v${height}h${-width}z`;

export function colourOfSeverity(severity: Severity): 'danger' | 'warning' | 'muted' {
  if (severity === 'critical' || severity === 'high') return 'danger';
  return severity === 'medium' ? 'warning' : 'muted';
}

/** SVG attributes, in React's spelling. */
export const pathAttributes = ({ d, fill, stroke, width, isDotted }: Path, paint: (colour: Colour) => string) => ({
  d,
  fill: fill ? paint(fill) : 'none',
  stroke: stroke && paint(stroke),
  strokeWidth: width,
  strokeDasharray: isDotted ? '2 3' : undefined,
});

export const labelAttributes = ({ x, y, size, isBold, colour, anchor }: Label, paint: (colour: Colour) => string) => ({
  x,
  y: y + 0.35 * size,
  fontSize: size,
  fontWeight: isBold ? 'bold' : undefined,
  fill: paint(colour),
  textAnchor: anchor,
});
