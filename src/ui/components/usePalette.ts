import { useMemo, useSyncExternalStore } from 'react';
import { usePreferences } from '../state/preferences';

const prefersDark = matchMedia('(prefers-color-scheme: dark)');
const TOKENS = [
  'surface',
  'text',
  'muted',
  'line',
  'accent',
  'accent-soft',
  'grey',
  'danger',
  'danger-soft',
  'warning',
  'heat-low',
  'heat-high',
] as const;

export type Palette = Record<(typeof TOKENS)[number], string>;

function subscribe(notify: () => void): () => void {
  prefersDark.addEventListener('change', notify);
  return () => prefersDark.removeEventListener('change', notify);
}

/** The theme's colours as values, for what is drawn outside CSS. */
export function usePalette(): Palette {
  const systemIsDark = useSyncExternalStore(subscribe, () => prefersDark.matches);
  const isDark = usePreferences(({ theme }) => (theme === 'system' ? systemIsDark : theme === 'dark'));
  return useMemo(() => {
    const probe = document.body.appendChild(document.createElement('span'));
    probe.dataset.theme = isDark ? 'dark' : 'light';
    const colours = TOKENS.map((token) => {
      probe.style.color = `var(--${token})`;
      return [token, getComputedStyle(probe).color];
    });
    probe.remove();
    return Object.fromEntries(colours) as Palette;
  }, [isDark]);
}
