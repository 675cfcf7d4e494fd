let move: ((by: number) => void) | undefined;

/** Lets `j` and `k` move in the table that is on screen. Returns how to let go. */
export function registerTableCursor(handler: (by: number) => void): () => void {
  move = handler;
  return () => void (move = undefined);
}

export const moveInTable = (by: number): void => move?.(by);
