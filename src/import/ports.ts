// Ports as tools and spreadsheets write them.
import { NONE } from '../table/columns';
import { cleanText } from '../model/clean-text';

const ZERO = 48;
const HIGHEST_PORT = 65_535;
const MAX_PORTS_IN_RANGE = 1024;
const EXPONENT_FORM = /(?<![\w.])(\d+)(?:[.,](\d+))?e([+-]?\d+)/gi;
/** A port or a range, but no part of a name, a version or a negative number. */
const PORT_RANGE = /(?<![\w.]|(?:^|[,;|])-)(\d{1,5})(?:\.0+)?(?: ?[-–] ?(\d{1,5}))?(?!\.?\d)/g;
/** Kibana and spreadsheets write the port 61489 as `61,489`. Two ports may look just the same. */
const TWO_GROUPS = /^(\d\d?)[,.'\s](\d{3})(?:[.,]0)?$/;
const USUAL_LOW_PORTS = [20, 21, 22, 23, 25, 53];
const USUAL_HIGHER_PORTS = [
  102, 110, 111, 123, 135, 137, 138, 139, 143, 161, 162, 389, 443, 445, 465, 500, 502, 514, 587, 636, 990, 993, 995,
];
/** These only look like two ports. */
const USUAL_GROUPED_PORTS = [3389, 8443];
const TWO_GROUPS_IN_TEXT = /(?<!\d[,.]?)\d\d?[,.'\s]\d{3}(?!,?\d)/g;

const LISTED_PORT = String.raw`(?:(?:tcp|udp)[/: ]?)?\d+(?:\.0+)?(?: ?[-–] ?\d+)?(?:[/ ]?(?:tcp|udp))?`;
const SERVICE = String.raw`(?!(?:up|upwards?|onwards?|plus|ff|etc|others?)\b)[a-z][\w-]*(?: \d+\.[\w.]+)?`;
/** A port or a range, perhaps with its service. Anything else may stand for more ports than it spells. */
const PLAIN_ITEM = new RegExp(
  String.raw`^(?:${LISTED_PORT}|${LISTED_PORT}[ /:]\(?${SERVICE}\)?|${SERVICE}(?:[/:]| ?\()${LISTED_PORT}\)?)?$`,
  'i',
);

/** What a comma between digits is known to mean in a file's ports. */
export type PortSeparator = 'thousands' | 'list' | undefined;

/** The port that these bytes start with, or `NONE`. With `isWhole`, nothing may follow it. */
export function parsePortBytes(bytes: Uint8Array, start: number, end: number, isWhole: boolean): number {
  let port = 0;
  for (let at = start; at < end; at++) {
    const digit = bytes[at] - ZERO;
    if (digit < 0 || digit > 9) return isWhole || digit > 9 || at === start ? NONE : port;
    if ((port = port * 10 + digit) > HIGHEST_PORT) return NONE;
  }
  return port;
}

/** A file that writes `3,389` groups its thousands. One that writes `3389` or `80,443` does not. */
export function judgePortSeparator(cells: string[]): PortSeparator {
  const isGrouped = cells.some((cell) => joinThousands(cell, 'list') !== undefined);
  const isPlain = cells.some((cell) => /\d{4}|\d[,;] ?\d/.test(cell) && joinThousands(cell, 'thousands') === undefined);
  if (isGrouped === isPlain) return undefined;
  return isGrouped ? 'thousands' : 'list';
}

/** The one port that two groups of digits stand for, unless they are two ports or a decimal. */
function joinThousands(text: string, separator: PortSeparator): number | undefined {
  const groups = TWO_GROUPS.exec(text);
  if (!groups) return undefined;
  const [first, second] = groups.slice(1).map(Number);
  const port = 1000 * first + second;
  if (port > HIGHEST_PORT) return undefined;
  if (separator === 'thousands') return port;
  if (text.endsWith('.000')) return undefined;
  const mayBeList = USUAL_LOW_PORTS.includes(first) && second >= 100;
  return mayBeList && (separator === 'list' || USUAL_HIGHER_PORTS.includes(second)) ? undefined : port;
}

/** `4.43E+02` becomes `443`. `6.15E+04` becomes `0`, which is no port, since a hundred ports round to it. */
function expandExponents(text: string): string {
  return text.replace(EXPONENT_FORM, (_, whole: string, decimals: string | undefined, exponent: string) => {
    const value = Number(`${whole}.${decimals ?? 0}e${exponent}`);
    const hasEveryDigit = (decimals?.length ?? 0) >= Number(exponent);
    return String(hasEveryDigit && Number.isInteger(value) && value <= HIGHEST_PORT ? value : 0);
  });
}

/** A cell with each of its numbers in plain digits. */
function spellPlainly(cell: string, separator: PortSeparator): string {
  const text = cleanText(cell).normalize('NFKC');
  const port = joinThousands(text, separator);
  // A spreadsheet with decimal commas takes `80,443` for a number, and may write it back with a point.
  return port === undefined ? expandExponents(text).replace(/^(\d\d?)\.(?=[1-9]\d\d$)/, '$1,') : String(port);
}

/** The first port in a cell such as `502/tcp`, `https (443)` or `22,443`, or 0. */
export function parsePort(cell: string, separator: PortSeparator): number {
  const [first] = spellPlainly(cell, separator).matchAll(PORT_RANGE) as Iterable<RegExpExecArray | undefined>;
  const port = Number(first?.[1]);
  return port <= HIGHEST_PORT ? port : 0;
}

function isPlainItem(item: string): boolean {
  const text = item.replace(/[[\]"']/g, '').trim();
  return PLAIN_ITEM.test(text) || text.split(/\s+/).every((word) => PLAIN_ITEM.test(word));
}

/** Among open ports, `7,502` is likelier to be two than one. */
function splitPortItems(text: string): string[] {
  const port = joinThousands(text, 'list');
  const isPair = port && USUAL_HIGHER_PORTS.includes(port % 1000) && !USUAL_GROUPED_PORTS.includes(port);
  return isPair ? text.split(/\D/, 2) : spellPlainly(text, 'list').split(',');
}

/** `445;3389`, `tcp/502`, `20000-20002` and the like. The list is whole only if it can be read in no other way. */
export function parsePortList(cell: string): { ports: number[]; isWhole: boolean } {
  const text = cleanText(cell).normalize('NFKC');
  const items = text.split(/[;|\n]|,\s/).flatMap((part) => splitPortItems(part.trim()));
  const ports: number[] = [];
  let isWhole = !text.match(TWO_GROUPS_IN_TEXT)?.some((groups) => joinThousands(groups, 'list') !== undefined);
  for (const item of items) {
    const ranges = [...item.matchAll(PORT_RANGE)];
    if (!isPlainItem(item) || (!ranges.length && /\d/.test(item))) isWhole = false;
    for (const [, from, to = from] of ranges) {
      const first = Math.max(1, Number(from));
      const last = Math.min(Number(to), first + MAX_PORTS_IN_RANGE - 1, HIGHEST_PORT);
      if (last < Number(to) || last < first) isWhole = false;
      for (let port = first; port <= last; port++) ports.push(port);
    }
  }
  return { ports, isWhole };
}
