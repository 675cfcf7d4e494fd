// Features of a record's protocol and payload.
import { OPERATION_NAMES, getOperationName, detectCodedProtocol } from '../../catalog/operations';
import type { RawColumn } from '../../learn/encode';
import { getCellText, type TelemetryColumn } from '../../model/telemetry';
import { getOrCreate } from '../../table/groups';

/** Single bytes are counted by their first hex digit, and pairs by a hash. */
export const NGRAM_BUCKETS = { 1: 16, 2: 32 };

export const isFunctionCode = (name: string): boolean =>
  /func|(?:^|[^a-z])(?:fc|fun)(?![a-z])|asdu.?type|type.?id/i.test(name);

/** What each record's function code does. The protocol is the one that the record or the column names, and else Modbus. */
export function decodeFunctionCodes(codes: TelemetryColumn, protocols?: TelemetryColumn): RawColumn {
  const usual = detectCodedProtocol(codes.name) ?? 'modbus';
  const known = new Map<string, number>();
  const values = codes.numbers.map((number, row) => {
    const code = Number.isNaN(number) ? parseInt(getCellText(codes, row)) : number;
    const protocol = getCellText(protocols, row);
    if (Number.isNaN(code)) return NaN;
    return getOrCreate(known, `${protocol} ${code}`, () =>
      OPERATION_NAMES.indexOf(getOperationName(detectCodedProtocol(protocol) ?? usual, code)),
    );
  });
  return { values, texts: OPERATION_NAMES };
}

function parsePayload(text: string): Uint8Array {
  const digits = text.replace(/0x|\\x|[\s:…]/gi, '');
  return /^[\da-f]+$/i.test(digits)
    ? Uint8Array.from(digits.match(/../g) ?? [], (pair) => parseInt(pair, 16))
    : new TextEncoder().encode(text);
}

/** For each bucket, the share of each distinct payload's n-grams that fall in it. A payload is hex, or else text. */
export function computeNgramShares({ texts }: TelemetryColumn, size: 1 | 2): Float32Array[] {
  const shares = Array.from({ length: NGRAM_BUCKETS[size] }, () => new Float32Array(texts.length + 1));
  texts.forEach((text, code) => {
    const bytes = parsePayload(text);
    for (let i = 0; i + size <= bytes.length; i++) {
      const bucket = size === 1 ? bytes[i] >> 4 : Math.imul(256 * bytes[i] + bytes[i + 1], 0x9e3779b1) >>> 27;
      shares[bucket][code + 1] += 1 / (bytes.length - size + 1);
    }
  });
  return shares;
}
