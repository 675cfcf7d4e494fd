// Ports as tools and spreadsheets write them.
import { NONE } from '../table/columns';
import { decodeRange } from './split/bytes';

const ZERO = 48;
const MAX_ASCII = 127;
const HIGHEST_PORT = 65_535;
const MAX_PORTS_IN_RANGE = 1024;
const EXPONENT_FORM = /(?<![\w.])(\d+)(?:[.,](\d+))?e([+-]?\d+)/gi;

/** The port that these bytes start with, as in `502`, `502/tcp`, `443 (https)` or a data frame's `502.0`, or `NONE`. */
export function parsePortBytes(bytes: Uint8Array, start: number, end: number): number {
  let port = 0;
  for (let at = start; at < end; at++) {
    const digit = bytes[at] - ZERO;
    if ((digit < 0 || bytes[at] > MAX_ASCII) && at > start) {
      const mayBeFormatted = at - start <= 2 && end - at >= 4;
      return mayBeFormatted ? parseFormattedPort(decodeRange(bytes, start, end)) : port;
    }
    if (digit < 0 || digit > 9 || (port = port * 10 + digit) > HIGHEST_PORT) return NONE;
  }
  return port;
}

/** Kibana and spreadsheets write the port 61489 as `61,489` or `6.1489E+04`. But `80,443` is a list, and `22.000` a decimal. */
function parseFormattedPort(text: string): number {
  if (text.search(EXPONENT_FORM) === 0) return parseInt(expandExponents(text)) || NONE;
  const [, thousands, units] = /^(\d+)(?!\.000$)[,.'\s](\d{3})(?:[.,]0)?$/.exec(text) ?? [];
  const grouped = 1000 * Number(thousands) + Number(units);
  return grouped <= HIGHEST_PORT ? grouped : parseInt(text);
}

/** `4.43E+02` becomes `443`. `6.15E+04` becomes `0`, which is no port, since a hundred ports round to it. */
function expandExponents(text: string): string {
  return text.replace(EXPONENT_FORM, (_, whole: string, decimals: string | undefined, exponent: string) => {
    const value = Number(`${whole}.${decimals ?? 0}e${exponent}`);
    const hasEveryDigit = (decimals?.length ?? 0) >= Number(exponent);
    return String(hasEveryDigit && Number.isInteger(value) && value <= HIGHEST_PORT ? value : 0);
  });
}

/** `445;3389`, `tcp/502`, `20000-20002` and the like. */
export function parsePortList(text: string): number[] {
  const ranges = expandExponents(text).matchAll(/(?<![\w.])(\d{1,5})(?:\.0)?(?:-(\d{1,5}))?(?![\d])/g);
  const ports = [...ranges].flatMap(([, from, to = from]) => {
    const length = Math.min(MAX_PORTS_IN_RANGE, Number(to) - Number(from) + 1);
    return Array.from({ length }, (_, i) => Number(from) + i);
  });
  return ports.filter((port) => port > 0 && port <= HIGHEST_PORT);
}
