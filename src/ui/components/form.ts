import type { SyntheticEvent } from 'react';

/** Stops a form from being sent, and gives a reader for its fields. An empty field reads as nothing. */
export function readSubmittedForm(event: SyntheticEvent<HTMLFormElement>): (name: string) => string | undefined {
  event.preventDefault();
  const data = new FormData(event.currentTarget);
  return (name) => {
    const value = data.get(name);
    return (typeof value === 'string' && value.trim()) || undefined;
  };
}

export const parseOptionalNumber = (text: string | undefined): number | undefined =>
  text === undefined ? undefined : Number(text);
