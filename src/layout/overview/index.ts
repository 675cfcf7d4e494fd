// A chain by host and account: a row for each, time from left to right, and an arrow for each way in.
import { SEVERITIES } from '../../model/alerts';
import { endsOf, type Node } from '../../model/chain';
import { best } from '../../table/order';
import { timeOfStep } from '../cards';
import {
  circle,
  colourOfSeverity,
  diamond,
  rectangle,
  type Colour,
  type Figure,
  type Font,
  type Label,
  type Path,
} from '../shapes';
import { estimateWidth, fitText, shortenTimes, type Measure } from '../text';
import { listColumns, type Column } from './columns';
import { listRows, type Chain, type Row } from './rows';

const HEADER = 20;
const ROW = { least: 21, twoLines: 36, most: 52 };
const COLUMN = { least: 13, most: 44 };
const BADGE = 34;
const GAP = 10;
const MARK = 5;
const FONTS = { name: { size: 13, isBold: true }, plain: { size: 12 }, small: { size: 11 } } satisfies Record<
  string,
  Font
>;
/** The most of the width that each column of text may take. The rest is for the steps. */
const SHARES = { name: 0.23, kind: 0.19, outcome: 0.22, way: 0.36 };

export interface OverviewOptions {
  width: number;
  /** The rows spread out to fill it, and run past it if they must. */
  height: number;
  /** As `03-06 14:20`. */
  formatTime: (time: number) => string;
  measure?: Measure;
  showsAll?: boolean;
}

export interface DrawnRow extends Figure, Pick<Row, 'names' | 'isRest'> {
  top: number;
  height: number;
  /** All that its labels say, uncut. */
  description: string;
}

/** A mark on a row, or an arrow between rows. */
export interface DrawnSteps {
  nodes: Node[];
  description: string;
  x: number;
  paths: Path[];
}

export interface Overview {
  header: Figure;
  rows: DrawnRow[];
  arrows: DrawnSteps[];
  marks: (DrawnSteps & { y: number })[];
  height: number;
}

/** Where each column of the table starts. */
type Grid = Record<'time' | 'name' | 'kind' | 'lane' | 'outcome' | 'end', number>;

interface Sheet {
  grid: Grid;
  rowHeight: number;
  formatTime: (time: number) => string;
  measure: Measure;
}

const middleOfRow = ({ rowHeight }: Sheet, row: number): number => HEADER + (row + 0.5) * rowHeight;

function placeColumns(rows: Row[], width: number, { rowHeight, formatTime, measure }: Omit<Sheet, 'grid'>): Grid {
  const roomFor = (texts: string[], font: Font, share = 1): number =>
    GAP +
    Math.min(
      share * width,
      texts.reduce((most, text) => Math.max(most, measure(text.slice(0, 80), font)), 0),
    );
  const hasTwoLines = rowHeight >= ROW.twoLines;
  const name =
    BADGE + roomFor(['00-00', ...rows.map(({ hit }) => (hit ? formatTime(timeOfStep(hit)) : ''))], FONTS.plain);
  const kind =
    name +
    roomFor(
      rows.map((row) => row.name),
      FONTS.name,
      SHARES.name,
    );
  const ways = hasTwoLines
    ? roomFor(
        rows.map(({ way }) => way),
        FONTS.small,
        SHARES.way,
      )
    : 0;
  const lane = Math.max(
    kind +
      roomFor(
        rows.map((row) => row.kind),
        FONTS.small,
        SHARES.kind,
      ),
    name + ways,
  );
  const outcomes = rows.flatMap((row) => (hasTwoLines ? [row.outcome, row.extent] : row.outcome));
  const outcome = width - roomFor(['Gravest step', ...outcomes], FONTS.plain, SHARES.outcome);
  return { time: BADGE, name, kind, lane, outcome, end: width };
}

function drawRow(sheet: Sheet, row: Row, at: number): DrawnRow {
  const { grid, rowHeight, formatTime, measure } = sheet;
  const { number, hit, gravest, isController } = row;
  const middle = middleOfRow(sheet, at);
  const top = middle - rowHeight / 2;
  const hasTwoLines = rowHeight >= ROW.twoLines && row.way !== '';
  const y = hasTwoLines ? middle - 7 : middle;
  const time = hit ? formatTime(timeOfStep(hit)) : '';
  const tone = gravest ? colourOfSeverity(gravest.severity) : 'muted';

  function cell(text: string, from: keyof Grid, to: keyof Grid, font: Font, colour: Colour, line = y): Label {
    const fits = (part: string): boolean => measure(part, font) <= grid[to] - grid[from] - GAP + 0.01;
    return { text: fitText(text, fits, font === FONTS.name), x: grid[from], y: line, ...font, colour };
  }
  const labels = [
    cell(time, 'time', 'name', FONTS.plain, 'text'),
    cell(row.name, 'name', 'kind', FONTS.name, row.isRest ? 'accent' : 'text'),
    cell(row.kind, 'kind', 'lane', FONTS.small, isController ? 'danger' : 'muted'),
    cell(row.outcome, 'outcome', 'end', FONTS.plain, gravest && tone === 'muted' ? 'text' : tone),
  ];
  if (hasTwoLines) {
    labels.push(cell(row.way, 'name', 'lane', FONTS.small, 'muted', middle + 8));
    labels.push(cell(row.extent, 'outcome', 'end', FONTS.small, 'muted', middle + 8));
  }
  const paths: Path[] = [];
  if (isController) paths.push({ d: rectangle(0, top + 1, grid.end, rowHeight - 2), fill: 'danger-soft' });
  paths.push({ d: `M${grid.lane},${middle}H${grid.outcome - GAP}`, stroke: 'line' });
  if (number !== undefined) {
    const x = BADGE / 2 - 1;
    // A controller's badge is square, so that it does not rest on colour.
    const isSquare = isController || number > 99;
    paths.push({
      d: isSquare ? rectangle(x - 12, y - 9, 24, 18) : circle(x, y, 9.5),
      fill: isController ? 'danger' : tone,
    });
    labels.unshift({ text: String(number), x, y, size: number > 999 ? 9 : 11, colour: 'surface', anchor: 'middle' });
  }
  const name = row.isRest ? row.name : row.names[0];
  const facts = [number === undefined ? name : `${number}. ${name}`, row.kind, time, row.way, row.outcome, row.extent];
  return {
    names: row.names,
    isRest: row.isRest,
    top,
    height: rowHeight,
    description: facts.filter(Boolean).join(', '),
    paths,
    labels: labels.filter(({ text }) => text),
  };
}

