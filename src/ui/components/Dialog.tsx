import { useEffect, useId, useRef, type ReactNode } from 'react';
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
  return (
    <dialog ref={ref} className={size} aria-labelledby={heading} onClose={onClose}>
      <h2 id={heading}>{title}</h2>
      {children}
      <button className="close quiet" aria-label="Close" onClick={onClose}>
        ✕
      </button>
    </dialog>
  );
}
