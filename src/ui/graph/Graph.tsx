import cytoscape, { type Core, type EventObject } from 'cytoscape';
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from 'react';
import { layOutGraph } from '../../layout/graph';
import type { InboxItemView } from '../../worker/api';
import { useClock } from '../components/time';
import { usePalette } from '../components/usePalette';
import { useSize, type Size } from '../components/useSize';
import { findPartySteps, listUnplayedIds } from '../state/diagram';
import { usePreferences } from '../state/preferences';
import { selectNextAmong, useSelection } from '../state/selection';
import { toCytoscapeElements } from './elements';
import { createGraphStylesheet } from './style';
import { useElements } from './useElements';

const PADDING = 16;
/** Labels stay legible down to this. A larger chain is panned instead. */
const LEAST_ZOOM = 0.85;
const MOST_ZOOM = 1.15;

const REHEARSED_STEPS = 4;
const REHEARSAL_MS = 500;

const VIEWPORT_EVENTS = 'dragpan scrollzoom pinchzoom';

const getMemberIds = (element: { data(name: string): unknown }): string[] =>
  (element.data('members') as string[] | undefined) ?? [];

/** An edge gives the step whose reasons explain it. */
const onTap = ({ target, cy }: EventObject): void => selectNextAmong(target === cy ? [] : getMemberIds(target as Core));

interface ContentProps {
  cy: Core;
  item: InboxItemView;
  size: Size;
  notation: boolean;
}

function GraphContent({ cy, item, size: { width, height }, notation }: ContentProps) {
  const chosen = useSelection(({ nodeId }) => nodeId);
  const played = useSelection((selection) => selection.played);
  const party = useSelection((selection) => selection.party);
  const clock = useClock();
  const drawing = useMemo(
    () =>
      layOutGraph(item, {
        only: findPartySteps(item, party),
        context: party ? [] : item.context,
        formatTime: clock.formatShort,
      }),
    [item, party, clock],
  );
  // As text, so that an update that leaves the diagram as it is does not draw it again.
  const elements = useMemo(() => JSON.stringify(toCytoscapeElements(drawing, notation)), [drawing, notation]);
  /** The chain whose diagram the analyst has moved. It then stays where they put it, also as it grows. */
  const moved = useRef<string>(undefined);

  const added = useElements(cy, elements);

  useEffect(() => {
    const markMoved = (): void => void (moved.current = item.id);
    cy.on(VIEWPORT_EVENTS, markMoved);
    return () => {
      cy.off(VIEWPORT_EVENTS, markMoved);
      moved.current = undefined;
    };
  }, [cy, item.id, party]);

  useEffect(() => {
    if (moved.current === item.id) return void cy.resize();
    const fitting = Math.min((width - 2 * PADDING) / drawing.width, (height - 2 * PADDING) / drawing.height);
    const zoom = Math.max(LEAST_ZOOM, Math.min(MOST_ZOOM, fitting));
    const computeMargin = (room: number, length: number): number => Math.max(PADDING, (room - zoom * length) / 2);
    cy.resize().viewport({
      zoom,
      pan: { x: computeMargin(width, drawing.width), y: computeMargin(height, drawing.height) },
    });
  }, [cy, item.id, party, drawing.width, drawing.height, width, height]);

  useEffect(() => {
    const unplayed = listUnplayedIds(item, played);
    cy.batch(() => {
      cy.nodes().forEach((card) => void card.toggleClass('chosen', getMemberIds(card).includes(chosen ?? '')));
      cy.nodes('.step').forEach((card) => void card.toggleClass('later', unplayed.has(card.id())));
      cy.edges().forEach((edge) => void edge.toggleClass('later', edge.connectedNodes('.later').nonempty()));
    });
  }, [cy, item, added, chosen, played]);

  const isChosenAdded = added.some((card) => getMemberIds(card).includes(chosen ?? ''));
  useEffect(() => {
    const focus = played === undefined ? cy.nodes('.chosen') : cy.nodes('.step').not('.later').last();
    if (focus.empty()) return;
    const { x1, x2, y1, y2 } = focus.renderedBoundingBox();
    const computePanOffset = (low: number, high: number, room: number): number =>
      Math.max(0, PADDING - low) + Math.min(0, room - PADDING - high);
    cy.panBy({ x: computePanOffset(x1, x2, cy.width()), y: computePanOffset(y1, y2, cy.height()) });
  }, [cy, item.id, chosen, played, isChosenAdded]);

  const isCut =
    width > 0 && LEAST_ZOOM * Math.max(drawing.width / (width - PADDING), drawing.height / (height - PADDING)) > 1;
  return (
    isCut && (
      <button className="fit" onClick={() => cy.fit(undefined, PADDING)}>
        It goes on. Drag it, or show all
      </button>
    )
  );
}

/** It stays ready while another diagram is shown, since cytoscape's start and its first drawing are slow. */
export function Graph({ item, isShown }: { item: InboxItemView; isShown: boolean }) {
  const [container, size] = useSize<HTMLDivElement>(isShown && item);
  const [rehearsal, setRehearsal] = useState<InboxItemView | undefined>(() => ({
    ...item,
    nodes: item.nodes.slice(0, REHEARSED_STEPS),
    earlierNodes: [],
  }));
  const drawn = isShown ? item : rehearsal;
  const [cy, setCy] = useState<Core>();
  const palette = usePalette();
  const notation = usePreferences((preferences) => preferences.notation);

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

  useEffect(() => {
    const timer = setTimeout(() => setRehearsal(undefined), REHEARSAL_MS);
    return () => clearTimeout(timer);
  }, []);

  // Before the content's own effects, or its elements would be styled and measured twice.
  useLayoutEffect(() => void cy?.style(createGraphStylesheet(palette, notation)), [cy, palette, notation]);

  return (
    <>
      <div
        ref={container}
        className="cytoscape"
        data-drawn={cy && isShown ? '' : undefined}
        role="img"
        aria-label="Graph of the selected item. The list beside it says the same."
      />
      {cy && drawn && <GraphContent cy={cy} item={drawn} size={size} notation={notation} />}
    </>
  );
}
