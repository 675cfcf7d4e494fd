// The graph's layout as cytoscape's elements.
import type { ElementDefinition } from 'cytoscape';
import { formatCardLabel, type GraphLayout } from '../../layout/graph';
import { getCardStyle, getEdgeStyle, LANE_TITLE } from '../../layout/graph-drawing';
import type { Point } from '../../layout/routes';

/**
 * cytoscape takes an edge's ends as offsets from the centres of its cards. It takes each bend as a share of the way
 * along the straight line between those ends, and a distance from that line.
 */
function toEdgeGeometry(route: Point[], from: Point = [0, 0], to: Point = [0, 0]) {
  const [x0, y0] = route[0];
  const [x1, y1] = route[route.length - 1];
  const dx = x1 - x0;
  const dy = y1 - y0;
  const length = Math.hypot(dx, dy);
  const bends = route.slice(1, -1);
  return {
    start: `${x0 - from[0]}px ${y0 - from[1]}px`,
    end: `${x1 - to[0]}px ${y1 - to[1]}px`,
    weights: bends.map(([x, y]) => ((x - x0) * dx + (y - y0) * dy) / length ** 2),
    distances: bends.map(([x, y]) => ((y - y0) * dx - (x - x0) * dy) / length),
  };
}

/** An element's `members` are the steps that a click on it selects. */
export function toCytoscapeElements({ cards, edges, lanes }: GraphLayout, notation: boolean): ElementDefinition[] {
  const centres = new Map(cards.map(({ id, x, y }): [string, Point] => [id, [x, y]]));
  const earlier = new Set(cards.filter(({ role }) => role === 'earlier').map(({ id }) => id));
  return [
    ...lanes.map(({ name, x, width }, i) => ({
      data: { id: `lane ${i}`, label: name, width },
      position: { x: x + width / 2, y: LANE_TITLE.ruleY },
      classes: 'lane',
    })),
    ...cards.map((card) => ({
      data: {
        id: card.id,
        label: formatCardLabel(card, notation).join('\n'),
        members: earlier.has(card.id) ? [] : card.nodes.map(({ id }) => id),
        ...getCardStyle(card),
      },
      position: { x: card.x, y: card.y },
      classes: ['card', card.role],
    })),
    ...edges.map((edge) => ({
      data: {
        source: edge.from,
        target: edge.to,
        members: earlier.has(edge.to) ? [] : [edge.to],
        ...toEdgeGeometry(edge.route, centres.get(edge.from), centres.get(edge.to)),
        ...getEdgeStyle(edge),
      },
      classes: edge.route.length > 2 ? 'bent' : 'straight',
    })),
  ];
}
