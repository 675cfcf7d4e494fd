import cytoscape, { type Core, type ElementDefinition, type EventObject } from 'cytoscape';
import { useEffect, useMemo, useRef, useState } from 'react';
import { drawingOf, labelOf, wrapped, type Drawing, type Point } from '../../layout/graph';
import type { StoryView } from '../../worker/api';
import { usePalette } from '../parts/usePalette';
import { useSize } from '../parts/useSize';
import { usePreferences } from '../state/preferences';
import { select, useSelection } from '../state/selection';
import { styleOf } from './style';

const PADDING = 16;
/** Labels stay legible down to the first; a wider chain is panned instead. */
const [LEAST_ZOOM, MOST_ZOOM] = [0.62, 1.15];

/** cytoscape takes an edge's bends as shares along, and distances from, the line between the centres of its ends. */
function bendsOf(route: Point[], [x0, y0]: Point = [0, 0], [x1, y1]: Point = [1, 1]) {
  const [dx, dy, bends] = [x1 - x0, y1 - y0, route.slice(1, -1)];
  const length = Math.hypot(dx, dy);
  return {
    weights: bends.map(([x, y]) => ((x - x0) * dx + (y - y0) * dy) / length ** 2),
    distances: bends.map(([x, y]) => ((y - y0) * dx - (x - x0) * dy) / length),
  };
}

function elementsOf({ cards, edges, lanes }: Drawing, notation: boolean): ElementDefinition[] {
  const centres = new Map(cards.map(({ id, x, y }): [string, Point] => [id, [x, y]]));
  return [
    ...lanes.map(({ name, x, width }, i) => ({
      data: { id: `lane ${i}`, label: wrapped(name, 24, 1)[0] },
      position: { x: x + width / 2, y: 8 },
      classes: 'lane',
    })),
    ...cards.map((card) => ({
      data: { id: card.id, label: labelOf(card, notation).join('\n'), members: card.nodes.map(({ id }) => id) },
      position: { x: card.x, y: card.y },
      classes: [card.state, card.isContext ? 'context' : 'step'],
    })),
    ...edges.map(({ from, to, route, isInferred }) => ({
      data: { source: from, target: to, members: [to], ...bendsOf(route, centres.get(from), centres.get(to)) },
      classes: [route.length > 2 ? 'bent' : 'straight', isInferred ? 'inferred' : 'seen'],
    })),
  ];
}

const MOVES = 'dragpan scrollzoom pinchzoom';

const membersOf = (element: { data(name: string): unknown }): string[] =>
  (element.data('members') as string[] | undefined) ?? [];

/** A folded card gives its next node with every click. An edge gives the step whose reasons explain it. */
function onTap({ target, cy }: EventObject): void {
  const members = target === cy ? [] : membersOf(target as Core);
  select({
    node: members.at((members.indexOf(useSelection.getState().node ?? '') + 1) % members.length),
    alert: undefined,
  });
}

export function Graph({ story }: { story: StoryView }) {
  const [container, { width, height }] = useSize<HTMLDivElement>();
  const [cy, setCy] = useState<Core>();
  const palette = usePalette();
  const notation = usePreferences((preferences) => preferences.notation);
  const chosen = useSelection(({ node }) => node);
  const played = useSelection((selection) => selection.played);
  const drawing = useMemo(() => drawingOf(story, story.context), [story]);
  // As text, so that news that leaves the picture as it is does not draw it again.
  const elements = useMemo(() => JSON.stringify(elementsOf(drawing, notation)), [drawing, notation]);
  /** The chain whose picture the analyst has moved. It then stays where they put it, also as it grows. */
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

  useEffect(() => void cy?.style(styleOf(palette, notation)), [cy, palette, notation]);

  useEffect(() => {
    cy?.elements().remove();
    // Measured now, so that the frame that draws them has less to do.
    cy?.add(JSON.parse(elements) as ElementDefinition[]).boundingBox();
  }, [cy, elements]);

  useEffect(() => {
    const note = (): void => void (moved.current = story.id);
    cy?.on(MOVES, note);
    return () => {
      cy?.off(MOVES, note);
      moved.current = undefined;
    };
  }, [cy, story.id]);

  useEffect(() => {
    if (moved.current === story.id) return void cy?.resize();
    const fitting = Math.min((width - 2 * PADDING) / drawing.width, (height - 2 * PADDING) / drawing.height);
    const zoom = Math.max(LEAST_ZOOM, Math.min(MOST_ZOOM, fitting));
    const margin = (room: number, size: number): number => Math.max(PADDING, (room - zoom * size) / 2);
    cy?.resize().viewport({ zoom, pan: { x: margin(width, drawing.width), y: margin(height, drawing.height) } });
  }, [cy, story.id, drawing.width, drawing.height, width, height]);

  useEffect(() => {
    if (!cy) return;
    const shown = new Set(story.nodes.slice(0, played).map(({ id }) => id));
    cy.batch(() => {
      cy.nodes().forEach((card) => void card.toggleClass('chosen', membersOf(card).includes(chosen ?? '')));
      cy.nodes('.step').forEach((card) => void card.toggleClass('later', !shown.has(card.id())));
      cy.edges().forEach((edge) => void edge.toggleClass('later', edge.connectedNodes('.later').nonempty()));
    });
  }, [cy, story, elements, chosen, played]);

  useEffect(() => {
    if (!cy) return;
    const focus = played === undefined ? cy.nodes('.chosen') : cy.nodes('.step').not('.later').last();
    const { x1, x2 } = focus.nonempty() ? focus.renderedBoundingBox() : { x1: PADDING, x2: 0 };
    cy.panBy({ x: Math.max(0, PADDING - x1) + Math.min(0, cy.width() - PADDING - x2), y: 0 });
  }, [cy, story.id, chosen, played]);

  const isCut = drawing.width * LEAST_ZOOM > width - PADDING && width > 0;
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
          It goes on to the right. Show all
        </button>
      )}
    </>
  );
}
