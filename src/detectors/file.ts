// A detector as a file.
import { z } from 'zod';
import { parseArrayJson, writeArrayJson } from '../model/array-json';
import { InputError } from '../model/errors';
import { LIMITS } from '../model/limits';
import { formatBytes, quoteText } from '../model/format';
import type { DetectorKind } from '../model/training';
import { DETECTOR_VERSION, type Detector } from './detector';
import { DETECTOR_METHODS } from './methods';

const kindSchema = z.object({ learned: z.object({ kind: z.enum(Object.keys(DETECTOR_METHODS) as DetectorKind[]) }) });

/** Reads the file back, so that nothing is ever written that cannot be opened. */
export async function writeDetector(detector: Detector): Promise<Blob> {
  const blob = writeArrayJson(detector);
  await readDetector(blob).catch((error: unknown) => {
    throw error instanceof InputError
      ? new InputError(`the result could not be opened again: ${error.message}`)
      : error;
  });
  return blob;
}

export async function readDetector(blob: Blob): Promise<Detector> {
  if (blob.size > LIMITS.wholeFileBytes)
    throw new InputError(`it is over the limit of ${formatBytes(LIMITS.wholeFileBytes)} for a detector`);
  const text = await blob.text();
  let value: { version?: unknown; product?: unknown };
  try {
    value = parseArrayJson(text) as typeof value;
  } catch {
    throw new InputError('it is a detector that is damaged or cut off');
  }
  if (Number(value.version) > DETECTOR_VERSION)
    throw new InputError(
      `it was saved by a newer Greychain, ${quoteText(String(value.product))}; open it with that version or a later one`,
    );
  const { kind } = parseOrRefuse(kindSchema, value).learned;
  return parseOrRefuse(DETECTOR_METHODS[kind].schema, value);
}

function parseOrRefuse<T>(schema: z.ZodType<T>, value: unknown): T {
  const { data, error } = schema.safeParse(value);
  if (error)
    throw new InputError(`it is a damaged detector (${[...error.issues[0].path, error.issues[0].message].join(': ')})`);
  return data;
}
