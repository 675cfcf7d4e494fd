import { useEffect, useState } from 'react';

/** Says whether anyone has moved the pointer, pressed a key or dragged something over the page yet. */
export function useFirstInteraction(): boolean {
  const [hasInteracted, setInteracted] = useState(false);
  useEffect(() => {
    if (hasInteracted) return;
    const listeners = new AbortController();
    for (const type of ['pointermove', 'pointerdown', 'keydown', 'dragenter'])
      addEventListener(type, () => setInteracted(true), listeners);
    return () => listeners.abort();
  }, [hasInteracted]);
  return hasInteracted;
}
