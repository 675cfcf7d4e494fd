// A chain by host and account: a row for each, time from left to right, and an arrow for each way in.
import { SEVERITIES } from '../../model/alerts';
import { formatEnds, type ChainNode } from '../../model/chain';
import { maxBy } from '../../table/order';
import { getStepTime } from '../cards';
import { listDrawnNodes, type DiagramChain } from '../diagram-chain';
import {
  createCirclePath,
  getSeverityColour,
  createDiamondPath,
  createRectanglePath,
  type Colour,
  type ShapeGroup,
  type Font,
  type TextShape,
  type PathShape,
} from '../shapes';
import { estimateWidth, fitText, shortenTimes, type TextMeasurer } from '../text';
import { listOverviewColumns, type OverviewColumn } from './columns';
import { listOverviewRows, type OverviewRow } from './rows';

const HEADER = 20;
const ROW = { least: 21, twoLines: 36, most: 52 };
const COLUMN = { least: 13, most: 44 };
const BADGE = 34;
const GAP = 10;
const MARK = 5;
/** Numbered hosts differ at the end of their names. */
const KEPT_NAME_ENDING = 5;
const FONTS = { name: { size: 13, isBold: true }, plain: { size: 12 }, small: { size: 11 } } satisfies Record<
  string,
  Font
>;
/** The most of the width that each column of text may take. The rest is for the steps. */
const MAX_WIDTH_SHARES = { name: 0.23, kind: 0.19, outcome: 0.22, way: 0.36 };

type TimeFormatter = (time: number) => string;

export interface OverviewOptions {
  width: number;
  /** The rows spread out to fill it, and run past it if they must. */
  height: number;
  /** As `03-06 14:20`. */
  formatTime: TimeFormatter;
  measure?: TextMeasurer;
  showsAll?: boolean;
}

export interface DrawnRow extends ShapeGroup, Pick<OverviewRow, 'names' | 'isRest'> {
  top: number;
  height: number;
  /** All that its labels say, uncut. */
  description: string;
}

/** A mark on a row, or an arrow between rows. */
export interface DrawnSteps {
  nodes: ChainNode[];
  description: string;
  x: number;
  paths: PathShape[];
}

export interface OverviewLayout {
  header: ShapeGroup;
  rows: DrawnRow[];
  arrows: DrawnSteps[];
  marks: (DrawnSteps & { y: number })[];
  height: number;
}

/** Where each column of the table starts. */
type Grid = Record<'time' | 'name' | 'kind' | 'lane' | 'outcome' | 'end', number>;

interface LayoutContext {
  grid: Grid;
  rowHeight: number;
  formatTime: TimeFormatter;
  measure: TextMeasurer;
}

const getRowMiddle = ({ rowHeight }: LayoutContext, row: number): number => HEADER + (row + 0.5) * rowHeight;

const formatFirstTime = ({ first }: OverviewRow, formatTime: TimeFormatter): string =>
  first ? formatTime(getStepTime(first)) : '';

/** A host that is scanned first and hit later has both times. */
function describeHit(row: OverviewRow, formatTime: TimeFormatter): string {
  const { hit, way } = row;
  const time = hit && formatTime(getStepTime(hit));
  return !time || time === formatFirstTime(row, formatTime) ? way : `Hit at ${time}: ${way}`;
}

function placeColumns(rows: OverviewRow[], width: number, context: Omit<LayoutContext, 'grid'>): Grid {
  const { rowHeight, formatTime, measure } = context;
  function measureColumn(texts: string[], font: Font, maxShare = 1): number {
    const widest = texts.reduce((most, text) => Math.max(most, measure(text.slice(0, 80), font)), 0);
    return GAP + Math.min(maxShare * width, widest);
  }
  const hasTwoLines = rowHeight >= ROW.twoLines;
  const times = rows.map((row) => formatFirstTime(row, formatTime));
  const names = rows.map((row) => row.name);
  const kinds = rows.map((row) => row.kind);
  const ways = hasTwoLines ? rows.map((row) => describeHit(row, formatTime)) : [];
  const outcomes = rows.flatMap((row) => (hasTwoLines ? [row.outcome, row.extent] : row.outcome));

  const name = BADGE + measureColumn(['00-00', ...times], FONTS.plain);
  const kind = name + measureColumn(names, FONTS.name, MAX_WIDTH_SHARES.name);
  // The way in is a second line, under both the name and the kind.
  const lane = Math.max(
    kind + measureColumn(kinds, FONTS.small, MAX_WIDTH_SHARES.kind),
    name + measureColumn(ways, FONTS.small, MAX_WIDTH_SHARES.way),
  );
  const outcome = width - measureColumn(['Gravest step', ...outcomes], FONTS.plain, MAX_WIDTH_SHARES.outcome);
  return { time: BADGE, name, kind, lane, outcome, end: width };
}

