// The answers that the page asks for, as a file for the command line. docs/import.md describes it.
import { z } from 'zod';
import { KIND_IDS } from '../../catalog/kinds';
import { InputError } from '../../model/errors';
import type { SourceOptions } from '../../model/source';
import { describeIssue, savedAnswerSchema, sourceOptionsSchema } from '../../storage/schema';

const mappingSchema = z.strictObject({
  format: z.literal('greychain-mapping').optional(),
  version: z.literal(1).optional(),
  ...sourceOptionsSchema.shape,
  files: z.record(z.string(), sourceOptionsSchema).default({}),
  headers: z.array(savedAnswerSchema).default([]),
  threats: z.record(z.string(), z.enum(KIND_IDS)).default({}),
});

export interface MappingFile extends Pick<z.infer<typeof mappingSchema>, 'files' | 'headers' | 'threats'> {
  /** The options for all files. */
  common: SourceOptions;
}

export function parseMappingFile(text: string): MappingFile {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw new InputError(`it is not JSON: ${(error as Error).message}`);
  }
  const { data, error } = mappingSchema.safeParse(value);
  if (error) throw new InputError(describeIssue(error));
  const { format: _format, version: _version, files, headers, threats, ...common } = data;
  return { common, files, headers, threats };
}
