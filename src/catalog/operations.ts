// What the function codes of industrial protocols do, from the Modbus application protocol, IEEE 1815 and IEC 60870-5-101.

type Codes = Record<string, (code: number) => boolean>;

const among =
  (...codes: number[]) =>
  (code: number): boolean =>
    codes.includes(code);
const from =
  (low: number, high: number) =>
  (code: number): boolean =>
    code >= low && code <= high;

const CODES = {
  modbus: {
    read: among(1, 2, 3, 4, 20, 24),
    write: among(5, 6, 15, 16, 21, 22, 23),
    diagnose: among(7, 8, 11, 12, 17, 43),
    exception: from(129, 255),
  },
  dnp3: {
    read: among(1),
    write: from(2, 6),
    restart: from(13, 18),
    configure: from(19, 22),
    file: from(25, 30),
    response: among(0, 129, 130),
  },
  iec104: {
    response: from(1, 40),
    write: from(45, 64),
    read: from(100, 102),
    restart: among(105),
    configure: (code) => code === 103 || from(110, 113)(code),
    file: from(120, 127),
  },
} satisfies Record<string, Codes>;

export type CodedProtocol = keyof typeof CODES;

export function protocolIn(text: string): CodedProtocol | undefined {
  if (/dnp/i.test(text)) return 'dnp3';
  if (/104|iec|asdu/i.test(text)) return 'iec104';
  return /modbus|mbtcp/i.test(text) ? 'modbus' : undefined;
}

/** Saved detectors know an operation by its place in this list. */
export const OPERATION_NAMES = [...new Set(Object.values(CODES).flatMap(Object.keys)), 'other'];

export const operationOf = (protocol: CodedProtocol, code: number): string =>
  Object.entries<Codes[string]>(CODES[protocol]).find(([, test]) => test(code))?.[0] ?? 'other';