function describeSteps({ formatTime }: Sheet, nodes: Node[], shown: Node): string {
  const more = nodes.length > 1 ? `, and ${nodes.length - 1} more` : '';
  return `${formatTime(timeOfStep(shown))} ${shown.threat}, ${endsOf(shown)}${more}`;
}

/** Shape repeats colour: a diamond is high, a dot medium, and a small dot less. */
function drawMark(sheet: Sheet, nodes: Node[], x: number, y: number): Overview['marks'][number] {
  const worst = best(nodes, ({ severity }) => SEVERITIES.indexOf(severity)) ?? nodes[0];
  const fill = colourOfSeverity(worst.severity);
  const shapes = { danger: diamond(x, y, MARK + 1), warning: circle(x, y, MARK), muted: circle(x, y, MARK - 1.5) };
  const path: Path =
    worst.state === 'recovered'
      ? { d: circle(x, y, MARK), fill: 'surface', stroke: 'accent', width: 2, isDotted: true }
      : { d: shapes[fill], fill };
  return { nodes, description: describeSteps(sheet, nodes, worst), x, y, paths: [path] };
}

/** One line from its source's row, with a head at each row that it reaches. */
function drawArrow(sheet: Sheet, { steps, isInferred }: Column, from: number, x: number): DrawnSteps {
  const colour = isInferred ? 'accent' : 'text';
  const start = middleOfRow(sheet, from);
  const tips = Array.from(steps.keys(), (row) => {
    const direction = Math.sign(row - from);
    return { y: middleOfRow(sheet, row) - direction * (MARK + 1), direction };
  });
  const span = [start, ...tips.map(({ y, direction }) => y - direction * MARK)];
  const nodes = [...steps.values()].flat();
  return {
    nodes,
    description: describeSteps(sheet, nodes, nodes[0]),
    x,
    paths: [
      {
        d: `M${x},${Math.min(...span)}V${Math.max(...span)}`,
        stroke: colour,
        width: isInferred ? 2 : 1.25,
        isDotted: isInferred,
      },
      { d: circle(x, start, 2.5), fill: 'surface', stroke: colour, width: 1.25 },
      { d: tips.map(({ y, direction }) => `M${x},${y}l-3.5,${-6 * direction}h7z`).join(''), fill: colour },
    ],
  };
}

function drawHeader({ grid, measure }: Sheet, day = 'Hit at'): Figure {
  const label = (text: string, x: number): Label => ({ text, x, y: HEADER / 2, ...FONTS.small, colour: 'muted' });
  const order = fitText('Steps in order →', (text) => measure(text, FONTS.small) < grid.outcome - grid.lane - GAP);
  return {
    paths: [],
    labels: [
      label(day, grid.time),
      label('Host or account', grid.name),
      label(order, grid.lane),
      label('Gravest step', grid.outcome),
    ],
  };
}

export function drawOverview(chain: Chain, options: OverviewOptions): Overview {
  const { width, height, measure = estimateWidth, showsAll } = options;
  const rows = listRows(chain, showsAll);
  const { day, format: formatTime } = shortenTimes(chain.nodes.map(timeOfStep), options.formatTime);
  const rowHeight = Math.max(ROW.least, Math.min(ROW.most, Math.floor((height - HEADER) / rows.length)));
  const grid = placeColumns(rows, width, { rowHeight, formatTime, measure });
  const sheet = { grid, rowHeight, formatTime, measure };

  const room = grid.outcome - GAP - grid.lane;
  const columns = listColumns(chain, rows, Math.max(1, Math.floor(room / COLUMN.least)));
  const pitch = Math.min(COLUMN.most, room / columns.length);
  const xOf = (column: number): number => Math.round(grid.lane + (column + 0.5) * pitch);
  return {
    header: drawHeader(sheet, day),
    rows: rows.map((row, at) => drawRow(sheet, row, at)),
    arrows: columns.flatMap((column, at) =>
      column.from === undefined ? [] : drawArrow(sheet, column, column.from, xOf(at)),
    ),
    marks: columns.flatMap(({ steps }, at) =>
      Array.from(steps, ([row, nodes]) => drawMark(sheet, nodes, xOf(at), middleOfRow(sheet, row))),
    ),
    height: HEADER + rows.length * rowHeight,
  };
}
