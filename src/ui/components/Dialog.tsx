import { useEffect, useId, useRef, type ReactNode, type SyntheticEvent } from 'react';
import { select } from '../state/selection';

export const closeDialog = (): void => select({ dialog: undefined });

export function Dialog({
  title,
  size,
  onClose = closeDialog,
  children,
}: {
  title: string;
  size?: 'medium' | 'wide';
  onClose?: () => void;
  children: ReactNode;
}) {
  const ref = useRef<HTMLDialogElement>(null);
  const heading = useId();
  useEffect(() => ref.current?.showModal(), []);
  const hasClosed = useRef(false);
  // `close` comes later than Escape's `cancel`, and by then the next key may have opened another dialog.
  function closeOnce({ target }: SyntheticEvent): void {
    // A file input inside it has a `cancel` of its own.
    if (hasClosed.current || target !== ref.current) return;
    hasClosed.current = true;
    ref.current?.close();
    onClose();
  }
  return (
    <dialog ref={ref} className={size} aria-labelledby={heading} onCancel={closeOnce} onClose={closeOnce}>
      <h2 id={heading}>{title}</h2>
      {children}
      <button className="close quiet" aria-label="Close" onClick={onClose}>
        ✕
      </button>
    </dialog>
  );
}
