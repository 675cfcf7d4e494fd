// The answers that the page asks for, as a file for the command line. docs/import.md describes it.
import { z } from 'zod';
import { KIND_IDS } from '../../catalog/kinds';
import { InputError } from '../../model/errors';
import { describeIssue, savedAnswerSchema, sourceOptionsSchema } from '../../storage/schema';

const mappingSchema = z.strictObject({
  format: z.literal('greychain-mapping').optional(),
  version: z.literal(1).optional(),
  ...sourceOptionsSchema.shape,
  files: z.record(z.string(), sourceOptionsSchema).default({}),
  headers: z.array(savedAnswerSchema).default([]),
  threats: z.record(z.string(), z.enum(KIND_IDS)).default({}),
});

export type MappingFile = z.infer<typeof mappingSchema>;

export function parseMappingFile(text: string): MappingFile {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw new InputError(`it is not JSON: ${(error as Error).message}`);
  }
  const { data, error } = mappingSchema.safeParse(value);
  if (error) throw new InputError(describeIssue(error));
  return data;
}
