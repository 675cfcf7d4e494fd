// Features of a record's protocol and payload.
import { OPERATION_NAMES, operationOf, protocolIn } from '../../catalog/operations';
import type { RawColumn } from '../../learn/encode';
import { textAt, type TelemetryColumn } from '../../model/telemetry';
import { entryOf } from '../../table/groups';

/** Single bytes are counted by their first hex digit, and pairs by a hash. */
export const GRAM_BUCKETS = { 1: 16, 2: 32 };

export const isFunctionCode = (name: string): boolean =>
  /func|(?:^|[^a-z])(?:fc|fun)(?![a-z])|asdu.?type|type.?id/i.test(name);

/** What each record's function code does. The protocol is the one that the record or the column names, and else Modbus. */
export function operationsOf(codes: TelemetryColumn, protocols?: TelemetryColumn): RawColumn {
  const usual = protocolIn(codes.name) ?? 'modbus';
  const known = new Map<string, number>();
  const values = codes.numbers.map((number, row) => {
    const [code, protocol] = [Number.isNaN(number) ? parseInt(textAt(codes, row)) : number, textAt(protocols, row)];
    if (Number.isNaN(code)) return NaN;
    return entryOf(known, `${protocol} ${code}`, () =>
      OPERATION_NAMES.indexOf(operationOf(protocolIn(protocol) ?? usual, code)),
    );
  });
  return { values, texts: OPERATION_NAMES };
}

function bytesOf(text: string): Uint8Array {
  const digits = text.replace(/0x|\\x|[\s:…]/gi, '');
  return /^[\da-f]+$/i.test(digits)
    ? Uint8Array.from(digits.match(/../g) ?? [], (pair) => parseInt(pair, 16))
    : new TextEncoder().encode(text);
}

/** For each bucket, the share of each distinct payload's n-grams that fall in it. A payload is hex, or else text. */
export function gramShares({ texts }: TelemetryColumn, size: 1 | 2): Float32Array[] {
  const shares = Array.from({ length: GRAM_BUCKETS[size] }, () => new Float32Array(texts.length + 1));
  texts.forEach((text, code) => {
    const bytes = bytesOf(text);
    for (let i = 0; i + size <= bytes.length; i++) {
      const bucket = size === 1 ? bytes[i] >> 4 : Math.imul(256 * bytes[i] + bytes[i + 1], 0x9e3779b1) >>> 27;
      shares[bucket][code + 1] += 1 / (bytes.length - size + 1);
    }
  });
  return shares;
}
