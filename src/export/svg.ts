import { drawGraph, labelOf, type PlacedCard } from '../layout/graph';
import { drawOverview } from '../layout/overview';
import { CARD } from '../layout/routes';
import {
  colourOfSeverity,
  labelAttributes,
  pathAttributes,
  type Colour,
  type Label,
  type Path,
} from '../layout/shapes';
import type { Story } from '../model/chain';
import type { Clock } from '../model/clock';
import { auditLines, onlyStory, type Exporter } from './exporter';
import { Markup, markup } from './markup';

const MARGIN = 28;
const LINE = 13;
const OVERVIEW = { width: 900, height: 640 };
const LEGEND =
  'Solid: observed. Dotted: recovered, so inferred and not observed. Grey: likely false positive. Red: high severity. Shaded: a controller.';

/** The page's light theme. */
const COLOURS: Record<Colour | 'grey', string> = {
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
const paint = (colour: Colour): string => COLOURS[colour];

function writeAttributes(attributes: Record<string, string | number | undefined>): Markup[] {
  const hyphenate = (name: string) => new Markup(name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`));
  return Object.entries(attributes).flatMap(([name, value]) =>
    value === undefined ? [] : markup` ${hyphenate(name)}="${value}"`,
  );
}

const writePath = (path: Path): Markup => markup`<path${writeAttributes(pathAttributes(path, paint))}/>`;

const writeLabel = (label: Label): Markup =>
  markup`<text${writeAttributes(labelAttributes(label, paint))}>${label.text}</text>`;

function writeCard(card: PlacedCard): Markup {
  const { x, y, state, severity, reachesController } = card;
  const ground = reachesController ? COLOURS['danger-soft'] : COLOURS.surface;
  const box = {
    x: x - CARD.width / 2,
    y: y - CARD.height / 2,
    ...CARD,
    rx: state === 'greyed' ? 0 : 8,
    fill: state === 'greyed' ? COLOURS.grey : ground,
    stroke: paint(state === 'recovered' ? 'accent' : colourOfSeverity(severity)),
    strokeWidth: state === 'recovered' ? 2 : 1.5,
    strokeDasharray: state === 'recovered' ? '2 4' : undefined,
  };
  const lines = labelOf(card).map((text, i, all) =>
    writeLabel({ text, x, y: y + LINE * (i - (all.length - 1) / 2), size: 11, colour: 'text', anchor: 'middle' }),
  );
  return markup`<rect${writeAttributes(box)}/>${lines}\n`;
}

/** The overview by host and account, and under it the steps if they fit into `room`. Both have the page's layout. */
export function pictureOf(story: Story, description: string, clock: Clock, room = Infinity): Markup {
  const overview = drawOverview(story, { ...OVERVIEW, formatTime: clock.short });
  const steps = drawGraph(story, { formatTime: clock.short });
  const graph = steps.width <= room ? steps : { width: 0, height: 0, lanes: [], cards: [], edges: [] };
  const graphTop = overview.height + MARGIN;
  const width = Math.max(graph.width, OVERVIEW.width) + 2 * MARGIN;
  const height = graphTop + graph.height + 2 * MARGIN + 16;

  const figures = [overview.header, ...overview.rows];
  const paths = [...figures, ...overview.arrows, ...overview.marks].flatMap((figure) => figure.paths);
  const lanes = graph.lanes.map(({ name, x, width: laneWidth }) =>
    writeLabel({ text: name, x: x + laneWidth / 2, y: 8, size: 12, isBold: true, colour: 'text', anchor: 'middle' }),
  );
  const arrows = graph.edges.map(
    ({ route, isInferred }) =>
      markup`<path d="M${route.join(' ')}" fill="none" stroke="${COLOURS.muted}" marker-end="url(#head)" stroke-dasharray="${isInferred ? '2 4' : 'none'}"/>`,
  );
  const legend = writeLabel({
    text: `${LEGEND} Times in ${clock.zone}.`,
    x: 0,
    y: graph.height + MARGIN,
    size: 11,
    colour: 'muted',
  });
  return markup`<svg xmlns="http://www.w3.org/2000/svg" role="img" width="${width}" height="${height}" viewBox="${-MARGIN} ${-MARGIN} ${width} ${height}" font-family="sans-serif">
<title>${story.title}</title><desc>${story.account}\n${description}</desc>
<marker id="head" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="8" markerHeight="8" orient="auto"><path d="M0,0 8,4 0,8z" fill="${COLOURS.muted}"/></marker>
<rect x="${-MARGIN}" y="${-MARGIN}" width="${width}" height="${height}" fill="${COLOURS.surface}"/>
${paths.map(writePath)}
${figures.flatMap(({ labels }) => labels.map(writeLabel))}
<g transform="translate(0 ${graphTop})">${lanes}${arrows}${graph.cards.map(writeCard)}${legend}</g></svg>\n`;
}

export const svg: Exporter = {
  id: 'svg',
  label: 'SVG picture',
  extension: 'svg',
  type: 'image/svg+xml',
  takes: 'top',
  single: true,
  write: (dossier) => [pictureOf(onlyStory(dossier), auditLines(dossier.audit).join('\n'), dossier.clock).text],
};
