export type TextSpan = [start: number, end: number];

/** What may stand in a gap: a byte that is marked in `stops` ends it. */
export interface GapPattern {
  stops: Uint8Array;
  shortest: number;
  longest: number;
  /** The bytes that stand for themselves after a backslash. With any other escape, a line does not fit. */
  escapable: number[];
}

/** A run of these characters. Bytes beyond ASCII count as the characters of their codes. */
export function createRunPattern(allowed: RegExp, shortest = 1, longest = 2 ** 30): GapPattern {
  const stops = Uint8Array.from({ length: 256 }, (_, byte) => Number(!allowed.test(String.fromCharCode(byte))));
  return { stops, shortest, longest, escapable: [] };
}

/** Any text without these characters or control characters. */
export function createTextPattern(characters: string, escapable = ''): GapPattern {
  const text = createRunPattern(/[ -\xff]/, 0);
  for (const character of characters) text.stops[character.charCodeAt(0)] = 1;
  return { ...text, escapable: Array.from(escapable, (character) => character.charCodeAt(0)) };
}

export const DIGITS = createRunPattern(/\d/);

/**
 * One line of a log, marked up by its syntax: the gaps in which other lines may differ from it, and where its fields
 * are. The syntax must parse every line that differs only in those gaps into the same fields, at the same places.
 * It can count on a gap's text not to start with a quote, and to have no white space at either end.
 */
export class LineOutline {
  /** In the order of the line. */
  readonly gaps: { span: TextSpan; pattern: GapPattern }[] = [];
  readonly fields = new Map<string, TextSpan>();

  constructor(readonly line: string) {}

  addGap(span: TextSpan, pattern: GapPattern, field?: string): void {
    this.gaps.push({ span, pattern });
    if (field) this.addField(field, span);
  }

  /** Makes a gap of each number in a span. */
  addNumbers([start, end]: TextSpan, width: 'same width' | 'any width'): void {
    for (const { 0: digits, index } of this.line.slice(start, end).matchAll(/\d+/g)) {
      const { length } = digits;
      const pattern = width === 'any width' ? DIGITS : { ...DIGITS, shortest: length, longest: length };
      this.addGap([start + index, start + index + length], pattern);
    }
  }

  /** The first with each name counts. */
  addField(field: string, span: TextSpan | undefined): void {
    if (span && !this.fields.has(field)) this.fields.set(field, span);
  }
}

/** Where each named group of a pattern with the flag `d` matched. */
export const listSpans = (match: RegExpExecArray | null): Partial<Record<string, TextSpan>> =>
  match?.indices?.groups ?? {};
