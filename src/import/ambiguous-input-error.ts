import { InputError } from '../model/errors';
import type { SourceKind, ImportAmbiguity, SourcePreview, SourceOptions } from '../model/source';

/** The file can be read once the analyst has answered. The page asks; the command line names the option. */
export class AmbiguousInputError extends InputError {
  preview?: SourcePreview;
  holds?: SourceKind;
  /** With the remembered answers that were used before the doubt arose. */
  options?: SourceOptions;

  constructor(
    readonly doubt: ImportAmbiguity,
    message: string,
  ) {
    super(message);
  }
}
