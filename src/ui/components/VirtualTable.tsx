import { useEffect, useEffectEvent, useRef, useState, type KeyboardEvent, type ReactNode } from 'react';
import { registerTableCursor } from '../state/table-cursor';
import { useSize } from './useSize';

const ROW_HEIGHT = 28;
/** Browsers cap an element's height near row 930,000. Past this height, the scroll bar stands for more than its pixels. */
const MAX_SCROLL_HEIGHT = 6_000_000;

export interface TableColumn<T> {
  title: string;
  /** A CSS grid track. */
  width: string;
  isNumber?: boolean;
  cell: (row: T) => ReactNode;
}

interface RowRange {
  from: number;
  count: number;
}

/** Enough to fill the window, so that a table need not ask again once it knows its height. */
export const INITIAL_ROW_RANGE: RowRange = { from: 0, count: Math.ceil(innerHeight / ROW_HEIGHT) };

interface Props<T> {
  label: string;
  /** When it changes, the table starts at its top again. */
  listKey?: string;
  columns: TableColumn<T>[];
  page?: { total: number; from: number; rows: T[] };
  onWindow: (range: RowRange) => void;
  isSelected: (row: T) => boolean;
  onSelect: (row: T) => void;
  getRowClass?: (row: T) => string | undefined;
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
export function VirtualTable<T>(props: Props<T>) {
  const { label, listKey, columns, page, onWindow, isSelected, onSelect, getRowClass } = props;
  const [ref, { height }] = useSize<HTMLDivElement>();
  const [scrolled, setScrolled] = useState(0);
  /** The row that a key has moved to. It is selected once its page has come. */
  const pendingRow = useRef<number>(undefined);
  const total = page?.total ?? 0;
  const visible = Math.max(1, Math.floor(height / ROW_HEIGHT) - 1);
  const last = Math.max(0, total - visible);
  const scrollRange = Math.min(MAX_SCROLL_HEIGHT, last * ROW_HEIGHT);
  const first = scrollRange && Math.min(last, Math.round((scrolled / scrollRange) * last));
  const count = Math.max(visible, INITIAL_ROW_RANGE.count);
  useEffect(() => onWindow({ from: first, count }), [first, count, onWindow]);
  useEffect(() => {
    pendingRow.current = undefined;
    if (ref.current?.scrollTop) ref.current.scrollTo({ top: 0 });
  }, [listKey, ref]);

  function selectPendingRow(): void {
    if (!page || pendingRow.current === undefined || pendingRow.current < page.from) return;
    const row = page.rows.at(pendingRow.current - page.from);
    if (row === undefined) return;
    pendingRow.current = undefined;
    onSelect(row);
  }
  function move(by: number): void {
    const at = page?.rows.findIndex(isSelected) ?? -1;
    const current = pendingRow.current ?? (at < 0 ? first - Math.sign(by) : (page?.from ?? 0) + at);
    const next = (pendingRow.current = Math.max(0, Math.min(total - 1, current + by)));
    const top = Math.max(next - visible + 1, Math.min(first, next));
    if (top !== first) ref.current?.scrollTo({ top: (top / last) * scrollRange });
    selectPendingRow();
  }
  const onPage = useEffectEvent(selectPendingRow);
  const onMove = useEffectEvent(move);
  useEffect(() => onPage(), [page]);
  useEffect(() => registerTableCursor((by) => onMove(by)), []);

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
      <div role="presentation" style={{ height: height + scrollRange }}>
        <div role="rowgroup" className="rows" style={{ height }}>
          <div role="row" aria-rowindex={1} style={style}>
            {columns.map(({ title, isNumber }) => (
              <span key={title} role="columnheader" className={isNumber ? 'number' : undefined}>
                {title}
              </span>
            ))}
          </div>
          {page?.rows.slice(0, visible).map((row, i) => (
            <div
              key={page.from + i}
              role="row"
              aria-rowindex={page.from + i + 2}
              aria-selected={isSelected(row)}
              className={getRowClass?.(row)}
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
