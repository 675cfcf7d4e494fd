import cytoscape, { type Core, type ElementDefinition, type EventObject } from 'cytoscape';
import { useEffect, useMemo, useRef, useState } from 'react';
import { layOutGraph, formatCardLabel, type GraphLayout } from '../../layout/graph';
import type { Point } from '../../layout/routes';
import { getSeverityColour } from '../../layout/shapes';
import type { InboxItemView } from '../../worker/api';
import { useClock } from '../components/time';
import { usePalette } from '../components/usePalette';
import { useSize } from '../components/useSize';
import { filterStepsByParty } from '../state/diagram';
import { usePreferences } from '../state/preferences';
import { selectNextAmong, useSelection } from '../state/selection';
import { createGraphStylesheet } from './style';

const PADDING = 16;
/** Labels stay legible down to this. A larger chain is panned instead. */
const LEAST_ZOOM = 0.85;
const MOST_ZOOM = 1.15;

/** cytoscape takes an edge's ends from its cards' centres, and its bends as shares along, and distances from, the line between the ends. */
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

function toCytoscapeElements({ cards, edges, lanes }: GraphLayout, notation: boolean): ElementDefinition[] {
  const centres = new Map(cards.map(({ id, x, y }): [string, Point] => [id, [x, y]]));
  return [
    ...lanes.map(({ name, x, width }, i) => ({
      data: { id: `lane ${i}`, label: name },
      position: { x: x + width / 2, y: 8 },
      classes: 'lane',
    })),
    ...cards.map((card) => ({
      data: { id: card.id, label: formatCardLabel(card, notation).join('\n'), members: card.nodes.map(({ id }) => id) },
      position: { x: card.x, y: card.y },
      classes: [
        card.state,
        card.isContext ? 'context' : 'step',
        getSeverityColour(card.severity),
        ...(card.reachesController ? ['controller'] : []),
      ],
    })),
    ...edges.map(({ from, to, route, isInferred }) => ({
      data: { source: from, target: to, members: [to], ...toEdgeGeometry(route, centres.get(from), centres.get(to)) },
      classes: [route.length > 2 ? 'bent' : 'straight', isInferred ? 'inferred' : 'seen'],
    })),
  ];
}

const VIEWPORT_EVENTS = 'dragpan scrollzoom pinchzoom';

const getMemberIds = (element: { data(name: string): unknown }): string[] =>
  (element.data('members') as string[] | undefined) ?? [];

/** An edge gives the step whose reasons explain it. */
const onTap = ({ target, cy }: EventObject): void => selectNextAmong(target === cy ? [] : getMemberIds(target as Core));

export function Graph({ item }: { item: InboxItemView }) {
  const [container, { width, height }] = useSize<HTMLDivElement>();
  const [cy, setCy] = useState<Core>();
  const palette = usePalette();
  const notation = usePreferences((preferences) => preferences.notation);
  const chosen = useSelection(({ node }) => node);
  const played = useSelection((selection) => selection.played);
  const party = useSelection((selection) => selection.party);
  const clock = useClock();
  const drawing = useMemo(
    () =>
      layOutGraph(item, {
        only: filterStepsByParty(item, party),
        context: party ? [] : item.context,
        formatTime: clock.formatShort,
      }),
    [item, party, clock],
  );
  // As text, so that news that leaves the diagram as it is does not draw it again.
  const elements = useMemo(() => JSON.stringify(toCytoscapeElements(drawing, notation)), [drawing, notation]);
  /** The chain whose diagram the analyst has moved. It then stays where they put it, also as it grows. */
  const moved = useRef<string>(undefined);

  useEffect(() => {
    const core = cytoscape({
      container: container.current,
      minZoom: 0.2,
      style: [],
      layout: { name: 'preset' },
      maxZoom: 2.5,
      autoungrabify: true,
      autounselectify: true,
      boxSelectionEnabled: false,
    });
    // Starting cytoscape and filling it each take a while, so the page gets a turn in between.
    const timer = setTimeout(() => setCy(core.on('tap', onTap)));
    return () => {
      clearTimeout(timer);
      core.destroy();
    };
  }, [container]);

  useEffect(() => void cy?.style(createGraphStylesheet(palette, notation)), [cy, palette, notation]);

  useEffect(() => {
    cy?.elements().remove();
    // Measured now, so that the frame that draws them has less to do.
    cy?.add(JSON.parse(elements) as ElementDefinition[]).boundingBox();
  }, [cy, elements]);

  useEffect(() => {
    const markMoved = (): void => void (moved.current = item.id);
    cy?.on(VIEWPORT_EVENTS, markMoved);
    return () => {
      cy?.off(VIEWPORT_EVENTS, markMoved);
      moved.current = undefined;
    };
  }, [cy, item.id, party]);

  useEffect(() => {
    if (moved.current === item.id) return void cy?.resize();
    const fitting = Math.min((width - 2 * PADDING) / drawing.width, (height - 2 * PADDING) / drawing.height);
    const zoom = Math.max(LEAST_ZOOM, Math.min(MOST_ZOOM, fitting));
    const computeMargin = (room: number, size: number): number => Math.max(PADDING, (room - zoom * size) / 2);
    cy?.resize().viewport({
      zoom,
      pan: { x: computeMargin(width, drawing.width), y: computeMargin(height, drawing.height) },
    });
  }, [cy, item.id, party, drawing.width, drawing.height, width, height]);

  useEffect(() => {
    if (!cy) return;
    const shown = new Set(item.nodes.slice(0, played).map(({ id }) => id));
    cy.batch(() => {
      cy.nodes().forEach((card) => void card.toggleClass('chosen', getMemberIds(card).includes(chosen ?? '')));
      cy.nodes('.step').forEach((card) => void card.toggleClass('later', !shown.has(card.id())));
      cy.edges().forEach((edge) => void edge.toggleClass('later', edge.connectedNodes('.later').nonempty()));
    });
  }, [cy, item, elements, chosen, played]);

  useEffect(() => {
    if (!cy) return;
    const focus = played === undefined ? cy.nodes('.chosen') : cy.nodes('.step').not('.later').last();
    if (focus.empty()) return;
    const { x1, x2, y1, y2 } = focus.renderedBoundingBox();
    const computePanOffset = (low: number, high: number, room: number): number =>
      Math.max(0, PADDING - low) + Math.min(0, room - PADDING - high);
    cy.panBy({ x: computePanOffset(x1, x2, cy.width()), y: computePanOffset(y1, y2, cy.height()) });
  }, [cy, item.id, chosen, played]);

  const isCut =
    width > 0 && LEAST_ZOOM * Math.max(drawing.width / (width - PADDING), drawing.height / (height - PADDING)) > 1;
  return (
    <>
      <div
        ref={container}
        className="cytoscape"
        role="img"
        aria-label="Graph of the selected item. The list beside it says the same."
      />
      {isCut && (
        <button className="fit" onClick={() => cy?.fit(undefined, PADDING)}>
          It goes on. Drag it, or show all
        </button>
      )}
    </>
  );
}
