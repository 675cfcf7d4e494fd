// No host name, address or domain holds a `#`, so a pseudonym is never taken for a real one.

export const formatPseudonym = (kind: string, number: number): string => `${kind}#${number}`;

export const isPseudonym = (text: string): boolean => /^[a-z]+#\d+\$?$/.test(text);
