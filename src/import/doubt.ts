import { InputError } from '../model/errors';
import type { Content, Doubt, Preview, SourceOptions } from '../model/source';

/** The file can be read once the analyst has answered. The page asks; the command line names the option. */
export class InDoubt extends InputError {
  preview?: Preview;
  holds?: Content;
  /** With the remembered answers that were used before the doubt arose. */
  options?: SourceOptions;

  constructor(
    readonly doubt: Doubt,
    message: string,
  ) {
    super(message);
  }
}
