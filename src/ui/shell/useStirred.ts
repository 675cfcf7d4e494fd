import { useEffect, useState } from 'react';

/** Says whether anyone has moved the pointer, pressed a key or dragged something over the page yet. */
export function useStirred(): boolean {
  const [isStirred, setStirred] = useState(false);
  useEffect(() => {
    if (isStirred) return;
    const listeners = new AbortController();
    for (const type of ['pointermove', 'pointerdown', 'keydown', 'dragenter'])
      addEventListener(type, () => setStirred(true), listeners);
    return () => listeners.abort();
  }, [isStirred]);
  return isStirred;
}