function drawRow(context: LayoutContext, row: OverviewRow, at: number): DrawnRow {
  const { grid, rowHeight, formatTime, measure } = context;
  const { number, gravest, isController } = row;
  const middle = getRowMiddle(context, at);
  const top = middle - rowHeight / 2;
  const hasTwoLines = rowHeight >= ROW.twoLines && row.way !== '';
  const y = hasTwoLines ? middle - 7 : middle;
  const time = formatFirstTime(row, formatTime);
  const way = describeHit(row, formatTime);
  const plainColour = row.isOnlyScanned ? 'muted' : 'text';
  const tone = gravest ? getSeverityColour(gravest.severity) : 'muted';

  function createCell(text: string, from: keyof Grid, to: keyof Grid, font: Font, colour: Colour, line = y): TextShape {
    const fits = (part: string): boolean => measure(part, font) <= grid[to] - grid[from] - GAP + 0.01;
    return {
      text: fitText(text, fits, to === 'kind' ? KEPT_NAME_ENDING : 0),
      x: grid[from],
      y: line,
      ...font,
      colour,
    };
  }
  const labels = [
    createCell(time, 'time', 'name', FONTS.plain, 'text'),
    createCell(
      row.name,
      'name',
      'kind',
      row.isOnlyScanned ? FONTS.plain : FONTS.name,
      row.isRest ? 'accent' : plainColour,
    ),
    createCell(row.kind, 'kind', 'lane', FONTS.small, isController ? 'danger' : 'muted'),
    createCell(row.outcome, 'outcome', 'end', FONTS.plain, gravest && tone === 'muted' ? plainColour : tone),
  ];
  if (hasTwoLines) {
    labels.push(createCell(way, 'name', 'lane', FONTS.small, 'muted', middle + 8));
    labels.push(createCell(row.extent, 'outcome', 'end', FONTS.small, 'muted', middle + 8));
  }
  const paths: PathShape[] = [];
  if (isController) paths.push({ d: createRectanglePath(0, top + 1, grid.end, rowHeight - 2), fill: 'danger-soft' });
  paths.push({ d: `M${grid.lane},${middle}H${grid.outcome - GAP}`, stroke: 'line' });
  if (number !== undefined) {
    const x = BADGE / 2 - 1;
    // A controller's badge is square, so that it does not rest on colour.
    const isSquare = isController || number > 99;
    paths.push({
      d: isSquare ? createRectanglePath(x - 12, y - 9, 24, 18) : createCirclePath(x, y, 9.5),
      fill: isController ? 'danger' : tone,
    });
    labels.unshift({ text: String(number), x, y, size: number > 999 ? 9 : 11, colour: 'surface', anchor: 'middle' });
  }
  const name = row.isRest ? row.name : row.names[0];
  const facts = [number === undefined ? name : `${number}. ${name}`, row.kind, time, way, row.outcome, row.extent];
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

function describeSteps({ formatTime }: LayoutContext, nodes: ChainNode[], shown: ChainNode): string {
  const more = nodes.length > 1 ? `, and ${nodes.length - 1} more` : '';
  return `${formatTime(getStepTime(shown))} ${shown.threat}, ${formatEnds(shown)}${more}`;
}

/** Shape repeats colour: a diamond is high, a dot medium, and a small dot less. */
function drawMark(context: LayoutContext, nodes: ChainNode[], x: number, y: number): OverviewLayout['marks'][number] {
  const worst = maxBy(nodes, ({ severity }) => SEVERITIES.indexOf(severity)) ?? nodes[0];
  const fill = getSeverityColour(worst.severity);
  const shapes = {
    danger: createDiamondPath(x, y, MARK + 1),
    warning: createCirclePath(x, y, MARK),
    muted: createCirclePath(x, y, MARK - 1.5),
  };
  const path: PathShape =
    worst.state === 'recovered'
      ? { d: createCirclePath(x, y, MARK), fill: 'surface', stroke: 'accent', width: 2, isDotted: true }
      : { d: shapes[fill], fill };
  return { nodes, description: describeSteps(context, nodes, worst), x, y, paths: [path] };
}

/** One line from its source's row, with a head at each row that it reaches. */
function drawArrow(context: LayoutContext, { steps, isInferred }: OverviewColumn, from: number, x: number): DrawnSteps {
  const colour = isInferred ? 'accent' : 'text';
  const start = getRowMiddle(context, from);
  const tips = Array.from(steps.keys(), (row) => {
    const direction = Math.sign(row - from);
    return { y: getRowMiddle(context, row) - direction * (MARK + 1), direction };
  });
  const span = [start, ...tips.map(({ y, direction }) => y - direction * MARK)];
  const nodes = [...steps.values()].flat();
  return {
    nodes,
    description: describeSteps(context, nodes, nodes[0]),
    x,
    paths: [
      {
        d: `M${x},${Math.min(...span)}V${Math.max(...span)}`,
        stroke: colour,
        width: isInferred ? 2 : 1.25,
        isDotted: isInferred,
      },
      { d: createCirclePath(x, start, 2.5), fill: 'surface', stroke: colour, width: 1.25 },
      { d: tips.map(({ y, direction }) => `M${x},${y}l-3.5,${-6 * direction}h7z`).join(''), fill: colour },
    ],
  };
}

/** `earlierWidth` is how much of the lane the steps of earlier cases take. They stand on a grey band. */
function drawHeader({ grid, measure }: LayoutContext, height: number, earlierWidth: number, day = 'Since'): ShapeGroup {
  const createLabel = (text: string, x: number): TextShape => ({
    text,
    x,
    y: HEADER / 2,
    ...FONTS.small,
    colour: 'muted',
  });
  const laneTitle = earlierWidth ? 'On grey: earlier cases' : 'Steps in order →';
  const fitsLane = (text: string): boolean => measure(text, FONTS.small) < grid.outcome - grid.lane - GAP;
  const band: PathShape = { d: createRectanglePath(grid.lane, HEADER, earlierWidth, height - HEADER, 4), fill: 'grey' };
  return {
    paths: earlierWidth ? [band] : [],
    labels: [
      createLabel(day, grid.time),
      createLabel('Host or account', grid.name),
      createLabel(fitText(laneTitle, fitsLane), grid.lane),
      createLabel('Gravest step', grid.outcome),
    ],
  };
}

export function layOutOverview(chain: DiagramChain, options: OverviewOptions): OverviewLayout {
  const { width, height, measure = estimateWidth, showsAll } = options;
  const rows = listOverviewRows(chain, showsAll);
  const { day, format: formatTime } = shortenTimes(listDrawnNodes(chain).map(getStepTime), options.formatTime);
  const rowHeight = Math.max(ROW.least, Math.min(ROW.most, Math.floor((height - HEADER) / rows.length)));
  const grid = placeColumns(rows, width, { rowHeight, formatTime, measure });
  const context = { grid, rowHeight, formatTime, measure };

  const room = grid.outcome - GAP - grid.lane;
  const columns = listOverviewColumns(chain, rows, Math.max(1, Math.floor(room / COLUMN.least)));
  const pitch = Math.min(COLUMN.most, room / columns.length);
  const getColumnX = (column: number): number => Math.round(grid.lane + (column + 0.5) * pitch);
  const fullHeight = HEADER + rows.length * rowHeight;
  const earlierWidth = pitch * columns.filter(({ isEarlier }) => isEarlier).length;
  return {
    header: drawHeader(context, fullHeight, earlierWidth, day),
    rows: rows.map((row, at) => drawRow(context, row, at)),
    arrows: columns.flatMap((column, at) =>
      column.from === undefined ? [] : drawArrow(context, column, column.from, getColumnX(at)),
    ),
    marks: columns.flatMap(({ steps }, at) =>
      Array.from(steps, ([row, nodes]) => drawMark(context, nodes, getColumnX(at), getRowMiddle(context, row))),
    ),
    height: fullHeight,
  };
}
