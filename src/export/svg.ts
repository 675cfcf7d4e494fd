import { CARD, drawingOf, labelOf, wrapped } from '../layout/graph';
import type { Story } from '../model/chain';
import { auditLines, onlyStory, type Exporter } from './exporter';
import { markup, type Markup } from './markup';

const [MARGIN, LINE, LEGEND] = [
  28,
  13,
  'Solid: observed. Dotted: recovered, so inferred and not observed. Grey: likely false positive.',
];
const STYLES = {
  observed: markup`fill="#fff" stroke="#1c2430"`,
  recovered: markup`fill="#fff" stroke="#0b62c4" stroke-width="2" stroke-dasharray="2 4"`,
  greyed: markup`fill="#dfe2e6" stroke="#8b929b"`,
};

export function pictureOf(story: Story, description = ''): Markup {
  const { cards, edges, lanes, ...size } = drawingOf(story);
  const [width, height] = [Math.max(size.width, 520) + 2 * MARGIN, size.height + 2 * MARGIN + 16];
  const arrows = edges.map(
    ({ route, isInferred }) =>
      markup`<path d="M${route.join(' ')}" fill="none" stroke="#5a6472" marker-end="url(#head)" stroke-dasharray="${isInferred ? '2 4' : 'none'}"/>`,
  );
  const boxes = cards.map((card) => {
    const lines = labelOf(card).map(
      (line, i, all) =>
        markup`<text x="${card.x}" y="${card.y + 4 + LINE * (i - (all.length - 1) / 2)}" text-anchor="middle">${line}</text>`,
    );
    const corner = markup`x="${card.x - CARD.width / 2}" y="${card.y - CARD.height / 2}"`;
    return markup`<rect ${corner} width="${CARD.width}" height="${CARD.height}" rx="${card.state === 'greyed' ? 0 : 8}" ${STYLES[card.state]}/>${lines}\n`;
  });
  return markup`<svg xmlns="http://www.w3.org/2000/svg" role="img" width="${width}" height="${height}" viewBox="${-MARGIN} ${-MARGIN} ${width} ${height}" font-family="sans-serif" font-size="11" fill="#1c2430">
<title>${story.title}</title><desc>${story.account}\n${description}</desc>
<marker id="head" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="8" markerHeight="8" orient="auto"><path d="M0,0 8,4 0,8z" fill="#5a6472"/></marker>
<rect x="${-MARGIN}" y="${-MARGIN}" width="${width}" height="${height}" fill="#fff"/>
${lanes.map(({ name, x, width: room }) => markup`<text x="${x + room / 2}" y="12" text-anchor="middle" font-weight="bold">${wrapped(name, 24, 1)}</text>`)}
${arrows}${boxes}<text y="${size.height + 28}" fill="#5a6472">${LEGEND}</text></svg>\n`;
}

export const svg: Exporter = {
  id: 'svg',
  label: 'SVG picture',
  extension: 'svg',
  type: 'image/svg+xml',
  takes: 'top',
  single: true,
  write: (dossier) => [pictureOf(onlyStory(dossier), auditLines(dossier.audit).join('\n')).text],
};
