import { useMemo, useState, type KeyboardEvent } from 'react';
import { layOutOverview, type DrawnRow, type DrawnSteps } from '../../layout/overview';
import { toTextAttributes, toPathAttributes, type Colour, type ShapeGroup } from '../../layout/shapes';
import type { TextMeasurer } from '../../layout/text';
import type { InboxItemView } from '../../worker/api';
import { useClock } from '../components/time';
import { useSize } from '../components/useSize';
import { listUnplayedIds } from '../state/diagram';
import { selectNextAmong, showPartySteps, useSelection } from '../state/selection';
import { SignatureTable } from './SignatureTable';

const MARGIN = { x: 6, y: 2 };
/** Narrower than this, the table scrolls sideways. */
const LEAST_WIDTH = 510;

const measuringContext = new OffscreenCanvas(1, 1).getContext('2d');
const measure: TextMeasurer | undefined = measuringContext
  ? (text, { size, isBold }) => {
      measuringContext.font = `${isBold ? 'bold ' : ''}${size}px system-ui, sans-serif`;
      return measuringContext.measureText(text).width;
    }
  : undefined;

const resolveColour = (colour: Colour): string => `var(--${colour})`;

function Shapes({ paths, labels = [] }: Pick<ShapeGroup, 'paths'> & Partial<ShapeGroup>) {
  return (
    <>
      {paths.map((path, i) => (
        <path key={i} {...toPathAttributes(path, resolveColour)} />
      ))}
      {labels.map((label, i) => (
        <text key={i} {...toTextAttributes(label, resolveColour)}>
          {label.text}
        </text>
      ))}
    </>
  );
}

function Row({ row, width, onOpen }: { row: DrawnRow; width: number; onOpen: () => void }) {
  function onKeyDown(event: KeyboardEvent<SVGGElement>): void {
    const { key, currentTarget } = event;
    const neighbour = key === 'ArrowDown' ? currentTarget.nextElementSibling : currentTarget.previousElementSibling;
    if (key === 'Enter' || key === ' ') onOpen();
    else if (key.match(/^Arrow(Up|Down)$/) && neighbour instanceof SVGElement) neighbour.focus();
    else return;
    event.preventDefault();
  }
  return (
    <g className="party" role="button" tabIndex={0} onClick={onOpen} onKeyDown={onKeyDown}>
      <title>{row.description}</title>
      <rect y={row.top} width={width} height={row.height} rx={4} />
      <Shapes {...row} />
    </g>
  );
}

/** The chain by host and account. A row opens into its steps, and a mark or an arrow selects one. */
export function ChainOverview({ item }: { item: InboxItemView }) {
  const [ref, size] = useSize<HTMLDivElement>();
  const [showsAll, setShowsAll] = useState(false);
  const chosen = useSelection(({ nodeId }) => nodeId);
  const played = useSelection((selection) => selection.played);
  const clock = useClock();
  const width = Math.max(LEAST_WIDTH, size.width - 2 * MARGIN.x);
  const height = size.height - 2 * MARGIN.y;
  const isMeasured = size.width > 0;
  const drawing = useMemo(
    () => isMeasured && layOutOverview(item, { width, height, measure, showsAll, formatTime: clock.formatShort }),
    [item, isMeasured, width, height, showsAll, clock],
  );
  const unplayed = listUnplayedIds(item, played);
  const earlier = new Set(item.earlierNodes.map(({ id }) => id));

  function renderSteps({ nodes, description, paths }: DrawnSteps, key: number, at?: { cx: number; cy: number }) {
    const ids = nodes.map(({ id }) => id);
    return (
      <g
        key={key}
        className={ids.every((id) => unplayed.has(id)) ? 'mark later' : 'mark'}
        onClick={() => selectNextAmong(ids.filter((id) => !earlier.has(id)))}
      >
        <title>{description}</title>
        {at && <circle {...at} r={9} className={ids.includes(chosen ?? '') ? 'halo chosen' : 'halo'} />}
        <Shapes paths={paths} />
      </g>
    );
  }
  return (
    <div ref={ref} className="overview scroll">
      {drawing && (
        <svg
          role="group"
          aria-label="Hosts and accounts"
          width={width + 2 * MARGIN.x}
          height={drawing.height + 2 * MARGIN.y}
        >
          <g transform={`translate(${MARGIN.x} ${MARGIN.y})`}>
            <g aria-hidden>
              <Shapes {...drawing.header} />
            </g>
            <g>
              {drawing.rows.map((row, i) => (
                <Row
                  key={i}
                  row={row}
                  width={width}
                  onOpen={() => (row.isRest ? setShowsAll(true) : showPartySteps(row.names[0]))}
                />
              ))}
            </g>
            <g aria-hidden>{drawing.arrows.map((arrow, i) => renderSteps(arrow, i))}</g>
            <g aria-hidden>{drawing.marks.map((mark, i) => renderSteps(mark, i, { cx: mark.x, cy: mark.y }))}</g>
          </g>
        </svg>
      )}
      {drawing && <SignatureTable item={item} />}
    </div>
  );
}
