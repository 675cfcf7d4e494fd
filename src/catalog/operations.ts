// What the function codes of industrial protocols do, from the Modbus application protocol, IEEE 1815 and IEC 60870-5-101.

type Codes = Record<string, (code: number) => boolean>;

const matchCodes =
  (...codes: number[]) =>
  (code: number): boolean =>
    codes.includes(code);
const matchRange =
  (low: number, high: number) =>
  (code: number): boolean =>
    code >= low && code <= high;

const CODES = {
  modbus: {
    read: matchCodes(1, 2, 3, 4, 20, 24),
    write: matchCodes(5, 6, 15, 16, 21, 22, 23),
    diagnose: matchCodes(7, 8, 11, 12, 17, 43),
    exception: matchRange(129, 255),
  },
  dnp3: {
    read: matchCodes(1),
    write: matchRange(2, 6),
    restart: matchRange(13, 18),
    configure: matchRange(19, 22),
    file: matchRange(25, 30),
    response: matchCodes(0, 129, 130),
  },
  iec104: {
    response: matchRange(1, 40),
    write: matchRange(45, 64),
    read: matchRange(100, 102),
    restart: matchCodes(105),
    configure: (code) => code === 103 || matchRange(110, 113)(code),
    file: matchRange(120, 127),
  },
} satisfies Record<string, Codes>;

export type CodedProtocol = keyof typeof CODES;

export function detectCodedProtocol(text: string): CodedProtocol | undefined {
  if (/dnp/i.test(text)) return 'dnp3';
  if (/104|iec|asdu/i.test(text)) return 'iec104';
  return /modbus|mbtcp/i.test(text) ? 'modbus' : undefined;
}

/** Saved detectors know an operation by its place in this list. */
export const OPERATION_NAMES = [...new Set(Object.values(CODES).flatMap(Object.keys)), 'other'];

export const getOperationName = (protocol: CodedProtocol, code: number): string =>
  Object.entries<Codes[string]>(CODES[protocol]).find(([, test]) => test(code))?.[0] ?? 'other';
