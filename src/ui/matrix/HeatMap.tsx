import { extent, interpolateLab, lab, range, scaleSequential, select } from 'd3';
import { useEffect, useMemo, useRef, useState, type KeyboardEvent } from 'react';
import { fitText } from '../../layout/text';
import { LEVELS } from '../../model/matrix';
import { truncate } from '../../model/format';
import type { QueryResult } from '../../worker/api';
import { usePalette } from '../components/usePalette';
import { useSize } from '../components/useSize';

const LABEL_WIDTH = 300;
const HEADER_HEIGHT = 126;
const ROW_HEIGHT = 22;
const NARROWEST = 26;
const WIDEST = 84;
/** Room for the slanted label of the last column. */
const OVERHANG = 70;
const MOVES: Partial<Record<string, CellPosition>> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

/** Signatures of one family differ at their end. */
const KEPT_ENDING = 14;
const fitsLabel = (text: string): boolean => text.length <= 42;

export type CellPosition = [row: number, column: number];

interface Props {
  matrix: QueryResult<'matrix'>;
  chosen?: CellPosition;
  onChoose: (position: CellPosition) => void;
}

/** Draws only the cells on screen, with their labels pinned, so that its size does not matter. */
export function HeatMap({ matrix, chosen, onChoose }: Props) {
  const [scroller, { width, height }] = useSize<HTMLDivElement>();
  const svg = useRef<SVGSVGElement>(null);
  const [{ top, left }, setScroll] = useState({ top: 0, left: 0 });
  const palette = usePalette();
  const { threats, groups, grades, levels } = matrix;
  const columnWidth = Math.max(
    NARROWEST,
    Math.min(WIDEST, Math.floor((width - LABEL_WIDTH - OVERHANG) / groups.length)),
  );
  const rows = Math.floor((height - HEADER_HEIGHT) / ROW_HEIGHT);
  const columns = Math.floor((width - LABEL_WIDTH - OVERHANG) / columnWidth);
  const firstRow = Math.round(top / ROW_HEIGHT);
  const firstColumn = Math.round(left / columnWidth);
  const colour = useMemo(() => {
    const [low = 0, high = 1] = extent(grades);
    return scaleSequential(interpolateLab(palette['heat-low'], palette['heat-high'])).domain([
      low,
      Math.max(high, low + 0.2),
    ]);
  }, [grades, palette]);

  useEffect(() => {
    if (!svg.current) return;
    const root = select(svg.current);
    const shownRows = range(firstRow, Math.min(threats.length, firstRow + rows));
    const shownColumns = range(firstColumn, Math.min(groups.length, firstColumn + columns));
    const x = (column: number) => LABEL_WIDTH + (column - firstColumn) * columnWidth;
    const y = (row: number) => HEADER_HEIGHT + (row - firstRow) * ROW_HEIGHT;
    const getCellIndex = ([row, column]: CellPosition): number => row * groups.length + column;
    const positions = shownRows.flatMap((row) => shownColumns.map((column): CellPosition => [row, column]));

    root
      .selectAll('text.threat')
      .data(shownRows)
      .join('text')
      .attr('class', 'threat')
      .attr('x', LABEL_WIDTH - 8)
      .attr('y', (row) => y(row) + 15)
      .text((row) => fitText(threats[row], fitsLabel, KEPT_ENDING))
      .append('title')
      .text((row) => threats[row]);
    root
      .selectAll('text.device')
      .data(shownColumns)
      .join('text')
      .attr('class', 'device')
      .attr('transform', (column) => `translate(${x(column) + columnWidth / 2} ${HEADER_HEIGHT - 6}) rotate(-40)`)
      .text(
        (column) => truncate(groups[column].name, 23) + (groups[column].size > 1 ? ` (${groups[column].size})` : ''),
      );
    root
      .selectAll('rect')
      .data(positions)
      .join('rect')
      .attr('x', ([, column]) => x(column) + 1)
      .attr('y', ([row]) => y(row) + 1)
      .attr('width', columnWidth - 2)
      .attr('height', ROW_HEIGHT - 2)
      .attr('fill', (position) => colour(grades[getCellIndex(position)]))
      .classed('chosen', (position) => position.join() === chosen?.join())
      .on('click', (_, position) => onChoose(position));
    root
      .selectAll('text.level')
      .data(positions)
      .join('text')
      .raise()
      .attr('class', (position) => `level ${LEVELS[levels[getCellIndex(position)]].toLowerCase()}`)
      .attr('x', ([, column]) => x(column) + columnWidth / 2)
      .attr('y', ([row]) => y(row) + 15)
      .attr('fill', (position) => (lab(colour(grades[getCellIndex(position)])).l > 55 ? '#111' : '#fff'))
      .text((position) => LEVELS[levels[getCellIndex(position)]].slice(0, columnWidth > 56 ? undefined : 1));
  }, [threats, groups, grades, levels, colour, firstRow, firstColumn, rows, columns, columnWidth, chosen, onChoose]);

  function onKeyDown(event: KeyboardEvent<HTMLDivElement>): void {
    const move = MOVES[event.key];
    if (!move || !grades.length) return;
    event.preventDefault();
    const clamp = (value: number, low: number, high: number): number => Math.max(low, Math.min(high, value));
    const [row, column] = chosen
      ? [clamp(chosen[0] + move[0], 0, threats.length - 1), clamp(chosen[1] + move[1], 0, groups.length - 1)]
      : [firstRow, firstColumn];
    event.currentTarget.scrollTo(
      clamp(firstColumn, column - columns + 1, column) * columnWidth,
      clamp(firstRow, row - rows + 1, row) * ROW_HEIGHT,
    );
    onChoose([row, column]);
  }

  const scrollSize = {
    width: width + Math.max(0, groups.length - columns) * columnWidth,
    height: height + Math.max(0, threats.length - rows) * ROW_HEIGHT,
  };
  return (
    <div
      ref={scroller}
      className="heat-map"
      role="application"
      aria-label="Heat map of threats by devices. The arrow keys choose a cell."
      tabIndex={0}
      onKeyDown={onKeyDown}
      onScroll={({ currentTarget }) => setScroll({ top: currentTarget.scrollTop, left: currentTarget.scrollLeft })}
    >
      <div style={scrollSize}>
        <svg ref={svg} width={width} height={height} />
      </div>
    </div>
  );
}
