// How the graph looks. The page hands these styles to cytoscape, and the exports draw them as shapes.
import { formatCardLabel, type GraphLayout, type PlacedCard } from './graph';
import { CARD_SIZE } from './routes';
import {
  createRectanglePath,
  getSeverityColour,
  type Colour,
  type PathShape,
  type ShapeGroup,
  type TextShape,
} from './shapes';

export const CARD_FONT = { size: 12, lineHeight: 1.15 };
/** A rule under the title shows how many columns the lane has. */
export const LANE_TITLE = { size: 13, y: 7, ruleY: 17 };
const ARROW_HEAD = { length: 8, halfWidth: 4 };

export interface LineStyle {
  stroke: Colour;
  width: number;
  isDotted: boolean;
}

export interface CardStyle extends LineStyle {
  fill: Colour;
  radius: number;
  text: Colour;
}

const INFERRED_LINE: LineStyle = { stroke: 'accent', width: 2.5, isDotted: true };
const FAINT_LINE: LineStyle = { stroke: 'muted', width: 1, isDotted: false };

export const getEdgeStyle = ({ isInferred }: { isInferred: boolean }): LineStyle =>
  isInferred ? INFERRED_LINE : { ...FAINT_LINE, width: 1.5 };

function getBorderStyle({ state, role, severity }: PlacedCard): LineStyle {
  if (state === 'recovered') return INFERRED_LINE;
  if (state === 'greyed' || role !== 'step') return FAINT_LINE;
  const stroke = getSeverityColour(severity);
  return { stroke, width: stroke === 'danger' ? 2 : 1.5, isDotted: false };
}

/** As in the paper's Fig. 7: observed steps are solid, recovered ones dotted, and likely false positives in grey boxes. */
export function getCardStyle(card: PlacedCard): CardStyle {
  const text = card.role === 'step' ? 'text' : 'muted';
  if (card.state === 'greyed') return { ...getBorderStyle(card), text, fill: 'grey', radius: 0 };
  return { ...getBorderStyle(card), text, fill: card.reachesController ? 'danger-soft' : 'surface', radius: 8 };
}

function drawCard(card: PlacedCard): ShapeGroup {
  const { text: colour, radius, ...style } = getCardStyle(card);
  const { width, height } = CARD_SIZE;
  const { size, lineHeight } = CARD_FONT;
  const labels = formatCardLabel(card).map((text, line, lines): TextShape => {
    const y = card.y + size * lineHeight * (line - (lines.length - 1) / 2);
    return { text, x: card.x, y, size, colour, anchor: 'middle' };
  });
  const d = createRectanglePath(card.x - width / 2, card.y - height / 2, width, height, radius);
  return { paths: [{ d, ...style }], labels };
}

function drawEdge(edge: GraphLayout['edges'][number]): ShapeGroup {
  const style = getEdgeStyle(edge);
  const [[fromX, fromY], [x, y]] = edge.route.slice(-2);
  // Every stretch of a route runs along an axis.
  const right = Math.sign(x - fromX);
  const down = Math.sign(y - fromY);
  const { length, halfWidth } = ARROW_HEAD;
  const getCorner = (side: number): string =>
    `${x - length * right + side * halfWidth * down},${y - length * down + side * halfWidth * right}`;
  const head: PathShape = { d: `M${x},${y} ${getCorner(1)} ${getCorner(-1)}z`, fill: style.stroke };
  return { paths: [{ d: `M${edge.route.join(' ')}`, ...style }, head], labels: [] };
}

/** The lanes' titles, then each edge, then each card. */
export function drawGraph({ lanes, edges, cards }: GraphLayout): ShapeGroup[] {
  const titles = lanes.map(({ name, x, width }): TextShape => ({
    ...LANE_TITLE,
    text: name,
    x: x + width / 2,
    isBold: true,
    colour: 'text',
    anchor: 'middle',
  }));
  const rules = lanes.map(({ x, width }): PathShape => ({
    d: `M${x},${LANE_TITLE.ruleY}h${width}`,
    stroke: 'muted',
    width: 1,
  }));
  return [{ paths: rules, labels: titles }, ...edges.map(drawEdge), ...cards.map(drawCard)];
}
