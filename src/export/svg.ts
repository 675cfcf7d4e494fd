import { greyDismissedSteps } from '../layout/diagram-chain';
import { layOutGraph } from '../layout/graph';
import { drawGraph } from '../layout/graph-drawing';
import { layOutOverview } from '../layout/overview';
import {
  toTextAttributes,
  toPathAttributes,
  type Colour,
  type ShapeGroup,
  type TextShape,
  type PathShape,
} from '../layout/shapes';
import type { InboxItem } from '../model/chain';
import type { Clock } from '../model/clock';
import { formatAuditLines, getOnlyItem, type Exporter } from './exporter';
import { Markup, markup } from './markup';

const MARGIN = 28;
const OVERVIEW = { width: 900, height: 640 };
const LEGEND =
  'Solid: observed. Dotted: recovered, so inferred and not observed. Grey: likely or judged no attack. Red: high severity. Shaded: a controller.';

/** The page's light theme. */
const COLOURS: Record<Colour, string> = {
  text: '#1c2430',
  muted: '#586170',
  line: '#d9dde3',
  surface: '#fff',
  accent: '#0b5cb8',
  danger: '#b3261e',
  'danger-soft': '#fceae8',
  warning: '#7d4e00',
  grey: '#e2e5e9',
};
const resolveColour = (colour: Colour): string => COLOURS[colour];

function renderAttributes(attributes: Record<string, string | number | undefined>): Markup[] {
  const hyphenate = (name: string) => new Markup(name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`));
  return Object.entries(attributes).flatMap(([name, value]) =>
    value === undefined ? [] : markup` ${hyphenate(name)}="${value}"`,
  );
}

const renderPath = (path: PathShape): Markup =>
  markup`<path${renderAttributes(toPathAttributes(path, resolveColour))}/>`;

const renderLabel = (label: TextShape): Markup =>
  markup`<text${renderAttributes(toTextAttributes(label, resolveColour))}>${label.text}</text>`;

const renderGroup = ({ paths, labels }: ShapeGroup): Markup =>
  markup`${paths.map(renderPath)}${labels.map(renderLabel)}\n`;

/** The overview by host and account, and under it the steps if they fit into `maxWidth`. Both have the page's layout. */
export function renderChainSvg(chain: InboxItem, description: string, clock: Clock, maxWidth = Infinity): Markup {
  const item = greyDismissedSteps(chain);
  const overview = layOutOverview(item, { ...OVERVIEW, formatTime: clock.formatShort });
  const steps = layOutGraph(item, { formatTime: clock.formatShort });
  const graph = steps.width <= maxWidth ? steps : { width: 0, height: 0, lanes: [], cards: [], edges: [] };
  const graphTop = overview.height + MARGIN;
  const width = Math.max(graph.width, OVERVIEW.width) + 2 * MARGIN;
  const height = graphTop + graph.height + 2 * MARGIN + 16;

  const figures = [overview.header, ...overview.rows];
  const paths = [...figures, ...overview.arrows, ...overview.marks].flatMap((figure) => figure.paths);
  const legend = renderLabel({
    text: `${LEGEND} Times in ${clock.zone}.`,
    x: 0,
    y: graph.height + MARGIN,
    size: 11,
    colour: 'muted',
  });
  return markup`<svg xmlns="http://www.w3.org/2000/svg" role="img" width="${width}" height="${height}" viewBox="${-MARGIN} ${-MARGIN} ${width} ${height}" font-family="sans-serif">
<title>${item.title}</title><desc>${item.account}\n${description}</desc>
<rect x="${-MARGIN}" y="${-MARGIN}" width="${width}" height="${height}" fill="${COLOURS.surface}"/>
${paths.map(renderPath)}
${figures.flatMap(({ labels }) => labels.map(renderLabel))}
<g transform="translate(0 ${graphTop})">
${drawGraph(graph).map(renderGroup)}${legend}</g></svg>\n`;
}

export const svgExporter: Exporter = {
  id: 'svg',
  label: 'SVG picture',
  extension: 'svg',
  type: 'image/svg+xml',
  takes: 'top',
  single: true,
  write: (input) => [renderChainSvg(getOnlyItem(input), formatAuditLines(input.audit).join('\n'), input.clock).text],
};
