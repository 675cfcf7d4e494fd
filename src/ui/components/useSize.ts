import { useLayoutEffect, useRef, useState, type RefObject } from 'react';

export interface Size {
  width: number;
  height: number;
}

/** An element's inner size. It is measured before the first paint, and before the one that follows a change of `content`. */
export function useSize<T extends HTMLElement>(content?: unknown): [RefObject<T | null>, Size] {
  const ref = useRef<T>(null);
  const [size, setSize] = useState({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const element = ref.current;
    if (!element) return;
    function measure({ clientWidth: width, clientHeight: height }: HTMLElement): void {
      setSize((last) => (last.width === width && last.height === height ? last : { width, height }));
    }
    measure(element);
    const observer = new ResizeObserver(() => measure(element));
    observer.observe(element);
    return () => observer.disconnect();
  }, [content]);
  return [ref, size];
}
