import { useDeferredValue } from 'react';

/** More than a tall screen shows. */
const FIRST_ROWS = 24;

/** A new list's first rows, up to the selected one at least. The rest follow in short turns, which hold nothing up. */
export function useFirstRows<T>(rows: T[], isSelected: (row: T) => boolean): T[] {
  const isNew = useDeferredValue(false, true);
  return isNew ? rows.slice(0, Math.max(FIRST_ROWS, rows.findIndex(isSelected) + FIRST_ROWS / 2)) : rows;
}
