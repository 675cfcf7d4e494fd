import type { Font } from './shapes';

export type TextMeasurer = (text: string, font: Font) => number;

/** In ems, and generous: as in DejaVu Sans and Verdana, the widest of the usual fonts. */
const WIDTHS: [RegExp, number][] = [
  [/[ijl.,:;|!' ]/, 0.34],
  [/[frtI()/-]/, 0.43],
  [/[mwMW@%…→]|[^\p{Script=Latin}\p{N}\p{P}]/u, 1],
  [/\p{Lu}/u, 0.77],
];
const USUAL_WIDTH = 0.64;
const BOLD = 1.14;

/** For where there is no browser to ask. */
export const estimateWidth: TextMeasurer = (text, { size, isBold }) => {
  let ems = 0;
  for (const character of text) ems += WIDTHS.find(([pattern]) => pattern.test(character))?.[1] ?? USUAL_WIDTH;
  return ems * size * (isBold ? BOLD : 1);
};

/** No label is wider than this many characters, so the rest of a huge one is never measured. */
const LONGEST = 200;

/** Cuts a text to a width. It keeps `keptEnding` characters of its end, where names that are alike differ. */
export function fitText(text: string, fits: (text: string) => boolean, keptEnding = 0): string {
  if (text.length <= LONGEST && fits(text)) return text;
  const head = [...text.slice(0, LONGEST)];
  const tail = keptEnding ? [...text.slice(-LONGEST)].slice(-keptEnding).join('') : '';
  let length = head.length - 1;
  const cut = (): string => `${head.slice(0, length).join('').trimEnd()}…${tail}`;
  while (length > 1 && !fits(cut())) length--;
  return cut();
}

/** Breaks a label into at most `most` lines of `width` characters, so that it never leaves its card. */
export function wrapText(text: string, width: number, most: number): string[] {
  const lines =
    text.replace(/[^\S\u00a0]+/g, ' ').match(new RegExp(`\\S.{0,${width - 1}}(?= |$)|\\S{1,${width}}`, 'gu')) ?? [];
  return lines.length > most ? [...lines.slice(0, most - 1), `${lines[most - 1].slice(0, width - 1)}…`] : lines;
}

/** `03-06 14:20` as `14:20`, if all of the times are on one day. */
export function shortenTimes(times: readonly number[], format: (time: number) => string) {
  const first = times.reduce((a, b) => Math.min(a, b), Infinity);
  const last = times.reduce((a, b) => Math.max(a, b), -Infinity);
  const [day] = format(first).split(' ');
  if (!format(last).startsWith(day)) return { format };
  return { day, format: (time: number): string => format(time).slice(day.length + 1) };
}
