import { useEffect, useEffectEvent, useRef, useState, type KeyboardEvent, type ReactNode } from 'react';
import { holdCursor } from './table-cursor';
import { useSize } from './useSize';

const ROW = 28;
/** Browsers cap an element's height near row 930,000. Past this height, the scroll bar stands for more than its pixels. */
const TALLEST = 6_000_000;

export interface Column<T> {
  title: string;
  /** A CSS grid track. */
  width: string;
  isNumber?: boolean;
  cell: (row: T) => ReactNode;
}

interface Window {
  from: number;
  count: number;
}

export const FIRST_WINDOW: Window = { from: 0, count: 30 };

interface Props<T> {
  label: string;
  columns: Column<T>[];
  page?: { total: number; from: number; rows: T[] };
  onWindow: (window: Window) => void;
  isSelected: (row: T) => boolean;
  onSelect: (row: T) => void;
  classOf?: (row: T) => string | undefined;
}

/** Text that its column cuts off can be read under the pointer. */
function Cell({ isNumber, children }: { isNumber?: boolean; children: ReactNode }) {
  return (
    <span
      role="gridcell"
      className={isNumber ? 'number' : undefined}
      title={typeof children === 'string' ? children : undefined}
    >
      {children}
    </span>
  );
}

/** A table of any length. It draws, and asks for, only the rows that are on screen. */
export function Table<T>({ label, columns, page, onWindow, isSelected, onSelect, classOf }: Props<T>) {
  const [ref, { height }] = useSize<HTMLDivElement>();
  const [scrolled, setScrolled] = useState(0);
  const wanted = useRef<number>(undefined);
  const total = page?.total ?? 0;
  const visible = Math.max(1, Math.floor(height / ROW) - 1);
  const last = Math.max(0, total - visible);
  const travel = Math.min(TALLEST, last * ROW);
  const first = travel && Math.min(last, Math.round((scrolled / travel) * last));
  useEffect(() => onWindow({ from: first, count: visible }), [first, visible, onWindow]);

  function selectWanted(): void {
    const row =
      page && wanted.current !== undefined && wanted.current >= page.from
        ? page.rows.at(wanted.current - page.from)
        : undefined;
    if (row === undefined) return;
    wanted.current = undefined;
    onSelect(row);
  }
  function move(by: number): void {
    const at = page?.rows.findIndex(isSelected) ?? -1;
    const current = wanted.current ?? (at < 0 ? first - Math.sign(by) : (page?.from ?? 0) + at);
    const next = (wanted.current = Math.max(0, Math.min(total - 1, current + by)));
    const top = next < first ? next : next >= first + visible ? next - visible + 1 : undefined;
    if (top !== undefined) ref.current?.scrollTo({ top: (top / last) * travel });
    selectWanted();
  }
  const onPage = useEffectEvent(selectWanted);
  const onMove = useEffectEvent(move);
  useEffect(() => onPage(), [page]);
  useEffect(() => holdCursor((by) => onMove(by)), []);

  function onKeyDown(event: KeyboardEvent): void {
    const steps: Partial<Record<string, number>> = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: visible,
      PageUp: -visible,
      End: total,
      Home: -total,
    };
    const by = steps[event.key];
    if (by === undefined || event.target !== event.currentTarget) return;
    event.preventDefault();
    move(by);
  }

  const style = { gridTemplateColumns: columns.map(({ width }) => width).join(' ') };
  return (
    <div
      ref={ref}
      className="table"
      role="grid"
      tabIndex={0}
      aria-label={label}
      aria-rowcount={total + 1}
      onKeyDown={onKeyDown}
      onScroll={({ currentTarget }) => setScrolled(currentTarget.scrollTop)}
    >
      <div role="presentation" style={{ height: height + travel }}>
        <div role="rowgroup" className="rows" style={{ height }}>
          <div role="row" aria-rowindex={1} style={style}>
            {columns.map(({ title, isNumber }) => (
              <span key={title} role="columnheader" className={isNumber ? 'number' : undefined}>
                {title}
              </span>
            ))}
          </div>
          {page?.rows.map((row, i) => (
            <div
              key={page.from + i}
              role="row"
              aria-rowindex={page.from + i + 2}
              aria-selected={isSelected(row)}
              className={classOf?.(row)}
              style={style}
              onClick={() => onSelect(row)}
            >
              {columns.map(({ title, isNumber, cell }) => (
                <Cell key={title} isNumber={isNumber}>
                  {cell(row)}
                </Cell>
              ))}
            </div>
          ))}
        </div>
      </div>
    </div>
  );
}
