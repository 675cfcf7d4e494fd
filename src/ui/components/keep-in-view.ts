/** A ref for the selected item of a list, which keeps it in view. */
export const keepInView = (element: HTMLElement | null): void => void element?.scrollIntoView({ block: 'nearest' });
