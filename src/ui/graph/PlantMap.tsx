import { findOnlyScanned } from '../../layout/overview/rows';
import { layOutPlant, type Box } from '../../layout/plant';
import { findMoveRoute, formatRoute } from '../../layout/plant-routes';
import { estimateWidth, fitText } from '../../layout/text';
import { dropRoutine, type ChainNode } from '../../model/chain';
import { formatCount } from '../../model/format';
import { shortenNames } from '../../model/short-names';
import type { InboxItemView } from '../../worker/api';
import { useSize } from '../components/useSize';
import { listUnplayedIds } from '../state/diagram';
import { useEngineQuery } from '../state/engine';
import { select, useSelection } from '../state/selection';

/** More arrows than this are drawn fainter. */
const MANY_MOVES = 15;
const MARGIN = 10;
const LABEL_PADDING = 6;
/** Names that are alike differ at their end. */
const KEPT_ENDING = 3;

const fitsIn = (width: number) => (text: string) => estimateWidth(text, { size: 11 }) <= width - LABEL_PADDING;

/** A narrow zone gives up its size before any of its name. */
function formatZoneLabel(name: string, size: number, width: number): string {
  const full = [name, size && formatCount(size, 'device')].filter(Boolean).join(' · ');
  return fitsIn(width)(full) ? full : fitText(name, fitsIn(width));
}

/** One arrow for each pair of boxes. It stands for the selected step if that is among its own, and else for the first. */
function listMoves(nodes: ChainNode[], chips: Map<string, Box>, chosen?: ChainNode) {
  const moves = new Map<string, { node: ChainNode; from: Box; to: Box }>();
  for (const node of nodes) {
    const from = chips.get(node.source ?? '');
    const to = chips.get(node.target);
    if (!from || !to || (from.x === to.x && from.y === to.y)) continue;
    const key = [from.x, from.y, to.x, to.y].join();
    if (!moves.has(key) || node === chosen) moves.set(key, { node, from, to });
  }
  const boxes = [...chips.values()];
  return Array.from(moves.values(), ({ node, from, to }) => ({
    node,
    path: formatRoute(findMoveRoute(from, to, boxes)),
  }));
}

export function PlantMap({ item }: { item: InboxItemView }) {
  const { places, victims } = item;
  const nodes = dropRoutine(item.nodes);
  const [ref, { width, height: shownHeight }] = useSize<HTMLDivElement>();
  const areas = useEngineQuery('plant', []).data ?? [];
  const played = useSelection((selection) => selection.played);
  const chosen = useSelection(({ nodeId }) => nodes.find(({ id }) => id === nodeId));
  const room = { width: Math.max(300, width - 2 * MARGIN), height: shownHeight - 2 * MARGIN };
  const { bands, zones, chips, folded, height } = layOutPlant(areas, places, room);

  const unplayed = listUnplayedIds(item, played);
  const shown = nodes.filter(({ id }) => !unplayed.has(id));
  const reached = new Set(shown.flatMap(({ source, target }) => [source, target]));
  const controllers = new Set(places.flatMap(({ name, isController }) => (isController ? name : [])));
  const onlyScanned = findOnlyScanned(victims, nodes);
  const shorten = shortenNames(places.map(({ name }) => name));
  const moves = listMoves(shown, chips, chosen);
  // Devices that found no room share a box, which the first of them names.
  const chipsByPosition = new Map([...chips].toReversed().map(([name, box]) => [`${box.x} ${box.y}`, { name, box }]));

  return (
    <div ref={ref} className={moves.length > MANY_MOVES ? 'plant scroll busy' : 'plant scroll'} tabIndex={0}>
      <svg
        role="img"
        aria-label="The selected item on a map of the plant, by Purdue level and zone"
        width={width}
        height={height + 2 * MARGIN}
      >
        <marker
          id="arrow"
          viewBox="0 0 8 8"
          refX={7}
          refY={4}
          markerWidth={9}
          markerHeight={9}
          markerUnits="userSpaceOnUse"
          orient="auto"
        >
          <path d="M0,0 8,4 0,8z" fill="context-stroke" />
        </marker>
        <g transform={`translate(${MARGIN} ${MARGIN})`}>
          {bands.map(({ name, y, height }) => (
            <text key={name} className="band" y={y + height / 2 + 4}>
              {name}
            </text>
          ))}
          {zones.map(({ name, x, y, width, height }, i) => (
            <rect key={i} className="zone" {...{ x, y, width, height }} rx={4}>
              <title>{name}</title>
            </rect>
          ))}
          {moves.map(({ node, path }, i) => (
            <path
              key={i}
              className={`move ${node.state}${node === chosen ? ' chosen' : ''}`}
              d={path}
              markerEnd="url(#arrow)"
              onClick={() => select({ nodeId: node.id })}
            >
              <title>{node.threat}</title>
            </path>
          ))}
          {zones.map(({ name, size, ...box }, i) => (
            <text key={i} className="zone-name" x={box.x + 6} y={box.y + 12}>
              {formatZoneLabel(name, size, box.width)}
            </text>
          ))}
          {[...chipsByPosition].map(([key, { name, box }]) => {
            const fold = folded.find(({ x, y }) => x === box.x && y === box.y);
            const isChosen = chosen?.source === name || chosen?.target === name;
            return (
              <g
                key={key}
                className={`chip${isChosen ? ' chosen' : ''}${reached.has(name) ? '' : ' later'}`}
                data-only-scanned={(!fold && onlyScanned.has(name)) || undefined}
                data-controller={controllers.has(name) || undefined}
                onClick={() =>
                  select({ nodeId: nodes.find(({ source, target }) => target === name || source === name)?.id })
                }
              >
                {!fold && <title>{name}</title>}
                <rect {...box} rx={controllers.has(name) ? 0 : 6} />
                <text x={box.x + box.width / 2} y={box.y + 15}>
                  {fold ? `${fold.count} more` : fitText(shorten(name), fitsIn(box.width), KEPT_ENDING)}
                </text>
              </g>
            );
          })}
        </g>
      </svg>
    </div>
  );
}
